"""Hand the goal to the solver, and tell it the facts about totals and vectors that its models violate.

>>> from stepcheck.search.examples import proves
>>> proves("Product(a[i], (i, 1, n)) <= 1", "ForAll(0 <= a[i] <= 1, (i, 1, n))", by=with_lemmas, n="integer")
True
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from stepcheck import library
from stepcheck.kernel.rules import Sequent
from stepcheck.search.algebra import all_atoms, gap_of, operators, oriented, relations, simple
from stepcheck.search.engine import solving
from stepcheck.search.engine.budget import MILLISECOND, SHARE
from stepcheck.search.engine.context import Context
from stepcheck.search.engine.solving import Query, Tier
from stepcheck.search.totals.domains import is_total
from stepcheck.search.totals.places import has_table
from stepcheck.search.totals.scopes import Inside, Scope
from stepcheck.search.totals.triggers import Instance, Survey, is_speculative, triggered_facts
from stepcheck.search.totals.universals import further_instances, maps_in
from stepcheck.terms.signature import BINDERS
from stepcheck.terms.substitution import nameless
from stepcheck.terms.term import Term

Family = Callable[[Survey], Iterable[Instance]]
STRUCTURE = BINDERS | {"apply", "dot", "E"}
SCALAR_TIERS = 5
MOST_SURVEYS = 6  # since a fact with new terms may trigger further ones without end
FOR_A_GUARD = 200 * MILLISECOND


class Lemma(NamedTuple):
    instance: Callable[[], Sequent]  # most are never wanted
    key: Hashable  # the same for instances that say the same
    claim: Term | None  # in normal form; None if the solver's model cannot tell whether it holds
    adds_terms: bool


def _shape(relation: Term) -> Term:
    return simple(gap_of(relation))


def _nonnegative(survey: Survey) -> Iterator[Instance]:
    for own in survey.integrands.values():
        yield from (own.scope.instance("nonnegative", body) for body in own.nonnegative() if own.totals)
        yield from (own.scope.instance("sup_least", bound, body) for body, bound in own.supremum_bounds())


def _nested(survey: Survey) -> Iterator[Instance]:
    """What a fact says of a total within another, added up over the outer domain."""
    for own in survey.integrands.values():
        for total in filter(is_total, own.totals):
            within = Survey(own.scope.inner, total >= 0, [total], {})
            for name in (name for name in triggered_facts() if not library.FACTS[name].guard):
                for _, values in within.triggered(name) if not is_speculative(name) else ():
                    if oriented(claim := library.stated(name, *values)):
                        yield own.scope.instance("nonnegative", gap_of(claim))


class Lemmas:
    """The solver's tiers for one goal."""

    def __init__(self, ctx: Context, goal: Term) -> None:
        self.ctx, self.goal = ctx, goal
        self.scopes: dict[Term, Scope] = {}
        self.surveys: list[Survey] = []
        self.listed: dict[Family, list[Lemma]] = {}
        self.for_a_guard = FOR_A_GUARD
        self.tried: set[Hashable] = set()

    def survey(self, query: Query) -> Survey:
        atoms, last = list(query.atoms), self.surveys[-1].atoms if self.surveys else None
        is_stale = last is None or any(a.op in STRUCTURE | {"at"} for a in atoms[len(last) :])
        if is_stale and len(self.surveys) < MOST_SURVEYS:
            self.surveys.append(Survey(self.ctx, self.goal, atoms, self.scopes))
            self.listed = {}
        return self.surveys[-1]

    def read(self, query: Query, survey: Survey, family: Family) -> Iterator[Lemma]:
        for name, values in family(survey):
            self.ctx.budget.charge(150)
            stated, instance = library.stated(name, *values), partial(library.fact, name, *values)
            claim = survey.reading(stated)
            new = {a.op for a in all_atoms(claim) if a not in query.atoms} if claim is not None else {"Sum"}
            # The model has 0 for what it lacks, and nothing else is known of an inner product or an entry.
            key = nameless(stated) if claim is None else (name, frozenset(map(_shape, relations(claim))))
            yield Lemma(
                instance, key, claim if new <= {"dot", "at"} else None, bool(new & (STRUCTURE | {"at"}))
            )

    def tier(self, family: Family, *, new_terms: bool) -> Tier:
        def violated(query: Query) -> Iterator[Sequent | None]:
            budget, survey = self.ctx.budget, self.survey(query)
            if family not in self.listed:
                self.listed[family] = budget.first([lambda: list(self.read(query, survey, family))]) or []
            for instance, key, claim, adds_terms in self.listed[family]:
                if key in self.tried or adds_terms > new_terms:
                    continue
                if claim is None or query.model.violates(claim):
                    self.tried.add(key)
                    spent, units = budget.spent, min(self.for_a_guard, SHARE * budget.left)
                    proof = budget.within(units, partial(survey.prove, instance()))
                    if budget.spent - spent >= units:  # the samples may be misleading
                        self.for_a_guard //= 2
                    yield proof and self.ctx.normalised(proof)

        return violated

    def hypotheses(self, query: Query) -> Iterator[Sequent]:
        """Universal hypotheses at the places that have come in."""
        survey = self.survey(query)
        key = (further_instances, survey)
        if key not in query.memo:
            query.memo[key] = list(further_instances(self.ctx, self.goal, survey.atoms))
        return map(self.ctx.normalised, query.memo[key])

    def tiers(self) -> Iterator[Tier]:
        """A speculative fact may bring in new terms only when nothing else is left."""
        with_sets = any("set" in operators(t) for t in (self.goal, *self.ctx.formulas))
        facts = {name: partial(Survey.triggered, name=name) for name in triggered_facts(with_sets)}
        if not self.ctx.probe.points:  # nothing weeds out false guards, so facts that have none go first
            unguarded = [family for name, family in facts.items() if not library.FACTS[name].guard]
            yield from (self.tier(family, new_terms=True) for family in unguarded)
        yield self.tier(lambda survey: survey.vectors.squares(self.goal), new_terms=False)
        yield self.tier(_nonnegative, new_terms=False)
        for name, family in facts.items():
            yield self.tier(family, new_terms=not is_speculative(name))
        yield self.tier(_nested, new_terms=True)
        yield self.hypotheses
        yield from (
            self.tier(family, new_terms=True) for name, family in facts.items() if is_speculative(name)
        )
        yield self.tier(lambda survey: survey.vectors.differences(), new_terms=True)


def with_lemmas(ctx: Context, goal: Term) -> Sequent | None:
    state = ctx.state(Inside)
    opens = any(a.op in STRUCTURE and a not in state.constants for a in all_atoms(ctx.normal(goal)))
    if not opens and (
        state != Inside() or not any(operators(t) & (STRUCTURE | {"at"}) for t in [goal, *ctx.formulas])
    ):
        return None
    return _solved(ctx, goal, Lemmas(ctx, goal).tiers())


def with_signs(ctx: Context, goal: Term) -> Sequent | None:
    """With no lemma but that a total of nonnegative terms is nonnegative."""
    return _solved(ctx, goal, [Lemmas(ctx, goal).tier(_nonnegative, new_terms=False)])


def _solved(ctx: Context, goal: Term, own: Iterable[Tier]) -> Sequent | None:
    # Facts about the same sequences may share no atom with the goal.
    unknowns = {x for x in goal.free if maps_in(x) or x.random}
    tabled = [f.claim for f in ctx.facts if has_table(f.claim) and not unknowns.isdisjoint(f.claim.free)]
    unknowns.update(*map(maps_in, tabled))
    related = [fact for fact in ctx.facts if not unknowns.isdisjoint(fact.claim.free)]
    scalar, cheap = ctx.tools.lemmas, solving.CHEAP_TIERS
    tiers = [
        *scalar[:cheap],
        lambda _: iter(related),
        *own,
        *scalar[cheap:SCALAR_TIERS],
    ]
    return ctx.via_normal(goal, partial(solving.solve, ctx, tiers=tiers, written=[goal, *ctx.formulas]))
