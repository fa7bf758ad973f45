"""Guess the solutions of an equation in one unknown. Whoever uses a guess has to check it.

>>> from stepcheck.terms.parsing import parse
>>> [found.value for found in solutions(parse("exp(x**2 - 1)"), parse("y"), parse("x"))]
[sqrt(log(y) + 1), -sqrt(log(y) + 1)]

While the unknown occurs once, each operator around it is inverted as its record says. Otherwise the
equation is factored, and each factor is solved as a polynomial in the one subterm that holds the unknown.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from stepcheck.errors import RuleError
from stepcheck.kernel.polynomials import MAX_EXPONENT, Polynomial, Ratio, added, ratio, solved
from stepcheck.search.algebra import (
    atoms,
    coefficients,
    grouped,
    is_arithmetic,
    is_root,
    quotient,
    scaled,
    single,
)
from stepcheck.terms.build import ONE, ZERO, Eq, log, sqrt
from stepcheck.terms.meaning import HALF, plain
from stepcheck.terms.operators import OPERATORS
from stepcheck.terms.signature import fits
from stepcheck.terms.substitution import REMEMBERED, substitute, subterms
from stepcheck.terms.templates import inverses
from stepcheck.terms.term import Term, number, variable

MAX_SOLUTIONS = 6
MAX_SIZE = 400  # in nodes: a larger term is not factored
MAX_MONOMIALS = 150  # nor is one that may multiply out to more


class Solution(NamedTuple):
    value: Term
    slope: int  # the sign of left - right above the solution, if it has the other sign below; otherwise 0


def solutions(left: Term, right: Term, x: Term, positive: Collection[Term] = ()) -> list[Solution]:
    """Values of x at which the two sides may be equal, given that some variables are positive."""
    unknown = _Unknown(x, positive)
    if not unknown.occurs(left):
        found = unknown.isolate(right, left, -1)
    elif not unknown.occurs(right):
        found = unknown.isolate(left, right, 1)
    else:
        found = unknown.isolate(left - right, ZERO, 1)
    return list(islice(found, MAX_SOLUTIONS))


def zeros(r: Ratio, x: Term) -> Iterator[Term]:
    """Values of the atom x at which a factor of r may vanish, as plain terms."""
    unknown = _Unknown(x, ())
    return (plain(found.value) for p, _ in r.factors for found in unknown.in_factor(p, 0))


def solved_for_variable(r: Ratio) -> Term | None:
    """The equation r == 0 as `variable == value`, if r is a polynomial that is linear in one."""
    if len(r.powers) == 1 and (found := solved(r.factors[0][0])):
        x, value = found[0], found[1].term
        if x.op == "var" and x not in value.free and fits(value, x.sort):
            return Eq(x, value)
    return None


class _Unknown(NamedTuple):
    x: Term
    positive: Collection[Term]

    def occurs(self, t: Term) -> bool:
        return self.x.free <= t.free and (self.x.op == "var" or self.x in subterms(t))

    def sign(self, t: Term) -> int:
        """1 or -1 where the form of the term shows its sign, and otherwise 0."""
        if t.value is not None:
            return (t.value > 0) - (t.value < 0)
        if t.op in ("mul", "div"):
            return self.sign(t.args[0]) * self.sign(t.args[1])
        if t.op in ("add", "pow"):
            return int(all(self.sign(arg) > 0 for arg in t.args[: 1 if t.op == "pow" else 2]))
        return int(t in self.positive or t.op in ("exp", "sqrt", "pi"))

    def isolate(self, t: Term, y: Term, slope: int) -> Iterator[Solution]:
        """Solve t == y, where y is free of the unknown."""
        holders = [arg for arg in t.args if self.occurs(arg)]
        if t is self.x:
            yield Solution(y, slope)
        elif len(holders) == 1:
            for value, rising in self.inverted(t, holders[0], y):
                yield from self.isolate(holders[0], value, slope * rising)
        elif t.op in ("Min", "Max") or (t.op == "mul" and y is ZERO):
            for holder in holders:
                yield from self.isolate(holder, y, 0)
        elif holders and t.size <= MAX_SIZE and _multiplied_out(t - y)[0] <= MAX_MONOMIALS:
            yield from self.factored(t, y, slope)

    def inverted(self, t: Term, part: Term, y: Term) -> list[tuple[Term, int]]:
        """What `part` must be for t to be y, each with 1 if t rises with it, -1 if it falls, or 0."""
        first = part is t.args[0]
        other = t.args[-1] if first else t.args[0]
        match t.op:
            case "let":
                return [(y, 1)]
            case "add":
                return [(minus(y, other), 1)]
            case "sub":
                return [(plus(y, other), 1)] if first else [(minus(other, y), -1)]
            case "neg":
                return [(minus(ZERO, y), -1)]
            case "mul":
                return [(ZERO if y is ZERO else over(y, other), self.sign(other))]
            case "div":
                return [(times(y, other), self.sign(other))] if first else [(over(other, y), 0)]
            case "pow":
                return [(value, 0) for value in (_radicals(y, other) if first else [log(y, other)])]
            case "log" if len(t.args) == 2:
                return [(other**y if first else other ** over(ONE, y), 0)]
        return [(value, int(OPERATORS[t.op].increasing)) for value in inverses(t.op, y)]

    def factored(self, t: Term, y: Term, slope: int) -> Iterator[Solution]:
        try:
            whole = ratio(plain(t - y)) if is_arithmetic(plain(t)) else ratio(ONE)
            factors = [(p, e) for p, e in whole.factors if self.occurs(p.term)]
            for p in (p for p, e in factors if e > 0):
                rest = self.sign(quotient(whole, single(p)).term) if factors == [(p, 1)] else 0
                yield from self.in_factor(p, slope * rest)
        except RuleError:  # too large to expand
            return

    def in_factor(self, p: Polynomial, slope: int) -> Iterator[Solution]:
        """Solve p == 0."""
        inner = [atom for atom in p.atoms if self.occurs(atom)]
        if len(inner) == 1:
            by_degree = coefficients(p, inner[0])
            slope *= self.sign(by_degree[1].term) if max(by_degree) == 1 else 0
            for value in polynomial_zeros(by_degree):
                yield from self.isolate(inner[0], value, slope)
        elif len(groups := grouped(p.parts, inner.__contains__)) == 2:  # a·M = b·N: take logs
            (m, a), (n, b) = groups
            logs = added([e * _log_of(q.atoms[0]) for q, e in quotient(m, n).factors])
            for q in ratio(logs - log(scaled(quotient(b, a), -1).term)).powers:
                yield from self.in_factor(q, 0) if sum(map(self.occurs, q.atoms)) == 1 else ()
        elif len(inner) == 2 and inner[0] is self.x and is_root(root := inner[1]):  # solve for the root
            u = variable("_root")
            for x in (found.value for found in self.isolate(root, u, 0)):
                if [atom for atom in atoms(x) if u in atom.free] == [u]:
                    for value in zeros(ratio(substitute(p.term, {root: u, self.x: x})), u):
                        yield Solution(substitute(x, {u: value}), 0)


@lru_cache(REMEMBERED)
def _multiplied_out(t: Term) -> tuple[int, int]:
    """At most how many monomials the term has above, and below, once it is one fraction."""
    if t.op in ("neg", "let"):
        return _multiplied_out(t.args[0])
    if t.op == "pow" and (n := t.args[1].value) is not None and n.denominator == 1 and abs(n) <= MAX_EXPONENT:
        a, b = (math.comb(k + abs(int(n)) - 1, k - 1) for k in _multiplied_out(t.args[0]))
        return (a, b) if n > 0 else (b, a)
    if t.op not in ("add", "sub", "mul", "div"):
        return 1, 1
    (a, b), (c, d) = map(_multiplied_out, t.args)
    above, below = {"mul": (a * c, b * d), "div": (a * d, b * c)}.get(t.op, (a * d + c * b, b * d))
    return min(above, MAX_MONOMIALS + 1), min(below, MAX_MONOMIALS + 1)


def _log_of(atom: Term) -> Term:
    if atom.op == "exp":
        return atom.args[0]
    return atom.args[1] * _log_of(atom.args[0]) if is_root(atom) else log(atom)


def polynomial_zeros(by_degree: dict[int, Ratio]) -> list[Term]:
    """The zeros of an irreducible polynomial that is a binomial, or a quadratic in a power."""
    degree = max(by_degree)
    if len(by_degree) == 1:
        return [ZERO]
    if len(by_degree) == 2:
        return _radicals(scaled(quotient(by_degree[0], by_degree[degree]), -1).term, number(degree))
    if set(by_degree) != {0, degree / 2, degree}:
        return []
    a, b, c = (by_degree[k].term for k in (degree, degree // 2, 0))
    if a.value and b.value is not None and c.value is not None:
        middle = number(-b.value / (2 * a.value))
        root = minus(times(middle, middle), over(c, a)) ** HALF
        powers = [middle + root, middle - root]
    else:
        root = (b**2 - 4 * a * c) ** HALF
        powers = [(root - b) / (2 * a), (-root - b) / (2 * a)]
    return [zero for power in powers for zero in _radicals(power, number(degree // 2))]


def _radicals(y: Term, exponent: Term) -> list[Term]:
    """The x with x**exponent == y. Some may have no value."""
    n = exponent.value
    if y is ZERO or n == 1:
        return [y]
    root = sqrt(y) if n == 2 else y ** over(ONE, exponent)
    if n is None or n.denominator != 1:
        return [root]
    return [root, -root if n % 2 == 0 else -((-y) ** over(ONE, exponent))]


# Arithmetic that works out what it can, so that a solution stays short.


def plus(a: Term, b: Term) -> Term:
    if a.value is not None and b.value is not None:
        return number(a.value + b.value)
    return b if a is ZERO else a if b is ZERO else a + b


def minus(a: Term, b: Term) -> Term:
    if a.value is not None and b.value is not None:
        return number(a.value - b.value)
    return ZERO if a is b else a if b is ZERO else -b if a is ZERO else a - b


def times(a: Term, b: Term) -> Term:
    if a.value is not None and b.value is not None:
        return number(a.value * b.value)
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def over(a: Term, b: Term) -> Term:
    if a.value is not None and b.value:
        return number(a.value / b.value)
    return a if b is ONE else a / b
