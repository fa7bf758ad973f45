"""The value of a term at a point, at one precision. Every node checks its domain.

A value is a `Real` or a `Truth`, or is nested as in `points`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, reduce
from itertools import compress, pairwise, zip_longest
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from stepcheck.kernel import partitions, separable
from stepcheck.kernel.evaluate_laws import LAWS, Continuous, on_finite_space
from stepcheck.kernel.evaluate_matrices import Matrices
from stepcheck.kernel.evaluate_reals import (
    ONE,
    ZERO,
    Inexact,
    Real,
    Reals,
    Undefined,
    Unsure,
    as_term,
    identical,
)
from stepcheck.kernel.formulas import Formula, Rule, application, mapped
from stepcheck.kernel.points import at_outcome
from stepcheck.terms.build import FALSE, TRUE
from stepcheck.terms.domains import from_limits, inside
from stepcheck.terms.meaning import defined
from stepcheck.terms.operators import OPERATORS
from stepcheck.terms.operators.analysis import INFINITE
from stepcheck.terms.operators.conditioning import UNCONDITIONAL
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES
from stepcheck.terms.sorts import REAL, Size, Sort
from stepcheck.terms.templates import conditions, definition
from stepcheck.terms.term import Term, make, size_term

Truth: TypeAlias = bool | None  # None: defined, but this precision does not tell whether it is true

SIGNS = {"lt": {-1}, "le": {-1, 0}, "eq": {0}, "ne": {-1, 1}, "ge": {0, 1}, "gt": {1}}


class TooLong(Exception):
    """The steps have run out."""


class _NotChosen(Exception):
    """An entry of a bound sequence is read, and has no value yet."""


class Model:
    """Values for the variables, as described in `evaluate`, and the steps that are left."""

    def __init__(self, values: Mapping[Term, Any], outcomes: int, reals: Reals, steps: int) -> None:
        self.values, self.outcomes, self.reals, self.steps = values, outcomes, reals, steps
        self.matrices = Matrices(reals)
        self.dimension: int | None = None  # of plain vectors. Without a point, they may have any
        self.is_continuous = False  # whether some value is a formula in standard variables
        self.members: list[int] = []  # all that there are; or none, if the point does not say
        self.quantified: Callable[[Scope, Term], Any] | None = None  # see `evaluate_quantifiers`
        self.infinite: Callable[[Scope, Term], Any] | None = None  # see `evaluate_infinite`

    def size(self, size: Size) -> int:
        return size if isinstance(size, int) else self.reals.integer(self.value(size_term(size)))

    def length(self, space: Sort) -> int:
        """The dimension of a sort of vectors."""
        if (found := self.size(space.shape[0]) if space.shape else self.dimension) is None:
            raise Unsure
        return found

    def zero(self, sort: Sort) -> Any:
        """The empty sum, and what a table has where it has no entry."""
        if separable.is_function(sort) or sort.base == "convex set":
            return ()
        if sort.gives or sort.base in ("class", "member"):
            if sort.takes not in ("integer", "member"):
                raise Unsure
            return {}
        found: Any = False if sort == "bool" else () if sort in ("vector", "set") else ZERO
        for size in map(self.size, reversed(sort.shape)):
            self.spend(size)
            found = (found,) * size
        return found

    def value(self, term: Term) -> Any:
        return Scope(self, self.values).value(term)

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooLong

    def compare(self, op: str, a: Any, b: Any) -> Truth:
        if isinstance(a, tuple):
            equal = every([self.compare("eq", x, y) for x, y in zip_longest(a, b, fillvalue=ZERO)])
            return equal if op == "eq" else negation(equal)
        signs = self.reals.signs(a, b)
        return True if signs <= SIGNS[op] else False if signs.isdisjoint(SIGNS[op]) else None

    def operate(self, op: str, *args: Any) -> Any:
        """An arithmetic operator. On vectors and matrices it works entry by entry."""
        arrays = [arg for arg in args if isinstance(arg, tuple)]
        if not arrays:
            result = getattr(self.reals, op)(*args)
            if isinstance(result, fmpq):
                self.spend(result.height_bits() >> 7)  # long rationals are slow
            return result
        self.spend(len(arrays[0]))
        if len(arrays) == len(args):
            return tuple(self.operate(op, *xs) for xs in zip_longest(*args, fillvalue=ZERO))
        array, factor = args if isinstance(args[0], tuple) else reversed(args)
        self.operate(op, ONE, factor)  # a vector with no coordinates cannot be divided by 0 either
        return tuple(self.operate(op, x, factor) for x in array)

    def total(self, sort: Sort, values: Iterable[Any]) -> Any:
        return reduce(partial(self.operate, "add"), values, self.zero(sort))

    def mean(self, sort: Sort, values: list[Any]) -> Any:
        return self.operate("div", self.total(sort, values), fmpq(len(values)))


class Polyline(NamedTuple):
    """A function of a real: its first knot, the slopes of its pieces, and the knots between them."""

    start: tuple[fmpq, fmpq]
    slopes: list[fmpq]
    joints: list[fmpq]

    @property
    def bends(self) -> list[fmpq]:
        return [after - before for before, after in pairwise(self.slopes)]

    def at(self, x: Any, reals: Reals) -> Any:
        line = reals.add(self.start[1], reals.mul(self.slopes[0], reals.sub(x, self.start[0])))
        past = [reals.Max(ZERO, reals.sub(x, knot)) for knot in self.joints]
        return reduce(reals.add, map(reals.mul, self.bends, past), line)


def as_terms(value: Any) -> Any:
    """A number, a truth or an array, as constant terms."""
    if isinstance(value, tuple):
        return tuple(map(as_terms, value))
    if value is None or isinstance(value, dict | Formula | Rule):
        raise Unsure
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return value if isinstance(value, Term) else as_term(value)


def every(truths: list[Truth]) -> Truth:
    return False if False in truths else None if None in truths else True


def negation(truth: Truth) -> Truth:
    return None if truth is None else not truth


def indicator(truth: Truth) -> Real:
    if truth is None:
        raise Unsure
    return ONE if truth else ZERO


class Scope:
    """The inside of a binder at one index, or of an expectation at one outcome.

    What does not depend on that index or outcome is evaluated once, in the scope around this one.
    """

    def __init__(
        self,
        model: Model,
        known: Mapping[Term, Any],
        around: Scope | None = None,
        index: Term | None = None,
        outcome: int = 0,
    ) -> None:
        self.model, self.around, self.index, self.outcome = model, around, index, outcome
        self.known = {x: value for x, value in known.items() if not x.random}

    def value(self, t: Term) -> Any:
        if t in self.known:
            return self.known[t]
        if self.around is not None and not (t.random if self.index is None else self.index in t.free):
            found = self.around.value(t)
        else:
            self.model.spend(1)
            found = self._compute(t)
        self.known[t] = found
        return found

    def _compute(self, t: Term) -> Any:
        model, op = self.model, t.op
        if t.value is not None:
            return fmpq(t.value.numerator, t.value.denominator)
        if op == "var":
            if t not in model.values:
                raise Unsure
            return at_outcome(model.values[t], self.outcome) if t.random else model.values[t]
        if op in LAWS or (model.is_continuous and op in OVER_OUTCOMES and any(x.unbounded for x in t.args)):
            return self._by_law(t)
        if op in ("and", "or", "implies"):
            return self._connective(op, t.args)
        if op == "Finite":
            return self._is_defined(t.args[0])
        if op == "Piecewise":
            return self._first_piece(t.args)
        f, arguments = application(t)
        if arguments and f.op == "var" and isinstance(formula := self.value(f), Formula):
            if t.sort.takes or t.sort == "information":
                raise Unsure
            return mapped(self.certainly, formula.at(self._arguments(f.sort, arguments)))
        if op == "Lambda" and separable.space(t) is None:
            return self._map(t)
        if op == "All" and t.args[0] not in t.args[1].free:
            return self.value(t.args[1])
        if op == "All" and t.args[0].sort == "integer -> member":
            return self._for_all_sequences(t, {})
        if op in INFINITE:
            if model.infinite is None:
                raise Unsure
            return model.infinite(self, t)
        if op in ("All", "Sup", "Inf") and not is_finite(t):
            return self._quantified(t)
        if (space := separable.space(t)) is not None:
            return self._separable(t, space)
        if op in BINDERS:
            return self._binder(t)
        if op in OVER_OUTCOMES:
            return self._over_outcomes(t)
        args = [self.value(arg) for arg in t.args if arg.sort != "infinity"]
        if op in SIGNS:
            if t.args[0].sort.base == "convex set":
                raise Unsure
            return self._by_record(t) if definition(t) is not None else model.compare(op, *args)
        match op:
            case "let":
                return args[0]
            case "Tuple":
                return partitions.Observed(tuple((arg.sort, self._settled(arg)) for arg in t.args))
            case "at" if t.args[0].sort == "filtration":
                return partitions.history(args[0], model.reals.integer(args[1]))
            case "chain":
                return every(args)
            case "not":
                return negation(args[0])
            case "Indicator":
                return indicator(args[0])
            case "In" if t.args[1].sort in ("class", "set"):
                return model.reals.integer(args[0]) in map(model.reals.integer, args[1])
            case "Range":
                return tuple(map(fmpq, self._range(*args)))
            case "Union" | "Intersection" | "Difference":
                first, second = (set(map(model.reals.integer, members)) for members in args)
                return tuple(map(fmpq, sorted(getattr(first, op.lower())(second))))
            case "at" | "apply" if isinstance(args[0], Rule):
                return args[0].at(args[1])
            case "at" | "apply" if t.args[0].sort != "function":
                return self._entry(t, *args)
            case "apply" | "Increasing" | "Decreasing" | "Convex" | "Concave" | "Lipschitz":
                return self._piecewise_linear(op, *args)
        if hasattr(Matrices, op) and (op != "norm" or t.args[0].sort.base == "matrix"):
            sizes = [model.size(size) for x in (t, *t.args) for size in x.sort.shape]
            model.spend(max(sizes, default=0) ** (1 if op == "dot" else 3))
            return getattr(model.matrices, op)(*args)
        return model.operate(op, *args) if hasattr(Reals, op) and t.sort != "infinity" else self._by_record(t)

    def certainly(self, constant: Term) -> Any:
        """The value of a term that was made on the way. If it has none, that says nothing of the claim."""
        try:
            return self.value(constant)
        except Undefined:
            raise Unsure from None

    def _arguments(self, sort: Sort, arguments: list[Term]) -> list[Any]:
        values = [self.value(x) for x in arguments]
        whole = (
            fmpq(self.model.reals.integer(x)) if s == "integer" else x
            for s, x in zip(sort.curried()[0], values, strict=True)
        )
        return list(map(as_terms, whole))

    def _quantified(self, t: Term) -> Any:
        if (space := separable.space(t)) is not None:
            with suppress(Unsure):
                return self._separable(t, space)
        if self.model.quantified is None:
            raise Unsure
        return self.model.quantified(self, t)

    def _separable(self, t: Term, space: Sort) -> Any:
        return mapped(self.value, separable.Separable(self.terms, self.model.length(space)).meaning(t))

    def terms(self, t: Term) -> Any:
        """The value, made of constant terms. A box must not be empty."""
        value = self.value(t)
        for side in value if t.sort.base == "convex set" else ():
            ends = [end for end, infinite in zip(side, separable.LINE, strict=False) if end is not infinite]
            if len(side) != 2 or any(isinstance(end, Term) for end in ends):
                raise Unsure
            if len(ends) == 2 and not self.model.compare("le", *ends):
                raise Unsure
        return as_terms(value)

    def _by_record(self, t: Term) -> Any:
        """An operator that has no exact arithmetic of its own."""
        within = every([self.value(condition) for condition in conditions(t)])
        if not within:
            raise Unsure if within is None else Undefined
        if OPERATORS[t.op].ball is not None and len(t.args) == 1:
            return self.model.reals.function(OPERATORS[t.op], self.value(t.args[0]))
        if (meaning := definition(t)) is None:
            raise Unsure
        return self.value(meaning)

    def _entry(self, t: Term, table: Any, place: Real) -> Any:
        if isinstance(table, Formula):
            raise Unsure
        k = self.model.reals.integer(place)
        if isinstance(table, dict):
            return table[k] if k in table else self.model.zero(t.sort)
        if not 1 <= k <= len(table):
            raise Undefined
        return table[k - 1]

    def _at(self, x: Term, value: Any) -> Scope:
        return Scope(self.model, {x: value}, self, x, self.outcome)

    def _map(self, t: Term) -> Any:
        """A `Lambda` is defined only if its term is defined everywhere."""
        x, body = t.args
        if x.sort == "member" and self.model.members:
            return {h: self._at(x, fmpq(h))._settled(body) for h in self.model.members}
        if not self.certainly(defined(t)):
            raise Unsure

        def at(argument: Any) -> Any:
            whole = fmpq(self.model.reals.integer(argument)) if x.sort == "integer" else argument
            return self._at(x, whole).certainly(body)

        return Rule(at)

    def _for_all_sequences(self, t: Term, entries: dict[int, Real]) -> Any:
        """Over the sequences of members that have these entries. Another is chosen only once it is read."""

        def entry(place: Real) -> Real:
            if (k := self.model.reals.integer(place)) not in entries:
                raise _NotChosen(entries, k)
            return entries[k]

        try:
            return self._at(t.args[0], Rule(entry)).value(t.args[1])
        except _NotChosen as missing:
            owner, k = missing.args
            if owner is not entries:
                raise
        if not self.model.members:
            raise Unsure
        return every([self._for_all_sequences(t, entries | {k: fmpq(h)}) for h in self.model.members])

    def _is_defined(self, t: Term) -> bool:
        try:
            self.value(t)
        except Undefined:
            return False
        return True

    def _first_piece(self, parts: tuple[Term, ...]) -> Any:
        for piece, condition in zip(parts[::2], parts[1::2], strict=True):
            if identical(indicator(self.value(condition)), ONE):
                return self.value(piece)
        raise Undefined

    def _connective(self, op: str, parts: tuple[Term, ...]) -> Truth:
        """A later part has to be defined only where the earlier ones do not settle the matter."""
        settles, open_ = op != "and", False
        for position, part in enumerate(parts):
            try:
                truth = self.value(part)
            except Undefined:
                if open_:
                    raise Unsure from None
                raise
            if (negation(truth) if op == "implies" and position == 0 else truth) is settles:
                return settles
            open_ = open_ or truth is None
        return None if open_ else not settles

    def _binder(self, t: Term) -> Any:
        if t.op in ("Lambda", "Where"):
            raise Unsure
        model, (index, body, *_) = self.model, t.args
        values = [
            Scope(model, {index: fmpq(i)}, self, index, self.outcome).value(body) for i in self.indices(t)
        ]
        if t.op in ("ForAll", "All"):
            return every(values)
        if t.op == "Family":
            if any(value is None for value in values):
                raise Unsure
            return partitions.observed(body.sort, values)
        if t.op == "Sum":
            return model.total(t.sort, values)
        if t.op == "Product":
            return reduce(partial(model.operate, "mul"), values, ONE)
        if not values:
            raise Undefined
        return (model.reals.Max if t.op in ("Maximum", "Sup") else model.reals.Min)(*values)

    def indices(self, t: Term) -> Iterable[int]:
        """What a binder over finitely many values runs over."""
        reals, index = self.model.reals, t.args[0]
        if index.sort == "member" and not has_limits(t):
            if not self.model.members or any(index in domain.free for domain in t.args[2:]):
                raise Unsure
            condition = inside(index, from_limits(*t.args[2:]))
            places = [
                Scope(self.model, {index: fmpq(h)}, self, index, self.outcome) for h in self.model.members
            ]
            return [
                h for h, at in zip(self.model.members, places, strict=True) if indicator(at.value(condition))
            ]
        limits = [self.value(limit) for limit in (guard_limits(t) if t.op == "All" else t.args[2:])]
        if len(limits) == 1:
            self.model.spend(len(limits[0]))
            return sorted(set(map(reals.integer, limits[0])))
        if t.op == "All":
            limits = [reals.ceiling(limits[0]), reals.floor(limits[1])]
        return self._range(*limits)

    def _range(self, low: Real, high: Real) -> range:
        first, last = self.model.reals.integer(low), self.model.reals.integer(high)
        self.model.spend(max(0, last - first + 1))
        return range(first, last + 1)

    def outcomes(self) -> list[Scope]:
        self.model.spend(self.model.outcomes)
        return [Scope(self.model, {}, self, None, outcome) for outcome in range(self.model.outcomes)]

    def _by_law(self, t: Term) -> Any:
        model = self.model
        model.spend(model.outcomes)
        outcomes = [Scope(model, {}, self, None, outcome).value for outcome in range(model.outcomes)]
        for parameter in t.args[1:] if t.op in LAWS else ():
            self.value(parameter)
        if not (model.is_continuous and any(x.unbounded for x in t.args)):
            return on_finite_space(t, self.value, [value(t.args[0]) for value in outcomes])

        def scalar(x: Term, values: Mapping[Term, Real]) -> Any:
            return Scope(model, values).value(x)

        return Continuous(model.reals, model.spend, self.value, outcomes, self.indices, scalar).meaning(t)

    def _over_outcomes(self, t: Term) -> Any:
        model, reals, op = self.model, self.model.reals, UNCONDITIONAL.get(t.op, t.op)
        if op in ("Bernoulli", "Rademacher", "Uniform"):
            return self._distribution(t)
        scopes = self.outcomes()
        if op in ("Measurable", "Independent", "IID"):
            columns = [[scope._settled(arg) for scope in scopes] for arg in t.args]
            return partitions.relation_holds(op, [arg.sort for arg in t.args], columns, self._equal)
        if op == "NoNullOutcome":
            return True
        if t.op in UNCONDITIONAL:
            scopes = self._given(t, scopes)
        values = [scope.value(t.args[0]) for scope in scopes]
        if op == "Always":
            return every(values)
        mean = model.mean(t.sort, list(map(indicator, values)) if op == "P" else values)
        if op == "Var":
            return model.mean(REAL, [reals.pow(reals.sub(x, mean), fmpq(2)) for x in values])
        return mean

    def _distribution(self, t: Term) -> Any:
        for scope in self.outcomes():  # its terms must be defined, even if its definition is false
            for arg in t.args:
                scope.value(arg)
        return self._by_record(t)

    def _given(self, t: Term, scopes: list[Scope]) -> list[Scope]:
        """The outcomes in the event, or in the cell of this one. Then the term is defined in all cells."""
        x, given = t.args
        values = [scope._settled(given) for scope in scopes]
        if given.sort != "bool":
            for scope in scopes:
                scope.value(x)
            own = values[self.outcome]
            values = [partitions.are_equal(given.sort, own, value, self._equal) for value in values]
        if not any(values):
            raise Undefined
        return list(compress(scopes, values))

    def _settled(self, t: Term) -> Any:
        """The value, which is not an open truth."""
        if (value := self.value(t)) is None:
            raise Unsure
        return value

    def _equal(self, a: Real | int, b: Real | int) -> bool:
        self.model.spend(1)
        if isinstance(a, (int, fmpq)) and isinstance(b, (int, fmpq)):
            return bool(a == b)
        sides = (fmpq(x) if isinstance(x, int) else x for x in (a, b))
        return identical(indicator(self.model.compare("eq", *sides)), ONE)

    def polyline(self, knots: Any) -> Polyline:
        if isinstance(knots, Formula | Rule) or len(knots) < 2:
            raise Unsure
        if any(isinstance(part, Inexact) for knot in knots for part in knot) or any(
            len(k) != 2 for k in knots
        ):
            raise Unsure
        if any(a[0] >= b[0] for a, b in pairwise(knots)):
            raise Unsure
        slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairwise(knots)]
        return Polyline(knots[0], slopes, [x for x, _ in knots[1:-1]])

    def _piecewise_linear(self, op: str, knots: Any, x: Real = ZERO) -> Any:
        f = self.polyline(knots)
        if op == "apply":
            return f.at(x, self.model.reals)
        if op == "Lipschitz":
            return self.model.compare("le", max(map(abs, f.slopes)), x)
        steps = f.slopes if op in ("Increasing", "Decreasing") else f.bends
        return all(step >= 0 if op in ("Increasing", "Convex") else step <= 0 for step in steps)


def has_limits(t: Term) -> bool:
    """Whether the binder runs over a range, a set or a class."""
    with suppress(Unsure):
        limits = guard_limits(t) if t.op == "All" else t.args[2:]
        return all(limit.sort.base not in ("domain", "convex set") for limit in limits)
    return False


def is_finite(t: Term) -> bool:
    return t.args[0].sort == "member" or has_limits(t)


def guard_limits(t: Term) -> tuple[Term, ...]:
    """The limits, set or class outside which the guard of an `All` is false. `Unsure` if there are none."""
    index, body = t.args
    limits = _cover(index, body.args[0]) if body.op == "implies" else ()
    if not limits or any(index in limit.free for limit in limits):
        raise Unsure
    return limits


def _cover(index: Term, guard: Term) -> tuple[Term, ...]:
    """Only the first parts of a conjunction count, as the others might be undefined where those are false."""
    ops = [part.op for part in guard.args]
    if guard.op == "In" and guard.args[0] is index and index.sort in ("integer", "member"):
        return (guard.args[1],)  # of a real that is not whole, the guard is undefined
    if index.sort == "integer" and guard.op in ("and", "chain") and ops[:2] == ["le", "le"]:
        (low, above), (below, high) = guard.args[0].args, guard.args[1].args
        is_whole_guard = guard.op == "and" or len(ops) == 2
        return (low, high) if above is index and below is index and is_whole_guard else ()
    if index.sort == "integer" and guard.op == "or" and len(ops) == 2:
        parts = [_cover(index, part) for part in guard.args]
        if all(parts) and all(limit.sort != "real" for part in parts for limit in part):
            return (make("Union", tuple(from_limits(*part) for part in parts)),)
    return _cover(index, guard.args[0]) if guard.op == "and" and ops else ()
