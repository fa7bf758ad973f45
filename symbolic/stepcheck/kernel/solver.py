"""Ask Z3 whether constraints have a solution: nlsat for signs of polynomials, and the SMT core for integers.

A query is SMT-LIB text, and its answer depends on that text and the resource limit, and on nothing that
was asked before. For that, nlsat gets clauses, which Z3 does not preprocess, and the core gets a new context.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flint import fmpz

from stepcheck.kernel.constraints import NEGATIVE, NEVER, NIL, POSITIVE, Constraint, Junction, Sign, eliminate
from stepcheck.kernel.polynomials import Polynomial, Ratio, solved
from stepcheck.kernel.threads import TURN, z3_context
from stepcheck.terms.term import Term

_RELATIONS = {
    1: "(not (>= {} 0.0))",
    2: "(= {} 0.0)",
    3: "(<= {} 0.0)",
    4: "(not (<= {} 0.0))",
    5: "(not (= {} 0.0))",
    6: "(>= {} 0.0)",
}
_BACKSTOP = ContextVar("backstop", default=5.0)
_QUERIES: ContextVar[list[str] | None] = ContextVar("queries", default=None)


class Answer(NamedTuple):
    impossible: bool
    model: dict[Term, Fraction] | None = None  # roughly a solution; for search, and never a counterexample
    overran: bool = False  # the clock stopped the solver before its limit did
    spent: int = 0  # in the units of the limit
    query: str = ""  # empty if the solver was not needed
    logic: str = "QF_NRA"


@contextmanager
def recorded_queries() -> Iterator[list[str]]:
    """Collect, as SMT-LIB scripts, the queries that Z3 finds unsatisfiable, for another solver to replay."""
    queries: list[str] = []
    token = _QUERIES.set(queries)
    try:
        yield queries
    finally:
        _QUERIES.reset(token)


@contextmanager
def backstop(seconds: float) -> Iterator[None]:
    """Allow each query so much processor time."""
    token = _BACKSTOP.set(seconds)
    try:
        yield
    finally:
        _BACKSTOP.reset(token)


def solve(c: Constraint, limit: int, order: int = 0) -> Answer:
    """With `limit` 0, Z3 is not asked. `order` picks an order of the variables."""
    c, equations = eliminate(c)
    if c is NEVER or limit <= 0:
        return Answer(c is NEVER)
    with TURN:
        return _ask(_Script(c), equations, limit, order)


def _ask(script: _Script, equations: list[Polynomial], limit: int, order: int) -> Answer:
    import z3

    before = _work(_nlsat(0).solver())
    solver, result, overran = check(_nlsat(order).solver, limit, script.text)
    spent = (_work(_nlsat(0).solver()) - before) % 2**32
    model = _model(solver.model(), script, equations) if result == z3.sat else None
    return Answer(result == z3.unsat, model, overran, spent, script.text)


def solve_mixed(text: str, limit: int) -> Answer:
    """The same question of a script over integers and reals."""
    import z3

    with TURN:
        solver, result, overran = check(lambda: z3.SimpleSolver(ctx=z3_context()), max(limit, 1), text)
        return Answer(result == z3.unsat, None, overran, _work(solver), text, "QF_NIRA")


def record(answer: Answer) -> None:
    if answer.query and (queries := _QUERIES.get()) is not None:
        queries.append(f"(set-logic {answer.logic})\n{answer.query}\n(check-sat)\n")


def check(
    new_solver: Callable[[], Any], limit: int, text: str = "", assumptions: Sequence[Any] = ()
) -> tuple[Any, Any, bool]:
    """The solver, its result, and whether it overran. Every query goes through here.

    Z3 hardly counts its work on long or algebraic numbers, so a clock backs the limit up. Its clock is
    the wall's. Ours is the processor's: on a busy machine we ask again, with more time.
    """
    import z3

    allowed = wall = _BACKSTOP.get()
    while True:
        solver, start = new_solver(), time.thread_time()
        solver.set("rlimit", limit, "timeout", int(1000 * wall), "ctrl_c", False)
        if text:
            solver.from_string(text)
        began, result = time.monotonic(), solver.check(*assumptions)
        used = time.thread_time() - start
        overran = result == z3.unknown and time.monotonic() - began >= 0.99 * wall
        if not overran or used >= 0.9 * allowed or wall > 50 * allowed:
            return solver, result, overran
        wall *= min(8, 1.3 * allowed / max(used, 1e-3))


@cache
def _context() -> Any:
    return z3_context()


@lru_cache(16)
def _nlsat(order: int) -> Any:
    import z3

    tactic = z3.Tactic("nlsat", _context())
    if order > 3:
        return z3.With(tactic, randomize=False, shuffle_vars=True, reorder=False, seed=order)
    return z3.With(tactic, randomize=False, variable_ordering_strategy=order)


def _work(solver: Any) -> int:
    """A counter of the work done in the solver's context, in the units of `limit`, modulo 2³²."""
    statistics = solver.statistics()
    return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118


class _Script:
    """A constraint as clauses. A conjunction inside a disjunction gets a name that implies it."""

    def __init__(self, c: Constraint) -> None:
        self.names: dict[Term, str] = {}
        self.switches: list[str] = []
        self.clauses: list[str] = []
        self.require(c, "")
        self.text = "\n".join(
            [f"(declare-const {name} Real)" for name in self.names.values()]
            + [f"(declare-const {name} Bool)" for name in self.switches]
            + [f"(assert {clause})" for clause in self.clauses]
        )

    def require(self, c: Constraint, unless: str) -> None:
        if isinstance(c, Junction) and c.every:
            for part in c.parts:
                self.require(part, unless)
            return
        parts = c.parts if isinstance(c, Junction) else (c,)
        options = [unless] * bool(unless) + [option for part in parts for option in self.options(part)]
        self.clauses.append(applied("or", options) if options else "false")

    def options(self, c: Constraint) -> list[str]:
        if isinstance(c, Junction):
            self.switches.append(switch := f"p{len(self.switches)}")
            self.require(c, f"(not {switch})")
            return [switch]
        if len(c.factors) == 1 and all(atom.sort == "integer" for atom in c.factors[0].atoms):
            return self.between_integers(c)
        return [_RELATIONS[c.signs].format(applied("*", [self.polynomial(p) for p in c.factors]))]

    def between_integers(self, c: Sign) -> list[str]:
        """The polynomial is step·k + constant for an integer k, so it skips the values next to zero."""
        (p,) = c.factors
        step = math.gcd(*(coefficient for exponents, coefficient in p.monomials if any(exponents)))
        rest = sum(coefficient for exponents, coefficient in p.monomials if not any(exponents)) % step
        text, zero = self.polynomial(p), bool(c.signs & NIL) and rest == 0
        below = [f"(<= {text} {numeral(0 if zero else rest - step)})"] if c.signs & NEGATIVE else []
        above = [f"(>= {text} {numeral(0 if zero else rest or step)})"] if c.signs & POSITIVE else []
        return below + above or [f"(= {text} 0.0)"] * zero

    def polynomial(self, p: Polynomial) -> str:
        names = [self.names.setdefault(atom, f"x{len(self.names)}") for atom in p.atoms]
        return _template(p).format(*names)


@lru_cache(4096)
def _template(p: Polynomial) -> str:
    def monomial(exponents: tuple[int, ...], coefficient: int) -> str:
        factors = [f"{{{k}}}" for k, e in enumerate(exponents) for _ in range(e)]
        return applied("*", factors if factors and coefficient == 1 else [numeral(coefficient), *factors])

    return applied("+", [monomial(*m) for m in p.monomials])


def applied(op: str, args: list[str]) -> str:
    return args[0] if len(args) == 1 else f"({op} {' '.join(args)})"


def numeral(n: int) -> str:
    """Through FLINT, because Python refuses to print long integers."""
    return f"{fmpz(n)}.0" if n >= 0 else f"(- {fmpz(-n)}.0)"


def _model(model: Any, script: _Script, equations: list[Polynomial]) -> dict[Term, Fraction] | None:
    import z3

    atoms = {name: atom for atom, name in script.names.items()}
    values = dict.fromkeys(script.names, Fraction(0))
    for declaration in model:
        if (atom := atoms.get(declaration.name())) is not None:
            value = z3.Z3_model_get_const_interp(model.ctx.ref(), model.model, declaration.ast)
            exact = z3.Z3_is_numeral_ast(model.ctx.ref(), value)
            text = (
                z3.Z3_get_numeral_string(model.ctx.ref(), value)
                if exact
                else z3.Z3_get_numeral_decimal_string(model.ctx.ref(), value, 40)
            )
            if len(text) > 2000:
                return None
            values[atom] = Fraction(text.rstrip("?"))
    for x, definition in filter(None, map(solved, reversed(equations))):
        values[x] = _value(definition, values)
    return values


def _value(r: Ratio, values: dict[Term, Fraction]) -> Fraction:
    result = r.coefficient
    for p, e in r.powers.items():
        atom = values.setdefault(p.atoms[0], Fraction(0))
        result *= (atom if p.is_atom else sum(_value(part, values) for part in p.parts)) ** e
    return result
