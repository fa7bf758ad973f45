"""Notation to which the text gives a meaning that is not read: complex numbers, any norm, another base."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from stepcheck.latex.formulas.brackets import written
from stepcheck.latex.formulas.chains import Step
from stepcheck.latex.prose.clauses import Role
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.descriptions import predicate
from stepcheck.latex.prose.facts import stem, stems
from stepcheck.latex.prose.saying import Said
from stepcheck.latex.prose.sentences import Sentence

CONSTANTS = ("e", "pi")
_NORM, _LOG = "\\lVert", "\\log"
_ANY_NORM = re.compile(r"\b(be|is|denotes?|fix) (an arbitrary|any|a general|some) norm\b", re.I)
_BASE = re.compile(r"\blog(arithm)?s\b.* base[ -](2|two|10)\b|\bbase[ -](2|two|10) logarithms", re.I)


def declared(sentence: Sentence, said: Sequence[Said]) -> Iterator[tuple[str, str]]:
    """Each such name or command, with what is said of it."""
    line = f"line {sentence.place[1]}"
    if _ANY_NORM.search(sentence.text):
        yield _NORM, f"the norm is read as Euclidean, but {line} allows any"
    if _BASE.search(sentence.text):
        yield _LOG, f"`\\log` is read as natural, but {line} gives it another base"
    for at, each in enumerate(said):
        words = predicate(sentence.text.partition(chr(0xE000 + at))[2])
        is_unread = cue("sorts", "unread").search(words) or "\\in \\mathbb{C}" in written(each.tokens)
        for name in each.names if each.role is not Role.WITHHOLDS else ():
            if is_unread:
                yield stem(name), f"`{name.letter}` is read as real, but {line} says that it is not"
            elif (
                name.key in CONSTANTS and each.is_explained and not re.search("Euler|base", each.clause.after)
            ):
                yield name.key, ""


def misreadings(step: Step, unusual: Mapping[str, str]) -> Iterator[str]:
    """The warnings for a link whose truth may turn on such a meaning."""
    text, is_equation = written(step.tokens), step.sign.text == "="
    keys = set(stems(step.tokens))
    if is_equation and re.search(r"(\\rVert|\|) ?\^\{?2", text) and "\\langle" in text:
        keys.add(_NORM)
    if re.search(r"\\log(?!_)", text) and (not is_equation or re.search(r"\\exp|\\ln|\be\b", text)):
        keys.add(_LOG)
    return filter(None, map(unusual.get, sorted(keys)))
