"""What holds only in the passage that says it: a claim among words that are not read, and a chosen value.

A passage runs from one sentence that is not plain to the next. No word has to announce its end.
"""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.latex.formulas.names import letters
from stepcheck.latex.prose.clauses import CONDITIONS, Role, cues_in
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.facts import Fact, Origin
from stepcheck.latex.prose.saying import Said
from stepcheck.latex.prose.scopes import Scope
from stepcheck.latex.prose.sentences import NUMBERED, Sentence
from stepcheck.latex.prose.wording import is_a_title, is_plain
from stepcheck.latex.tex.tokens import split

_SUPPOSING = (Role.INTRODUCES, Role.SUPPOSES, Role.RESTRICTS)


def enter(scope: Scope, sentence: Sentence, said: Sequence[Said], kind: str) -> None:
    """End the passage that the sentence leaves, and start its own. `kind` is that of the environment."""
    is_titled = kind == "proof" and is_a_title(sentence)
    is_a_part = is_titled or sentence.says("parts") or bool(NUMBERED.match(sentence.text))
    is_drawn = any(map(sentence.opens_with, ("concludes", "continues"))) or sentence.says("refers_back")
    turns = is_a_part or not (is_drawn or is_plain(sentence, any_reason=True))
    goes_on = is_drawn or (sentence.opens_with("goes_on") and not sentence.starts_paragraph)
    if turns or not goes_on or sentence.says("anew"):
        scope.drop(scope.spent)
    is_announced = turns and not sentence.formulas and sentence.says("afresh")  # "Now we treat the tail"
    if kind == "proof" and (is_a_part or is_announced or sentence.says("turns") or sentence.says("anew")):
        scope.drop(scope.values)
    if is_titled:
        scope.left |= scope.since_title or set()
        scope.since_title = set()
    if turns:
        scope.left |= scope.passage or set()
    if turns or (not is_drawn and (sentence.starts_paragraph or scope.follows_a_remark)):
        scope.passage = None
    is_narrow = not is_plain(sentence) or any(each.role is Role.RESTRICTS for each in said)
    scope.follows_a_remark = is_narrow and scope.passage is None and _is_a_remark(sentence)
    if is_narrow and scope.passage is None:
        scope.passage = set()


def note(scope: Scope, fact: Fact, said: Said, sentence: Sentence) -> None:
    """Record how long a fact that was just put in force may last."""
    if fact.origin is Origin.DEFINED and not _is_incidental(said, sentence):
        if _is_chosen(fact, said, sentence):
            (scope.spent if _is_used_at_once(said, sentence) else scope.values).append(fact)
    elif not (fact.labels or fact.in_words):
        is_claimed = not fact.is_setting or fact.origin is Origin.DEFINED
        for facts in (scope.passage if is_claimed else None, scope.since_title):
            if facts is not None:
                facts.add(fact)


def _is_a_remark(sentence: Sentence) -> bool:
    """Whether it has no formula, supposes nothing, and names no alternative."""
    roles = {role for _, role in cues_in(sentence.text)}
    return not sentence.formulas and roles.isdisjoint(_SUPPOSING) and not sentence.says("alternative")


def _is_incidental(said: Said, sentence: Sentence) -> bool:
    """As in "for the uniform law, where $p = 1/n$", which explains no formula."""
    is_first = said.clause.formula is sentence.formulas[0]
    return (
        said.role is Role.EXPLAINS and is_first and not (sentence.opens_with("goes_on") or is_plain(sentence))
    )


def _is_chosen(fact: Fact, said: Said, sentence: Sentence) -> bool:
    """Whether it gives a name one of its possible values, and not its meaning."""
    if said.role not in (Role.CHOOSES, Role.INTRODUCES) or fact.general:
        return False
    is_a_number = not letters(split(fact.tokens, "=")[-1])
    return is_a_number or sentence.says("instantiates")


def _is_used_at_once(said: Said, sentence: Sentence) -> bool:
    """As in "Taking $u = 0$ gives ...", "Set $u = 0$ in the lemma" and "Take $u = a$, if $a < 1$"."""
    at = next(k for k, formula in enumerate(sentence.formulas) if formula is said.clause.formula)
    after = " ".join(sentence.gaps[at + 1 :])
    is_conditional = any(role in CONDITIONS for _, role in cues_in(after))
    return is_conditional or bool(cue("sentences", "draws").search(after))
