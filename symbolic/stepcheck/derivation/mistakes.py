"""Input that is valid, and surely not what its author meant.

Such a step is judged as it is written, and that may "prove" what is false as it was meant:

>>> from stepcheck.terms.parsing import parse
>>> claim = parse("Maximum(a_i, (i, 1, n)) <= Minimum(a_i, (i, 1, n))")
>>> print(*likely_mistakes(claim))
a_i is one constant, the same for every i: write a[i] for the entries of a sequence
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from stepcheck.terms.names import spelled
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES
from stepcheck.terms.substitution import REMEMBERED, subterms, variables
from stepcheck.terms.term import Term

if TYPE_CHECKING:
    from stepcheck.kernel.theorem import Ground

_ONE_TO_ONE = frozenset(["let", "add", "sub", "neg", "mul", "div", "exp", "log", "sqrt"])  # in each argument
_ARRAYS = ("vector", "matrix")
_EXTREMES = frozenset(["Maximum", "Minimum", "Sup", "Inf"])


class Mistake(NamedTuple):
    kind: str  # "fixed under E", "made constant", "subscript" or "index"
    text: str

    def __str__(self) -> str:
        return self.text


def likely_mistakes(
    claim: Term, given: Sequence[Term] = (), trusted: Sequence[Term] = ()
) -> tuple[Mistake, ...]:
    """What is probably mistyped or misdeclared in a claim, its hypotheses, and what it takes on trust."""
    known = [*given, *trusted]
    found = [mistake for formula in (claim, *known) for mistake in _within(formula)]
    found += [Mistake("made constant", text) for text in _made_constant(known)]
    found += [Mistake("subscript", text) for text in _namesakes(claim, known)]
    found += [Mistake("index", text) for text in _one_index_only(claim, given)]
    return tuple(dict.fromkeys(found))


def warnings_on(claim: Term, given: Sequence[Term], rests_on: Iterable[Ground]) -> tuple[str, ...]:
    """The likely mistakes of a result, in words."""
    trusted = [postulate.claim for ground in rests_on for postulate in ground.postulates]
    return tuple(map(str, likely_mistakes(claim, given, trusted)))


def fixed_under_expectation(formula: Term) -> Iterator[Term]:
    """Each E, Var, P or the like that is about fixed names, and not about the outcome."""
    for part in subterms(formula):
        about = part.args if part.op == "Independent" else part.args[:1]
        if part.op in OVER_OUTCOMES and any(_is_fixed(arg, part.op) for arg in about):
            yield part


def _is_fixed(arg: Term, op: str) -> bool:
    """The mean of c*E(X) is a usual step of linearity. The chance that c > E(X) is not usual."""
    if arg.random or not _fixed_names(arg):
        return False
    return op in ("P", "Var") or not any(x.random for x in arg.free)


def _fixed_names(term: Term) -> list[Term]:
    """The free variables outside any expectation. Integers, mostly indices and counts, come last."""
    outside = subterms(term, enter=lambda part: part.op not in OVER_OUTCOMES)
    return sorted((x for x in outside if x in term.free and not x.random), key=lambda x: x.sort == "integer")


@lru_cache(REMEMBERED)
def _within(formula: Term) -> tuple[Mistake, ...]:
    fixed = list(fixed_under_expectation(formula))
    innermost = [part for part in fixed if not any(inner in fixed for inner in subterms(*part.args))]
    found = [Mistake("fixed under E", _not_random(part)) for part in innermost]
    for binder in (part for part in subterms(formula) if part.op in BINDERS):
        index, body = binder.args[:2]
        constants = [x for x in variables(body) if x in formula.free and _has_subscript(x, index)]
        found += [Mistake("subscript", _same_for_every(x, index)) for x in constants]
        varies = binder.op in _EXTREMES or (binder.op in ("Sum", "Product") and body.random)
        if varies and body.free and index not in body.free and not constants:
            found.append(Mistake("index", f"in `{binder}`, {body} is the same for every {index}"))
    return tuple(found)


def _not_random(part: Term) -> str:
    arg = next(arg for arg in part.args if _is_fixed(arg, part.op))
    names = _fixed_names(arg)
    names = [x for x in names if x.sort != "integer"] or names
    fixed = f"{', '.join(map(str, names))} {'are' if names[1:] else 'is'} fixed"
    return f"in `{part}`, {fixed}: declare as random whatever depends on the outcome"


def _subscripts(x: Term) -> tuple[str, list[str]]:
    """`a_i_j` and `aᵢ` as a stem and subscripts."""
    stem, *subscripts = spelled(x.name).split("_")
    return stem, subscripts


def _has_subscript(x: Term, index: Term) -> bool:
    """As in a_i, a_ij and a_i1, but not in a_min."""
    name = spelled(index.name)
    if x is index or x.sort.takes or x.sort == "class":
        return False
    return any(part == name or _is_run_of_indices(part, name) for part in _subscripts(x)[1])


def _is_run_of_indices(subscript: str, name: str) -> bool:
    return name in tuple(subscript) and len(subscript) <= 3 and set(subscript) <= {name, *"ijklst0123456789"}


def _same_for_every(x: Term, index: Term) -> str:
    thing = "random variable" if x.random else "constant"
    whole = "family" if index.sort == "member" else "sequence"
    entry = f"{_subscripts(x)[0]}[{index}]"
    if index.sort not in ("integer", "member"):
        whole, entry = "function", f"{_subscripts(x)[0]}({index})"
    parts = "values" if whole == "function" else "entries"
    return f"{x} is one {thing}, the same for every {index}: write {entry} for the {parts} of a {whole}"


def _namesakes(claim: Term, given: Sequence[Term]) -> Iterator[str]:
    """A constant a_n beside a sequence, or a vector with coordinates, a."""
    names = variables(claim, *given)
    sequences = {
        spelled(x.name): x
        for x in names
        if x.sort.takes == "integer" or x.sort.base in _ARRAYS and x.sort.shape
    }
    for x in names:
        stem, subscripts = _subscripts(x)
        if (
            stem in sequences
            and x not in sequences.values()
            and (x.sort.is_number or sequences[stem].sort.takes)
            and len(subscripts) == 1
        ):
            (place,) = subscripts
            indices = (i for i in subterms(claim, *given) if i.op == "var" and i.sort == "integer")
            if place.isdigit() or any(spelled(i.name) == place for i in indices):
                yield f"{x} is a variable of its own, and has nothing to do with {sequences[stem]}[{place}]"


def _one_index_only(claim: Term, given: Sequence[Term]) -> Iterator[str]:
    """A hypothesis a[i] >= 0 for a claim in which i runs over a range."""
    running = {part.args[0] for part in subterms(claim) if part.op in BINDERS} - claim.free
    for formula in given:
        for i in variables(formula):
            if i in running and any(part.op == "at" and i in part.args[1].free for part in subterms(formula)):
                yield f"the hypothesis `{formula}` is about one {i} only: for every {i}, use ForAll"


def _made_constant(given: Sequence[Term]) -> Iterator[str]:
    """A random hypothesis holds at every outcome, so Z == X + 1 with a fixed Z leaves X no freedom."""
    below: dict[tuple[Term, Term], Term] = {}  # (small, large), and the relation that says so
    for relation in (relation for formula in given for relation in _asserted(formula)):
        sides = relation.args[::-1] if relation.op == "ge" else relation.args
        if relation.op == "Independent" and sides[1:] == sides[:1] and sides[0].random:
            yield f"`{relation}` makes {sides[0]} constant"
        if relation.op not in ("eq", "le", "ge") or sides[0].random == sides[1].random:
            continue
        fixed, varying = sorted(sides, key=lambda side: side.random)
        if varying.op == "at" and varying.args[1].value is not None:  # a process may start at a fixed point
            continue
        opposite = below.get((sides[1], sides[0]))
        below[sides[0], sides[1]] = relation
        if relation.op == "eq" or opposite is not None or (fixed.op == "E" and fixed.args[0] is varying):
            names = [x for x in _fixed_names(fixed) if x.sort != "integer"]
            constant = _determined(varying)
            if constant is not None or names or fixed.op == "E":
                said = f"`{relation}` holds" if opposite is None else f"`{opposite}` and `{relation}` hold"
                cure = f": if {names[0]} depends on the outcome, declare it as random" if names else ""
                constant = varying if constant is None else constant
                yield f"{said} at every outcome, which makes {constant} constant{cure}"


def _asserted(formula: Term) -> Iterator[Term]:
    """The parts that hold whenever the formula does, at each index if it has one."""
    if formula.op in ("and", "chain", "Always", "let"):
        for part in formula.args:
            yield from _asserted(part)
    elif formula.op in ("ForAll", "All"):
        yield from _asserted(formula.args[1])
    else:
        yield formula


def _determined(term: Term) -> Term | None:
    """The one random variable whose value follows from the term's."""
    if term.op in ("var", "at"):
        return term
    random = [arg for arg in term.args if arg.random]
    return _determined(random[0]) if term.op in _ONE_TO_ONE and len(random) == 1 else None
