"""The solver's models of the algebraic part of a problem, for feasible sets too thin to sample.

>>> from stepcheck.terms.parsing import parse
>>> model([parse("x**4 + x**2 <= 6"), parse("x**3 >= 2*x"), parse("x > 0")], [parse("x")])
{x: 2**(1/2)}
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpz_mat

from stepcheck import library
from stepcheck.errors import RuleError
from stepcheck.kernel import solver
from stepcheck.kernel.constraints import constraint
from stepcheck.kernel.polynomials import added, ratio
from stepcheck.search.algebra import all_atoms, difference, is_root, relations
from stepcheck.search.equations import zeros
from stepcheck.search.refutation.floats import value
from stepcheck.search.refutation.local_search import Assignment
from stepcheck.terms.build import And, Eq, Or
from stepcheck.terms.meaning import holds
from stepcheck.terms.term import Term, number, variable

EFFORT = 60_000  # the solver's limit
SECONDS = 2.0  # for where it does not count its work
MAX_DEGREE, MAX_SIZE, MAX_VARIABLES, MAX_BRANCHES = 10, 600, 12, 5


def model(formulas: Sequence[Term], variables: Sequence[Term]) -> Assignment | None:
    """A point at which the formulas may hold. What is not algebraic is treated as a free number."""
    if len(variables) > MAX_VARIABLES or sum(formula.size for formula in formulas) > MAX_SIZE:
        return None
    problem = And(*map(holds, formulas))
    # A problem may be too large, or have a constant that floats cannot hold.
    with solver.backstop(SECONDS), suppress(RuleError, ArithmeticError, ValueError):
        problem = And(problem, *_definitions(problem))
        if any(p.degree > MAX_DEGREE for r in relations(problem) for p in difference(r).powers):
            return None
        for _ in range(MAX_BRANCHES):
            if (values := solver.solve(constraint(problem, True, ratio), EFFORT).model) is None:
                break
            point = {x: values.get(x, Fraction(0)) for x in variables}
            if not (broken := [x for x in variables if x.sort == "integer" and point[x].denominator > 1]):
                return {x: _algebraic(near) for x, near in point.items()}
            problem &= Or(broken[0] <= point[broken[0]] // 1, broken[0] >= point[broken[0]] // 1 + 1)
    return None


def _definitions(problem: Term) -> Iterator[Term]:
    """Of the atoms that are algebraic or piecewise linear; and roughly, of the other constants."""
    for atom in all_atoms(problem):
        if is_root(atom):
            yield library.fact("root", atom.args[0], ratio(1 / atom.args[1]).term).claim
        elif atom.op in ("Abs", "Min", "Max", "floor"):
            yield library.fact(atom.op.lower(), *atom.args).claim
        elif not atom.free and atom.sort != "bool":
            yield Eq(atom, Fraction(value(atom, {})))


def _algebraic(near: Fraction) -> Term:
    """A closed form with these digits, if lattice reduction finds a small polynomial that vanishes there."""
    x = variable("x")
    for degree in (2, 3, 4) if near.denominator > 10**30 and 1e-6 < abs(near) < 1e6 else ():
        rows = [
            [*(int(j == k) for j in range(degree + 1)), round(10**36 * near**k)] for k in range(degree + 1)
        ]
        *coefficients, _ = map(int, fmpz_mat(rows).lll().tolist()[0])
        if max(map(abs, coefficients)) < 10**6:
            found = zeros(ratio(added([c * x**k for k, c in enumerate(coefficients)])), x)
            return next((t for t in found if abs(value(t, {}) / near - 1) < 1e-12), number(near))
    return number(near)
