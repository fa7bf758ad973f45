"""Whether a sentence only derives, or has words that may say when its claims hold.

The words that narrow a claim cannot be listed, but those of a derivation can.

>>> is_plain(Sentence("Summing over all rounds gives")), is_plain(Sentence("Each mistake gives"))
(True, False)
"""

from __future__ import annotations

import re
from functools import cache

from stepcheck.latex.prose.cues import FORMULA, cue, pattern
from stepcheck.latex.prose.displays import INLINE
from stepcheck.latex.prose.sentences import Sentence

MAX_TITLE = 4  # words
_WORD = re.compile(r"[^\W\d_]{2,}")
_EPONYM = re.compile(r"(?<=\w )[A-Z][\w'’-]+|[A-Z][\w-]+(['’]s|-+[A-Z]\w+|(?= (inequality|lemma|theorem)))")


@cache
def _reasons() -> re.Pattern[str]:
    """From "by" or "applying" to the end of the phrase, or to a word that may narrow it."""
    ends = rf"[,:;)]|{FORMULA}|$|{pattern('derivation', 'ends_a_reason')}"
    return re.compile(rf"{pattern('derivation', 'starts_a_reason')}.*?(?={ends})", re.I)


def is_plain(sentence: Sentence, *, any_reason: bool = False) -> bool:
    """Whether each word is one of a derivation, a proper name, or a part of a reason that cites a result."""

    def unless_known(reason: re.Match[str]) -> str:
        is_known = cue("derivation", "results").search(reason[0]) or _EPONYM.search(reason[0])
        return " " if any_reason or is_known else reason[0]

    text = _EPONYM.sub(" ", _reasons().sub(unless_known, sentence.text))
    for name in ("phrases", "verbs", "nouns", "small_words"):
        text = cue("derivation", name).sub(" ", text)
    return not _WORD.search(text)


def is_a_title(sentence: Sentence) -> bool:
    """Such as "Large gaps." at the start of a paragraph."""
    return (
        sentence.starts_paragraph
        and len(sentence.text.split()) <= MAX_TITLE
        and not any(formula.opening.text != INLINE for formula in sentence.formulas)
        and not cue("derivation", "starts_a_clause").search(sentence.text)
    )
