"""Certification of the points that a search proposes, with a limit on calls to the prover."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

from flint import arb

from stepcheck.kernel.evaluate import ball, truth
from stepcheck.kernel.points import Point
from stepcheck.search.refutation.instances import guesses
from stepcheck.search.refutation.local_search import Assignment, resolve
from stepcheck.search.refutation.maps import infinite_binders
from stepcheck.search.refutation.region import region_of
from stepcheck.search.refutation.witness import Prover, Witness, confirm
from stepcheck.terms.build import ONE, ZERO, All
from stepcheck.terms.substitution import subterms, variables
from stepcheck.terms.term import Term, number

USUAL = (96, 1200)  # bits: a witness that needs no more can be checked with 400 digits
PROOFS = 5  # in one search, the prover may fail on so many formulas
TRIES = 30  # and so many points are tried, if a quantifier makes each of them slow
SIMPLE = (ONE, ZERO, number(2), ONE / 2, -ONE)


class ScalarClaim(NamedTuple):
    """A claim in scalar variables, and the way back from its points to those of the original claim."""

    given: tuple[Term, ...]
    claim: Term
    variables: tuple[Term, ...]
    lift: Callable[[Assignment], Point]


class Refuted(Exception):
    """The search is over."""


class Certifier:
    """A point where the claim is false ends the search. One where it is undefined is kept meanwhile."""

    def __init__(self, claim: Term, given: tuple[Term, ...], prove: Prover | None) -> None:
        self.claim, self.given, self._prove = claim, given, prove
        self.witness: Witness | None = None
        self.quantified = bool(infinite_binders(claim, *given))
        self._tries = 0
        self._proved: dict[Term, bool] = {}

    def certify(
        self,
        scalar: ScalarClaim,
        cells: Assignment,
        simplest: bool,
        steps: int,
        precisions: tuple[int, ...] = USUAL,
    ) -> bool:
        """Whether the point is a witness. Unless it is known to be the `simplest`, simpler ones are tried."""
        self._tries += self.quantified
        if self._tries > TRIES:
            return False
        found = self._confirm(scalar.lift(cells), precisions, steps)
        if found is None or (self.witness is not None and found.status == "undefined"):
            return found is not None
        self.witness = found if simplest else self._simplified(scalar, cells, found, precisions)
        if self.witness.status == "refuted":
            raise Refuted
        return True

    def _confirm(self, point: Point, precisions: tuple[int, ...], steps: int) -> Witness | None:
        """The prover is slow, so it is asked only if the point would be a witness with its agreement."""
        wanted: list[Term] = []

        def hope(formula: Term) -> bool:
            wanted.append(formula)
            return self._is_plausible(formula)

        found = confirm(self.claim, self.given, point, prove=hope, precisions=precisions, steps=steps)
        if found is None or not wanted:
            return found
        return confirm(self.claim, self.given, point, prove=self._ask, precisions=precisions, steps=steps)

    def _is_plausible(self, formula: Term) -> bool:
        if formula in self._proved:
            return self._proved[formula]
        if self._prove is None or list(self._proved.values()).count(False) >= PROOFS:
            return False
        parts = list(subterms(formula))
        long = any(t.op == "number" and t.data > (10**7 if formula.free else 10**18) for t in parts)
        if long or any(t.op == "pow" and t.args[1].op == "number" and t.args[1].data > 64 for t in parts):
            return False  # long numbers come close by being extreme, and the prover is slow on them
        if len(formula.free) > 4 or (formula.free and formula.size > 500):
            return False
        return _may_hold(formula)

    def _ask(self, formula: Term) -> bool:
        if formula not in self._proved and self._prove is not None and self._is_plausible(formula):
            self._proved[formula] = self._prove(formula)
        return self._proved.get(formula, False)

    def _simplified(
        self, scalar: ScalarClaim, cells: Assignment, found: Witness, precisions: tuple[int, ...]
    ) -> Witness:
        """For points that floats cannot judge: try simpler values, for one variable after another."""
        steps = region_of(scalar.given, scalar.variables).steps
        recipe = {s.variable: s.solutions[0] if s.solutions else cells[s.variable] for s in steps}
        for x in [step.variable for step in steps if not step.solutions][:8]:
            for value in _simpler(cells[x]):
                if (trial := resolve({**recipe, x: value})) is None:
                    continue
                point = scalar.lift(trial)
                better = confirm(
                    self.claim, self.given, point, prove=None, precisions=precisions, steps=5_000
                )
                if better is not None and better.status in ("refuted", found.status):
                    recipe[x], found = value, better
                    break
        return found


@lru_cache(64)
def _may_hold(formula: Term) -> bool:
    return truth(reduce(All, variables(formula), formula), {}, guess=guesses) != "false"


def _simpler(value: Term) -> Iterator[Term]:
    """Small numbers, and then powers of ten out to the size of the value."""
    if value in SIMPLE:
        return
    yield from SIMPLE
    size = ball(value, {})
    if size is not None and abs(size) > 0:
        digits = round(float(abs(size).log() / arb(10).log()))
        for k in [*(k for k in (1, 2, 3, 4, 6, 10, 20, 50, 100, 500) if k < abs(digits)), abs(digits)]:
            power = number(10**k) if k < 7 else number(10) ** k
            scaled = power if digits > 0 else ONE / power
            yield scaled if size > 0 else -scaled
