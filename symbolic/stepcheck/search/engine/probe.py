"""Sample points that steer the search: a subgoal that is false at one of them is not worth trying.

>>> from stepcheck.search.examples import context
>>> from stepcheck.terms.parsing import parse
>>> [context("x > 0").probe.plausible(parse(goal)) for goal in ("log(x) < x", "x**2 > x")]
[True, False]
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any

from flint import arb, fmpq

from stepcheck.kernel.constraints import ANY, NEGATIVE, NIL, POSITIVE, SIGNS
from stepcheck.search import refutation
from stepcheck.search.algebra import conjuncts, is_relation
from stepcheck.search.engine.budget import MILLISECOND, Budget
from stepcheck.search.refutation import floats
from stepcheck.search.refutation.cells import is_scalar
from stepcheck.terms.build import Indicator
from stepcheck.terms.operators import OPERATORS
from stepcheck.terms.substitution import variables
from stepcheck.terms.term import Term, make

Sample = dict[Term, Any]
WANTED, MODELS, ENOUGH = 24, 12, 10  # a finite model costs more than a point of numbers
DEAR = 60 * MILLISECOND  # what finite models may cost
BETWEEN = (0.5, 0.97, 0.1, 0.75, 0.01, 0.3, 0.9)  # where a new variable goes, between its bounds

_BALLS: dict[str, Callable[..., Any]] = {
    **{op: record.ball for op, record in OPERATORS.items() if record.ball and op != "pi"},
    "floor": arb.floor,
    "factorial": lambda n: (n + 1).gamma(),  # between the integers too
    "binomial": lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
}


class Probe:
    """Points that satisfy some formulas, found on first use. Values are balls, to allow for rounding."""

    def __init__(self, budget: Budget, find: Callable[[], list[Sample]], error: float = 1e-14) -> None:
        self.budget, self.find = budget, find
        self.error = error  # relative, in the value of a variable
        self.columns: dict[Term, list[arb]] = {}

    @cached_property
    def points(self) -> list[Sample]:
        return self.find()

    @classmethod
    def of(cls, budget: Budget, formulas: Sequence[Term], others: Sequence[Term] = ()) -> Probe:
        def find() -> list[Sample]:
            parts = [part for formula in formulas for part in conjuncts(formula)]
            budget.charge(1500 + 20 * sum(part.size for part in parts))
            every = variables(*parts, *others)
            found = refutation.samples(parts, every, WANTED if all(map(is_scalar, every)) else MODELS)
            return cls(budget, found.copy, _error(formulas)).where(parts)

        return cls(budget, find, _error(formulas))

    def narrowed(self, old: Sequence[Term], new: Sequence[Term], others: Sequence[Term]) -> Probe:
        """A probe for the old formulas, which this one satisfies, and the new ones."""

        def find() -> list[Sample]:
            parts = [part for formula in new for part in conjuncts(formula)]
            points = self.points
            for x in variables(*parts, *others):
                points = points if not points or x in points[0] else self._with(x, parts, points)
            kept = Probe(self.budget, lambda: points).where(parts)
            if len(kept) >= min(ENOUGH, len(self.points)):
                return kept
            known = [*others, *self.points[0]]
            return kept + Probe.of(self.budget, [*old, *new], known).points

        return Probe(self.budget, find, _error([*old, *new]))

    def _with(self, x: Term, parts: list[Term], points: list[Sample]) -> list[Sample]:
        """The points with values for a new variable, if the parts put it between two bounds."""
        lows = [p.args[0] for p in parts if p.op in ("lt", "le") and p.args[1] is x]
        highs = [p.args[1] for p in parts if p.op in ("lt", "le") and p.args[0] is x]
        if not (lows and highs):
            return []
        return Probe(self.budget, lambda: points).between(x, lows[0], highs[0]).points

    def between(self, x: Term, a: Term, b: Term) -> Probe:
        """The points, each with a new variable x somewhere from a to b."""
        points = []
        for k, (point, low, high) in enumerate(zip(self.points, self.floats(a), self.floats(b), strict=True)):
            value = low + BETWEEN[k % len(BETWEEN)] * (high - low)
            if math.isfinite(value):
                points.append(point | {x: float(round(value)) if x.kind == "integer" else value})
        return Probe(self.budget, lambda: points)

    def where(self, formulas: Sequence[Term]) -> list[Sample]:
        """The points that satisfy the formulas, as far as one can tell."""
        kept = [True] * len(self.points)
        for formula in formulas:
            needs_certainty = formula.op in ("lt", "gt", "ne", "All")
            truths = self.truths(formula)
            kept = [
                k and (not needs_certainty if t is None else t) for k, t in zip(kept, truths, strict=True)
            ]
        return [point for point, keep in zip(self.points, kept, strict=True) if keep]

    def column(self, t: Term) -> list[arb]:
        """The values of a scalar term at the points."""
        if (known := self.columns.get(t)) is None:
            self.budget.charge(4 + len(self.points) // 3)
            known = self.columns[t] = self._compute(t)
        return known

    def _compute(self, t: Term) -> list[arb]:
        if t.value is not None:
            return [arb(fmpq(t.value.numerator, t.value.denominator))] * len(self.points)
        if t.op == "pow" and (n := t.args[1].value) is not None and n.denominator == 1:
            return [x**n.numerator for x in self.column(t.args[0])]
        if t.op in _BALLS:
            return list(map(_BALLS[t.op], *map(self.column, t.args)))
        if t.op == "var" and not t.random:
            return [_ball(point.get(t), self.error, exact=True) for point in self.points]
        balls = [_ball(value, 1e-10) for value in self._slowly(t)]
        if t.op in ("Sum", "E") and t.sort.is_number and not t.random:  # terms cancel, and errors do not
            place = int(t.op == "Sum")
            sizes = self._slowly(make(t.op, (*t.args[:place], abs(t.args[place]), *t.args[place + 1 :])))
            return [x + 1e-12 * _ball(size, 0) * arb(0, 1) for x, size in zip(balls, sizes, strict=True)]
        return balls

    def _slowly(self, t: Term) -> list[Any]:
        if t.op in ("Sum", "Product") and len(t.args) == 4:
            lengths = [min(x, 400) for x in self.floats(t.args[3] - t.args[2]) if x > 0]
            self.budget.charge(int(sum(lengths)) * t.args[1].size // 8)
        self.budget.charge(3 * t.size * len(self.points))
        values = [floats.value(t, point) if t.free <= point.keys() else None for point in self.points]
        return [v[0] if t.random and isinstance(v, tuple) else v for v in values]  # at the first outcome

    def floats(self, t: Term) -> list[float]:
        return [float(x) if x.is_finite() else math.nan for x in self.column(t)]

    def signs(self, t: Term) -> list[int]:
        """At each point, the signs that the term may have."""
        return [
            POSITIVE if x > 0 else NEGATIVE if x < 0 else NIL if x.is_zero() else ANY for x in self.column(t)
        ]

    def seen(self, t: Term) -> int:
        """The signs that the term certainly takes."""
        return reduce(operator.or_, (s for s in self.signs(t) if s != ANY), 0)

    def truths(self, formula: Term) -> list[bool | None]:
        op, args = formula.op, formula.args
        if is_relation(formula):
            return [None if s == ANY else bool(s & SIGNS[op]) for s in self.signs(args[0] - args[1])]
        if op in ("All", "In"):
            return [None if math.isnan(x) else x > 0.5 for x in self.floats(Indicator(formula))]
        if op == "not":
            return [None if t is None else not t for t in self.truths(args[0])]
        if op in ("and", "or", "implies"):
            parts = [self.truths(~arg if op == "implies" and k == 0 else arg) for k, arg in enumerate(args)]
            decisive = op != "and"
            rows = zip(*parts, strict=True) if parts else [()] * len(self.points)
            return [decisive if decisive in row else None if None in row else not decisive for row in rows]
        return [None] * len(self.points)

    def plausible(self, formula: Term) -> bool:
        return False not in self.truths(formula)

    def is_worth_trying(self, goal: Term) -> bool:
        return self.is_too_early(goal) or self.plausible(goal)

    def is_too_early(self, t: Term) -> bool:
        """Whether the term needs finite models, and drawing them would cost more than all search so far."""
        is_drawn = "points" in vars(self)
        return self.budget.spent < DEAR and not is_drawn and not all(map(is_scalar, t.free))

    def finite(self, t: Term) -> bool:
        """Whether the term has a value at most of the points."""
        return 4 * sum(x.is_finite() for x in self.column(t)) >= 3 * len(self.points)


def _error(formulas: Sequence[Term]) -> float:
    """A point solves an equation only roughly, unless that just gives the value of a variable."""
    equations = (part for formula in formulas for part in conjuncts(formula) if part.op == "eq")
    return 1e-9 if any(all(side.op != "var" for side in part.args) for part in equations) else 1e-14


def _ball(value: Any, error: float, exact: bool = False) -> arb:
    if not isinstance(value, int | float) or not math.isfinite(value):
        return arb.nan()
    if (exact or not error) and abs(value) < 2**40 and value * 1024 % 1 == 0:
        return arb(value)
    return arb(value, abs(value) * error + error**1.5)
