"""What is in force at a point of a document, and when it ends."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from stepcheck.latex.formulas.context import Context
from stepcheck.latex.formulas.kinds import stated_kinds
from stepcheck.latex.formulas.names import Name, letters
from stepcheck.latex.prose.facts import INDICES, Fact, Origin, arguments, defined, indices
from stepcheck.latex.tex.tokens import Token, Tokens, split

MAX_FACTS = 150  # of each origin; older ones are forgotten, so that time grows linearly with the text


class Declaration(NamedTuple):
    """The sort of a name: a word such as "vector" with the name, or a formula such as `x \\in R^d`."""

    tokens: Tokens
    kind: str = ""

    def added_to(self, context: Context, *, sized: bool) -> Context:
        """As a hint, which yields to a comment and to a use that belies it. Sizes slow the search."""
        if not self.kind:
            for name, kind in stated_kinds(self.tokens):
                context = context.declaring(
                    kind if sized else re.sub(r"vector\[\w+\]", "vector", kind), name, weak=True
                )
            return context
        found = defined(self.tokens)
        return context.declaring(self.kind, found.name, weak=True) if found else context


class Opening(Enum):
    """How a case starts, which decides how soon it ends."""

    ITEM = auto()  # \item
    TITLE = auto()  # Case 1
    STANDING = auto()  # Without loss of generality
    SUPPOSITION = auto()  # Suppose that
    WORDS = auto()  # Suppose that the run has stopped
    PHRASE = auto()  # On good rounds
    EVENT = auto()  # With high probability


class Case(NamedTuple):
    """A part of a proof that has a supposition of its own."""

    outside: list[Fact]  # what is in force again when it ends
    opening: Opening
    subjects: frozenset[str]
    is_absurd: bool  # whether it is to lead to a contradiction


@dataclass
class Scope:
    facts: list[Fact] = field(default_factory=list)
    kinds: dict[str, tuple[Declaration, ...]] = field(default_factory=dict)  # by stem
    described: dict[str, int] = field(default_factory=dict)  # the line at which words tell of each stem
    fixed: set[str] = field(default_factory=set)  # stems that stand for one value, and do not run
    said: set[str] = field(default_factory=set)  # what a lemma may need: see `Fact.needs`
    unusual: dict[str, str] = field(default_factory=dict)  # what the text makes of a stem, a norm or `log`
    cases: list[Case] = field(default_factory=list)
    ranges: list[Fact] = field(default_factory=list)  # what the proof itself gave its names, by "let"
    values: list[Fact] = field(default_factory=list)  # chosen for this part of the proof
    spent: list[Fact] = field(default_factory=list)  # chosen for one consequence, which has been drawn
    passage: set[Fact] | None = None  # claimed since words that may say when; None if there were none
    follows_a_remark: bool = False  # whether those words were a remark, which bears only on a "hence"
    since_title: set[Fact] | None = None
    left: set[Fact] = field(
        default_factory=set
    )  # of earlier passages; only a sentence that combines has them

    def inner(self) -> Scope:
        """A copy, for an environment. What is said there is forgotten at its end."""
        inner = Scope(
            [*self.facts], {**self.kinds}, {**self.described}, {*self.fixed}, {*self.said}, {**self.unusual}
        )
        inner.left = self.told.intersection(self.facts)
        return inner

    @property
    def told(self) -> set[Fact]:
        """What was claimed among words that may say when it holds."""
        return self.left.union(self.passage or ())

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        if len(self.facts) > MAX_FACTS and len(alike := self.of(fact.origin)) > MAX_FACTS:
            self.facts.remove(alike[0])

    def of(self, *origins: Origin) -> list[Fact]:
        return [fact for fact in self.facts if fact.origin in origins]

    def forget(self, is_stale: Callable[[Fact], bool]) -> None:
        self.facts = [fact for fact in self.facts if not is_stale(fact)]
        self.ranges = [fact for fact in self.ranges if not is_stale(fact)]

    def introduce(
        self, slots: Iterable[str], spared: Iterable[Fact] = (), *, is_assigned: bool = False
    ) -> None:
        """The names are new. What was said of them ends, with all that was derived or defined by them."""
        slots, spared = set(slots), set(spared)
        old = {fact for fact in self.facts if fact.subjects & slots and fact not in spared}
        changed = {_stem(slot) for slot in slots}
        redefined = {_stem(slot) for fact in old if fact.origin is Origin.DEFINED for slot in fact.subjects}
        redefined |= changed if is_assigned else set()
        self.forget(
            lambda fact: (
                fact not in spared
                and (fact in old or not fact.names.isdisjoint(redefined if fact.is_setting else changed))
            )
        )

    def define(self, fact: Fact) -> None:
        """A first value only specialises what was said of a name. A second one replaces all that."""
        earlier = [old for old in self.of(Origin.DEFINED) if old.subjects & fact.subjects]
        differs = any(old.text != fact.text and not (old.conditions and fact.conditions) for old in earlier)
        if differs or not fact.is_usable:
            self.introduce(fact.subjects, is_assigned=not fact.is_usable)
        self.add(fact)
        self.facts = [
            _excepting(rule, self.of(Origin.DEFINED)) if rule.names & fact.names else rule
            for rule in self.facts
        ]

    def change(self, slots: set[str]) -> None:
        """If one of the names has a value, it has lost it."""
        self.introduce(slots & {slot for fact in self.of(Origin.DEFINED) for slot in fact.subjects})

    def drop(self, choices: list[Fact]) -> None:
        """The values may have ended. They prove no more, nor does what was since claimed of them."""
        for choice in (fact for fact in choices if fact in self.facts):
            names, at = set(map(_stem, choice.subjects)), self.facts.index(choice)
            self.facts[at:] = [
                replace(fact, is_usable=False)
                if fact is choice or (fact.names & names and not fact.is_setting)
                else fact
                for fact in self.facts[at:]
            ]
        choices.clear()

    def open_case(
        self, opening: Opening, subjects: frozenset[str] = frozenset(), *, is_absurd: bool = False
    ) -> None:
        self.cases.append(Case([*self.facts], opening, subjects, is_absurd))

    def close_case(self, which: Callable[[Case], bool], *, surely: bool = True) -> bool:
        """End the latest such case and those inside it, if there is one.

        Unless it `surely` ends, its facts stay as ones that prove nothing but may explain a false link.
        """
        for at in reversed(range(len(self.cases))):
            if which(self.cases[at]):
                outside = set(self.cases[at].outside)
                if all(
                    case.opening in (Opening.WORDS, Opening.PHRASE) for case in self.cases[at:]
                ):  # perhaps no case
                    outside |= {fact for fact in self.facts if fact.labels}
                self.facts = [
                    fact if fact in outside or not fact.is_usable else replace(fact, is_usable=False)
                    for fact in self.facts
                    if fact in outside or not surely
                ]
                del self.cases[at:]
                return True
        return False

    def close_case_of(self, fact: Fact) -> None:
        if fact in self.facts:
            self.close_case(lambda case: fact not in case.outside and case.opening is not Opening.ITEM)

    def on_an_event(self) -> set[Fact]:
        """What may hold only for some outcomes."""
        first = next((case for case in self.cases if case.opening is Opening.EVENT), None)
        return self.told | (set(self.facts).difference(first.outside) if first else set())

    def generalised(self, fact: Fact, *, points: bool = False) -> Fact:
        """What is said of x_t holds for each t in its range, unless the text has fixed t.

        With `points`, so too what is said of f(x) for each x.
        """
        if fact.origin is not Origin.DEFINED and any(case.opening is Opening.PHRASE for case in self.cases):
            return fact
        general = {name.key: name for name in fact.general}
        running = INDICES | set(re.findall(r"[_^]\{\(?([nm])\+1\)?\} =", fact.text))
        free = [
            *map(Name, sorted(indices(fact.tokens) & running)),
            *(arguments(fact.tokens) if points else ()),
        ]
        if fact.origin is Origin.DEFINED:
            free = [name for name in free if name.letter in letters(split(fact.tokens, "=")[0])]
        conditions = list(fact.conditions)
        for name in (name for name in free if name.key not in general and name.stem not in self.fixed):
            about = [other for other in self.of(Origin.SUPPOSED) if other.is_usable and other is not fact]
            about = [f for f in about if name.stem in (f.names if name.letter in running else f.subjects)]
            if all(other.subjects == {name.stem} for other in about):
                general[name.key] = name
                conditions += [other.tokens for other in about]
        return replace(fact, general=tuple(general.values()), conditions=tuple(conditions))


def _excepting(rule: Fact, definitions: list[Fact]) -> Fact:
    """Beside `a_0 = 5`, `a_t = t` says nothing at t = 0."""
    found = defined(split(rule.tokens, "=")[0]) if rule.origin is Origin.DEFINED and rule.general else None
    if not found or len(found.name.subscript) != 1 or not letters(found.name.subscript):
        return rule
    others = (defined(split(other.tokens, "=")[0]) for other in definitions)
    special = [
        x.name.subscript
        for x in others
        if x and x.name.stem == found.name.stem and not letters(x.name.subscript)
        if x.slot.count("_") == found.slot.count("_")
    ]
    conditions = [[*found.name.subscript, Token("\\ne"), *index] for index in special if index]
    new = [condition for condition in conditions if condition not in rule.conditions]
    return replace(rule, conditions=(*rule.conditions, *new)) if new else rule


def _stem(slot: str) -> str:
    """Marks are words, and scripts are not."""
    letter, *rest = slot.split("_")
    return "_".join([letter, *(part for part in rest if part.isalpha())])
