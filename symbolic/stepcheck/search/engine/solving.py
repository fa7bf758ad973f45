"""The loop around the solver: ask, look at the model, add lemmas that it violates, and ask again.

>>> from stepcheck.search.examples import context
>>> from stepcheck.terms.parsing import parse
>>> ctx = context("x < y")
>>> solve(ctx, ctx.normal(parse("exp(x) < exp(y)"))).claim
exp(x) < exp(y)
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from flint import fmpq

from stepcheck.kernel import rules, solver
from stepcheck.kernel.constraints import NEGATIVE, POSITIVE
from stepcheck.kernel.polynomials import ratio
from stepcheck.kernel.rules import Sequent, Unproved
from stepcheck.kernel.solver import Answer
from stepcheck.search.algebra import FUNCTIONS, all_atoms, difference, is_arithmetic, relations
from stepcheck.search.engine.budget import MILLISECOND
from stepcheck.search.engine.context import Context
from stepcheck.terms.substitution import nameless
from stepcheck.terms.term import Term

CHEAP_TIERS = 2
LEMMAS_A_ROUND = 3
MOST = 60 * MILLISECOND  # for one query: one that needs more hardly ever succeeds
BACKSTOP = 0.3  # seconds

_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "lt", "le", "eq", "ne", "ge", "gt")},
    "div": operator.truediv,
    "pow": lambda x, n: x ** int(n),
    "not": operator.not_,
    "implies": lambda a, b: not a or b,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
}


class Model:
    """The solver's values for the atoms. They satisfy what it was told, which is not all that is true."""

    def __init__(self, values: dict[Term, Any]) -> None:
        self.values = values

    def __getitem__(self, t: Term) -> Any:
        """An exact rational, or a truth value. Raises ZeroDivisionError at a pole."""
        if (value := self.values.get(t)) is None:
            if t.value is not None:
                value = rational(t.value)
            elif is_arithmetic(t):
                value = _OPERATIONS[t.op](*[self[arg] for arg in t.args])
            else:
                value = self.values.get(nameless(t), fmpq(0))
            self.values[t] = value
        return value > 0 if t.sort == "bool" and not isinstance(value, bool) else value

    def violates(self, formula: Term) -> bool:
        try:
            return not self[formula]
        except ZeroDivisionError:
            return False


def rational(q: Fraction) -> fmpq:
    return fmpq(q.numerator, q.denominator)


class Query:
    """A normal goal, and the premises that the solver is told."""

    def __init__(self, ctx: Context, goal: Term) -> None:
        self.ctx, self.goal = ctx, goal
        self.premises: dict[Term, Sequent] = {}
        self.atoms: dict[Term, None] = {}  # all that take part, those inside functions too
        self.memo: dict[Any, Any] = {}  # for the tiers
        self.model = Model({})
        self.written: Sequence[Term] = ()  # the problem before its normal form, for triggers
        self.most = MOST
        self.cautious = True
        self.notice(goal)

    def notice(self, t: Term) -> None:
        for atom in all_atoms(t):
            if atom not in self.atoms:
                self.atoms[atom] = None
                self.add(self.ctx.basics.get(atom, ()))

    def add(self, premises: Iterable[Sequent | None]) -> int:
        """How many of them are new."""
        count = 0
        for premise in premises:
            if premise and premise.claim not in self.premises:
                count += 1
                self.premises[premise.claim] = premise
                self.notice(premise.claim)
        return count

    def widen(self, admit: Callable[[Term], bool]) -> int:
        """Add the facts that are linked to the query, and whose other atoms are all admitted."""
        count = 0
        while found := self.add(fact for fact in self.ctx.facts if self._linked(fact.claim, admit)):
            count += found
        return count

    def _linked(self, fact: Term, admit: Callable[[Term], bool]) -> bool:
        if fact in self.premises:
            return False
        new = [atom for atom in all_atoms(fact) if atom not in self.atoms]
        return not new or (len(new) < len(all_atoms(fact)) and all(map(admit, new)))

    def wants(self, side: Term) -> bool:
        """Whether to offer a lemma that says different things according to the sign of a term."""
        return not self.cautious or self.ctx.probe.seen(side) & (NEGATIVE | POSITIVE) != NEGATIVE | POSITIVE

    def ask(self, units: float, order: int = 0) -> Sequent | Answer:
        budget = self.ctx.budget
        budget.charge(300 + 40 * len(self.premises))
        limit = max(1, int(min(units, budget.left)))
        try:
            with solver.backstop(BACKSTOP):
                answer = rules.entailment(self.goal, tuple(self.premises), ratio, limit, order)
        except Unproved as failure:
            answer = failure.answer
        budget.overruns += answer.overran
        budget.spent += int(BACKSTOP * 1000 * MILLISECOND) if answer.overran else answer.spent
        return rules.arith(self.goal, limit, order, *self.premises.values()) if answer.impossible else answer

    def answer(self, units: float) -> Sequent | Answer:
        """The solver's time depends wildly on the order of the variables, so try a few."""
        for order, share in ((0, 0.1), (1, 0.1), (2, 0.1), (4, 0.1), (5, 0.1), (0, 1)):
            result = self.ask(units * share, order)
            if isinstance(result, Sequent) or result.model is not None or result.overran:
                break
        return result


Tier = Callable[[Query], Iterator[Sequent | None]]


def together(*tiers: Tier) -> Tier:
    return lambda query: (lemma for tier in tiers for lemma in tier(query))


def _signs(query: Query, formulas: Iterable[Term]) -> None:
    """Add the signs of denominators and of the smaller factors, so that the solver need not see those."""
    for r in (difference(relation) for formula in formulas for relation in relations(formula)):
        smaller = [p for p, _ in r.factors[:-1]] + [p for p, e in r.factors[-1:] if e < 0]
        query.add(query.ctx.sign(p)[1] for p in smaller)
        query.add(map(query.ctx.nonzero, r.poles))


def conclude(ctx: Context, goal: Term, premises: Sequence[Sequent]) -> Sequent | None:
    """A goal that follows from the premises, with little or no help from the context."""
    query = Query(ctx, goal)
    _signs(query, [goal, *(premise.claim for premise in premises)])
    for r in (difference(relation) for p in premises for relation in relations(p.claim)):
        query.add(ctx.sign(p)[1] for p, _ in r.factors if p.is_atom)
    query.add(premises)
    try:
        return rules.arith(goal, 0, 0, *query.premises.values())
    except Unproved:
        return _refine(query, CHEAP_TIERS)


def solve(
    ctx: Context,
    goal: Term,
    tiers: int | Sequence[Tier] | None = None,
    premises: Sequence[Sequent] = (),
    *,
    written: Sequence[Term] = (),
    most: int = MOST,
) -> Sequent | None:
    """A normal goal, by the solver and some tiers of lemmas: the toolkit's first few, these, or all."""
    query = Query(ctx, goal)
    query.written, query.most = written, most
    _signs(query, [goal])
    query.add(premises)
    return _refine(query, tiers)


def _refine(query: Query, tiers: int | Sequence[Tier] | None) -> Sequent | None:
    ctx = query.ctx
    query.widen(lambda _: False)
    while True:
        result = query.answer(min(query.most, 0.8 * ctx.budget.left))
        if isinstance(result, Sequent):
            return result
        if result.model is None:
            return None
        query.model = Model({atom: rational(value) for atom, value in result.model.items()})
        if not (query.widen(lambda atom: atom.op not in FUNCTIONS) or _add_lemmas(query, tiers)):
            return None


def _add_lemmas(query: Query, tiers: int | Sequence[Tier] | None) -> bool:
    """First those that need no case split, from the cheaper tiers: the others tend to slow the solver."""
    chosen = tiers if isinstance(tiers, Sequence) else query.ctx.tools.lemmas[:tiers]
    for query.cautious, usable in ((True, chosen[: CHEAP_TIERS + 1]), (False, chosen)):
        for rank, tier in enumerate(usable):
            query.ctx.budget.charge(60)
            new = (lemma for lemma in tier(query) if lemma and lemma.claim not in query.premises)
            if query.add(list(islice(new, LEMMAS_A_ROUND))) or (rank == 0 and query.widen(lambda _: True)):
                query.widen(lambda _: False)
                return True
    return False
