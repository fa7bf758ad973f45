"""What one sentence says: its formulas and descriptions as facts, each with its role."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate

from stepcheck.errors import InputError
from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.brackets import nest, written
from stepcheck.latex.formulas.chains import Chain, Step, is_bound
from stepcheck.latex.formulas.doubts import Caveat
from stepcheck.latex.formulas.names import Name, letters, names_in
from stepcheck.latex.formulas.relations import has_relation
from stepcheck.latex.formulas.remarks import describes, gives_a_reason, restricts
from stepcheck.latex.formulas.rows import in_one_line
from stepcheck.latex.formulas.tidying import tidy
from stepcheck.latex.prose.clauses import Clause, Role, clauses
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.descriptions import KINDS, Description, descriptions, smoothness, typed
from stepcheck.latex.prose.displays import INLINE, Display
from stepcheck.latex.prose.facts import Fact, Origin, defined, named, names_of, slot, stem, stems
from stepcheck.latex.prose.scopes import Declaration
from stepcheck.latex.prose.sentences import Sentence
from stepcheck.latex.tex.tokens import Token, Tokens, split

_SPACE = re.compile(r".* \\in \\mathbb\{[RS]\}(_\S+)?\^(?![*+]|\{[*+]).+|.*:.* \\to .*")
_REGULARITY = re.compile(r"[fghF] \\in (\\mathcal\{C\}|C)\^([12]|\{?\\infty\}?)(\(\\mathbb\{R\}[^()]*\))?")
_DEFINING = (n.DEFINED_AS, n.DEFINES, "\\leftarrow")
_QUANTIFIERS = {"\\forall": Role.QUANTIFIES, "\\exists": Role.EXISTS}
_JOINED = {"=": 0, "\\le": 1, "<": 2, "\\ge": -1, ">": -2, n.DEFINED_AS: 0, n.DEFINES: 0}
_SIGNS = {0: "=", 1: "\\le", 2: "<", -1: "\\ge", -2: ">"}


@dataclass
class Said:
    """What one formula of a sentence contributes."""

    clause: Clause
    tokens: Tokens  # empty for a display
    facts: list[Fact] = field(default_factory=list)  # of the formula, and of the words about it
    chains: Sequence[Chain] = ()  # of a display
    kinds: list[tuple[str, Declaration]] = field(default_factory=list)  # each with its stem
    is_described: bool = False  # whether words that are not read may tell what its names are
    is_explained: bool = False  # whether they surely do, as in "let $t$ be the last round"

    @property
    def role(self) -> Role:
        return self.clause.role

    @property
    def names(self) -> list[Name]:
        return [found.name for found in names_of(self.tokens)]


def said_in(sentence: Sentence, displayed: Mapping[int, Sequence[Chain]], opening: Role) -> list[Said]:
    formulas = [_inline(formula) for formula in sentence.formulas]
    relates = [
        formula.opening.text != INLINE or any(token.text in n.RELATIONS for token in tokens)
        for formula, tokens in zip(sentence.formulas, formulas, strict=True)
    ]
    roles = [
        _QUANTIFIERS.get(tokens[0].text) if tokens and named(tokens[1:]) else None for tokens in formulas
    ]
    formulas = [tokens[bool(role) :] for tokens, role in zip(formulas, roles, strict=True)]
    found = []
    parts = clauses(sentence, relates, opening), formulas, descriptions(sentence, formulas), roles
    for clause, tokens, words, role in zip(*parts, strict=True):
        if role and clause.role is not Role.WITHHOLDS:
            clause = clause._replace(role=role)
        said = Said(clause, tokens, chains=displayed.get(clause.formula.number, ()))
        if tokens and not clause.formula.undecided:
            _read(said, words)
            said.is_described &= not re.match("-", clause.after)  # as in $k$-th and $L$-smooth
        found.append(said)
    return found


def _inline(formula: Display) -> list[Token]:
    with suppress(InputError, RecursionError):
        if formula.opening.text == INLINE:
            tokens = nest(in_one_line(tidy(formula.tokens)))
            return _as_equation(tokens[0].items if [token.text for token in tokens] == ["{}"] else tokens)
    return []


def _as_equation(tokens: Tokens) -> list[Token]:
    """`h: x \\mapsto x^2` says that `h(x) := x^2`."""
    head, *values = split(tokens, "\\mapsto")
    parts = split(head, ":")
    if len(values) != 1 or len(parts) != 2 or not all(map(defined, parts)):
        return list(tokens)
    return [*parts[0], head[0].becomes("()", parts[1]), head[0].becomes(n.DEFINED_AS), *values[0]]


def _read(said: Said, words: Sequence[Description]) -> None:
    tokens, place = said.tokens, said.clause.formula.opening
    if _SPACE.fullmatch(text := written(tokens)) and said.names:
        said.kinds += [(stem(name), Declaration(tokens)) for name in said.names]
        counts = re.findall(r"(?:\\mathbb\{R\}\^\{?|\\cdot ?)([a-zA-Z])(?=\\cdot|\}|$| )", text)
        bounds = (_fact(typed(f"{count} \\ge 1"), place) for count in dict.fromkeys(counts))
        said.facts += [replace(bound, shown=text, subjects=frozenset(), in_words=True) for bound in bounds]
    elif any(token.text in n.RELATIONS for token in tokens) and not _REGULARITY.fullmatch(text):
        said.facts += [_fact(part, place) for part in _statements(tokens)]
    for description in words:
        if description.word in KINDS:
            parts = named(description.subject)
            said.kinds += [(min(stems(part[:1])), Declaration(part, description.word)) for part in parts]
        subjects = frozenset(found.slot for found in names_of(description.subject))
        for formula in description.formulas():
            fact = _fact(formula, place)
            said.facts.append(replace(fact, subjects=fact.subjects or subjects, in_words=True))
    said.is_explained = not words and bool(cue("sentences", "explained").match(said.clause.after.lstrip()))
    said.is_described = said.is_explained or not (words or said.facts or said.kinds)


def _statements(tokens: Tokens) -> Iterator[Tokens]:
    """`a = 1, b = 2` is two, and so is `c := a/b \\in [0, 1]`."""
    parts = split(tokens, ",", ";")
    if len(parts) > 1 and all(any(token.text in ("=", *_DEFINING) for token in part) for part in parts):
        yield from parts
        return
    if (
        len(parts) > 1
        and parts[0]
        and parts[0][-1].text in ("()", "(]", "[)", "[]")
        and has_relation(parts[0])
    ):
        yield from (part for part in parts if has_relation(part))  # a \\in (0, 1], b, c
        return
    signs = [at for at, token in enumerate(tokens) if token.text in n.RELATIONS]
    if len(signs) > 1 and tokens[signs[0]].text in ("=", *_DEFINING) and len(parts) == 1:
        yield tokens[: signs[1]]
        is_chain = len(signs) > 2 and all(tokens[at].text == "=" for at in signs)
        yield [*tokens[: signs[0]], *tokens[signs[-1 if is_chain else 1] :]]
    else:
        yield tokens


def _fact(tokens: Tokens, place: Token) -> Fact:
    subjects = frozenset(found.slot for found in names_of(tokens))
    return Fact(tokens, place.file, place.line, Origin.ASSERTED, subjects)


def as_definition(fact: Fact, *, explicitly: bool = False) -> Fact | None:
    """The fact as a definition, if it has the form of one. One such as `c = c + 1` is not usable."""
    signs = [token for token in fact.tokens if token.text in n.RELATIONS]
    if len(signs) != 1 or signs[0].text not in (_DEFINING if explicitly else ("=", *_DEFINING)):
        return None
    left, right = split(fact.tokens, signs[0].text)[:: -1 if signs[0].text == n.DEFINES else 1]
    found = defined(left)
    if found is None:
        subjects = frozenset(name.slot for name in names_of(left))
        return replace(fact, origin=Origin.DEFINED, subjects=subjects) if subjects else None
    is_scripted = found.slot != slot(found.name)
    is_circular = not is_scripted and any(name.key == found.name.key for name in names_in(right))
    is_explicit = not letters(right) or {x.key for x in found.parameters} <= {x.key for x in names_in(right)}
    if is_circular and found.parameters and signs[0].text == "=":
        return None
    return replace(
        fact,
        tokens=[*left, signs[0].becomes("="), *right],
        origin=Origin.DEFINED,
        subjects=frozenset([found.slot]),
        general=(*fact.general, *found.parameters * is_explicit),
        is_usable=fact.is_usable and not is_circular,
    )


def row(chain: Chain, steps: Sequence[Step], numbers: Mapping[Step, int], display: Display) -> Fact | None:
    """What some steps in a row say of their first and last sides."""
    strengths = [_JOINED.get(step.sign.text) for step in steps]
    known = [strength for strength in strengths if strength is not None]
    if len(steps) > 1 and (len(known) < len(steps) or min(known) < 0 < max(known)):
        return None
    sign = steps[0].sign if len(steps) == 1 else steps[0].sign.becomes(_SIGNS[max(known, key=abs)])
    with suppress(InputError, RecursionError):
        tokens = nest([*steps[0].left, sign, *steps[-1].right])
        listed = {written(c): c for c in (*chain.conditions, *(c for step in steps for c in step.conditions))}
        conditions = [nest([token for token in c if token.text != "\\forall"]) for c in listed.values()]
        conditions += [nest(reason) for step in steps for reason in step.reasons if is_bound(reason)]
        conditions += [nest(chain.premise.tokens)] if chain.premise else []
        warnings = [*chain.warnings, *(warning for step in steps for warning in step.warnings)]
        is_clear = all(
            map(
                _is_harmless,
                [
                    *warnings,
                    *(
                        token.warning
                        for token in steps[0].tokens
                        if token.text in n.RELATIONS and token.warning
                    ),
                ],
            )
        )
        is_claimed = not chain.is_premise and not (chain.arrow and chain.arrow.text == "\\impliedby")
        return Fact(
            tokens,
            sign.file,
            steps[-1].sign.line,
            Origin.ROW,
            frozenset(found.slot for found in names_of(tokens)),
            tuple({name.key: name for step in steps for name in names_in(step.quantified)}.values()),
            tuple(c for c in conditions if has_relation(c) and c[0].text != "\\exists"),
            frozenset(step.label for step in chain.steps if step.label),
            tuple(numbers[step] for step in steps),
            is_usable=is_clear and is_claimed and not display.undecided,
        )
    return None


def _is_harmless(warning: str) -> bool:
    """Whether it is about a reason, and not about a condition that the row may stand under."""
    said = re.match(r'the remark "(.*)"', warning)
    is_a_reason = bool(said and (gives_a_reason(said[1]) or describes(said[1])) and not restricts(said[1]))
    return isinstance(warning, Caveat) and (
        is_a_reason or warning.startswith(("its left side", "it follows from"))
    )


def restated(fact: Fact) -> list[Fact]:
    """The property that an inequality spells out."""
    found = smoothness(fact.tokens, fact.general) if fact.is_usable and not fact.conditions else None
    place = Token("", fact.file, fact.line)
    formulas = found.formulas() if found else ()
    return [
        replace(
            _fact(tokens, place),
            origin=Origin.SUPPOSED if fact.is_setting else Origin.ASSERTED,
            labels=fact.labels,
        )
        for tokens in formulas
    ]


def beside_the_rows(display: Display) -> Iterator[Fact]:
    """The definitions under a brace: `\\underbrace{a + b}_{=: c}`."""
    tokens = display.tokens
    for at, token in enumerate(tokens):
        if token.text not in ("\\underbrace", "\\overbrace", "\\underbracket"):
            continue
        with suppress(InputError, RecursionError, IndexError):
            body, end = _braced(tokens, at + 1)
            note = nest(tidy(_braced(tokens, end + 1)[0])) if tokens[end].text in ("_", "^") else []
            name = note[1:] if note and note[0].text in ("=", n.DEFINED_AS, n.DEFINES) else note
            if (
                defined(name)
                and letters(name)
                and stems(name[:1]).isdisjoint(stems(value := nest(tidy(body))))
            ):
                fact = as_definition(_fact([*name, token.becomes("="), *value], token))
                yield from [fact] if fact else []


def _braced(tokens: Tokens, at: int) -> tuple[Tokens, int]:
    """The argument that starts there, and the place after it."""
    depths = accumulate((token.text == "{") - (token.text == "}") for token in tokens[at:])
    length = next((k for k, depth in enumerate(depths) if not depth), 0)
    return tokens[at + 1 : at + length] if length else tokens[at : at + 1], at + length + 1
