"""What is said of a link, as words and formulas, for the page and for a notebook."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from stepcheck.display import blocks as b
from stepcheck.latex.documents.links import FAILURES, UNDER, Link, Use

MEANINGS = {
    "proved": "needs nothing from the document, other than its stepcheck comments",
    "follows": "is right if the lines that it uses are",
    "conditional": "is right under conditions that the document was not seen to state",
    "cited": "is taken on trust, as a comment says",
    "suspect": "is false at a point that satisfies all that was read: probably a slip",
    "refuted": "is false at a point that satisfies its comments",
    "undefined": "has no value at a point that satisfies its comments",
    "vacuous": "has comments that contradict each other",
    "unknown": "was not decided under its comments",
    "unchecked": "was not decided, or is no claim; its row says why",
}
ALARMS = ("suspect", *FAILURES)
_TONES = {"proved": "good", "follows": "good", "conditional": "cited", "cited": "cited"}
_TONES |= {"suspect": "wary", "unknown": "wary", **dict.fromkeys(FAILURES, "bad")}


def mark(verdict: str) -> b.Mark:
    return b.Mark(verdict, _TONES.get(verdict, "plain"))


def formula(latex: str) -> b.Math:
    """Nothing in it can end the formula."""
    return b.Math(re.sub(r"[$`]", "", latex))


def notes(link: Link, anchor: Callable[[Use], str] = lambda _: "") -> Iterator[b.Text]:
    """A line each: the finding, the reading, the witness, and what it rests on."""
    if link.edit:
        before, _, after = link.reason.partition(str(link.edit))
        yield [
            before,
            "follows with ",
            formula(link.edit.new),
            " in place of ",
            formula(link.edit.old),
            after,
        ]
    elif link.reason:
        yield [link.reason]
    if link.typeset:
        yield ["read as ", formula(link.typeset)]
    if link.witness:
        yield ["at ", *b.listing(map(formula, link.point))]
    if link.given:
        yield [f"given {'; '.join(link.given)}"]
    for use in link.uses:
        line = f"line {use.line}"
        doubt: list[b.Inline] = [", which is ", mark(use.status)] if use.status else []
        yield ["uses ", b.Link(line, anchor(use)) if anchor(use) else line, ": ", formula(use.text), *doubt]
    if link.assumptions:
        yield [formula(part) if at % 2 else part for at, part in enumerate(link.assumptions.split("$"))]
    for warning in link.notable_warnings:
        yield [f"warning: {warning}"]
    if link.conditions and not link.reason:
        yield [UNDER]
