"""The "if" and "for all" clauses of a sentence, and which of its claims stand under each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.brackets import written
from stepcheck.latex.formulas.names import Name
from stepcheck.latex.prose.clauses import CONDITIONS, Role
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.facts import Fact, Origin, indices, stem, stems
from stepcheck.latex.prose.saying import Said
from stepcheck.latex.prose.sentences import Sentence


@dataclass(eq=False)
class Guard:
    clauses: list[Said] = field(default_factory=list)
    is_unread: bool = False  # whether one of them is all words

    @property
    def facts(self) -> list[Fact]:
        return [replace(fact, origin=Origin.SUPPOSED) for said in self.clauses for fact in said.facts]

    @property
    def general(self) -> list[Name]:
        return [name for said in self.clauses if _is_universal(said) for name in said.names]

    def over(self, fact: Fact) -> Fact:
        """The fact under these conditions. A definition stands only under the ranges of its own names."""
        names = stems(fact.tokens)
        arguments = {stem(name) for name in fact.general} | indices(fact.tokens)
        conditions = [
            each.tokens
            for said in self.clauses
            for each in said.facts
            if not each.shown
            and (said.role is Role.RESTRICTS or not _is_universal(said) or each.names & names)
            if fact.origin is not Origin.DEFINED or not _is_universal(said) or each.names & arguments
        ]
        general = {name.key: name for name in (*fact.general, *self.general) if stem(name) in names}
        return replace(
            fact,
            general=tuple(general.values()),
            conditions=tuple({written(c): c for c in (*fact.conditions, *conditions)}.values()),
            is_usable=fact.is_usable and not self.is_unread,
        )


def _is_universal(said: Said) -> bool:
    """ "For $n = 1$" and "for a local minimum $x$" quantify nothing."""
    texts = [token.text for token in said.tokens]
    is_range = bool(said.facts or said.kinds) and (n.ELLIPSIS in texts or "=" not in texts)
    is_each = said.clause.cue is None or cue("sentences", "universal").search(
        said.clause.before, said.clause.cue
    )
    return said.role is Role.QUANTIFIES and bool(is_range or (is_each and not said.is_explained))


def guards(sentence: Sentence, said: Sequence[Said], carried: Guard) -> list[Guard]:
    """One for each formula. A condition holds for the claims after it, or else for those before."""
    is_qualified = sentence.says("qualifies")
    guard = Guard([*carried.clauses], carried.is_unread or is_qualified or _is_wordy(f"{sentence.gaps[-1]},"))
    found: list[Guard] = []
    has_claims = is_trailing = False
    for at, each in enumerate(said):
        before = each.clause.before
        if each.role in CONDITIONS and has_claims and said[at - 1].role not in CONDITIONS:
            is_trailing = not re.search(r"\b(and|but|while|whereas)\b|;", before)
            if not is_trailing:
                guard, has_claims = Guard([], is_qualified), False
        elif each.role is Role.ASSERTS and is_trailing:
            guard, has_claims, is_trailing = Guard([*guard.clauses], guard.is_unread), False, False
        if each.role in CONDITIONS:
            guard.clauses.append(each)
            has_relation = any(
                other.role is each.role and (other.facts or other.chains) for other in said[at : at + 3]
            )
            guard.is_unread |= not each.facts and bool(
                cue("sentences", "only_some").search(before, each.clause.cue or 0)
            )
            guard.is_unread |= each.role is Role.RESTRICTS and (each.is_explained or not has_relation)
        else:
            has_claims |= bool(each.facts or each.chains)
        guard.is_unread |= _is_wordy(before) or _is_limited(said, at)
        found.append(guard)
    return found


def _is_limited(said: Sequence[Said], at: int) -> bool:
    """Whether the words after a claim narrow it, as "for even $i$" and "on average" do."""
    each = said[at]
    words = each.clause.after.lstrip(" ,(")
    if each.role is not Role.ASSERTS or not (each.facts or each.chains):
        return False
    phrase = re.split("[,;:)]", words)[0]
    is_read = phrase == words and any(
        later.facts or later.kinds or later.chains or len(words.split()) == 1
        for later in said[at + 1 : at + 2]
    )
    is_read &= not (cue("sentences", "locates").match(words) and said[at + 1 :] and said[at + 1].facts)
    return bool(cue("sentences", "narrows").match(words)) and (
        bool(cue("sentences", "excepts").search(phrase))
        or not (is_read or is_harmless(phrase) or cue("sentences", "witness").search(phrase))
    )


def is_harmless(phrase: str) -> bool:
    """Whether it is known not to say when a claim holds: "in particular", "for every round"."""
    is_known = any(cue("sentences", name).search(phrase) for name in ("harmless", "parts"))
    return is_known and not cue("sentences", "only_some").search(phrase)


def _is_wordy(words: str) -> bool:
    """Whether they hold a whole condition, as "if the algorithm stops, then" does."""
    match = cue("sentences", "condition").search(words)
    rest = words[match.end() :] if match else ""
    return bool(re.search(r",|\bthen\b", rest)) and not re.match(r" we \w+", rest)
