"""Every fact that search may use: the kernel's table, and the lemmas that are proved from it.

Nothing here is trusted. A lemma's certificate is in `proofs/`, and the kernel takes its steps again the
first time that a process uses the lemma. `symbolic/prove_library.py` writes those certificates.

>>> from stepcheck.terms.parsing import parse
>>> fact("add_gt", parse("exp(a)"), parse("a**2")).claim
Implies(exp(a) > 0 and a**2 >= 0, exp(a) + a**2 > 0)
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from stepcheck.errors import InputError, RuleError
from stepcheck.kernel import certificate, rules
from stepcheck.kernel.facts import TABLE
from stepcheck.kernel.facts.entry import Fact, merged
from stepcheck.kernel.rules import Sequent
from stepcheck.kernel.theorem import Theorem, conclude
from stepcheck.library import (
    binomials,
    convexity,
    exponential,
    factorials,
    matrices,
    norms,
    order,
    powers,
    ranges,
    sets,
    special,
    telescoping,
    totals,
    trigonometry,
    vectors,
)
from stepcheck.terms.term import Term

PROOFS = Path(__file__).parent / "proofs"
LEMMAS = merged(
    [
        order.LEMMAS,
        exponential.LEMMAS,
        powers.LEMMAS,
        trigonometry.LEMMAS,
        special.LEMMAS,
        # Sums, expectations, vectors and unknown functions
        ranges.LEMMAS,
        totals.LEMMAS,
        sets.LEMMAS,
        vectors.LEMMAS,
        # Matrices and coordinates
        matrices.LEMMAS,
        norms.LEMMAS,
        convexity.LEMMAS,
        # Integers
        telescoping.LEMMAS,
        factorials.LEMMAS,
        binomials.LEMMAS,
    ]
)
FACTS: dict[str, Fact] = merged([TABLE, LEMMAS])

_NAMES: dict[Sequent, str] = {}  # of the lemmas that this process has replayed


def fact(name: str, *values: Term | tuple[Term, Term]) -> Sequent:
    """⊢ the fact at these values of its variables. A map may get (variable, term)."""
    if name in LEMMAS:
        return rules.instance(proved(name), LEMMAS[name].parameters, *values)
    return rules.fact(name, *values)


def stated(name: str, *values: Term | tuple[Term, Term]) -> Term:
    """What `fact` would prove. No certificate is replayed for it."""
    try:
        return rules.at_values(FACTS[name].formula, FACTS[name].parameters, values)
    except InputError as error:
        raise RuleError(f"{name}: {error}") from None


@cache
def available() -> dict[str, Fact]:
    """The facts that search may find by their triggers: all but the lemmas that wait for a proof."""
    stored = {path.stem for path in PROOFS.iterdir()}
    return {name: entry for name, entry in FACTS.items() if name in TABLE or name in stored}


@cache
def proved(name: str) -> Sequent:
    """⊢ the lemma, from its certificate."""
    if name not in available():
        raise RuleError(f"the lemma {name} has no proof")
    proof = certificate.read((PROOFS / f"{name}.json").read_text(encoding="utf-8"), fact)
    if proof.claim is not LEMMAS[name].formula or proof.hypotheses:
        raise RuleError(f"the certificate of {name} proves something else")
    _NAMES[proof] = name
    return proof


def write(proof: Sequent) -> str:
    """The certificate of a sequent. It gives a lemma's name in place of its proof."""
    return certificate.write(proof, _NAMES)


def dump(theorem: Theorem) -> str:
    """The certificate of a theorem that search has proved."""
    if theorem._proof is None:
        raise RuleError("this theorem is an instance or a postulate, and has no certificate of its own")
    return write(theorem._proof)


def needed(theorem: Theorem) -> frozenset[Term]:
    """The hypotheses that its certificate assumes, as plain formulas."""
    return frozenset(theorem._proof.hypotheses if theorem._proof else ())


def replay(text: str, claim: Term, given: Iterable[Term] = (), lemmas: Iterable[Theorem] = ()) -> Theorem:
    """The theorem, if the certificate proves it. Otherwise `RuleError`."""
    return conclude(claim, given, lemmas, certificate.read(text, fact))
