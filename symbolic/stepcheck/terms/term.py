"""Inert terms: a tree that stores exactly what was typed, and never simplifies.

Equal trees are one object, so `is`, `==` and dictionary look-up take constant time. They hash by
address: code whose result must repeat iterates over lists and dictionaries of terms, never over sets.
"""

from __future__ import annotations

import numbers
import threading
import weakref
import zlib
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn, TypeAlias

from stepcheck.errors import InputError
from stepcheck.terms.kinds import kind_of
from stepcheck.terms.operators.analysis import CONVERGENCE
from stepcheck.terms.operators.conditioning import varies_with_cell
from stepcheck.terms.operators.maps import application_of
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES, sort_of
from stepcheck.terms.sorts import Size, Sort

Operand: TypeAlias = "Term | int | float | Fraction | Decimal | str"  # or a SymPy expression
FLOAT_DIGITS = 12  # a Python float with more significant digits has probably been rounded


class _Draft:
    """A term while `make` fills it in."""

    __slots__ = (
        "__weakref__",
        "args",
        "data",
        "dimensions",
        "free",
        "has_finite",
        "key",
        "op",
        "random",
        "size",
        "sort",
        "unbounded",
        "value",
    )


class Term(_Draft):
    """An expression or a formula. Build one with the operators, or with the functions of `stepcheck`.

    `==` compares trees, as in SymPy; an equation is `Eq(a, b)`. `&`, `|` and `~` join formulas.
    """

    __slots__ = ()
    __array_ufunc__ = None  # a NumPy scalar on the left defers to our operators
    _op_priority = 100.0  # and so does a SymPy expression

    op: str  # a key of `operators.OPERATORS`, or "number", "var" or "let"
    args: tuple[Term, ...]  # a binder has (bound variable, body, *limits)
    data: Any  # number: a Fraction; var: (name, kind); let: its name
    sort: Sort
    value: Fraction | None  # of a literal such as 3, -0.5 or 1/3
    free: frozenset[Term]  # its free variables, the dimensions among them
    dimensions: frozenset[Term]  # the variables that are sizes of its vectors and matrices
    random: bool  # whether it depends on the outcome
    unbounded: bool  # whether it is random, and may take infinitely many values
    has_finite: bool  # whether `Finite` occurs in it, which tells equal terms apart
    size: int
    key: tuple[int, str, int]  # an order on terms that is the same in every process

    def __init__(self) -> None:
        raise InputError("build terms with reals(), integers(), the operators and the functions")

    @property
    def name(self) -> str:
        """The name of a variable or a definition."""
        return str(self.data[0] if self.op == "var" else self.data)

    @property
    def kind(self) -> str:
        """The declared kind of a variable."""
        return str(self.data[1])

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("terms cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data)

    def __bool__(self) -> NoReturn:
        raise InputError(
            f"`{self}` has no truth value until it is checked. Python cannot chain terms: write "
            "`(0 < x) & (x < 1)`, or the text '0 < x < 1', and use `&`, `|`, `~` for `and`, `or`, `not`"
        )

    def __iter__(self) -> NoReturn:
        raise TypeError("a term is not a collection")

    def __repr__(self) -> str:
        from stepcheck.terms.printing import to_text

        return to_text(self)

    def _repr_latex_(self) -> str:
        from stepcheck.terms.typesetting import to_latex

        return f"${to_latex(self)}$"

    def _sympy_(self) -> Any:
        """So that SymPy takes a term wherever it takes an expression, as in `.subs(n, 100)`."""
        from stepcheck.terms.sympy_bridge import to_sympy

        return to_sympy(self)

    def __add__(self, other: Operand) -> Term:
        return make("add", (self, term(other, self)))

    def __radd__(self, other: Operand) -> Term:
        return make("add", (term(other, self), self))

    def __sub__(self, other: Operand) -> Term:
        return make("sub", (self, term(other, self)))

    def __rsub__(self, other: Operand) -> Term:
        return make("sub", (term(other, self), self))

    def __mul__(self, other: Operand) -> Term:
        return make("mul", (self, term(other, self)))

    def __rmul__(self, other: Operand) -> Term:
        return make("mul", (term(other, self), self))

    def __truediv__(self, other: Operand) -> Term:
        return make("div", (self, term(other, self)))

    def __rtruediv__(self, other: Operand) -> Term:
        return make("div", (term(other, self), self))

    def __pow__(self, other: Operand) -> Term:
        return make("pow", (self, term(other, self)))

    def __rpow__(self, other: Operand) -> Term:
        return make("pow", (term(other, self), self))

    def __lt__(self, other: Operand) -> Term:
        return make("lt", (self, term(other, self)))

    def __le__(self, other: Operand) -> Term:
        return make("le", (self, term(other, self)))

    def __gt__(self, other: Operand) -> Term:
        return make("gt", (self, term(other, self)))

    def __ge__(self, other: Operand) -> Term:
        return make("ge", (self, term(other, self)))

    def __and__(self, other: Term) -> Term:
        return make("and", (self, term(other, self)))

    def __or__(self, other: Term) -> Term:
        return make("or", (self, term(other, self)))

    def __neg__(self) -> Term:
        return make("neg", (self,))

    def __pos__(self) -> Term:
        return self

    def __abs__(self) -> Term:
        return make("Abs", (self,))

    def __invert__(self) -> Term:
        return make("not", (self,))

    def __matmul__(self, other: Operand) -> Term:
        return make("matmul", (self, term(other, self)))

    def __getitem__(self, index: Operand | tuple[Operand, ...]) -> Term:
        return self(*index) if isinstance(index, tuple) else self(index)

    def __call__(self, argument: Operand, *more: Operand) -> Term:
        value = make(application_of(self.sort), (self, term(argument, self)))
        return value(*more) if more else value


_TERMS: weakref.WeakValueDictionary[tuple[Any, ...], Term] = weakref.WeakValueDictionary()
_ONE_AT_A_TIME = threading.RLock()  # or two threads could make two objects for one term
_NOTHING: frozenset[Term] = frozenset()


@lru_cache(1 << 17)  # recent terms stay alive, since they are mostly wanted again
def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    """The one term with these parts. Raises `InputError` if they do not fit together."""
    parts = op, args, data
    known = _TERMS.get(parts)
    if known is not None:
        return known
    new: Any = _Draft()
    new.op, new.args, new.data = parts
    new.sort = sort = sort_of(op, args, data)
    new.value = _literal(op, args, data) if op in ("number", "neg", "div") else None
    free, dimensions, random, size = _NOTHING, _NOTHING, False, 1
    has_finite = op == "Finite"
    hashes = [hash(data) if op == "number" else _checksum(op, data)]
    for arg in args:
        has_finite = has_finite or arg.has_finite
        if not arg.free <= free:
            free = arg.free if free <= arg.free else free | arg.free
        if arg.dimensions and not arg.dimensions <= dimensions:
            dimensions = dimensions | arg.dimensions if dimensions else arg.dimensions
        random = random or arg.random
        size += arg.size
        hashes.append(arg.key[2])
    if sort.sizes:
        dimensions = dimensions.union(map(size_term, sort.sizes))
    if op == "var":
        free, random = dimensions | {new}, kind_of(data[1]).random
    elif op in BINDERS:
        free = (args[1].free - {args[0]}).union(dimensions, *(limit.free for limit in args[2:]))
    new.free, new.dimensions, new.has_finite, new.size = free, dimensions, has_finite, size
    new.random = random and (op not in OVER_OUTCOMES or varies_with_cell(op, args))
    new.unbounded = new.random and _is_unbounded(op, args, data)
    new.key = size, data[0] if op == "var" else op, hash(tuple(hashes))
    new.__class__ = Term  # from here on it cannot be changed
    with _ONE_AT_A_TIME:
        return _TERMS.setdefault(parts, new)


def _is_unbounded(op: str, args: tuple[Term, ...], data: Any) -> bool:
    if op == "var":
        return kind_of(data[1]).unbounded
    return op in CONVERGENCE or any(arg.unbounded for arg in args)


@lru_cache(1024)
def _checksum(op: str, data: Any) -> int:
    return zlib.crc32(f"{op}{data!r}".encode())


def _literal(op: str, args: tuple[Term, ...], data: Any) -> Fraction | None:
    if op == "number":
        return Fraction(data)
    if op == "neg" and args[0].value is not None:
        return -args[0].value
    if op == "div" and args[0].value is not None and args[1].value:
        return args[0].value / args[1].value
    return None


@lru_cache(1024)
def _integer(n: int) -> Term:
    return -make("number", (), -n) if n < 0 else make("number", (), n)


def number(value: int | Fraction) -> Term:
    """A rational as one would type it: 3, -3, 1/3 or -1/3."""
    top = _integer(value.numerator)
    return top if value.denominator == 1 else make("div", (top, make("number", (), value.denominator)))


def decimal(value: Fraction) -> Term:
    """A terminating decimal, such as 0.05, that prints as one."""
    size = make("number", (), abs(value.numerator) if value.denominator == 1 else abs(value))
    return make("neg", (size,)) if value < 0 else size


def variable(name: str, kind: str = "real") -> Term:
    try:
        return make("var", (), (name, kind_of(str(kind)).name))
    except InputError as error:
        raise InputError(f"{name} has the unknown kind `{str(kind)[:60]}`; {error.cause}") from None


def size_term(size: Size) -> Term:
    """A size in a sort, as a term."""
    return number(size) if isinstance(size, int) else make("var", (), (size, "integer"))


def term(value: object, *beside: object) -> Term:
    """A term for a Python number, text or a SymPy expression, whose names mean what they do in `beside`.

    Long floats and booleans are refused: Python has already evaluated them.
    """
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise InputError(
            f"got Python's {value} where a term was expected: Python has already evaluated it. "
            "Write Eq(a, b) for `a == b` and Ne(a, b) for `a != b`, or give the claim as text"
        )
    if isinstance(value, int | Fraction):
        return number(value)
    if isinstance(value, numbers.Rational):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float | Decimal):
        digits = Decimal(repr(float(value))) if isinstance(value, float) else value
        if not digits.is_finite():
            raise InputError(f"{value} is not a real number")
        if isinstance(value, float) and len(digits.normalize().as_tuple().digits) > FLOAT_DIGITS:
            raise InputError(
                f"the float {value} has been rounded by Python. Write the exact number, "
                "such as Fraction(1, 3), or give the claim as text"
            )
        return decimal(Fraction(digits))
    from stepcheck.terms.operands import read

    return read(value, [other for other in beside if isinstance(other, Term)])
