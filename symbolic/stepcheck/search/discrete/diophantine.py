"""Algebraic problems about integers go, whole and as they are written, to Z3's solver for integers.

If 9x − 100·⌊9x/100⌋ = 1, then x − 100·⌊x/100⌋ = 89: over the reals, where nlsat works, that does not follow.
Z3 is helped with two things that it does not see: that x² − 5y² = 2 fails modulo 5, and that x² − y² = 97
makes x − y a divisor of 97.

>>> from stepcheck.search.examples import proves
>>> proves("x**2 - 5*y**2 != 2", by=over_the_integers, x="integer", y="integer")
True
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import product

from stepcheck import library
from stepcheck.kernel import rules, solver
from stepcheck.kernel.polynomials import Polynomial, ratio
from stepcheck.kernel.rules import Sequent, Unproved
from stepcheck.search.algebra import (
    all_atoms,
    atoms,
    difference,
    is_relation,
    is_root,
    negation,
    quotient,
    single,
)
from stepcheck.search.engine import solving
from stepcheck.search.engine.budget import MILLISECOND
from stepcheck.search.engine.context import Context, per_context
from stepcheck.search.engine.sequents import modus_ponens
from stepcheck.terms.build import And, Eq, Implies, Ne, Or, floor
from stepcheck.terms.substitution import substitute
from stepcheck.terms.term import Term, number, variable

PIECEWISE = ("floor", "Abs", "Min", "Max")
EFFORT = 200 * MILLISECOND  # for one query
STEPS = 2  # of the solver, in a unit of effort
SECONDS = 1.0  # for one query, since Z3 does not count all its work
NUMERALS = (0, 1, -1, 2, -2, 3)
MODULI = (2, 3, 4, 5, 7, 8, 9, 11, 13, 16)
MOST_RESIDUES = 750  # tuples of them
MOST_FACTORED = 10_000


def over_the_integers(ctx: Context, goal: Term) -> Sequent | None:
    return _whole_problem(ctx, goal, integers=True)


def over_the_reals(ctx: Context, goal: Term) -> Sequent | None:
    """The same solver linearises products step by step, which at times succeeds where nlsat does not."""
    return _whole_problem(ctx, goal, integers=False) if len(ctx.path) == 1 else None


def _whole_problem(ctx: Context, goal: Term, integers: bool) -> Sequent | None:
    if len(ctx.path) > 2 or _too_hard(ctx) or not all(map(_is_algebraic, all_atoms(ctx.normal(goal)))):
        return None
    instances = list(_at_numerals(ctx))
    inner = ctx.knowing(*instances) if instances else ctx

    def method(normal: Term) -> Sequent | None:
        query = solving.Query(inner, normal)
        query.add(() if normal.free else inner.facts)
        query.widen(lambda _: True)
        if integers != (bool(instances) or any(atom.sort == "integer" for atom in query.atoms)):
            return None
        lemmas = (lemma for claim in (negation(normal), *query.premises) for lemma in _lemmas(inner, claim))
        premises = [*query.premises.values(), *filter(None, lemmas)]
        left = ctx.budget.left
        proof = _by_solver(inner, normal, *premises)
        if proof is None and left - ctx.budget.left >= EFFORT:
            _too_hard(ctx).append(goal)
        return proof

    return inner.via_normal(goal, method)


@per_context
def _too_hard(ctx: Context) -> list[Term]:
    """Goals on which the solver ran out of effort. Another under the same hypotheses would fare no better."""
    return []


def _is_algebraic(atom: Term) -> bool:
    return not atom.free or is_root(atom) or atom.op in ("var", "at", "apply", *PIECEWISE)


def _by_solver(ctx: Context, goal: Term, *premises: Sequent) -> Sequent | None:
    ctx.budget.charge(6 * MILLISECOND + 10 * sum(premise.claim.size for premise in premises))
    units = min(EFFORT, ctx.budget.left)
    try:
        with solver.backstop(SECONDS):
            answer = rules.mixed_entailment(goal, tuple(premise.claim for premise in premises), STEPS * units)
    except Unproved as failure:
        answer = failure.answer
    ctx.budget.overruns += answer.overran
    ctx.budget.charge(units if answer.overran else min(answer.spent // STEPS, units))
    return rules.mixed(goal, STEPS * units, *premises) if answer.impossible else None


def _at_numerals(ctx: Context) -> Iterator[Sequent]:
    """Instances of universal hypotheses that no term could trigger, such as a polynomial identity."""
    for universal in ctx.universals:
        x, formula = universal.claim.args
        if x.sort.is_number and all(atom is x or x not in atom.free for atom in atoms(formula)):
            yield from (rules.specialise(universal, number(n)) for n in NUMERALS)


def _lemmas(ctx: Context, claim: Term) -> Iterator[Sequent | None]:
    """About an equation between polynomials in integers that is not linear."""
    if is_relation(claim) and claim.op == "eq":
        for p, e in difference(claim).factors:
            if e > 0 and p.degree > 1 and all(atom.sort == "integer" for atom in p.atoms):
                yield _without_residues(ctx, p) or _by_divisors(ctx, p)


def _without_residues(ctx: Context, p: Polynomial) -> Sequent | None:
    """p ≠ 0, if p has no zero modulo some small number."""
    for m in (m for m in MODULI if m ** len(p.atoms) <= MOST_RESIDUES):
        ctx.budget.charge(m ** len(p.atoms) * len(p.monomials) // 2)
        points = product(range(m), repeat=len(p.atoms))
        if all(sum(c * math.prod(map(pow, x, es)) for es, c in p.monomials) % m for x in points):
            return _modulo(ctx, p, m)
    return None


def _modulo(ctx: Context, p: Polynomial, m: int) -> Sequent | None:
    """With x = m·q + r for each atom, p is m·k + p(r) for some integer k."""
    k = variable("k", "integer")
    qs, rs = ([variable(f"{name}{i}", "integer") for i in range(len(p.atoms))] for name in "qr")

    def at(values: Iterable[Term]) -> Term:
        return substitute(p.term, dict(zip(p.atoms, values, strict=True)))

    bounds = [And(0 <= r, r < m) for r in rs]
    values = [Or(*(Eq(r, n) for n in range(m))) for r in rs]
    hints = [rules.linear(Implies(*pair)) for pair in zip(bounds, values, strict=True)]
    if (lemma := _by_solver(ctx, Implies(And(*bounds), Ne(m * k + at(rs), 0)), *hints)) is None:
        return None
    multiple = ratio((at(m * q + r for q, r in zip(qs, rs, strict=True)) - at(rs)) / m).term
    quotients, remainders = [floor(x / m) for x in p.atoms], [x - m * floor(x / m) for x in p.atoms]
    lemma = rules.instance(rules.instance(lemma, (k,), multiple), (*qs, *rs), *quotients, *remainders)
    in_range = rules.linear(lemma.claim.args[0], *(library.fact("floor", x / m) for x in p.atoms))
    return rules.arith(Ne(p.term, 0), EFFORT, 0, modus_ponens(lemma, in_range))


def _by_divisors(ctx: Context, p: Polynomial) -> Sequent | None:
    """If p is u·v − n, then p = 0 only where u and v are complementary divisors of n."""
    n = -sum(c for exponents, c in p.monomials if not any(exponents))
    rest = ratio(p.term + n)
    if not 0 < abs(n) <= MOST_FACTORED or len(rest.powers) < 2:
        return None
    u, v, root = variable("u", "integer"), variable("v", "integer"), math.isqrt(abs(n))
    equation, small = Eq(u * v, n), range(-root, root + 1)
    ctx.budget.charge(600 * len(small))
    hints = [
        rules.arith(Implies(equation, Or(*(And(-root - 1 < x, x < root + 1) for x in (u, v)))), EFFORT, 0)
    ]
    for (x, y), d in product(((u, v), (v, u)), small):
        hints.append(rules.arith(Implies(And(equation, Eq(x, d)), Eq(d * y, n)), 0, 0))
    pairs = Or(*(And(Eq(u, d), Eq(v, n // d)) for d in range(-abs(n), abs(n) + 1) if d and n % d == 0))
    lemma, first = _by_solver(ctx, Implies(equation, pairs), *hints), single(rest.factors[0][0])
    return lemma and rules.instance(lemma, (u, v), first.term, quotient(rest, first).term)
