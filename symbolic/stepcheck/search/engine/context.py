"""What is known at one place in a proof, and the moves that every method is made of.

All terms here are plain. A method that returns a `Sequent` returns None when it does not succeed.

>>> from stepcheck.search.examples import context
>>> from stepcheck.terms.parsing import parse
>>> context("x > 1").assuming(parse("y > x")).quickly(parse("x*y > 1")).claim
x*y > 1
"""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import wraps
from typing import Any, TypeVar, cast

from stepcheck import library
from stepcheck.kernel import rules
from stepcheck.kernel.constraints import ANY, NEGATIVE, NIL, POSITIVE, TIMES
from stepcheck.kernel.polynomials import Polynomial, Ratio, product, ratio
from stepcheck.kernel.rules import Sequent, Unproved
from stepcheck.search.algebra import (
    all_atoms,
    atoms,
    compared,
    conjuncts,
    difference,
    is_relation,
    negation,
    relations,
    scaled,
    single,
)
from stepcheck.search.engine.budget import MILLISECOND, Budget
from stepcheck.search.engine.probe import Probe
from stepcheck.search.engine.sequents import parts_of, symmetric
from stepcheck.search.engine.stages import Move, Stage
from stepcheck.terms.build import Or
from stepcheck.terms.signature import fits
from stepcheck.terms.substitution import fresh, same, substitute
from stepcheck.terms.term import Operand, Term, term

Result = TypeVar("Result")
State = TypeVar("State")
Cached = TypeVar("Cached", bound=Callable[..., Any])
QUICK = 25 * MILLISECOND  # for a side condition


@dataclass(frozen=True)
class Toolkit:
    """The procedures that a context calls, and that call it in turn, from `search/schedule.py`."""

    expansions: Mapping[str, Callable[[Context, Term], Sequent | None]]  # atom == something simpler
    basics: Mapping[str, Callable[[Context, Term], Iterable[Sequent | None]]]  # what to know of a new atom
    lemmas: Sequence[Callable[[Any], Iterator[Sequent | None]]]  # for the solver's queries, cheapest first
    prove: Callable[[Context, Term], Sequent | None]
    rewritten: Callable[
        [Context, Term], tuple[Term, list[Sequent]]
    ]  # the normal form, and the equations used
    solve_cheaply: Callable[[Context, Term], Sequent | None]
    conclude: Callable[[Context, Term, Sequence[Sequent]], Sequent | None]  # from these premises


class Context:
    def __init__(
        self, tools: Toolkit, budget: Budget, hypotheses: Sequence[Sequent], about: Sequence[Term]
    ) -> None:
        self.tools, self.budget = tools, budget
        self.hypotheses = [part for h in hypotheses for part in parts_of(h)]  # as they came
        self.about = list(about)  # terms whose variables the samples should cover
        self.probe = Probe.of(budget, self.formulas, self.about)
        self.path: tuple[Move, ...] = ()  # the methods that led here, the present one last
        self.closed: frozenset[Stage] = frozenset()  # stages that are not tried on this branch
        self.moves: frozenset[tuple[Hashable, ...]] = frozenset()  # those made by `once`
        self._states: dict[type, Any] = {}
        self.proved: defaultdict[Term, list[Sequent]] = defaultdict(list)  # on any branch: all share it
        self.restart()

    @property
    def formulas(self) -> list[Term]:
        return [h.claim for h in self.hypotheses]

    def restart(self) -> None:
        """Put all hypotheses into normal form afresh."""
        self.known: dict[Term, Sequent] = {h.claim: h for h in self.hypotheses}
        self.facts: list[Sequent] = []  # in normal form
        self.universals: list[Sequent] = []  # hypotheses that begin with All
        self.definitions: dict[Term, Sequent] = {}  # x == value, for variables that are substituted away
        self.expansions: dict[Term, Sequent | None] = {}  # atom == its normal form, or None if it is normal
        self.basics: dict[Term, list[Sequent]] = {}  # for each normal atom
        self.undecided: dict[Term, None] = {}  # atoms that would expand if more were known
        self.domains: list[Term] = []  # conditions that atoms need, and that were not known in time
        self.signs: dict[Polynomial, tuple[int, Sequent | None]] = {}
        self.points: dict[Term, Any] = {}  # of the curve y = exp(x), by x
        self.failed: dict[Term, None] = {}  # side conditions
        self.unproved: dict[Term, float] = {}  # goals, and the effort that was not enough for them
        self.remembered: dict[Any, Any] = {}  # by `per_context`
        self.nesting = 0  # of expansions in progress
        rest = [h for h in self.hypotheses if not self._define(h)]
        values = {x: equation.claim.args[1] for x, equation in self.definitions.items()}
        for h in sorted(rest, key=lambda h: _difficulty(substitute(h.claim, values))):
            self._absorb(h)

    def _define(self, hypothesis: Sequent) -> bool:
        """If the hypothesis gives the value of a variable, substitute that from now on."""
        if hypothesis.claim.op != "eq":
            return False
        sides = hypothesis.claim.args
        for x, value in sorted((sides, sides[::-1]), key=lambda pair: pair[0].sort == "integer"):
            if x.op != "var" or x in self.definitions or not fits(value, x.sort) or value.random > x.random:
                continue
            if value.op != "ConditionalE" and not self._depends(value, x):
                self.definitions[x] = hypothesis if x is sides[0] else symmetric(hypothesis)
                return True
        return False

    def _depends(self, t: Term, x: Term) -> bool:
        values = (self.definitions[y].claim.args[1] for y in t.free if y in self.definitions)
        return x in t.free or any(self._depends(value, x) for value in values)

    def _absorb(self, hypothesis: Sequent) -> None:
        if hypothesis.claim.op == "All":
            self.universals.append(hypothesis)
            return
        fact = self.normalised(hypothesis)
        if self.by_signs(fact.claim) is None:
            self.facts.append(fact)
            self.signs = {
                p: found for p, found in self.signs.items() if found[0] in (NEGATIVE, NIL, POSITIVE)
            }
            self.failed, self.unproved = {}, {}

    def learn(self, sequent: Sequent) -> None:
        """Add a consequence of the hypotheses."""
        for part in parts_of(sequent):
            if part.claim not in self.formulas:
                self.hypotheses.append(part)
                self.known[part.claim] = part
                self._absorb(part)
        if any(self.quickly(condition) for condition in self.domains):
            self.restart()

    def copy(self) -> Context:
        inner = copy.copy(self)
        for name, value in vars(self).items():
            if type(value) in (dict, list):
                setattr(inner, name, value.copy())
        inner.nesting = 0
        return inner

    def knowing(self, *sequents: Sequent, about: Sequence[Term] = ()) -> Context:
        """A context with further hypotheses."""
        self.budget.charge(100)
        inner, new = self.copy(), [part for sequent in sequents for part in parts_of(sequent)]
        inner.hypotheses += new
        inner.about += about
        inner.probe = self.probe.narrowed(self.formulas, [part.claim for part in new], inner.about)
        inner.failed, inner.unproved, inner.remembered = {}, {}, {}
        settles = any(not atom.free.isdisjoint(part.claim.free) for atom in self.undecided for part in new)
        if settles or any(inner._define(part) for part in new):
            inner.restart()
        else:
            inner.known.update((part.claim, part) for part in new)
            for part in sorted(new, key=lambda part: _difficulty(part.claim)):
                inner._absorb(part)
        return inner

    def assuming(self, formula: Term, about: Sequence[Term] = ()) -> Context:
        """A context in which the formula holds too. `rules.discharge` brings its results back."""
        return self.knowing(rules.assume(formula), about=about)

    def keeping(self, hypotheses: Sequence[Sequent], about: Sequence[Term]) -> Context:
        """A context on the same branch with fewer hypotheses, and samples of its own."""
        inner = Context(self.tools, self.budget, hypotheses, about)
        inner.path, inner.closed, inner.proved = self.path, self.closed, self.proved
        return inner

    def fresh(self, name: str, kind: str, *avoid: Term) -> Term:
        """A variable that no hypothesis mentions."""
        assumed = {formula for h in self.hypotheses for formula in h.hypotheses}
        return fresh(name, kind, [*assumed, *self.formulas, *self.about, *avoid])

    def recall(self, goal: Term) -> Sequent | None:
        """A proof from another branch or an earlier round, if all that it assumes is assumed here."""
        if goal not in self.proved:
            return None
        assumed = frozenset[Term]().union(*(h.hypotheses for h in self.hypotheses))
        return next((proof for proof in self.proved[goal] if proof.hypotheses <= assumed), None)

    # The state of a branch. Its subgoals inherit it, and a restart keeps it.

    def state(self, kind: type[State]) -> State:
        """A package's own record: an immutable class, all of whose fields have defaults."""
        return cast(State, self._states[kind]) if kind in self._states else kind()

    def set_state(self, state: object) -> None:
        self._states[type(state)] = state

    def with_state(self, state: object) -> Context:
        inner = self.copy()
        inner.set_state(state)
        inner.unproved = {}
        return inner

    def once(self, move: Callable[..., object], *terms: Term) -> Context | None:
        """A branch on which the move has been made on these terms, or None if this is one already."""
        if (move, *terms) in self.moves:
            return None
        inner = self.copy()
        inner.moves |= {(move, *terms)}
        return inner

    def without(self, *stages: Stage) -> Context:
        """A branch on which no method of these stages is tried."""
        inner = self.copy()
        inner.closed |= set(stages)
        return inner

    def is_under(self, stage: Stage) -> bool:
        """Whether the present goal comes from a method of the stage, directly or not."""
        return any(method.stage is stage for method in self.path[:-1])

    @property
    def is_restated(self) -> bool:
        """Whether the present goal is another form of the one before, such as its log."""
        return len(self.path) > 1 and self.path[-2].restates

    # Normal forms

    def normal(self, t: Term) -> Term:
        """The term or formula with every atom expanded."""
        return self.tools.rewritten(self, t)[0]

    def normalised(self, sequent: Sequent) -> Sequent:
        claim, equations = self.tools.rewritten(self, sequent.claim)
        return rules.rewrite(claim, sequent, *equations) if equations else sequent

    def via_normal(self, goal: Term, method: Callable[[Term], Sequent | None]) -> Sequent | None:
        """Prove the goal by applying the method to its normal form."""
        claim, equations = self.tools.rewritten(self, goal)
        proof = method(claim)
        return rules.rewrite(goal, proof, *equations) if proof and equations else proof

    # Proving, from cheapest to dearest

    def by_signs(self, goal: Term, *premises: Sequent) -> Sequent | None:
        """A normal goal from the signs of factors alone, with no call to the solver."""
        chosen = self._facts_within([goal, *(p.claim for p in premises)])
        self.budget.charge(40 + 15 * len(chosen))
        try:
            return rules.arith(goal, 0, 0, *premises, *chosen)
        except Unproved:
            return None

    def _facts_within(self, formulas: Sequence[Term]) -> list[Sequent]:
        """The facts and signs that speak only of atoms in the formulas."""
        present = {atom: None for formula in formulas for atom in atoms(formula)}
        chosen = [s for atom in present for s in self.basics.get(atom, ()) if len(atoms(s.claim)) == 1]
        chosen += [fact for fact in self.facts if all(atom in present for atom in atoms(fact.claim))]
        for formula in formulas:
            for r in map(difference, relations(formula)):
                chosen += [proof for p in (*r.powers, *r.poles) if (proof := self.signs.get(p, (0, None))[1])]
        return list(dict.fromkeys(chosen))

    def identity(self, goal: Term, *premises: Sequent) -> Sequent | None:
        """A goal that follows by cancelling and by signs, taking atoms as they stand."""
        claims = [goal, *(p.claim for p in premises)]
        poles = {p: None for claim in claims for r in relations(claim) for p in difference(r).poles}
        self.budget.charge(40 + 2 * goal.size)
        try:
            return rules.arith(goal, 0, 0, *premises, *filter(None, map(self.nonzero, poles)))
        except Unproved:
            return None

    def quickly(self, goal: Term) -> Sequent | None:
        """A side condition: normal forms, signs and the cheapest lemmas."""
        if goal in self.known or goal in self.failed:
            return self.known.get(goal)
        if goal.op == "and":
            parts = all_of(self.quickly(part) for part in goal.args)
            return None if parts is None else rules.logic(goal, *parts)
        proof = self.via_normal(goal, lambda g: self.by_signs(g) or self._with_solver(g))
        if proof is None:
            self.failed[goal] = None
        else:
            self.known[goal] = proof
        return proof

    def _with_solver(self, goal: Term) -> Sequent | None:
        if not self.probe.is_worth_trying(goal):
            return None
        return self.budget.within(QUICK, lambda: self.tools.solve_cheaply(self, goal))

    def follows(self, goal: Term, *premises: Sequent | None, units: float = 4 * QUICK) -> Sequent | None:
        """The goal as a short step from the premises."""
        if (given := all_of(premises)) is None:
            return None
        given = list(map(self.normalised, given))

        def method(g: Term) -> Sequent | None:
            return self.identity(g, *given) or self.budget.within(
                units, lambda: self.tools.conclude(self, g, given)
            )

        return self.via_normal(goal, method)

    def prove(self, goal: Term, share: float = 1.0) -> Sequent | None:
        """By any means, within a share of the effort that is left."""
        return self.budget.within(share * self.budget.left, lambda: self.tools.prove(self, goal))

    def use(
        self,
        name: str,
        *values: Operand | tuple[Term, Term],
        given: Iterable[Sequent | None] = (),
        share: float = 0,
    ) -> Sequent | None:
        """The conclusion of a fact. What is not `given` of its guard is proved `quickly`, or with a share."""
        if (premises := all_of(given)) is None or name not in library.available():
            return None
        self.budget.charge(60)
        instance = library.fact(name, *(v if isinstance(v, tuple) else term(v) for v in values))
        if not library.FACTS[name].guard:
            return instance
        if not premises:
            return self.detach(instance, share)
        guard, conclusion = instance.claim.args
        met = [part for premise in premises for part in conjuncts(premise.claim)]
        missing = (c for c in conjuncts(guard) if not any(same(c, p) for p in met))
        rest = all_of(self.prove(part, share) if share else self.quickly(part) for part in missing)
        return None if rest is None else rules.logic(conclusion, instance, *premises, *rest)

    def detach(self, implication: Sequent, share: float = 0) -> Sequent | None:
        """From A → B, prove A and give B."""
        guard, conclusion = implication.claim.args
        met = self.prove(guard, share) if share else self.quickly(guard)
        return met and rules.logic(conclusion, implication, met)

    def by_cases(
        self, goal: Term, cases: Sequence[Term], method: Callable[[Context], Sequent | None] | None = None
    ) -> Sequent | None:
        """The goal in each of some cases that cover everything. A single case is joined by its negation."""
        cases = cases if len(cases) > 1 else [cases[0], negation(cases[0])]
        branches = [self.quickly(Or(*cases))]
        for case in cases:
            if None in branches:
                return None
            if excluded := self.quickly(negation(case)) if not self.probe.where([case]) else None:
                branches.append(self.follows(~case, excluded))
                continue
            inner = self.assuming(case)
            proof = method(inner) if method else inner.prove(goal)
            branches.append(proof and rules.discharge(case, proof))
        return None if (proofs := all_of(branches)) is None else rules.logic(goal, *proofs)

    # Signs

    def sign(self, p: Polynomial) -> tuple[int, Sequent | None]:
        """The signs that a normal polynomial can have, and the proof if that says anything."""
        if p not in self.signs:
            self.signs[p] = ANY, None  # while we work on it
            try:
                self.signs[p] = self._sign(p.term)
            except BaseException:
                self.signs.pop(p, None)
                raise
        return self.signs[p]

    def _sign(self, t: Term) -> tuple[int, Sequent | None]:
        for signs in (POSITIVE, NEGATIVE):
            if proof := self.by_signs(compared(t, signs)):
                return signs, proof
        seen = 0 if self.probe.is_too_early(t) else self.probe.seen(t)

        def first(*choices: int) -> tuple[int, Sequent | None] | None:
            for signs in choices:
                goal = compared(t, signs)
                if not seen & ~signs and (proof := self.by_signs(goal) or self._with_solver(goal)):
                    return signs, proof
            return None

        if seen:
            return first(NIL, POSITIVE, NEGATIVE, POSITIVE | NIL, NEGATIVE | NIL) or (ANY, None)
        weak = first(POSITIVE | NIL, NEGATIVE | NIL)  # with no samples to go by, these rule out most
        return (first(weak[0] ^ NIL, NIL) or weak) if weak else (ANY, None)

    def sign_of(self, t: Term | Ratio) -> int:
        """The signs that a normal term can have, going by those of its factors."""
        r = ratio(t) if isinstance(t, Term) else t
        signs = POSITIVE if r.coefficient > 0 else NEGATIVE if r.coefficient else NIL
        for p, e in r.factors:
            own = self.sign(p)[0]
            own = own & ~NIL if own & NIL and e < 0 and self.nonzero(p) else own
            signs = TIMES[signs][own if e % 2 else TIMES[own][own] & ~NEGATIVE]
        return signs

    def core(self, r: Ratio) -> Ratio:
        """What is left of a normal ratio without the factors of strict sign: it has the same sign."""
        kept = Ratio(Fraction((r.coefficient > 0) - (r.coefficient < 0)))
        for p, e in r.factors:
            signs = self.sign(p)[0] if e < 0 or p is not r.factors[-1][0] else ANY
            if signs == NEGATIVE and e % 2:
                kept = scaled(kept, -1)
            elif signs not in (NEGATIVE, POSITIVE):
                kept = product([kept, single(p, abs(e))])
        return kept

    def in_domain(self, atom: Term, condition: Term) -> Sequent | None:
        """The condition that an atom needs. If it is not known yet, the atom waits until it is."""
        if (proof := self.quickly(condition)) is None:
            self.undecided[atom] = None
            self.domains.append(condition)
        return proof

    def nonzero(self, p: Polynomial) -> Sequent | None:
        signs, proof = self.signs.get(p, (ANY, None))
        return self.quickly(compared(p.term, ANY ^ NIL)) if signs & NIL else proof

    def related(self, t: Term) -> list[Sequent]:
        """The facts that are single relations and mention an atom of the term."""
        wanted = set(atoms(t))
        return [f for f in self.facts if is_relation(f.claim) and not wanted.isdisjoint(atoms(f.claim))]


def _difficulty(formula: Term) -> tuple[int, int]:
    """Hypotheses are absorbed easiest first: an expansion may need the signs that those give."""
    return max((atom.size for atom in all_atoms(formula)), default=0), formula.size


def per_context(function: Cached) -> Cached:
    """Cache a function of a context and further arguments, until that context gets new hypotheses."""

    @wraps(function)
    def cached(ctx: Context, *arguments: Hashable) -> Any:
        if (key := (function, *arguments)) not in ctx.remembered:
            ctx.remembered[key] = function(ctx, *arguments)
        return ctx.remembered[key]

    return cast(Cached, cached)


def all_of(results: Iterable[Result | None]) -> list[Result] | None:
    """All the results, or None as soon as one is missing."""
    found = []
    for result in results:
        if result is None:
            return None
        found.append(result)
    return found
