"""The search for counterexamples. Floats propose a point, and `kernel.evaluate` certifies it.

>>> from stepcheck.terms.parsing import parse
>>> refute(parse("(x + y)/2 > sqrt(x*y)"), [parse("x > 0 and y > 0")], thorough=False, prove=None)
Witness(point={x: 1, y: 1}, status='refuted')

The search is seeded and counts its steps, so the same claim always gets the same witness. It looks under
the hypotheses that can bear on the claim, and then extends the point to satisfy the others.

The quick stage, before the prover, draws floats on and near the edges of the hypotheses, and unrolls small
finite models. The thorough one adds patterned models, pattern search, sweeps of each integer, poles and
kinks, extreme scales, continued fractions and Z3's models. Each variable is then given the simplest value
that keeps the point a witness.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from stepcheck.kernel.evaluate_reals import Unsure
from stepcheck.kernel.points import Point
from stepcheck.search.refutation import infinite, laws
from stepcheck.search.refutation.cells import filled, is_scalar
from stepcheck.search.refutation.certifier import Certifier
from stepcheck.search.refutation.finite import Unrolled
from stepcheck.search.refutation.floats import value
from stepcheck.search.refutation.local_search import spread
from stepcheck.search.refutation.phases import Phases, run
from stepcheck.search.refutation.region import region_of
from stepcheck.search.refutation.shapes import Shapes
from stepcheck.search.refutation.slack import conjuncts
from stepcheck.search.refutation.witness import Prover, Witness, completed, confirm, from_json, to_json
from stepcheck.terms.build import FALSE, Eq
from stepcheck.terms.substitution import substitute, subterms
from stepcheck.terms.substitution import variables as variables_of
from stepcheck.terms.term import Term

__all__ = ["Witness", "confirm", "from_json", "inside", "refute", "samples", "to_json"]


def refute(
    claim: Term, given: Sequence[Term], *, thorough: bool, prove: Prover | None, effort: float = 1.0
) -> Witness | None:
    """A certified point of the hypotheses at which the claim is false, or failing that, undefined."""
    if any(map(infinite.has_totals, (claim, *given))):
        return infinite.search(
            claim, given, int(40 * min(effort, 3)) + 3 if thorough else 3, prove if thorough else None
        )
    if not laws.applies((claim, *given)):
        return _on_finite_spaces(claim, given, thorough, prove, effort)
    tries = int(150 * effort) if thorough else 8
    if laws.has_law(given):
        return laws.refute(claim, given, tries, prove)
    found = _on_finite_spaces(claim, given, thorough, prove, effort)
    return found or laws.refute(claim, given, tries // 2, prove)


def _on_finite_spaces(
    claim: Term, given: Sequence[Term], thorough: bool, prove: Prover | None, effort: float
) -> Witness | None:
    phase, shapes = (Phases.thorough, 3 + int(11 * min(effort, 3))) if thorough else (Phases.quick, 3)
    for k, chosen in enumerate(_relevant(claim, tuple(given))[: None if thorough else 1]):
        certifier, every = Certifier(claim, chosen, prove), tuple(variables_of(claim, *chosen))
        found = run(certifier, every, phase, effort / 2 if k else effort, shapes)
        if found and chosen != tuple(given):
            point = _extended(found.point, given, prove)
            found = None if point is None else confirm(claim, given, point, prove=prove)
        if found:
            return found
    return None


def inside(given: Sequence[Term], variables: Iterable[Term], *, prove: Prover | None) -> Point | None:
    """A certified point of the hypotheses, which gives a value to these variables too."""
    every = tuple(variables_of(*variables, *given))
    if any(map(infinite.has_totals, given)):
        found = infinite.search(FALSE, given, 12, prove, every)
    elif laws.applies(given) and ((found := laws.refute(FALSE, given, 10, prove)) or laws.has_law(given)):
        return None if found is None else completed(found.point, every)
    else:
        found = run(Certifier(FALSE, tuple(given), prove), every, Phases.satisfy, 1.0, shapes=6)
    return None if found is None else found.point


def _relevant(claim: Term, given: tuple[Term, ...]) -> list[tuple[Term, ...]]:
    """The hypotheses that are linked to the claim; those that add only scalars; those that add nothing."""
    if all(f.free <= claim.free for f in given):
        return [given]
    parts = conjuncts(given)
    linked = _linked(claim, parts)
    scalar = _linked(claim, [f for f in linked if all(map(is_scalar, f.free - claim.free))])
    choices = dict.fromkeys([linked, scalar, tuple(f for f in linked if f.free <= claim.free)])
    return [given if len(chosen) == len(parts) else chosen for chosen in choices]


def _linked(start: Term, formulas: Sequence[Term]) -> tuple[Term, ...]:
    """The formulas that shared variables lead to. All random variables share their outcomes."""
    reached, count = start.free, -1
    while count < (count := len(reached)):
        random = any(x.random for x in reached)
        reached = reached.union(
            *(f.free for f in formulas if any(x in reached or (random and x.random) for x in f.free))
        )
    return tuple(f for f in formulas if f.free <= reached)


def _extended(point: Point, given: Sequence[Term], prove: Prover | None) -> Point | None:
    """The point with values for the other variables, found for each independent group of hypotheses."""
    scalars = {x: value for x, value in point.items() if isinstance(value, Term) and is_scalar(x)}
    rest = [substitute(f, scalars) for f in conjuncts(given) if not f.free <= point.keys()]
    rest += [Eq(d, scalars[d]) for d in variables_of(*rest) if d in scalars]  # a size stays in its sort
    while rest:
        group = _linked(rest[0], rest)
        if (found := inside(group, (), prove=prove)) is None:
            return None
        point, rest = {**found, **point}, [f for f in rest if f not in group]
    return point


def samples(given: Sequence[Term], variables: Iterable[Term], count: int) -> list[dict[Term, Any]]:
    """Up to `count` float points of moderate size that satisfy the hypotheses, some on their boundary."""
    given, every, rng = tuple(given), tuple(variables_of(*variables, *given)), Random(0)
    if any(map(infinite.has_totals, given)) or laws.has_law(given):
        return []
    if all(map(is_scalar, every)):
        rounded = [t for t in subterms(*given) if t.op == "floor"]  # floats cannot round a large number
        drawn = spread(region_of(given, every), count, rng)
        return [point for point in drawn if not any(abs(value(t, point)) > 1e9 for t in rounded)]
    points: list[dict[Term, Any]] = []
    if any(
        t.op == "ConditionalE" and t.sort.base == "vector"
        for f in given
        if f.op == "All"
        for t in subterms(f)
    ):
        return points  # an equation between vectors in each cell at each time is too much to solve
    tries = 10 if any(x.sort == "set" for x in every) else 4  # many choices of sets allow no point
    for shape in islice(Shapes(given, FALSE, every).small(), 1, tries):
        with suppress(Unsure):
            unrolled = Unrolled(given, FALSE, every, shape, 2_000)
            point, parts = unrolled.cells.point(also=True), list[Term]()
            filled(point, parts.append)
            known = tuple(dict.fromkeys([*unrolled.given, *unrolled.cells.conditions]))
            found = spread(region_of(known, tuple(variables_of(*known, *parts))), (count + 1) // 2, rng)
            points += [filled(point, partial(value, point=cells)) for cells in found]
        if len(points) >= count:
            break
    return points[:count]
