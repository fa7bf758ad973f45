"""One formula, with what is given, read into terms."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from stepcheck.errors import InputError
from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.brackets import nest
from stepcheck.latex.formulas.chains import chains
from stepcheck.latex.formulas.context import Context
from stepcheck.latex.formulas.conventions import Conventions
from stepcheck.latex.formulas.doubts import Arbitrary, Caveat, Choice
from stepcheck.latex.formulas.implied import implied, is_unbounded_total, may_diverge
from stepcheck.latex.formulas.inference import ARRAYS
from stepcheck.latex.formulas.objects import Objects
from stepcheck.latex.formulas.powers import ODD_POWER, ODD_ROOT
from stepcheck.latex.formulas.rows import in_one_line
from stepcheck.latex.formulas.scope import Scope, Symbol
from stepcheck.latex.formulas.settling import Part, settled
from stepcheck.latex.formulas.showing import as_latex, as_text, shown_name, spelling, with_plain_names
from stepcheck.latex.formulas.tidying import tidy
from stepcheck.latex.tex.expansion import Expander
from stepcheck.latex.tex.tokens import COMMENT, Token, Tokens, tokenize, walk
from stepcheck.terms.build import ZERO
from stepcheck.terms.lettering import name_latex
from stepcheck.terms.substitution import same, subterms, variables
from stepcheck.terms.term import Term

MAX_TOKENS = 3_000  # in one formula
_DELIMITERS = ("$", "$$", "\\[", "\\]", "\\(", "\\)")


@dataclass(frozen=True)
class Reading:
    """What a formula was read as. A warning means that its author may have meant something else."""

    term: Term
    warnings: tuple[str, ...]
    assumed: tuple[str, ...]  # the kinds that were inferred


class Fact(NamedTuple):
    """A formula that was read beside a claim, and that a proof may use."""

    term: Term
    doubts: tuple[str, ...]
    choices: tuple[Choice, ...]
    implied: tuple[Term, ...] = ()  # none: a fact is defined as well as true


@dataclass(frozen=True)
class Problem(Reading):
    """A claim together with its hypotheses."""

    given: tuple[Term, ...]  # those that were stated, and then the implied ones
    symbols: Mapping[Term, Symbol]
    choices: tuple[Choice, ...]
    doubts: tuple[str, ...]  # the warnings that trying the choices cannot settle
    numbers: frozenset[str]  # the families of the names that stand alone
    functions: frozenset[str]  # the keys of the names that are applied
    definitions: tuple[str, ...]  # the keys of those that were put in
    implied: tuple[Term, ...] = ()  # what the notation of the claim takes for granted
    facts: tuple[Fact | None, ...] = ()  # None for one that cannot be read with the rest
    inferred: tuple[str, ...] = ()  # `assumed`, with the author's symbols

    @property
    def is_opaque(self) -> bool:
        """Whether some part of the claim is an unknown quantity, whose structure is not read."""
        return any(symbol.whole for x, symbol in self.symbols.items() if x in self.term.free)

    @property
    def may_be_infinite(self) -> bool:
        """Whether, where the reading is undefined, an author may mean infinity or have left out a case."""
        return any(is_unbounded_total(x) or x.op == "Piecewise" for x in subterms(self.term, *self.given))

    def latex(self, term: Term) -> str:
        """A term of this reading, typeset in the author's notation."""
        return as_latex(term, self.symbols)

    def text(self, term: Term) -> str:
        """A term in the syntax of claims, where a part that has no name of its own keeps its LaTeX."""
        return as_text(term, self.symbols)

    def phrase(self, condition: Term) -> str:
        """A condition as it would stand in the author's prose."""
        if condition.op == "Differentiable" and len(condition.args) == 1:
            function = condition.args[0]
            symbol = self.symbols.get(function)
            return f"${_bare(spelling(symbol) if symbol else self.latex(function))}$ is differentiable"
        return f"${' '.join(self.latex(condition).split())}$"

    def witness(self, values: Mapping[str, Any] | None, *, latex: bool = False) -> dict[str, Any] | None:
        """A witness with the names that `text` shows, or with their LaTeX."""
        names = {x.name: spelling(s) if latex else shown_name(x, s) for x, s in self.symbols.items()}
        rest = name_latex if latex else str
        return (
            None if values is None else {names.get(key) or rest(key): value for key, value in values.items()}
        )


def read_problem(
    claim: Tokens,
    given: Sequence[Tokens],
    context: Context,
    *,
    reversed_choices: Sequence[str] = (),
    facts: Sequence[Tokens] = (),
) -> Problem:
    """Read the claim, its hypotheses and optional facts together, so that a name means the same in all."""
    if sum(1 for _ in walk(claim)) > MAX_TOKENS:
        raise claim[0].error(f"the formula has more than {MAX_TOKENS} symbols")
    try:
        scope, parts, optional = settled(claim, given, facts, context, reversed_choices)
        taken = [with_plain_names(x, scope.symbols) for x in implied(scope, parts[-1].term)]
        *hypotheses, term = (with_plain_names(part.term, scope.symbols) for part in parts)
        read = [
            _fact(scope, part, tokens) if part else None for part, tokens in zip(optional, facts, strict=True)
        ]
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None
    taken = [condition for condition in taken if condition not in hypotheses]
    symbols = _symbols(scope, term, *hypotheses)
    doubts = _doubts(scope, parts, [claim, *given], term, hypotheses)
    choices = tuple(dict.fromkeys(choice for part in parts for choice in part.choices))
    shown = [*doubts, *(choice.warning for choice in choices if choice.key not in (ODD_ROOT, ODD_POWER))]
    doubts += _unknown_parts(symbols)
    kinds = [
        (x, symbol, f"is {'an' if x.kind == 'integer' else 'a'} {_in_words(x)}")
        for x, symbol in symbols.items()
        if not symbol.declared and symbol.shape != "function" and _in_words(x)
    ]
    return Problem(
        term,
        warnings=tuple(dict.fromkeys(map(str, shown))),
        assumed=tuple(f"{shown_name(x, symbol)} {kind}" for x, symbol, kind in kinds),
        inferred=tuple(f"${_bare(spelling(symbol))}$ {kind}" for _, symbol, kind in kinds),
        given=(*hypotheses, *taken),
        symbols=symbols | _symbols(scope, *(fact.term for fact in read if fact)),
        choices=choices,
        doubts=tuple(doubts),
        numbers=frozenset(subject for fact, subject in scope.learned if fact == "number"),
        functions=frozenset(subject for fact, subject in scope.learned if fact == "function"),
        definitions=tuple(dict.fromkeys(key for part in parts for key in part.used)),
        implied=tuple(taken),
        facts=tuple(read),
    )


def _symbols(scope: Scope, *terms: Term) -> dict[Term, Symbol]:
    return {x: scope.symbols[x] for x in variables(*terms) if x in scope.symbols}


def _bare(latex: str) -> str:
    """A function or a sequence without its empty places."""
    places = r"(\{?\\cdot ?\}?,? ?)+"
    return re.sub(rf"(\\left)?\({places}(\\right)?\)$|[_^]\{{{places}\}}$", "", latex)


def _in_words(x: Term) -> str:
    """The kind of a variable, if it is one that is worth telling."""
    base = x.sort.curried()[1].base
    if base not in ("integer", "vector", "matrix") or (base == "integer" and x.sort.takes):
        return ""
    return "random " * x.random + base + " sequence" * bool(x.sort.takes)


def _unknown_parts(symbols: Mapping[Term, Symbol]) -> list[str]:
    return [
        (Caveat if symbol.whole or symbol.shape != "function" else Arbitrary)(
            f"{shown_name(x, symbol)} is an unknown function"
        )
        for x, symbol in symbols.items()
        if symbol.opaque
    ]


def _fact(scope: Scope, part: Part, tokens: Tokens) -> Fact:
    term = with_plain_names(part.term, scope.symbols)
    doubts = [*_doubts(scope, [part], [tokens], ZERO, [term]), *_unknown_parts(_symbols(scope, term))]
    return Fact(term, tuple(doubts), tuple(dict.fromkeys(part.choices)))


def _doubts(
    scope: Scope, parts: Sequence[Part], sources: Sequence[Tokens], claim: Term, given: list[Term]
) -> list[str]:
    symbols = _symbols(scope, claim, *given)
    used = [scope.context.definitions[key].body for part in parts for key in part.used]
    doubts = [token.warning for tokens in (*sources, *used) for token in walk(tokens) if token.warning]
    doubts += [warning for part in parts for warning in part.warnings]
    doubts += [*Objects(claim, given, symbols).warnings(), *Conventions(claim, given, symbols).caveats()]
    if guessed := [
        x.name for x, symbol in symbols.items() if x.random and not (symbol.declared or symbol.opaque)
    ]:
        doubts.append(
            Caveat(f"{', '.join(guessed)}: read as random, and other names as fixed; declare `random`")
        )
    for x, symbol in symbols.items():
        if scope.knows("guessed", symbol.subject) and x.sort.curried()[1].base in ARRAYS:
            base = x.sort.curried()[1].base
            doubts.append(Caveat(f"`{symbol.latex}` is read as a {base}; declare it `{base}`, or `real`"))
        is_limit = scope.knows("limit", symbol.latex) and x in claim.free
        if is_limit and not any(_bounds_above(hypothesis, x) for hypothesis in given):
            advice = "a `given` can say `\\in \\mathbb{R}` of it"
            doubts.append(f"`{symbol.latex}` is taken to exist and be finite; {advice}")
    if any(guess.endswith("is a matrix") for guess in scope.denied):
        doubts.append(Caveat("a capital that stands where a matrix would is not read as one"))
    for strict in (part for part in subterms(claim) if part.op in ("lt", "gt", "ne")):
        for total in filter(is_unbounded_total, subterms(strict)):
            if may_diverge(total) and not any(_bounds_above(hypothesis, total) for hypothesis in given):
                doubts.append(f"`{as_latex(total, symbols)}` is taken to be finite; a `given` can bound it")
    if any(size.name in scope.size_names.values() for term in (claim, *given) for size in term.dimensions):
        doubts.append(Caveat("the dimensions are not stated; a `given` can say `x \\in \\mathbb{R}^d`"))
    return [*doubts, *map(Caveat, _unquantified(claim, given))]


def _bounds_above(hypothesis: Term, x: Term) -> bool:
    """Whether the hypothesis treats a limit as a number. `x \\ge 0` would hold of infinity too."""
    lesser = {"lt": [0], "le": [0], "gt": [1], "ge": [1], "eq": [0, 1], "Finite": [0]}
    return any(
        same(x, inner)
        for part in subterms(hypothesis)
        for k in lesser.get(part.op, ())
        for inner in subterms(part.args[k])
    )


def _unquantified(claim: Term, given: list[Term]) -> Iterator[str]:
    """`given a_i > 0` is about one i, though its author may mean each."""
    summed = {
        part.args[0] for part in subterms(claim) if part.op == "at" and not part.args[1].free <= claim.free
    }
    for hypothesis in given:
        entries = [part for part in subterms(hypothesis) if part.op == "at" and part.args[0] in summed]
        indices = [
            x for x in variables(*(part.args[1] for part in entries)) if x in hypothesis.free - claim.free
        ]
        if indices:
            yield f"`{hypothesis}` is read as holding at one {indices[0]}; \\forall would say at each"


def load_macros(files: Iterable[str | Path]) -> Expander:
    """An expander that knows the macros of these files."""
    expander = Expander()
    for path in _paths(files):
        expander.preload(path)
    return expander


def _paths(files: Iterable[str | Path]) -> list[Path]:
    """A lone path will do for a list of them."""
    is_many = isinstance(files, Iterable) and not isinstance(files, str | Term)
    paths: list[object] = list(files) if is_many else [files]
    if strays := [path for path in paths if not isinstance(path, str | os.PathLike)]:
        raise InputError(f"`macros` takes the paths of files, not {type(strays[0]).__name__}")
    return [Path(path) for path in paths if isinstance(path, str | os.PathLike)]


def formula_tokens(tokens: Tokens) -> tuple[list[Token], list[str]]:
    """A formula that stands alone, without its layout and its reasons, and the doubts about cutting those."""
    try:
        tidied = tidy([token for token in tokens if token.text != COMMENT])
        tidied = [token for token in tidied if token.text not in _DELIMITERS]
        found = chains(tidied, "multline")
        if (
            len(found) != 1
            or found[0].conditions
            or any(t.text == "\\forall" or t.text in n.ARROWS for t in tidied)
        ):
            return nest(in_one_line(tidied)), []
        return nest(found[0].tokens), found[0].warnings + [
            text for step in found[0].steps for text in step.warnings
        ]
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def read_formula(latex: str, *, macros: Iterable[str | Path] = ()) -> Reading:
    r"""Read one formula, or raise `InputError`. `macros` are files of definitions.

    >>> read_formula(r"\frac{n(n+1)}{2} \le n^2").term
    n*(n + 1)/2 <= n**2
    """
    if not isinstance(latex, str):
        raise InputError(f"a formula is LaTeX text, not {type(latex).__name__}")
    return read_with(load_macros(macros), latex)


def read_with(expander: Expander, latex: str) -> Reading:
    tokens, doubts = formula_tokens(expander.expanded(tokenize(latex)))
    if not tokens:
        raise InputError("the formula is empty")
    problem = read_problem(tokens, [], Context())
    return Reading(
        problem.term, tuple(dict.fromkeys([*map(str, doubts), *problem.warnings])), problem.assumed
    )
