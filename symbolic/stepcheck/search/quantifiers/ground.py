"""A contradiction among formulas, by arithmetic and by putting equals for equals.

A quantified part is taken as it stands. The solver picks the formulas that matter, for the kernel to check.

>>> from stepcheck.terms.parsing import parse
>>> kinds = {"f": "member -> real", "a": "member", "b": "member", "c": "member"}
>>> known = [rules.assume(parse(text, kinds)) for text in ("a == b", "c == b", "f(a) < f(c)")]
>>> contradiction(known, Budget(10**6)).claim
False
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from stepcheck.kernel import rules, smt
from stepcheck.kernel.rules import Sequent, Unproved
from stepcheck.kernel.solver import backstop, check
from stepcheck.kernel.threads import TURN, z3_context
from stepcheck.search.algebra import CONNECTIVES
from stepcheck.search.engine.budget import MILLISECOND, Budget
from stepcheck.search.totals.places import APPLICATIONS, spine
from stepcheck.terms.build import FALSE, TRUE, And, Eq
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES
from stepcheck.terms.substitution import nameless, subterms
from stepcheck.terms.term import Term, make, variable

LIMIT = 300_000  # on the solver's work in one query
SECONDS = 1  # and its backstop
_CASES = {
    "Abs": ("abs_nonnegative", "abs_nonpositive"),
    "Max": ("max_left", "max_right"),
    "Min": ("min_left", "min_right"),
    "Piecewise": ("piecewise_first", "piecewise_second"),
}


def contradiction(known: Sequence[Sequent], budget: Budget) -> Sequent | None:
    """False, from as few of the formulas as the solver needs."""
    parts = _ground(known)
    lemmas = [*(lemma for t in parts for lemma in _by_cases(t)), *_congruences(parts)]
    if (core := _core([*known, *lemmas], budget, equality=True)) is None:
        return None
    if laws := list(_laws_of_equality([t for t in _ground(core) if _is_abstract_equation(t)])):
        core = _core([*core, *laws], budget, equality=False) or []
    with suppress(Unproved):
        return rules.logic(FALSE, *core)
    with suppress(Unproved):
        return rules.linear(FALSE, *core)
    with suppress(Unproved):
        return rules.arith(FALSE, LIMIT, 0, *core)
    return rules.mixed(FALSE, LIMIT, *core)


def _ground(known: Iterable[Sequent]) -> list[Term]:
    """The parts of the formulas that lie under no binder."""
    claims = (sequent.claim for sequent in known)
    return list(subterms(*claims, enter=lambda t: t.op not in BINDERS and t.op not in OVER_OUTCOMES))


def _by_cases(t: Term) -> list[Sequent]:
    if t.op == "Indicator":
        return [rules.indicator(t.args[0])]
    return [rules.fact(name, *t.args[:3]) for name in _CASES.get(t.op, ())]


def _is_abstract_equation(t: Term) -> bool:
    return t.op == "eq" and not t.args[0].sort.is_number


def _reflexive(t: Term) -> Sequent:
    """t == t, for any sort of point."""
    piece = rules.fact("piecewise_first", t, TRUE, t)
    equation = rules.logic(piece.claim.args[1], piece)
    return rules.rewrite(Eq(t, t), equation, equation)


def _if_equal(pairs: Sequence[tuple[Term, Term]], a: Term, b: Term) -> Sequent:
    """That a == b if the pairs are equal, where the two terms differ only by those."""
    condition = rules.assume(And(*(Eq(*pair) for pair in pairs)))
    equations = [rules.logic(equation, condition) for equation in condition.claim.args]
    same = rules.fact("reflexive", a) if a.sort.is_number else _reflexive(a)
    return rules.discharge(condition.claim, rules.rewrite(Eq(a, b), same, *equations))


def _congruences(parts: Sequence[Term]) -> Iterator[Sequent]:
    """A map has equal values at equal arguments."""
    values = [t for t in parts if t.op in APPLICATIONS and t.sort.is_point]
    for a, b in combinations(values, 2):
        (f, xs), (g, ys) = spine(a), spine(b)
        if f is g and len(xs) == len(ys):
            pairs = [(x, y) for x, y in zip(xs, ys, strict=True) if nameless(x) is not nameless(y)]
            if all(x.sort.is_point and x.sort != "set" for x, _ in pairs):
                yield _if_equal(pairs, a, b)


def _laws_of_equality(relations: Sequence[Term]) -> Iterator[Sequent]:
    """The kernel's solver takes an equation between members or vectors as a bare formula."""
    sides = list(dict.fromkeys(side for relation in relations for side in relation.args))
    yield from map(_reflexive, sides)
    for a, b in dict.fromkeys(relation.args for relation in relations):
        equation = rules.assume(Eq(a, b))
        for c in (c for c in sides if c.sort is a.sort):
            for old, new in ((a, b), (b, a)):
                moved = rules.rewrite(Eq(c, new), rules.assume(Eq(c, old)), equation)
                yield rules.discharge(equation.claim, rules.discharge(Eq(c, old), moved))


def _as_numbers(t: Term, names: dict[Term, Term]) -> Term:
    """The formula with a number for each member or vector in an equation, so that the solver knows `==`."""
    if t.op in CONNECTIVES:
        return make(t.op, tuple(_as_numbers(part, names) for part in t.args))
    if _is_abstract_equation(t):
        return Eq(*(names.setdefault(nameless(side), variable(f" {len(names)}")) for side in t.args))
    return t


def _core(known: Sequence[Sequent], budget: Budget, *, equality: bool) -> list[Sequent] | None:
    """Some that contradict each other, and of which none can be left out."""
    import z3

    budget.charge(5 * MILLISECOND + 200 * len(known))
    names: dict[Term, Term] = {}
    script = smt.script([_as_numbers(s.claim, names) if equality else s.claim for s in known])
    with TURN:
        context = z3_context()
        solver = z3.SimpleSolver(ctx=context)
        asserted = [z3.simplify(f, elim_to_real=True) for f in z3.parse_smt2_string(script, ctx=context)]
        switches = [z3.Bool(f"use{k}", context) for k in range(len(known))]
        solver.add(*asserted[: -len(known)], *map(z3.Implies, switches, asserted[-len(known) :]))

        def contradict(some: Sequence[int]) -> bool:
            with backstop(SECONDS):
                _, result, overran = check(lambda: solver, LIMIT, assumptions=[switches[k] for k in some])
            budget.overruns += overran
            budget.charge(overran * SECONDS * 1000 * MILLISECOND)
            return bool(result == z3.unsat)

        if not contradict(range(len(known))):
            return None
        chosen = sorted(int(str(switch).removeprefix("use")) for switch in solver.unsat_core())
        for k in reversed(chosen.copy()):
            if contradict([other for other in chosen if other != k]):
                chosen.remove(k)
    return [known[k] for k in chosen]
