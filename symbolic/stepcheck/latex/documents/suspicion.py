"""Whether a link that is false under all that was read is likely to be a slip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.latex.documents.conditions import Conditions
from stepcheck.latex.documents.following import Search
from stepcheck.latex.documents.instances import atoms, one_sided
from stepcheck.latex.documents.judging import with_witness
from stepcheck.latex.documents.links import Edit, Link
from stepcheck.latex.documents.premises import Premise, Premises, uses
from stepcheck.latex.documents.slips import Change, mended
from stepcheck.latex.documents.values import Values
from stepcheck.latex.formulas.reading import Problem
from stepcheck.latex.formulas.remarks import restricts
from stepcheck.latex.prose.facts import Origin, stems
from stepcheck.latex.prose.surroundings import Surroundings
from stepcheck.terms.substitution import subterms
from stepcheck.terms.term import make

_RELATIONS = {"le": "\\le", "ge": "\\ge", "lt": "<", "gt": ">"}
_SIGNS = {"add": "+", "sub": "-"}


def suspected(
    link: Link, premises: Premises, around: Surroundings, search: Search, everything: Sequence[Premise]
) -> Link | None:
    """The link with its reason: one small edit mends it, or all that is said of its names was read."""
    claim = premises.claim
    if around.is_absurd or around.is_qualified or any(map(restricts, premises.question.warnings)):
        return None
    results = [premise for premise in everything if premise in premises.results]
    guesses = [p for p in everything if p.is_guessed and _is_about_one_side(p, premises)]
    bounds = [premise for premise in everything if premise not in (*results, *guesses)]
    values = Values([claim, *search.hypotheses(everything)])
    if not search.failure(everything) and values.are_free([claim, *search.hypotheses(everything)]):
        search = Search(
            values.hidden(claim), [values.hidden(x) for x in search.given if x.op != "Differentiable"]
        )
        bounds, results, guesses = (
            [p._replace(term=values.hidden(p.term)) for p in each] for each in (bounds, results, guesses)
        )
        everything = [*bounds, *results, *guesses]
    result = search.counterexample(everything)
    if result.status != "refuted":
        return None
    link = with_witness(replace(link, verdict="suspect"), result, premises.problem, values.unknowns)
    if claim.op in ("lt", "gt"):  # an equality may be ruled out in words
        weak = make({"lt": "le", "gt": "ge"}[claim.op], search.claim.args)
        if not Search(weak, search.given).failure(everything):
            return None
    if found := mended(search, bounds, results, everything, result.witness or {}):
        change, proof = found
        change = change._replace(old=values.restored(change.old), new=values.restored(change.new))
        edit = _as_typed(change, premises.problem)
        link = replace(link, reason=f"false as it stands; it {edit}", edit=edit, uses=uses(proof.premises))
        if change.claim.args[1] is not search.claim.args[1]:
            link = replace(link, mended=premises.problem.latex(values.restored(change.claim.args[1])))
    elif _is_all_read(premises, around):
        link = replace(link, reason="false at a point that satisfies all that the text says of its names")
    else:
        return None
    return link if _fails_however_read(premises) and not _may_be_saved(premises, around) else None


def _may_be_saved(premises: Premises, around: Surroundings) -> bool:
    """Whether it would follow from what the text says only as a hope, or under a condition in words."""
    doubtful = [fact for fact in around.unread if not fact.is_usable]
    if not doubtful:
        return False
    other = Premises(premises.question, [*premises.facts, *doubtful])
    search, signs = Search(other.claim, other.given), Conditions(other).ordinary
    return bool(search.proof([*other.bounds, *other.presupposed, *signs], other.results))


def _as_typed(change: Change, problem: Problem) -> Edit:
    old, new = change.old, change.new
    if change.kind == "relation":
        return Edit(_RELATIONS[old.op], _RELATIONS[new.op])
    if old.op in _SIGNS and new.op in _SIGNS and old.args == new.args:
        return Edit(*(f"{_SIGNS[term.op]} {problem.latex(old.args[1])}" for term in (old, new)))
    return Edit(problem.latex(old), problem.latex(new))


def _is_about_one_side(sign: Premise, premises: Premises) -> bool:
    """Whether it is the sign of a term that the link drops, which is just what the text may know better."""
    claim = premises.claim
    if claim.op not in _RELATIONS:
        return False
    lone = one_sided(claim)
    return not atoms(sign.term).isdisjoint(lone - {x for p in premises.results for x in atoms(p.term)})


def _fails_however_read(premises: Premises) -> bool:
    for _, other in premises.other_readings(premises.problem.choices):
        everything = (
            [*other.bounds, *other.presupposed, *other.results, *Conditions(other).ordinary] if other else []
        )
        if other and _functions(other) > _functions(premises):
            return False  # T(2n) may be a value of a function that the text knows
        if other and not Search(other.claim, other.given).failure(everything):
            return False
    return True


def _functions(premises: Premises) -> int:
    return len({term.args[0] for term in subterms(premises.claim) if term.op == "apply"})


def _is_all_read(premises: Premises, around: Surroundings) -> bool:
    """Whether nothing unread bears on its names, and the text bounds those that are on one side only."""
    claim, question = premises.claim, premises.question
    names = stems(question.claim)
    if any(fact.names & names for fact in (*around.unread, *premises.unread)):
        return False
    if (
        around.described
        or around.appeals
        or around.is_stated
        or question.reasons
        or question.against_any_failure
    ):
        return False
    if any(term.op in ("apply", "grad") for term in subterms(claim)) or len(claim.args) != 2:
        return False
    supposed = {
        x for p in premises.bounds if p.fact and p.fact.origin is Origin.SUPPOSED for x in atoms(p.term)
    }
    return one_sided(claim) <= supposed
