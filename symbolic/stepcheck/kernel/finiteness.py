"""The suprema that a proof takes to be finite, although its theorem does not mention them.

Families are bounded, and so is a continuous function of them. But 1/a[f] need not be: a proof through
Sup(1/a[f]) shows that positive numbers have a positive infimum, which is false of an infinite class.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from stepcheck.kernel.rules import Sequent
from stepcheck.terms.meaning import plain
from stepcheck.terms.operators.analysis import CONVERGENCE
from stepcheck.terms.substitution import nameless, substitute, subterms, variables
from stepcheck.terms.templates import conditions
from stepcheck.terms.term import Term, variable

_MEMBER = variable("", "member")  # no claim can name it


def unstated_suprema(stated: Iterable[Term], proof: Sequent) -> list[Term]:
    """The proof's suprema that could be infinite for a reason that none in the stated formulas has."""
    stated = list(stated)
    if not any(x.sort.gives_class for x in variables(*stated, *proof.hypotheses)):
        return []
    known = {pole for sup in _suprema(map(plain, stated)) for pole in _poles(sup)}
    found = []
    for sup in _suprema(_starting_points(proof)):
        if not known.issuperset(_poles(sup)):
            known.update(_poles(sup))
            found.append(sup)
    return found


def _suprema(formulas: Iterable[Term]) -> list[Term]:
    return sorted(
        (t for t in subterms(*formulas) if t.op == "Sup" and t.args[2].sort == "class"), key=lambda t: t.key
    )


def _starting_points(proof: Sequent) -> Iterator[Term]:
    """The facts and hypotheses that the proof uses. No other rule knows what a supremum is."""
    seen, stack = {proof}, [proof]
    while stack:
        step = stack.pop()
        if step.rule in ("fact", "instance", "assume"):
            yield step.claim
        premises = [p for p in step.arguments if isinstance(p, Sequent) and p not in seen]
        seen.update(premises)
        stack += premises


def _poles(sup: Term) -> list[Term]:
    """What varies with the member, and can make the supremum infinite while it stays bounded itself."""
    member, body, _ = sup.args
    risky = (_risky_part(t) for t in subterms(body) if member in t.free)
    return [nameless(substitute(t, {member: _MEMBER})) for t in risky if t is not None and member in t.free]


def _risky_part(t: Term) -> Term | None:
    if t.op == "pow":
        base, exponent = t.args
        return None if exponent.value is not None and exponent.value >= 0 else base
    if t.op in ("div", "log"):
        return t.args[-1]
    if t.op in CONVERGENCE or (t.op == "Sup" and t.args[2].sort != "class"):
        return t  # the integral of exp(-a*x) is 1/a
    is_tame = t.op in ("at", "factorial", "binomial", "Maximum") or not conditions(t)
    return t if t.op == "apply" or not is_tame else None
