"""How one sentence changes what is in force, and what its displays may rest on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from stepcheck.latex.formulas.chains import Chain, Step
from stepcheck.latex.formulas.names import Name, letters, names_in
from stepcheck.latex.prose import cases, passages
from stepcheck.latex.prose.changes import changed_between_rows, changed_by, changed_in_prose, renamed
from stepcheck.latex.prose.clauses import CONDITIONS, SUPPOSITIONS, Role
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.displays import Display
from stepcheck.latex.prose.facts import INDICES, Fact, Origin, defined, indices, names_of, sizes, stem, stems
from stepcheck.latex.prose.guards import Guard, guards
from stepcheck.latex.prose.saying import Said, as_definition, beside_the_rows, restated, row, said_in
from stepcheck.latex.prose.scopes import Scope
from stepcheck.latex.prose.sentences import Sentence
from stepcheck.latex.prose.unusual import declared
from stepcheck.latex.tex.tokens import split

MAX_ROWS = 6  # of one chain that are kept one by one, beside the whole
_DERIVING = ("proof", "document", "aside")  # the environments that have cases and passages


class Place(NamedTuple):
    """A link, with what is in force at it."""

    display: Display
    step: Step
    facts: Sequence[Fact]
    is_supposed: bool  # whether it is a hypothesis, and no claim
    is_qualified: bool  # whether words that are not read say when it holds


class SentenceReader:
    """`kind` is that of the environment, and `guard` is carried over from the sentence before."""

    def __init__(self, sentence: Sentence, scope: Scope, kind: str, guard: Guard) -> None:
        self.sentence, self.scope, self.kind, self.guard = sentence, scope, kind, guard
        self.own: list[Fact] = []  # what it has put into the scope
        self.claims: list[Fact] = []  # in a statement, its conclusions, which never go there
        self.conditions: list[Guard] = []
        self.introduced: list[Name] = []
        self.has_witness = False
        self._local: list[Fact] = []  # these end with the sentence

    def places(
        self, displayed: Mapping[int, Sequence[Chain]], numbers: Mapping[Step, int], opening: Role
    ) -> Iterator[Place]:
        said = said_in(self.sentence, displayed, opening)
        has_cases = self.kind in _DERIVING
        if has_cases:
            cases.enter(self.scope, self.sentence, said, self.kind)
            passages.enter(self.scope, self.sentence, said, self.kind)
        some = (each for each in said if each.role is Role.EXISTS or each.clause.before.endswith("some "))
        self.scope.fixed |= {name.stem for each in some for name in each.names} & INDICES
        over = guards(self.sentence, said, self.guard)
        self.guard = over[-1] if over else self.guard
        self.conditions = [guard for guard in dict.fromkeys(over) if guard.clauses]
        conventions = dict(declared(self.sentence, said))
        self.scope.unusual |= conventions
        done: set[int] = set()
        for at, each in enumerate(said):
            ahead = self._trailing(said, at) if each.clause.is_displayed else [at]
            for k in (k for k in ahead if k not in done):
                done.add(k)
                self._inline(said[k], over[k])
            self.scope.unusual |= conventions
            if each.clause.is_displayed:
                yield from self._display(each, over[at], numbers)
        if has_cases:
            cases.leave(self.scope, self.sentence, said, self.kind)

    def _trailing(self, said: Sequence[Said], at: int) -> Iterator[int]:
        """What follows a display and bears on it: "where s = r + c" or "since x < 1", not "so y > 0"."""
        is_reason = False
        for later in range(at + 1, len(said)):
            clause = said[later].clause
            if clause.cue is not None and clause.role is Role.ASSERTS:
                is_reason = bool(cue("sentences", "reason").match(clause.before, clause.cue))
                is_reason &= not cue("sentences", "joins").match(clause.before.lstrip(" ,"))
                is_reason &= (
                    not cue("sentences", "concludes").search(clause.before) and self.kind != "statement"
                )
            if clause.is_displayed or (clause.role is Role.ASSERTS and not is_reason):
                return
            if clause.role in (Role.EXPLAINS, Role.ADDS, Role.EXISTS, Role.ASSERTS):
                yield later

    def _inline(self, said: Said, guard: Guard) -> None:
        scope, role = self.scope, said.role
        names = [stem(name) for name in said.names]
        if role in (Role.INTRODUCES, Role.EXISTS) and not cue("sentences", "repeats").search(
            said.clause.after
        ):
            self._introduce(said)
        scope.change(changed_in_prose(said) - {slot for fact in self.own for slot in fact.subjects})
        if slots := renamed(said):
            scope.introduce(slots, self.own, is_assigned=True)
        for name, declaration in said.kinds if role is not Role.WITHHOLDS else ():
            scope.kinds[name] = (*(scope.kinds.get(name, ())[-2:] if declaration.kind else ()), declaration)
        if role in (Role.INTRODUCES, Role.EXPLAINS, *CONDITIONS):
            self.introduced += said.names
        self.has_witness |= role is Role.EXISTS
        if role is Role.EXISTS or (said.is_described and role is not Role.QUANTIFIES):
            scope.described |= dict.fromkeys(names, said.clause.formula.opening.line)
        if role is Role.EXISTS or (said.is_explained and role is not Role.QUANTIFIES):
            scope.fixed |= {name.stem for name in said.names if not name.subscript}
        if self._picks(said) or self.sentence.says("inducts"):
            scope.fixed |= {name.stem for name in said.names if not name.subscript} & INDICES
        if role not in (Role.ASSERTS, Role.WITHHOLDS):
            scope.fixed |= sizes(said.tokens)
        for fact in said.facts if role not in CONDITIONS else ():
            self._record(fact, said, guard)

    def _picks(self, said: Said) -> bool:
        """As in "pick $i$ such that", "by the choice of $i$" and "let $i = \\arg\\max_j a_j$"."""
        is_singled_out = bool(cue("sentences", "singles_out").match(said.clause.after.lstrip()))
        is_set = self.kind == "proof" and any(map(as_definition, said.facts))
        is_named = not said.facts and bool(cue("sentences", "instantiates").search(said.clause.before))
        if said.role is Role.ASSERTS:  # "since $t \ge t_0$"
            return self.kind == "proof" and bool(said.facts)
        return said.role in (Role.CHOOSES, Role.INTRODUCES) and (is_singled_out or is_set or is_named)

    def _introduce(self, said: Said) -> None:
        scope = self.scope
        is_applied = any(found.parameters for found in names_of(said.tokens))
        if is_applied and cue("sentences", "singles_out").search(said.clause.before):
            return  # "Let x be such that f(x) = 0" is about the old f
        is_bound = any(token.text in ("<", ">", "\\le", "\\ge") for token in said.tokens)
        is_function = any(name.letter in "fgh" for name in said.names) and not is_bound
        is_anew = self.kind == "proof" and cue("sentences", "universal").search(said.clause.after)
        if is_anew or not is_function or self.kind not in ("statement", "proof"):  # "Let f be convex" adds
            scope.introduce((found.slot for found in names_of(said.tokens)), self.own)
        for name in map(stem, said.names):
            if not (self.kind == "proof" and self.sentence.opens_with("supposes_in_words")):
                scope.fixed.discard(name)
            scope.described.pop(name, None)
            scope.unusual.pop(name, None)
            if is_bound:
                scope.kinds[name] = tuple(each for each in scope.kinds.get(name, ()) if each.kind == "random")

    def _display(self, said: Said, guard: Guard, numbers: Mapping[Step, int]) -> Iterator[Place]:
        display, role = said.clause.formula, said.role
        is_supposed = (
            role in (*SUPPOSITIONS, *CONDITIONS) and not _may_be_derived(said)
        ) or self.kind == "assumption"
        self.scope.change(changed_between_rows(display))
        for definition in beside_the_rows(display):
            self.scope.define(definition)
        self.has_witness |= any(token.text == "\\exists" for token in display.tokens)
        afresh = {
            stem(name) for name in guard.general
        }  # "for all real x" is not about the x that was supposed
        is_a_reason = said.clause.before.strip(" ,") in ("because", "since", "as")
        explained = [fact for fact in self.own if is_a_reason and not fact.is_setting]
        for chain in said.chains:
            quantified = afresh | {stem(name) for step in chain.steps for name in names_in(step.quantified)}
            outer = [fact for fact in self.scope.facts if fact.subjects.isdisjoint(quantified)]
            outer = [fact for fact in outer if fact not in explained]
            ranged = {found.slot for condition in chain.conditions for found in names_of(condition)}
            outer = [
                fact
                for fact in outer
                if fact.origin is not Origin.DEFINED or fact.subjects.isdisjoint(ranged)
            ]
            rows: list[Fact] = []
            for step in chain.steps:
                facts = [*outer, *self._local, *guard.facts, *rows[-MAX_ROWS:] * (not _is_a_range(chain))]
                yield Place(display, step, facts, is_supposed and len(chain.steps) == 1, guard.is_unread)
                self.scope.change(changed_by(step, is_first=step is chain.steps[0]))
                rows += filter(None, [row(chain, [step], numbers, display)])
            whole = row(chain, chain.steps, numbers, display) if len(chain.steps) > 1 else None
            for fact in (*rows[:1], *rows[1:][-MAX_ROWS:], *filter(None, [whole])):
                if role in CONDITIONS:
                    said.facts.append(fact)
                else:
                    self._record(fact, said, guard, may_define=fact is rows[0] if rows else False)

    def _record(self, fact: Fact, said: Said, guard: Guard, *, may_define: bool = True) -> None:
        """Put a fact in force: as a supposition, a definition or a claim."""
        role, scope, is_row = said.role, self.scope, fact.origin is Origin.ROW
        if role is Role.ADDS and self.kind == "proof" and not is_row:  # "Lemma 2 with $a = x$"
            self._local.append(replace(fact, origin=Origin.SUPPOSED))
            return
        is_supposed = role in (*SUPPOSITIONS, Role.EXISTS, Role.ADDS) or self.kind in (
            "assumption",
            "algorithm",
        )
        is_supposed &= may_define or self.kind in ("assumption", "statement")
        is_new = self.kind != "proof" or not any(fact.subjects & other.subjects for other in scope.facts)
        is_bare = is_row and said.clause.cue is None and self.kind != "statement" and is_new
        is_bare |= role is Role.MENTIONS and self.kind == "document" and _is_a_recursion(fact)
        is_case = role is Role.SUPPOSES and self.kind == "proof"
        plainly = is_supposed or is_bare or self.kind == "definition"
        definition = as_definition(fact, explicitly=not plainly) if may_define and not is_case else None
        is_supposed &= not (is_row and _may_be_derived(said) and self.kind in ("proof", "document"))
        if role is Role.EXISTS and self.kind == "statement" and self.sentence.gaps[0].lower().count("there"):
            role = Role.WITHHOLDS  # "There is a c such that ..." is the claim
        if role is Role.WITHHOLDS or (
            role is Role.MENTIONS and not (is_supposed or definition or fact.in_words)
        ):
            scope.add(replace(fact, is_usable=False))
            return
        fact = definition or (replace(fact, origin=Origin.SUPPOSED, links=()) if is_supposed else fact)
        if not (fact.in_words and fact.is_setting and not guard.facts):
            if guard.clauses and not is_row and self.kind != "statement":
                self._local.append(fact)
            fact = guard.over(fact)
        if definition:  # after $y = x_t + 1$, what is said of y is about that t
            left = split(definition.tokens, "=")[0]
            scope.fixed |= (
                (indices(definition.tokens) - letters(left)) & INDICES if self.kind == "proof" else set()
            )
        if self.sentence.says("inducts") and not definition:
            scope.fixed |= (indices(fact.tokens) & INDICES) - {name.letter for name in fact.general}
        is_one_instance = fact.origin is Origin.SUPPOSED and self.kind in ("proof", "statement")
        if role is Role.CHOOSES or not (is_one_instance or role is Role.EXISTS):
            wide = scope.generalised(fact, points=self.kind != "proof" and not fact.in_words)
            is_listed = self.kind == "document" and fact.labels and not indices(fact.tokens) & INDICES
            if fact.is_setting or fact.in_words or is_listed or scope.passage is None:
                fact = wide
            elif wide.general != fact.general:  # it proves nothing elsewhere, but may explain a false link
                scope.add(replace(wide, is_usable=False))
        elif self.kind == "proof":
            scope.fixed |= indices(fact.tokens) - {name.letter for name in fact.general}
        for each in (fact, *restated(fact)):
            if self.kind == "statement" and not each.is_setting:
                self.claims += [each] * (not each.shown)
            else:
                self.own.append(each)
                is_a_value = each.origin is Origin.DEFINED and not letters(split(each.tokens, "=")[-1])
                if self.kind == "proof" and role is Role.INTRODUCES and (is_a_value or not definition):
                    scope.ranges.append(each)
                (scope.define if each.origin is Origin.DEFINED else scope.add)(each)
                if self.kind in _DERIVING and each is fact:
                    passages.note(scope, each, said, self.sentence)


def _is_a_range(chain: Chain) -> bool:
    """In `a \\le x \\le b`, one bound on the name says nothing of the other."""
    bounds = [step for step in chain.steps if step.sign.text != "="]
    if len(bounds) != 2 or not (found := defined(bounds[1].left)):
        return False
    return not found.parameters and stem(found.name) not in stems([*bounds[0].left, *bounds[1].right])


def _is_a_recursion(fact: Fact) -> bool:
    """Whatever its verb, "we run $x_{t+1} = x_t - g_t$" gives a rule."""
    match = re.match(r"(.+?)([_^])\{\(?([a-z])\+1\)?\} = (.+)", fact.text)
    return bool(match and re.search(rf"{re.escape(match[1] + match[2])}(\{{\()?{match[3]}", match[4]))


def _may_be_derived(said: Said) -> bool:
    """A display after "we can write" or "taking expectations" is a claim, unless it defines a name."""
    return said.role is Role.CHOOSES and not cue("sentences", "picks").search(said.clause.before)
