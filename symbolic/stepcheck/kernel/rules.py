"""The rules of inference: the only code that makes a `Sequent`.

A sequent Γ ⊢ φ says that the plain formula φ is true for all values of the variables, and at every
outcome, at which the formulas in Γ are true.

    assume, discharge, logic     propositional reasoning
    linear, arith                real arithmetic, with everything else as atoms (FLINT and Z3)
    mixed                        the same over integers and reals, with formulas as they are written (Z3)
    combination                  a sum of squares and of multiples of premises (FLINT)
    subdivision                  the signs of coefficients, on cones that cover every case (FLINT)
    rewrite                      equals may replace equals
    fact, instance               an instance of an entry in the table of facts, or of what is proved
    generalise, specialise       "for all x"
    always, now                  "at every outcome"
    evaluate, bisect             constants and bounded boxes (Arb)
    mean_value, induction,       the principles that the table cannot state
    indicator, member
    probability, conditioned     measurability, independence and conditioning (see `conditioning`)
    almost_all, convergence,     series and integrals (see `integration`)
    closed_form
    bounded, any_space           unbounded random variables (see `finite_spaces`)
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import Any, NoReturn, ParamSpec

from stepcheck.errors import InputError, RuleError
from stepcheck.kernel import boxes, conditioning, cones, finite_spaces, integration, positivity, smt, solver
from stepcheck.kernel.calculus import derivative, regular
from stepcheck.kernel.constraints import ANY, NIL, POSITIVE, SIGNS, Form, constraint, join
from stepcheck.kernel.evaluate import truth
from stepcheck.kernel.facts import TABLE
from stepcheck.kernel.polynomials import linear_form, ratio
from stepcheck.terms.build import TRUE, Abs, All, Always, And, Eq, Implies, Indicator
from stepcheck.terms.instantiation import instantiate
from stepcheck.terms.meaning import conjunction, everywhere, integrable, membership, plain
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES, fits
from stepcheck.terms.substitution import REMEMBERED, same, substitute, subterms
from stepcheck.terms.term import Term, make

Arguments = ParamSpec("Arguments")
MAX_LIMIT = 50_000_000  # on the solver's work in one step, whatever a certificate asks for
MAX_CELLS = 20_000


class Sealed:
    """A value that only the kernel makes. This guards against accidents, not against hostile Python."""

    __slots__ = ()

    def __init__(self, *_: object, **__: object) -> None:
        raise RuleError(f"only the kernel makes a {type(self).__name__}")

    def __init_subclass__(cls) -> None:
        if Sealed not in cls.__bases__:
            raise RuleError(f"{cls.__bases__[0].__name__} cannot be subclassed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled; store its certificate")


class Sequent(Sealed):
    """hypotheses ⊢ claim, with the step that gave it."""

    __slots__ = ("arguments", "claim", "hypotheses", "rule")
    hypotheses: frozenset[Term]
    claim: Term
    rule: str
    arguments: tuple[Any, ...]


class Unproved(RuleError):
    """`arith` did not succeed. The solver's answer may tell search what is missing."""

    def __init__(self, answer: solver.Answer) -> None:
        super().__init__("the step does not follow by arithmetic")
        self.answer = answer


RULES: dict[str, Callable[..., Sequent]] = {}


def _rule(conclusion: Callable[Arguments, Term]) -> Callable[Arguments, Sequent]:
    """A rule checks its arguments and gives a claim. The result keeps the hypotheses of every premise."""
    name = conclusion.__name__

    @wraps(conclusion)
    def apply(*arguments: Any) -> Sequent:
        if _has_finite(arguments):  # 0*(1/0) == 0 here, and only one side is defined
            raise RuleError(f"{name}: `Finite` must be spelled out as the conditions that it stands for")
        try:
            claim = conclusion(*arguments)  # type: ignore[call-arg]
        except InputError as error:
            raise RuleError(f"{name}: {error}") from None
        if not isinstance(claim, Term) or claim.sort != "bool":
            raise RuleError(f"{name}: the claim is not a formula")
        hypotheses = frozenset([claim] if name == "assume" else [])
        for premise in arguments:
            if isinstance(premise, Sequent) and not premise.hypotheses <= hypotheses:
                hypotheses = hypotheses | premise.hypotheses
        if name == "discharge":
            hypotheses -= {arguments[0]}
        result, put = object.__new__(Sequent), object.__setattr__
        put(result, "hypotheses", hypotheses)
        put(result, "claim", claim)
        put(result, "rule", name)
        put(result, "arguments", arguments)
        return result

    RULES[name] = apply
    return apply  # type: ignore[return-value]


def _has_finite(arguments: Iterable[Any]) -> bool:
    for x in arguments:
        if x.has_finite if isinstance(x, Term) else isinstance(x, (tuple, list)) and _has_finite(x):
            return True
    return False


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise RuleError(otherwise)


def _claim(premise: Sequent) -> Term:
    if type(premise) is not Sequent:
        raise RuleError("a premise must be a sequent")
    return premise.claim


@_rule
def assume(formula: Term) -> Term:
    """φ ⊢ φ."""
    return formula


@_rule
def discharge(formula: Term, premise: Sequent) -> Term:
    """From Γ, φ ⊢ ψ follows Γ ⊢ φ → ψ."""
    return Implies(formula, _claim(premise))


@_rule
def logic(goal: Term, *premises: Sequent) -> Term:
    """The goal follows by the meaning of and, or, not and implies alone."""
    claims = [_claim(premise) for premise in premises]
    if _among(goal, claims) or any(
        c.op == "implies" and c.args[1] is goal and _among(c.args[0], claims) for c in claims
    ):
        return goal
    return _entailed(goal, claims, form=None, limit=1_000_000, order=0)


@_rule
def arith(goal: Term, limit: int, order: int, *premises: Sequent) -> Term:
    """The goal follows by real arithmetic. `limit` and `order` steer the solver and change no meaning."""
    return _entailed(goal, [_claim(premise) for premise in premises], ratio, min(limit, MAX_LIMIT), order)


@_rule
def linear(goal: Term, *premises: Sequent) -> Term:
    """The goal follows by adding and scaling, whatever the terms that are added."""
    return _entailed(goal, [_claim(premise) for premise in premises], linear_form, limit=50_000, order=0)


def _among(formula: Term, claims: list[Term]) -> bool:
    """Whether each conjunct of the formula is a claim, or a conjunct of one."""
    if formula in claims or any(c.op == "and" and formula in c.args for c in claims):
        return True
    return formula.op == "and" and all(_among(part, claims) for part in formula.args)


def _entailed(goal: Term, claims: list[Term], form: Form, limit: int, order: int) -> Term:
    solver.record(entailment(goal, tuple(claims), form, limit, order))
    return goal


@lru_cache(REMEMBERED)
def entailment(goal: Term, claims: tuple[Term, ...], form: Form, limit: int, order: int) -> solver.Answer:
    """The solver's word that the claims contradict the goal's negation, or `Unproved`."""
    _require(goal.sort == "bool", "the goal is not a formula")
    parts = [constraint(claim, True, form) for claim in claims]
    answer = solver.solve(join(True, [*parts, constraint(goal, False, form)]), limit, order)
    if not answer.impossible:
        raise Unproved(answer)
    return answer


@_rule
def mixed(goal: Term, limit: int, *premises: Sequent) -> Term:
    """The goal follows by arithmetic, where atoms of sort integer are integers."""
    solver.record(mixed_entailment(goal, tuple(map(_claim, premises)), min(limit, MAX_LIMIT)))
    return goal


@lru_cache(256)
def mixed_entailment(goal: Term, claims: tuple[Term, ...], limit: int) -> solver.Answer:
    answer = solver.solve_mixed(smt.script([*claims, ~goal]), limit)
    if not answer.impossible:
        raise Unproved(answer)
    return answer


@_rule
def combination(goal: Term, multiplier: Term, total: Term, *premises: Sequent) -> Term:
    """a ≥ b, or another relation, if multiplier·(a − b) and `total` multiply out to the same polynomial.

    As they are written, and given the premises, the multiplier is positive and `total` has the sign claimed.
    A multiple of an equation among the premises may be left out of `total`: division finds it.
    """
    _require(positivity.is_comparison(goal), "the goal does not compare two numbers")
    known = positivity.known_signs([_claim(premise) for premise in premises])
    zeros = [t for t, signs in known.items() if signs == NIL]
    _, (rest, *equations) = positivity.expand([multiplier * (goal.args[0] - goal.args[1]) - total, *zeros])
    for equation in filter(None, equations):
        rest %= equation
    _require(rest.is_zero(), "the identity does not hold")
    _require(positivity.evident_signs(multiplier, known) == POSITIVE, "the multiplier may not be positive")
    _require(not positivity.evident_signs(total, known) & ~SIGNS[goal.op], "the sign is not evident")
    return goal


@_rule
def subdivision(goal: Term, variables: tuple[Term, ...], moves: str, *premises: Sequent) -> Term:
    """The goal is evident on each cone that the moves leave. The premises give the signs of variables."""
    known = positivity.known_signs([_claim(premise) for premise in premises])
    signs = [known.get(x, ANY) for x in variables]
    _require(cones.covered(goal, variables, signs, moves), "the goal is not evident on every cone")
    return goal


@_rule
def rewrite(goal: Term, premise: Sequent, *equations: Sequent) -> Term:
    """The goal is the premise, with one side of an equation in place of the other here and there."""
    _require(all(_claim(equation).op == "eq" for equation in equations), "rewrite takes equations")
    pairs = {pair for equation in equations for pair in (equation.claim.args, equation.claim.args[::-1])}
    _require(_congruent(goal, _claim(premise), pairs, set()), "the goal is not the premise rewritten")
    return goal


def _congruent(a: Term, b: Term, pairs: set[tuple[Term, ...]], seen: set[tuple[Term, ...]]) -> bool:
    if a is b or (a, b) in pairs or (a, b) in seen or (a.op in BINDERS and same(a, b)):
        return True
    if not a.args or (a.op, a.data, len(a.args)) != (b.op, b.data, len(b.args)):
        return False
    inside, first = pairs, 0
    if a.op in BINDERS:  # an equation about the free variable says nothing of the bound one
        if a.args[0] is not b.args[0]:
            return False
        inside, first = {pair for pair in pairs if not any(a.args[0] in side.free for side in pair)}, 2
    elif a.op in OVER_OUTCOMES:  # and one about this outcome says nothing of the others
        inside, first = {pair for pair in pairs if not any(side.random for side in pair)}, len(a.args)
    for place, (x, y) in enumerate(zip(a.args, b.args, strict=True)):
        if not (_congruent(x, y, inside, set()) if place < first else _congruent(x, y, pairs, seen)):
            return False
    seen.add((a, b))
    return True


@_rule
def fact(name: str, *values: Term | tuple[Term, Term]) -> Term:
    """⊢ the entry of the table, at these values of its variables."""
    _require(name in TABLE, f"there is no fact {name!r}")
    return at_values(TABLE[name].formula, TABLE[name].parameters, values)


@_rule
def instance(premise: Sequent, variables: tuple[Term, ...], *values: Term | tuple[Term, Term]) -> Term:
    """From ⊢ φ, with no hypothesis, follows φ at any values of its variables."""
    formula = _claim(premise)
    _require(not premise.hypotheses, "a hypothesis may be about the variables")
    # A family is bounded, and a term that is put for it need not be.
    _require(
        not any(x.sort.gives_class for x in formula.free), "what is proved of suprema does not carry over"
    )
    return at_values(formula, variables, values)


@lru_cache(4096)
def at_values(
    formula: Term, variables: tuple[Term, ...], values: tuple[Term | tuple[Term, Term], ...]
) -> Term:
    _require(len(values) == len(variables), f"there must be {len(variables)} values")
    found = instantiate(formula, dict(zip(variables, values, strict=True)), pointwise=_is_pointwise(formula))
    return _with_plain_sets(found) if any(x.sort == "set" for x in variables) else found


def _with_plain_sets(formula: Term) -> Term:
    """In(i, Union(S, T)) is not plain."""
    return plain(formula)


@lru_cache(1024)
def _is_pointwise(formula: Term) -> bool:
    """Whether it speaks of one outcome only."""
    return not any(t.op in OVER_OUTCOMES for t in subterms(formula))


@_rule
def indicator(event: Term) -> Term:
    """⊢ the indicator is 1 where the formula is true, and 0 elsewhere."""
    return And(Implies(event, Eq(Indicator(event), 1)), Implies(~event, Eq(Indicator(event), 0)))


@_rule
def member(x: Term, over: Term) -> Term:
    """⊢ what it means to be in a ball or a simplex."""
    _require(over.op in ("Ball", "Simplex"), "the set is no ball and no simplex")
    inside, meaning = make("In", (x, over)), membership(x, over)
    return And(Implies(inside, meaning), Implies(meaning, inside))


@_rule
def probability(name: str, *terms: Term) -> Term:
    """⊢ a schema about measurability, independence or conditioning, at these terms."""
    _require(name in conditioning.SCHEMAS, f"there is no schema {name!r}")
    return conditioning.SCHEMAS[name](*terms)


@_rule
def conditioned(
    premise: Sequent, g: Term, variables: tuple[Term, ...], *values: Term | tuple[Term, Term]
) -> Term:
    """From ⊢ φ, with no hypothesis, follows φ given g, at values of its fixed variables that are known."""
    formula = _claim(premise)
    _require(not premise.hypotheses and len(values) == len(variables), "it is not an instance of a theorem")
    return conditioning.in_each_cell(formula, g, dict(zip(variables, values, strict=True)))


@_rule
def generalise(x: Term, premise: Sequent) -> Term:
    """From Γ ⊢ φ follows Γ ⊢ ∀x φ, if Γ says nothing of x."""
    claim = All(_claim(premise), x)
    _require(
        not any(x in formula.free for formula in premise.hypotheses), "a hypothesis mentions the variable"
    )
    return claim


@_rule
def specialise(premise: Sequent, value: Term) -> Term:
    """From ∀x φ(x) follows φ(value)."""
    _require(_claim(premise).op == "All", "the premise is not universal")
    x, formula = premise.claim.args
    _require(fits(value, x.sort), "the value has the wrong sort")
    found = substitute(formula, {x: value})
    return _with_plain_sets(found) if x.sort == "set" else found


@_rule
def always(premise: Sequent) -> Term:
    """From Γ ⊢ φ follows that φ holds at every outcome, if Γ says nothing of this one."""
    claim = Always(_claim(premise))
    _require(not any(formula.random for formula in premise.hypotheses), "a hypothesis is about one outcome")
    return claim


@_rule
def now(premise: Sequent) -> Term:
    """What holds at every outcome holds at this one."""
    _require(_claim(premise).op == "Always", "the premise is not about every outcome")
    return premise.claim.args[0]


def _require_any_space(t: Term) -> None:
    """A point has no outcome of probability 0, but another space may."""
    _require(all(part.op != "NoNullOutcome" for part in subterms(t)), "that depends on the space")


@_rule
def evaluate(formula: Term) -> Term:
    """⊢ a formula without variables that is certainly defined and true."""
    _require_any_space(formula)
    _require(not formula.free and truth(formula, {}) == "true", "the formula is not certainly true")
    return formula


@_rule
def bisect(f: Term, limit: int, *ranges: tuple[Term, Term, Term]) -> Term:
    """⊢ if each x of the ranges (x, low, high) lies between those numbers, then f > 0."""
    _require_any_space(f)
    box: boxes.Box = {}
    for x, low, high in ranges:
        if x.op != "var" or x.kind != "real" or x in box or low.value is None or high.value is None:
            raise RuleError("a range is a real variable and two numbers")
        _require(low.value <= high.value, "a range is empty")
        box[x] = (low.value, high.value)
    claim = Implies(And(*(part for x, low, high in ranges for part in (low <= x, x <= high))), f > 0)
    _require(
        f.free <= set(box) and boxes.positive_on(f, box, min(limit, MAX_CELLS)), "bisection did not succeed"
    )
    return claim


@_rule
def mean_value(f: Term, x: Term, a: Term, b: Term, strict: bool) -> Term:
    """⊢ if f is continuous on [a, b] and f′ ≥ 0 inside, then f(a) ≤ f(b); strictly, if a < b and f′ > 0."""
    _require(x.op == "var" and x.kind == "real" and x not in a.free | b.free, "x must be a new real variable")
    slope, left, right = derivative(f, x), substitute(f, {x: a}), substitute(f, {x: b})
    continuous = everywhere(regular(f, x, smooth=False), x, a, b)
    rising = conjunction([regular(f, x, smooth=True), slope > 0 if strict else slope >= 0])
    conditions = And(a < b if strict else a <= b, continuous, All(Implies(And(a < x, x < b), rising), x))
    return Implies(conditions, left < right if strict else left <= right)


@_rule
def induction(formula: Term, k: Term, start: Term) -> Term:
    """⊢ if φ(start), and φ(k) → φ(k + 1) for every k ≥ start, then φ(k) for every k ≥ start."""
    _require(k.op == "var" and k.kind == start.sort == "integer", "induction runs over integers")
    _require(k not in start.free, "the start depends on the variable")
    step = All(Implies(And(start <= k, formula), substitute(formula, {k: k + 1})), k)
    return Implies(And(substitute(formula, {k: start}), step), All(Implies(start <= k, formula), k))


@_rule
def almost_all(goal: Term, exceptions: tuple[Term, ...], known: tuple[Term, ...]) -> Term:
    """⊢ a formula holds at all but finitely many points, if it follows at each from others that do."""
    return integration.almost_all(goal, exceptions, known)


@_rule
def convergence(total: Term, brackets: str, signs: tuple[Term, ...]) -> Term:
    """⊢ the series or integral converges absolutely, if its term is locally bounded and falls fast enough."""
    guard, conclusion = integration.convergence(total, brackets, integration.looked_up(signs))
    return Implies(conjunction([*signs, guard]), conclusion)


@_rule
def closed_form(total: Term, primitive: Term, brackets: str, signs: tuple[Term, ...]) -> Term:
    """⊢ the fundamental theorem of calculus, or its counterpart for a telescoping series."""
    guard, conclusion = integration.closed_form(total, primitive, brackets, integration.looked_up(signs))
    return Implies(conjunction([*signs, guard]), conclusion)


@_rule
def bounded(x: Term, p: Term) -> Term:
    """⊢ a term that is evidently bounded has every moment."""
    _require(integrable(x) is TRUE and not p.random, "the term may be unbounded")
    return Implies(p > 0, make("HasMean", (Abs(x) ** p,)))


@_rule
def any_space(formula: Term, premise: Sequent) -> Term:
    """From ⊢ φ on every finite space follows φ on any space, if its expectations converge."""
    is_same = same(_claim(premise), finite_spaces.on_finite_space(formula))
    _require(is_same and not premise.hypotheses, "the premise is not that formula on finite spaces")
    return Implies(finite_spaces.convergence(formula), formula)
