"""Take a goal apart by its connectives, and try the methods in turn on each relation.

>>> from stepcheck.search.examples import proves
>>> proves("x < 1 and log(x) < 0 or x >= 1 and log(x) >= 0", "x > 0")
True
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product, zip_longest
from typing import TypeVar

from stepcheck.errors import RuleError
from stepcheck.kernel import rules
from stepcheck.kernel.rules import Sequent
from stepcheck.search.algebra import conjuncts, negation, operators
from stepcheck.search.engine import linear, normal, solving
from stepcheck.search.engine.context import Context, Toolkit, all_of
from stepcheck.search.engine.method import Method, Subject, Tactic
from stepcheck.search.engine.stages import Stage
from stepcheck.terms.build import FALSE, ONE, ZERO, Or
from stepcheck.terms.substitution import substitute
from stepcheck.terms.term import Term

Rule = TypeVar("Rule")
MAX_DEPTH = 9  # of methods within methods
MAX_CLAUSES = 9
_ABSURD = ONE < ZERO


def toolkit(stages: Sequence[Stage], subjects: Sequence[Subject]) -> Toolkit:
    methods = [m for stage in stages for subject in subjects for m in subject.methods if m.stage is stage]
    tiers = zip_longest(*(subject.lemmas for subject in subjects))
    return Toolkit(
        {op: partial(_first_of, own) for op, own in _by_operator(s.expansions for s in subjects).items()},
        {op: partial(_all_of, own) for op, own in _by_operator(s.basics for s in subjects).items()},
        [solving.together(*filter(None, tier)) for tier in tiers],
        partial(prove, methods),
        normal.rewritten,
        partial(solving.solve, tiers=solving.CHEAP_TIERS),
        solving.conclude,
    )


def _by_operator(tables: Iterable[Mapping[str, Rule]]) -> dict[str, list[Rule]]:
    """Several subjects may have rules for one operator."""
    found: dict[str, list[Rule]] = {}
    for op, rule in (entry for table in tables for entry in table.items()):
        found.setdefault(op, []).append(rule)
    return found


def _first_of(expansions: Sequence[Tactic], ctx: Context, atom: Term) -> Sequent | None:
    return next(filter(None, (expand(ctx, atom) for expand in expansions)), None)


def _all_of(
    basics: Sequence[Callable[[Context, Term], Iterable[Sequent | None]]], ctx: Context, atom: Term
) -> Iterable[Sequent | None]:
    return (fact for about in basics for fact in about(ctx, atom))


def prove(methods: Sequence[Method], ctx: Context, goal: Term) -> Sequent | None:
    if proof := ctx.known.get(goal) or ctx.recall(goal):
        return proof
    if proof := _by_evaluation(ctx, goal) or linear.as_written(ctx, goal):
        return proof
    if goal.op in _CONNECTIVES:
        return _CONNECTIVES[goal.op](ctx, goal)
    if proof := ctx.via_normal(goal, ctx.by_signs):
        return proof
    effort = ctx.budget.left
    if effort <= 2 * ctx.unproved.get(goal, 0) or not ctx.probe.is_worth_trying(ctx.normal(goal)):
        return None
    present = frozenset[str]().union(*map(operators, [goal, *ctx.formulas]))
    usable = (method for method in methods if _applies(ctx, method, present))
    if proof := ctx.budget.first(partial(_attempt, ctx, method, goal) for method in usable):
        ctx.known[goal] = proof
        ctx.proved[goal].append(proof)
    else:
        ctx.unproved[goal] = effort
    return proof


def _applies(ctx: Context, method: Method, present: frozenset[str]) -> bool:
    if method.stage in ctx.closed or (method.needs and present.isdisjoint(method.needs)):
        return False
    return ctx.path.count(method) < method.depth and (len(ctx.path) < MAX_DEPTH or method.depth > MAX_DEPTH)


def _attempt(ctx: Context, method: Method, goal: Term) -> Sequent | None:
    path, ctx.path = ctx.path, (*ctx.path, method)
    try:
        return method.prove(ctx, goal)
    finally:
        ctx.path = path


def _by_evaluation(ctx: Context, goal: Term) -> Sequent | None:
    if goal.free:
        return None
    ctx.budget.charge(10 * goal.size)
    try:
        return rules.evaluate(goal)
    except RuleError:
        return None


def _each(ctx: Context, goal: Term) -> Sequent | None:
    """Each conjunct in turn, knowing the earlier ones: those say where the later ones are defined."""
    proofs = []
    for part in goal.args:
        if (proof := ctx.prove(part)) is None:
            return None
        proofs.append(proof)
        if part is not goal.args[-1]:
            ctx.learn(proof)
    return rules.logic(goal, *proofs)


def _suppose(ctx: Context, goal: Term) -> Sequent | None:
    condition, consequence = goal.args
    inner = ctx.assuming(condition, about=[consequence])
    proof = inner.prove(consequence)
    return proof and rules.discharge(condition, proof)


def _one_of(ctx: Context, goal: Term) -> Sequent | None:
    """One disjunct outright, or the last one where the others fail."""
    if goal is FALSE:
        return ctx.follows(goal, ctx.prove(_ABSURD))
    likely = list(filter(ctx.probe.plausible, goal.args))
    if proof := next(filter(None, map(ctx.quickly, [*likely, goal])), None):
        return rules.logic(goal, proof)
    for part in likely:
        if proof := ctx.prove(part, 0.3):
            return rules.logic(goal, proof)
    if len(clauses := _clauses(goal)) > 1:
        proofs = all_of(map(ctx.prove, clauses))
        return None if proofs is None else rules.logic(goal, *proofs)
    first, *others = sorted(goal.args, key=lambda part: (part.op != "eq", part.size))
    rest = others[0] if len(others) == 1 else Or(*others)
    condition = negation(first)
    proof = ctx.assuming(condition).prove(rest) if others and ctx.probe.plausible(goal) else None
    covered = proof and ctx.quickly(Or(first, condition))
    return proof and covered and rules.logic(goal, covered, rules.discharge(condition, proof))


def _clauses(goal: Term) -> list[Term]:
    """A disjunction of conjunctions, such as an equivalence, as a few disjunctions of their parts."""
    parts = [conjuncts(part) for part in goal.args]
    if any(len(each) == 1 for each in parts) or math.prod(map(len, parts)) > MAX_CLAUSES:
        return [goal]
    return [Or(*choice) for choice in product(*parts)]


def _not(ctx: Context, goal: Term) -> Sequent | None:
    (formula,) = goal.args
    if (opposite := negation(formula)) is not goal:
        return ctx.follows(goal, ctx.prove(opposite))
    absurd = ctx.assuming(formula).prove(FALSE)
    return absurd and rules.logic(goal, rules.discharge(formula, absurd))


def _arbitrary(ctx: Context, goal: Term) -> Sequent | None:
    bound, formula = goal.args
    x = ctx.fresh(bound.name, bound.kind, goal)
    formula = substitute(formula, {bound: x})
    proof = (ctx if formula.op == "implies" else ctx.knowing(about=[x])).prove(formula)
    return proof and rules.rewrite(goal, rules.generalise(x, proof))


def _any_outcome(ctx: Context, goal: Term) -> Sequent | None:
    proof = at_any_outcome(ctx).prove(goal.args[0])
    return proof and rules.always(proof)


def at_any_outcome(ctx: Context) -> Context:
    """The context without what has been assumed of this outcome alone."""
    general = [h for h in ctx.hypotheses if not any(formula.random for formula in h.hypotheses)]
    return ctx if len(general) == len(ctx.hypotheses) else ctx.keeping(general, ctx.about)


_CONNECTIVES: dict[str, Tactic] = {
    "and": _each,
    "implies": _suppose,
    "or": _one_of,
    "not": _not,
    "All": _arbitrary,
    "Always": _any_outcome,
}
