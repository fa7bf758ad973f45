"""Certified arithmetic: rationals while they are exact and short, and Arb's balls otherwise.

A ball never shows that two numbers are equal. So an inexact number remembers how it was computed:
equal computations give equal numbers, and the others can be handed to the prover as terms.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpz

from stepcheck.terms.operators.record import Operator
from stepcheck.terms.term import Term, make, number

FORM_SIZE = 400  # a computation with more operations is forgotten
ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)


class Undefined(Exception):
    """The term certainly has no value at this point."""


class Unsure(Exception):
    """This precision does not tell whether the term has a value."""


class Inexact:
    """A real that lies in `ball` and is `op(*args)`. With no `op`, only the ball is known."""

    __slots__ = ("args", "ball", "op", "size")

    def __init__(self, ball: arb, op: str | None = None, *args: Real) -> None:
        if not ball.is_finite():
            raise Unsure
        self.ball = ball
        self.size: int = 1 + sum([arg.size if isinstance(arg, Inexact) else 1 for arg in args])
        self.op, self.args = (op, args) if self.size <= FORM_SIZE else (None, ())


class Named(Inexact):
    """The value of a constant term that is not made of operations on reals, such as an integral."""

    __slots__ = ("term",)

    def __init__(self, ball: arb, term: Term) -> None:
        super().__init__(ball)
        self.term = term


Real: TypeAlias = "fmpq | Inexact"


def enclosure(x: Real) -> arb:
    return x.ball if isinstance(x, Inexact) else arb(x)


def as_term(x: Real) -> Term:
    """A constant term with exactly this value."""
    if not isinstance(x, Inexact):
        return number(Fraction(int(x.p), int(x.q)))
    if isinstance(x, Named):
        return x.term
    if x.op is None:
        raise Unsure
    if x.op == "pow" and identical(x.args[1], HALF):
        return make("sqrt", (as_term(x.args[0]),))
    if x.op == "add" and isinstance(right := x.args[1], Inexact) and right.op == "neg":
        return as_term(x.args[0]) - as_term(right.args[0])
    if x.op == "add" and not isinstance(right := x.args[1], Inexact) and right < 0:
        return as_term(x.args[0]) - as_term(-right)
    return make(x.op, tuple(map(as_term, x.args)))


def identical(a: Real, b: Real) -> bool:
    """The two are the same computation, and so the same number."""
    if not isinstance(a, Inexact) or not isinstance(b, Inexact):
        return type(a) is type(b) and bool(a == b)
    return a is b or (a.op is not None and a.op == b.op and all(map(identical, a.args, b.args)))


def _exact_bits() -> int:
    """A rational that would be longer becomes a ball."""
    return min(20 * int(ctx.prec), 1 << 16)


def _short(a: fmpq, b: fmpq) -> bool:
    return bool(a.height_bits() + b.height_bits() <= _exact_bits())


def _monotone(function: Callable[[arb], arb], x: arb) -> arb:
    """A monotone function of a ball. On a wide one, its ends give a tighter enclosure."""
    return function(x) if x.rel_accuracy_bits() > 20 else function(x.lower()).union(function(x.upper()))


class Reals:
    """The operators on reals. `prove` decides the equalities that balls leave open."""

    def __init__(self, prove: Callable[[Term], bool] | None = None) -> None:
        self.prove = prove

    def signs(self, a: Real, b: Real = ZERO) -> set[int]:
        """The signs that a - b may have."""
        if not isinstance(a, Inexact) and not isinstance(b, Inexact):
            return {(a > b) - (a < b)}
        gap = enclosure(a) - enclosure(b)
        if gap > 0 or gap < 0:
            return {1 if gap > 0 else -1}
        if gap.is_zero() or identical(a, b) or self._proved_equal(a, b):
            return {0}
        return {0, 1} if gap >= 0 else {-1, 0} if gap <= 0 else {-1, 0, 1}

    def _proved_equal(self, a: Real, b: Real) -> bool:
        try:
            return self.prove is not None and self.prove(make("eq", (as_term(a), as_term(b))))
        except Unsure:
            return False

    def require(self, x: Real, *allowed: int) -> None:
        """A condition of the domain: x has one of these signs."""
        signs = self.signs(x)
        if not signs.issubset(allowed):
            raise Undefined if signs.isdisjoint(allowed) else Unsure

    def integer(self, x: Real) -> int:
        """A condition of the domain: x is an integer, and this one."""
        if isinstance(x, fmpq) and x.q == 1:
            return int(x.p)
        whole = self.floor(x)
        if isinstance(whole, Inexact):
            raise Unsure
        self.require(self.sub(x, whole), 0)
        return int(whole.p)

    def pi(self) -> Real:
        return Inexact(arb.pi(), "pi")

    def neg(self, x: Real) -> Real:
        if not isinstance(x, Inexact):
            return -x
        return x.args[0] if x.op == "neg" else Inexact(-x.ball, "neg", x)

    def add(self, a: Real, b: Real) -> Real:
        if isinstance(a, fmpq) and isinstance(b, fmpq) and _short(a, b):
            return a + b
        if identical(a, ZERO) or identical(b, ZERO):
            return b if identical(a, ZERO) else a
        return Inexact(enclosure(a) + enclosure(b), "add", a, b)

    def sub(self, a: Real, b: Real) -> Real:
        return ZERO if identical(a, b) else self.add(a, self.neg(b))

    def mul(self, a: Real, b: Real) -> Real:
        if isinstance(a, fmpq) and isinstance(b, fmpq) and _short(a, b):
            return a * b
        for x, y in ((a, b), (b, a)):
            if not isinstance(x, Inexact) and x in (0, 1, -1):
                return ZERO if x == 0 else y if x == 1 else self.neg(y)
        if identical(a, b):
            return self.pow(a, fmpq(2))
        return Inexact(enclosure(a) * enclosure(b), "mul", a, b)

    def div(self, a: Real, b: Real) -> Real:
        self.require(b, -1, 1)
        if isinstance(a, fmpq) and isinstance(b, fmpq) and _short(a, b):
            return a / b
        if identical(a, ZERO) or identical(b, ONE):
            return a
        if identical(a, b):
            return ONE
        return Inexact(enclosure(a) * _monotone(lambda x: 1 / x, enclosure(b)), "div", a, b)

    def sqrt(self, x: Real) -> Real:
        return self.pow(x, HALF)

    def pow(self, x: Real, y: Real) -> Real:
        if not isinstance(y, Inexact) and y.q == 1:
            return self._whole_power(x, int(y.p))
        signs = self.signs(x)
        if signs == {-1}:
            return self._whole_power(x, self.integer(y))
        if signs == {0} and self.signs(y) == {0}:
            return ONE
        if signs != {1}:
            if -1 in signs or (signs != {0} and self.signs(y) != {1}):
                raise Unsure
            if self.signs(y) != {1}:
                raise Undefined if self.signs(y) == {-1} else Unsure
            if signs == {0}:
                return ZERO
            return Inexact((enclosure(x).upper() ** enclosure(y)).union(0).nonnegative_part(), "pow", x, y)
        if identical(x, ONE):
            return ONE
        if not isinstance(x, Inexact) and not isinstance(y, Inexact) and y.q <= x.height_bits():
            root = fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
            if root ** int(y.q) == x:
                return self._whole_power(root, int(y.p))
        return Inexact(_monotone(lambda base: base ** enclosure(y), enclosure(x)), "pow", x, y)

    def _whole_power(self, x: Real, n: int) -> Real:
        if n < 0:
            return self.div(ONE, self._whole_power(x, -n))
        if n <= 1:
            return x if n else ONE
        if not isinstance(x, Inexact) and x in (0, 1, -1):
            return x if n % 2 else x * x
        if not isinstance(x, Inexact) and n * x.height_bits() <= _exact_bits():
            return x**n
        if isinstance(x, Inexact) and x.op == "neg" and n % 2 == 0:
            return self._whole_power(x.args[0], n)
        if isinstance(x, Inexact) and x.op == "pow" and not isinstance(x.args[1], Inexact):
            return self.pow(x.args[0], x.args[1] * n)  # the base is not negative, or the exponent is whole
        ball = enclosure(x)
        if n % 2:
            return Inexact(_monotone(lambda base: base ** fmpz(n), ball), "pow", x, fmpq(n))
        ends = (ball.abs_lower() ** fmpz(n)).union(ball.abs_upper() ** fmpz(n))
        return Inexact(ends.nonnegative_part(), "pow", x, fmpq(n))

    def exp(self, x: Real) -> Real:
        if isinstance(x, Inexact) and x.op == "log":
            return x.args[0]
        return ONE if identical(x, ZERO) else Inexact(_monotone(arb.exp, enclosure(x)), "exp", x)

    def log(self, x: Real, base: Real | None = None) -> Real:
        if base is not None:
            ratio = self.div(self.log(x), self.log(base))
            near = (enclosure(ratio) + HALF).floor() if abs(enclosure(ratio)) < _exact_bits() else arb.nan()
            n = near.unique_fmpz()
            return fmpq(n) if n is not None and identical(self._whole_power(base, int(n)), x) else ratio
        self.require(x, 1)
        if isinstance(x, Inexact) and x.op == "exp":
            return x.args[0]
        return ZERO if identical(x, ONE) else Inexact(_monotone(arb.log, enclosure(x)), "log", x)

    def function(self, record: Operator, x: Real) -> Real:
        """A function of one variable, by its record. The caller has checked that x is in its domain."""
        if record.ball is None:
            raise Unsure
        ball = _monotone(record.ball, enclosure(x)) if record.increasing else record.ball(enclosure(x))
        if ball.is_finite() and ball.is_exact():
            mantissa, exponent = ball.man_exp()
            if abs(exponent) <= _exact_bits():
                return fmpq(mantissa) * fmpq(2) ** int(exponent)
        return Inexact(ball, record.name, x)

    def Abs(self, x: Real) -> Real:
        if not isinstance(x, Inexact):
            return abs(x)
        if x.ball >= 0 or x.ball <= 0:
            return x if x.ball >= 0 else self.neg(x)
        return Inexact(x.ball.abs_upper().union(0).nonnegative_part(), "Abs", x)

    def Max(self, a: Real, *others: Real) -> Real:
        for b in others:
            signs = Reals().signs(a, b)
            if -1 in signs:
                a = Inexact(enclosure(a).max(enclosure(b)), "Max", a, b) if 1 in signs else b
        return a

    def Min(self, *xs: Real) -> Real:
        return self.neg(self.Max(*map(self.neg, xs)))

    def floor(self, x: Real) -> Real:
        if not isinstance(x, Inexact):
            return fmpq(x.floor())
        if abs(x.ball) < arb(2) ** _exact_bits() and x.ball.rad() < HALF / 2:
            near = fmpq(x.ball.upper().floor().unique_fmpz() or 0)
            if self.signs(x, near) <= {0, 1} and self.signs(x, near + 1) == {-1}:
                return near
        return Inexact(_monotone(arb.floor, x.ball), "floor", x)

    def ceiling(self, x: Real) -> Real:
        return self.neg(self.floor(self.neg(x)))

    def factorial(self, x: Real) -> Real:
        self.require(x, 0, 1)
        n = self.integer(x)
        if n * n.bit_length() <= _exact_bits():
            return fmpq(fmpz.fac_ui(n))
        return Inexact(arb(n + 1).gamma(), "factorial", fmpq(n))

    def binomial(self, top: Real, bottom: Real) -> Real:
        self.require(top, 0, 1)
        n, k = self.integer(top), self.integer(bottom)
        if not 0 <= k <= n:
            return ZERO
        k = min(k, n - k)
        if min(n, k * n.bit_length()) <= _exact_bits():
            return fmpq(fmpz.bin_uiui(n, k) if n < 1 << 32 else fmpz(n - k + 1).rising(k) // fmpz.fac_ui(k))
        logarithm = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
        return Inexact(logarithm.exp(), "binomial", fmpq(n), fmpq(k))
