"""What a sentence says of a name in words: "$f$ is $L$-smooth", "a positive integer $n$"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from stepcheck.latex.formulas.brackets import nest, written
from stepcheck.latex.formulas.names import Name, letters
from stepcheck.latex.formulas.properties import stated
from stepcheck.latex.formulas.relations import has_relation
from stepcheck.latex.formulas.tidying import tidy
from stepcheck.latex.prose.cues import FORMULA, cue, pattern, table
from stepcheck.latex.prose.facts import defined, named
from stepcheck.latex.prose.sentences import Sentence
from stepcheck.latex.tex.tokens import Token, Tokens, split, tokenize

KINDS = ("random", "vector", "matrix")
_BOUNDS = {"positive": "> 0", "nonnegative": "\\ge 0", "integer": "\\in \\mathbb{Z}"}
_MOMENTS = {"mean": "\\mathbb{E}", "variance": "\\mathrm{Var}"}
_TURNS = ("with", "has", "have", "of", "с")  # after these, a property may be that of something else
_ON_A_PART = re.compile(r" ?(on|in|over|near|around|at|for|when|if|only|(with )?respect|w\.r\.t|на)\b", re.I)
_WITH_MOMENTS = re.compile(
    rf" (?:has|have|(?:is|be) an? (?:[\w-]+ )?random variable(?: on {FORMULA})? with)"
    rf" mean (?P<mean>{FORMULA}|zero)(?: and variance (?P<variance>{FORMULA}))?(?=[,.;]|$| and)"
)
_LIPSCHITZ_GRADIENT = re.compile(
    r"\\lVert\\nabla(?P<f>[A-Za-z])\((?P<x>.+)\)-\\nabla(?P=f)\((?P<y>.+)\)\\rVert(_2)?\\le"
    r"(?P<L>\\?[A-Za-z]+(_\w)?)(\\cdot)?\\lVert((?P=x)-(?P=y)|(?P=y)-(?P=x))\\rVert(_2)?"
)


class Description(NamedTuple):
    subject: Tokens
    word: str  # a key of the properties in `cues.toml`, "measurable", "mean" or "variance"
    constant: Tokens = ()

    def formulas(self) -> Iterator[Tokens]:
        """As hypotheses. The constant of a property is positive, by custom."""
        if self.word in _BOUNDS:
            yield from _bounded(self.subject, _BOUNDS[self.word])
        elif self.word in _MOMENTS:
            yield typed(f"{_MOMENTS[self.word]}[{written(self.subject)}] = {written(self.constant)}")
        elif self.word not in KINDS:
            word = "minimises" if self.word == "minimiser" else self.word
            yield stated(self.subject, word, self.constant) if self.constant else stated(self.subject, word)
            if self.word in ("smooth", "strongly convex", "Lipschitz") and defined(self.constant):
                yield from _bounded(self.constant, "> 0")


def typed(latex: str) -> list[Token]:
    return nest(tidy(tokenize(latex)))


def _bounded(subject: Tokens, bound: str) -> Iterator[Tokens]:
    """`p_1, \\dots, p_K` stands for each entry."""
    listed = re.fullmatch(r"(.+)_\{?(\d)\}?, ?\\dots,? ?\1_\{?([^{}]+)\}?", written(subject))
    if listed and "i" not in letters(subject):
        yield typed(rf"\forall i \in \{{{listed[2]}, \dots, {listed[3]}\}}: {listed[1]}_i {bound}")
    else:
        yield from ([*part, *typed(bound)] for part in named(subject))


def descriptions(sentence: Sentence, formulas: Sequence[Tokens]) -> list[list[Description]]:
    """For each formula of the sentence, what is said of its names."""
    text, found = sentence.text, list[list[Description]]()
    words, taken = _words(text), 0
    starts, ends = {match.start(): match for match in words}, {match.end(): match for match in words}
    for place, tokens in zip(re.finditer(FORMULA, text), formulas, strict=True):
        is_constant = any(word.start() <= place.start() < word.end() for word in words)
        is_gradient = [token.text for token in tokens[:1]] == ["\\nabla"]
        parts = [] if is_constant else named(tokens[is_gradient:])
        if not parts:
            found.append([])
            continue
        is_list = all(
            token.text not in (":", "\\in", "=", "<", ">", "\\le", "\\ge", "set") for token in tokens
        )
        subject = tokens[is_gradient:] if is_list else [t for part in parts for t in (Token(","), *part)][1:]
        before, after = _before(text, ends, place.start(), taken), _after(text, starts, place.end())
        taken = after[-1].end() if after else taken
        said = [*_properties(text, before, formulas), *_properties(text, after, formulas)]
        if is_gradient:
            said = [("smooth", constant) for word, constant in said if word == "Lipschitz"]
        found.append([Description(subject, word, constant) for word, constant in said])
        found[-1] += [
            x for x in _sorts(text[: place.start()], text[place.end() :], subject) if x not in found[-1]
        ]
        found[-1] += _moments(text[place.end() :], subject, formulas) if is_list else []
        found[-1] += _known(text[: place.start()], text[place.end() :], subject, formulas)
    return found


def smoothness(tokens: Tokens, general: Sequence[Name]) -> Description | None:
    """The inequality that says that a gradient is Lipschitz."""
    match = _LIPSCHITZ_GRADIENT.fullmatch(written(tokens).replace(" ", ""))
    points = [defined(typed(match[point])) for point in "xy"] if match else []
    is_plain = all(point and point.name.key in [name.key for name in general] for point in points)
    return Description(typed(match["f"]), "smooth", typed(match["L"])) if match and is_plain else None


@cache
def _vocabulary() -> re.Pattern[str]:
    properties = (f"(?P<p{k}>{pattern('properties', name)})" for k, name in enumerate(table()["properties"]))
    others = (f"(?P<{name}>{pattern('descriptions', name)})" for name in ("copula", "fillers"))
    return re.compile("|".join([*properties, *others]), re.IGNORECASE)


def _words(text: str) -> list[re.Match[str]]:
    return list(_vocabulary().finditer(text))


def _before(text: str, ends: dict[int, re.Match[str]], at: int, taken: int) -> list[re.Match[str]]:
    """The adjectives and the noun before a name, but for those that belong to the name before."""
    run: list[re.Match[str]] = []
    while word := ends.get(len(text[:at].rstrip(" ," if run else " "))):
        if word.start() < taken or word.lastgroup == "copula" or word[0].lower() in _TURNS:
            break
        if not run and cue("sentences", "joins").fullmatch(word[0]):
            break
        run.insert(0, word)
        at = word.start()
    return run


def _after(text: str, starts: dict[int, re.Match[str]], at: int) -> list[re.Match[str]]:
    run: list[re.Match[str]] = []
    while word := starts.get(len(text) - len(text[at:].lstrip(" ," if run else " "))):
        if not run and word.lastgroup == "fillers" and word[0].lower() not in _TURNS:
            break
        run.append(word)
        at = word.end()
    if re.match(f" ?{FORMULA}", text[at:]):  # "... is convex and a positive constant $c$"
        joints = [k for k, word in enumerate(run) if cue("sentences", "joins").fullmatch(word[0]) and k]
        joints += [k for k, word in enumerate(run) if word[0] == "with"]
        return run[: max(joints)] if joints else run
    return run


def _properties(
    text: str, run: Sequence[re.Match[str]], formulas: Sequence[Tokens]
) -> Iterator[tuple[str, Tokens]]:
    has_turned = False
    if run and cue("sentences", "alternative").match(text[run[-1].end() :].lstrip()):  # "convex or concave"
        run = run[:-1]
    for word in run:
        has_turned = has_turned or word[0].lower() in _TURNS
        if word.lastgroup in ("copula", "fillers"):
            continue
        name = list(table()["properties"])[int(str(word.lastgroup)[1:])]
        rest = text[run[-1].end() :]
        constant = re.search(FORMULA, word[0])
        if name == "minimiser":
            constant = re.match(
                f" of (?:the function )?({FORMULA})(?! (on|over|in|subject))", text[word.end() :]
            )
            if constant and "minimi" in word[0]:
                yield name, _formula(constant[1], formulas)
        elif constant:
            if not _is_otherwise(rest, formulas):
                yield name, next(iter(named(value := _formula(constant[0], formulas))), value)
        elif not has_turned and (name in KINDS or not _is_partial(rest, formulas)):
            yield name, ()


def _is_partial(rest: str, formulas: Sequence[Tokens]) -> bool:
    """As in "convex on $[0, 1]$"."""
    place = re.match(f" ?(?:on|over|in) ({FORMULA})", rest)
    is_whole = place and re.fullmatch(r"\\mathbb\{R\}(\^.+)?", written(_formula(place[1], formulas)))
    return bool(_ON_A_PART.match(rest)) and not is_whole


def _is_otherwise(rest: str, formulas: Sequence[Tokens]) -> bool:
    """As in "$L$-smooth near the optimum", or in a norm that is not Euclidean."""
    text = re.sub(FORMULA, lambda match: written(_formula(match[0], formulas)), rest)
    is_elsewhere = re.match(r" ?(on|over|near|around|relative)\b", rest) and not re.match(
        rf" ?(on|over) ({FORMULA}|its domain)", rest
    )
    is_an_interval = re.match(r" ?(on|over) [(\[]", text)
    norm = re.match(r" ?(in|(with )?respect to|w\.r\.t\.?) (the )?\S*(\\ell|\\rVert)_\{?(?!2)", text)
    return bool(is_elsewhere or is_an_interval or norm)


def _formula(character: str, formulas: Sequence[Tokens]) -> Tokens:
    return formulas[ord(character) - 0xE000]


def _sorts(before: str, after: str, subject: Tokens) -> list[Description]:
    """A noun gives its sort whatever the adjectives, to each name of a list. Some verbs do too."""
    said = predicate(after)
    kinds = [kind for kind in ("random", "matrix") if cue("sorts", kind).search(said)]
    is_drawn = re.search(f"{pattern('sorts', 'draws')} $", before, re.I) or cue("sorts", "drawn").match(
        after, 1
    )
    return [Description(subject, kind) for kind in (*kinds, *["random"] * bool(is_drawn))]


def predicate(after: str) -> str:
    """What the words after a name say that it is: "a square matrix"."""
    match = re.match(rf"(?:,? (?:and )?{FORMULA})*(?: \w+)? (?:is|are|be) ((?:[\w-]+ ?)+)", after)
    return re.split(r"\b(?:of|with|in|on|for|that|and|from|to|by|such|whose)\b", match[1])[0] if match else ""


def _moments(after: str, subject: Tokens, formulas: Sequence[Tokens]) -> Iterator[Description]:
    """ "$X$ is a random variable with mean $m$ and variance $v$"."""
    match = _WITH_MOMENTS.match(after) if defined(subject) else None
    for word, value in match.groupdict().items() if match else ():
        tokens = () if not value else typed("0") if value == "zero" else _formula(value, formulas)
        if tokens and not has_relation(tokens):
            yield Description(subject, word, tokens)


def _known(before: str, after: str, subject: Tokens, formulas: Sequence[Tokens]) -> list[Description]:
    """ "$x_t$ is $F_t$-measurable", or "$E_t$ is given the past, which determines $x_t$"."""
    if match := re.match(f" (?:is|are|be) ({FORMULA})-? ?measurable", after):
        return [Description(part, "measurable", _formula(match[1], formulas)) for part in split(subject, ",")]
    match = re.search(f"({FORMULA})[^\ue000-\uefff]*{pattern('descriptions', 'determines')} $", before)
    return [Description(subject, "measurable", _formula(match[1], formulas))] if match else []
