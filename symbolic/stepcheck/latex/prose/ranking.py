"""The few facts that may bear on a link: by reference, by shared terms, and by nearness."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from stepcheck.latex.prose.facts import INDICES, Fact, Origin, shapes, stems
from stepcheck.latex.tex.tokens import Tokens

MAX_SETTING = 16  # hypotheses and definitions
MAX_RESULTS = 7  # earlier rows and lemmas
MAX_UNREAD = 6


def ranked(
    claim: Tokens, facts: Sequence[Fact], near: Collection[str], referred: Collection[str]
) -> tuple[tuple[Fact, ...], tuple[Fact, ...]]:
    """Those to try, and others about its names. The link cites the labels `near`, its proof `referred`."""
    names, own, blind = stems(claim), shapes(claim), shapes(claim, blind=True)
    age = {fact: len(facts) - at for at, fact in enumerate(facts)}
    latest = {(fact.text, *map(len, fact.conditions)): fact for fact in facts if fact.is_usable}.values()

    def likeness(fact: Fact) -> float:
        return len(fact.shapes & (blind if fact.origin is Origin.LEMMA else own)) / (1 + len(fact.shapes))

    def is_likely(fact: Fact) -> bool:
        if fact.origin is Origin.LEMMA:
            return likeness(fact) > 0.5 or any(label in referred or label in near for label in fact.labels)
        return bool(fact.names & names or (fact.general and likeness(fact)))

    def weight(fact: Fact) -> float:
        shared = likeness(fact)
        named = len(fact.names & names) / (1 + len(fact.names))
        reference = (
            2 * any(label in near for label in fact.labels) + any(x in referred for x in fact.labels) / 3
        )
        shared /= 1 + (fact.origin is Origin.LEMMA)
        return reference + shared + named / 2 + (fact.origin is not Origin.LEMMA) / (2 + age[fact])

    results = [fact for fact in latest if not _is_plain(fact) and is_likely(fact)]
    results = sorted(results, key=weight, reverse=True)[:MAX_RESULTS]
    setting: list[Fact] = []
    reached = names
    for extra in (
        frozenset[str](),
        frozenset[str](),
        frozenset[str]().union(*(f.names for f in results[:3])),
    ):
        reached |= extra
        found = [fact for fact in latest if _is_plain(fact) and fact not in setting and _bears(fact, reached)]
        setting += sorted(found, key=weight, reverse=True)[: MAX_SETTING - len(setting)]
        reached = reached.union(*(fact.names for fact in setting))
    chosen = {fact.text for fact in (*setting, *results)}
    unread = [fact for fact in facts if fact.text not in chosen or (fact.general and not fact.is_usable)]
    unread = [fact for fact in unread if fact.origin is not Origin.LEMMA]
    unread = [fact for fact in unread if fact.names & names and (not fact.is_usable or fact.names <= names)]
    return (*setting, *results), tuple(sorted(unread, key=weight, reverse=True)[:MAX_UNREAD])


def _is_plain(fact: Fact) -> bool:
    """Whether it is supposed, or only bounds a name."""
    return fact.is_setting or (
        fact.origin is Origin.ASSERTED and bool(fact.subjects or fact.in_words) and len(fact.shapes) < 12
    )


def _bears(fact: Fact, names: frozenset[str]) -> bool:
    """A definition bears on its own name, and on a formula that has all of its terms."""
    if fact.origin is Origin.DEFINED:
        subjects = stems(fact.tokens[:1]) | {slot.split("_•")[0] for slot in fact.subjects}
        return not subjects.isdisjoint(names)
    return bool(fact.subjects & names) or not (fact.names - INDICES or fact.names).isdisjoint(names)
