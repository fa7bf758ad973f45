"""Points: a finite model for each variable, made of constant terms.

real, integer, truth   the term; a member is named by an integer
vector                 a tuple of coordinates; those past the end are 0
vector[d], matrix      a tuple of d coordinates; a tuple of rows
set, class             a tuple of members; a class is not empty
function               knots ((x, y), ...) with rising x, joined by lines, the outer two without end
vector -> real         a piecewise quadratic for each coordinate, as `separable` describes
convex set             a box: for each coordinate (low, high), where an end may be infinite
a map of an integer    a dictionary; the other entries are 0, empty or false. So too for a member
any other map          a `Formula`, which will do for the maps above too
filtration             a random sequence of labels; at time t, those up to t are known
anything random        inside its dictionaries, a tuple of its values on equally likely outcomes,
                       of one length in the whole point
unbounded random       so too, but a value may be a formula in normal_1, normal_2, ... and laplace_1, ...:
                       standard variables, independent of each other and of those outcomes

Plain vectors have as many coordinates as the longest in the point. The members are 1 and those that it names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeAlias

from stepcheck.errors import InputError
from stepcheck.kernel.formulas import Formula, flat, has_formulas
from stepcheck.kernel.separable import is_function
from stepcheck.terms.kinds import kind_of
from stepcheck.terms.sorts import Sort
from stepcheck.terms.term import Term, variable

Value: TypeAlias = "Term | Formula | tuple[Value, ...] | dict[int, Value]"
Point: TypeAlias = "Mapping[Term, Value]"

_LAYOUTS: dict[str, tuple[Any, ...]] = {
    "real": ("real",),
    "any": ("real",),
    "integer": ("integer",),
    "member": ("integer",),
    "information": ("integer",),
    "bool": ("bool",),
    "vector": (tuple, "real"),
    "matrix": (tuple, tuple, "real"),
    "set": (tuple, "integer"),
    "class": (tuple, "integer"),
    "function": (tuple, tuple, "real"),
    "convex set": (tuple, tuple, "end"),
}


@cache
def layout(kind: str) -> tuple[Any, ...]:
    """How a value of the kind is nested, and last the sort of its entries. Empty if it has no finite model.

    >>> layout("integer -> random vector")
    (<class 'dict'>, <class 'tuple'>, <class 'tuple'>, 'real')
    """
    _, whole, random = kind_of(kind)
    sort = whole
    tables: list[Any] = []
    while sort.gives and sort.takes in ("integer", "member"):
        sort, tables = sort.gives, [*tables, dict]
    inner = _LAYOUTS.get(sort if sort.gives else sort.base, ())
    inner = (tuple, tuple, tuple, "real") if is_function(sort) else inner
    if not inner and has_formulas(whole):
        return (*[tuple] * random, Formula)
    return inner and (*tables, *[tuple] * random, *inner)


def standard(law: str, k: int) -> Term:
    """The k-th standard variable of the law, which is "normal" or "laplace"."""
    return variable(f"{law}_{k}")


def is_normal(x: Term) -> bool:
    return x.name.startswith("normal")


def is_continuous(x: Term, value: object) -> bool:
    """Whether the value is a formula in standard variables, and the variable may have one."""
    if not (x.unbounded and x.sort.curried()[1] == "real" and isinstance(value, Term) and value.free):
        return False
    is_standard = all(y.kind == "real" and re.fullmatch(r"(normal|laplace)_\d+", y.name) for y in value.free)
    return is_standard and value.sort.is_number


def entries(value: Any) -> Iterator[Any]:
    """What is inside the dictionaries of a value."""
    if isinstance(value, dict):
        for entry in value.values():
            yield from entries(entry)
    else:
        yield value


def outcomes(point: Point) -> int:
    """The number of outcomes in the point's probability space."""
    random = (values for x, value in point.items() if x.random for values in entries(value))
    lengths = {len(values) if isinstance(values, tuple) else 0 for values in random}
    if len(lengths) > 1 or 0 in lengths:
        raise InputError("the random variables of a point need lists of values, all of one length")
    return max(lengths, default=1)


def _innermost(x: Term, value: Any) -> list[Any]:
    """What is inside the dictionaries of a variable's value, at each outcome."""
    return [
        v for entry in entries(value) for v in (entry if x.random and isinstance(entry, tuple) else [entry])
    ]


@cache
def _mentions(sort: Sort, *names: str) -> bool:
    return sort in names or any(part and _mentions(part, *names) for part in (sort.takes, sort.gives))


def dimension(point: Point) -> int | None:
    """That of the point's plain vectors: the most coordinates that a vector, a function or a set has."""
    lengths = []
    for x, value in point.items():
        if _mentions(x.sort, "vector", "convex set"):
            found, (takes, gives) = _innermost(x, value), x.sort.curried()
            for f in [f for f in found if isinstance(f, Formula)]:
                parts = zip((*takes, gives), (*f.parameters, f.value), strict=False)
                found += [part for sort, part in parts if sort == "vector"]
            lengths += [1, *(len(v) for v in found if isinstance(v, tuple))]
    return max(lengths, default=None)


def members(point: Point) -> list[Term | int]:
    """The names of all the members that there are; or none, if the point says nothing of members."""
    named: list[Term | int] = []

    def collect(sort: Sort, value: Any) -> None:
        if isinstance(value, dict) and sort.gives:
            for key, entry in value.items():
                named.extend([key] * (sort.takes == "member"))
                collect(sort.gives, entry)
        elif sort in ("member", "class"):
            named.extend(flat(value))

    for x in point:
        if _mentions(x.sort, "member", "class"):
            named.append(1)
            collect(x.sort, point[x])
    return named


def at_outcome(value: Any, outcome: int) -> Any:
    """The value that a random variable, or a table of them, takes at one outcome."""
    if isinstance(value, dict):
        return {key: at_outcome(entry, outcome) for key, entry in value.items()}
    return value[outcome]
