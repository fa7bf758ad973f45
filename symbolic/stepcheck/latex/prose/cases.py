"""Where a case of a proof starts and ends.

The words that end one cannot all be listed. So a supposition is short-lived unless the text is seen to go on
under it, and an opening phrase that is not known to be harmless, such as "On good rounds,", is a new case.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.brackets import written
from stepcheck.latex.formulas.names import letters
from stepcheck.latex.prose.clauses import CONDITIONS, Role, cues_in
from stepcheck.latex.prose.cues import FORMULA, cue, pattern
from stepcheck.latex.prose.facts import INDICES, Fact, Origin, stem
from stepcheck.latex.prose.guards import is_harmless
from stepcheck.latex.prose.saying import Said
from stepcheck.latex.prose.scopes import Case, Opening, Scope
from stepcheck.latex.prose.sentences import NUMBERED, Sentence
from stepcheck.latex.prose.wording import is_plain
from stepcheck.latex.tex.tokens import split

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def enter(scope: Scope, sentence: Sentence, said: Sequence[Said], kind: str) -> None:
    """End the cases that the sentence leaves, and start its own. `kind` is that of the environment."""
    is_absurd = sentence.says("absurd")
    if kind == "proof":
        _leave(scope, sentence, said)
    if sentence.says("after_cases"):
        scope.close_case(lambda case: case is scope.cases[0])
    elif sentence.opens_with("case"):
        if not scope.close_case(lambda case: case.opening is Opening.TITLE):
            _close_latest(scope, is_denied=sentence.opens_with("otherwise"))
        scope.open_case(Opening.TITLE, is_absurd=is_absurd)
        return
    supposing = (each for each in said if each.role in (Role.SUPPOSES, *CONDITIONS))
    subjects = frozenset(topic for each in supposing for fact in each.facts for topic in _topics(fact))
    is_closed = scope.close_case(lambda case: bool(case.subjects & subjects))
    if _supposes(sentence, said) and not sentence.says("lasting"):
        if sentence.says("afresh") and not is_closed and kind == "proof":
            scope.close_case(lambda case: case.opening in (Opening.SUPPOSITION, Opening.STANDING))
        is_standing = is_absurd or sentence.says("standing") or sentence.says("inducts")
        opening = Opening.STANDING if is_standing else Opening.SUPPOSITION
        scope.open_case(opening, subjects, is_absurd=is_absurd)
    elif kind == "proof" and _supposes_in_words(sentence, said):
        scope.open_case(Opening.WORDS)
        scope.fixed |= {name.stem for each in said for name in each.names} & INDICES
    elif kind == "proof" and _is_framed(sentence, said):
        scope.open_case(Opening.PHRASE)
    if kind == "proof" and sentence.says("on_an_event"):
        scope.open_case(Opening.EVENT)


def leave(scope: Scope, sentence: Sentence, said: Sequence[Said], kind: str) -> None:
    """End the case that the sentence has finished with."""
    if sentence.says("absurd") and not _supposes(sentence, said):
        _close_latest(scope, is_denied=False)
    elif kind == "proof" and sentence.says("settles"):
        scope.close_case(lambda case: case.opening is Opening.SUPPOSITION, surely=False)
        if sentence.opens_with("proves"):
            scope.close_case(lambda case: case.opening is Opening.TITLE, surely=False)
    elif kind == "proof" and _may_refute(sentence, said):
        _close_brief(scope, Opening.SUPPOSITION, Opening.WORDS)


def _may_refute(sentence: Sentence, said: Sequence[Said]) -> bool:
    """As "But $a < 2$" and "Then $a > 2$, which violates the lemma" do."""
    is_remarked = (
        bool(said) and sentence.gaps[-1].startswith(",") and not is_plain(Sentence(sentence.gaps[-1]))
    )
    return not _supposes(sentence, said) and (is_remarked or sentence.opens_with("objects"))


def _close_latest(scope: Scope, *, is_denied: bool) -> None:
    """A phrase or an event ends only if the text goes on to its opposite."""
    supposed = (Opening.TITLE, Opening.SUPPOSITION, Opening.STANDING)
    if not scope.close_case(lambda case: case.opening in supposed) and is_denied:
        scope.close_case(lambda case: case.opening is not Opening.ITEM)


def _leave(scope: Scope, sentence: Sentence, said: Sequence[Said]) -> None:
    is_framed = _is_framed(sentence, said) or _supposes_in_words(sentence, said)
    if sentence.says("turns"):
        if not scope.cases:
            scope.introduce(slot for fact in scope.ranges for slot in fact.subjects)
        _close_latest(scope, is_denied=True)
    elif is_framed or sentence.says("parts") or NUMBERED.match(sentence.text):
        _close_brief(scope, Opening.SUPPOSITION, Opening.WORDS, Opening.PHRASE)
    elif sentence.says("anew") or not _goes_on(sentence, said):
        _close_brief(scope, Opening.SUPPOSITION)
    if sentence.opens_with("sums_up") or _starts_afresh(sentence):
        scope.close_case(lambda case: case.opening is Opening.TITLE, surely=False)
    for each in said:
        if each.role in CONDITIONS and not each.facts and (is_framed or each.role is Role.QUANTIFIES):
            names = {stem(name) for name in each.names}  # "for small $x$"
            scope.introduce(slot for fact in scope.ranges for slot in fact.subjects & names)
        if each.role is not Role.ASSERTS:
            for fact in each.facts:
                _give_way(scope, fact)


def _starts_afresh(sentence: Sentence) -> bool:
    """Whether it starts a paragraph that is not seen to belong to the case before."""
    is_unknown = bool(sentence.formulas) and not (is_plain(sentence) or sentence.opens_with("case"))
    is_last = sentence.text.startswith("Finally") or sentence.opens_with("combines")
    return sentence.starts_paragraph and (is_unknown or is_last)


def _goes_on(sentence: Sentence, said: Sequence[Said]) -> bool:
    """Whether it is seen to draw on the sentence before, or at least to go on deriving."""
    if not said and any(role is Role.INTRODUCES for _, role in cues_in(sentence.text)):
        return False  # "So we consider larger samples"
    if sentence.opens_with("concludes") or sentence.opens_with("recalls"):
        return True
    if not (any(each.facts or each.chains for each in said) and is_plain(sentence, any_reason=True)):
        return False
    is_led = sentence.opens_with("goes_on")
    return is_led or (
        not sentence.starts_paragraph and bool(cues_in(sentence.gaps[0]) or not sentence.gaps[0])
    )


def _close_brief(scope: Scope, *openings: Opening) -> None:
    """End such cases, as far back as the start of a lasting one."""
    first: Case | None = None
    for case in reversed(scope.cases):
        if case.opening in (Opening.TITLE, Opening.ITEM, Opening.STANDING):
            break
        first = case if case.opening in openings else first
    scope.close_case(lambda case: case is first, surely=False)


def _give_way(scope: Scope, new: Fact) -> None:
    """What the proof supposed does not outlive a mention of its opposite, as in "we turn to $x < 1$"."""
    for old in [fact for fact in scope.of(Origin.SUPPOSED) if _are_opposed(fact, new)]:
        if old in scope.ranges:
            scope.introduce(old.subjects)
        scope.close_case_of(old)


def _are_opposed(first: Fact, second: Fact) -> bool:
    """Whether one puts a term above a threshold, and the other below it."""
    return first.text != second.text and any(
        term == same and not _NUMBER.fullmatch(term) and _is_at_least(floor, ceiling)
        for one, other in ((first, second), (second, first))
        for floor, term in _orders(one)
        for same, ceiling in _orders(other)
    )


def _is_at_least(first: str, second: str) -> bool:
    are_numbers = _NUMBER.fullmatch(first) and _NUMBER.fullmatch(second)
    return float(first) >= float(second) if are_numbers else first == second


def _orders(fact: Fact) -> Iterator[tuple[str, str]]:
    """The smaller and the larger side of each relation in it."""
    sides = split(fact.tokens, *n.RELATIONS)
    signs = [token.text for token in fact.tokens if token.text in n.RELATIONS]
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        if sign in ("<", "\\le", "=", "\\ne"):
            yield written(left), written(right)
        if sign in (">", "\\ge", "=", "\\ne"):
            yield written(right), written(left)
        if sign == "\\in" and len(right) == 1 and len(ends := split(right[0].items, ",")) == 2:
            yield from ((written(ends[0]), written(left)), (written(left), written(ends[1])))


def _topics(fact: Fact) -> frozenset[str]:
    """The names that it bounds, or else the term."""
    left = split(fact.tokens, *n.RELATIONS)[0]
    return fact.subjects or frozenset([written(left)] * bool(letters(left)))


def _supposes(sentence: Sentence, said: Sequence[Said]) -> bool:
    roles = (Role.SUPPOSES, Role.INTRODUCES) if sentence.says("for_now") else (Role.SUPPOSES,)
    return any(each.role in roles and (each.facts or each.chains) for each in said) or (
        any(role is Role.SUPPOSES for _, role in cues_in(sentence.gaps[0])) and sentence.says("absurd")
    )


def _supposes_in_words(sentence: Sentence, said: Sequence[Said]) -> bool:
    is_read = sentence.references or sentence.says("standing") or any(x.facts or x.chains for x in said)
    return not is_read and bool(cue("sentences", "supposes_in_words").match(_past_connectives(sentence)))


def _past_connectives(sentence: Sentence) -> str:
    return re.sub(rf"^(\W*{pattern('sentences', 'connects')})*[ ,]*", "", sentence.text, flags=re.I)


def _is_framed(sentence: Sentence, said: Sequence[Said]) -> bool:
    """Whether it opens with a phrase that may say when it holds, and that has no relation to read."""
    phrase = re.split(r"[,:]| (?:we|one|it|there) ", _past_connectives(sentence))[0]
    inside = (said[ord(character) - 0xE000] for character in re.findall(FORMULA, phrase))
    return bool(
        cue("sentences", "frames").match(phrase)
        and not is_harmless(phrase)
        and not any(each.kinds or each.chains or any(not x.in_words for x in each.facts) for each in inside)
    )
