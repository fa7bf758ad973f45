"""The verdict on a link that was read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stepcheck.derivation.results.notes import as_latex, as_text
from stepcheck.derivation.results.values import shown
from stepcheck.derivation.results.verdict import Verdict
from stepcheck.latex.documents.links import FAILURES, Link
from stepcheck.latex.documents.questions import Question
from stepcheck.latex.formulas.powers import ODD_ROOT
from stepcheck.latex.formulas.reading import Problem
from stepcheck.terms.printing import definitions
from stepcheck.terms.term import Term

PREMISE = "the premise of an implication, not a claim"
_STATES = {"proved": "true", "refuted": "false", "undefined": "undefined", "vacuous": "vacuous"}


def as_read(link: Link, question: Question, problem: Problem | None = None) -> Link:
    """The link with its reading, and no verdict yet. `problem` is its reading together with some facts."""
    problem = problem or question.problem
    named = [
        f"{part.name} == {problem.text(part.args[0])}" for part in definitions(problem.term, *problem.given)
    ]
    stated = [term for term in problem.given if term not in problem.implied]
    return replace(
        link,
        read=problem.text(problem.term),
        typeset=problem.latex(problem.term),
        given=(*map(problem.text, stated), *named),
        assumed=(*problem.assumed, *map(problem.text, problem.implied)),
        granted=(*problem.inferred, *map(problem.phrase, problem.implied)),
        warnings=tuple(dict.fromkeys([*map(str, question.warnings), *problem.warnings])),
        is_opaque=problem.is_opaque,
    )


def with_witness(
    link: Link, result: Verdict, problem: Problem, unknowns: Mapping[Term, Term] | None = None
) -> Link:
    """`unknowns` has the variable that stands for each of some terms."""
    if (exact := result.witness) is None:
        return replace(link, result=result, witness=None, values=(), point=())
    terms = {x.name: term for term, x in (unknowns or {}).items()}

    def named(found: Mapping[str, Any], *, latex: bool = False) -> dict[str, Any]:
        own = problem.witness({x: value for x, value in found.items() if x not in terms}, latex=latex) or {}
        spelled = problem.latex if latex else problem.text
        return own | {spelled(terms[x]): value for x, value in found.items() if x in terms}

    notes = {x.name: shown(x, value) for x, value in result._point().items()}
    values = tuple(f"{name} = {as_text(note)}" for name, note in named(notes).items())
    point = tuple(f"{name} = {as_latex(note)}" for name, note in named(notes, latex=True).items())
    return replace(link, result=result, witness=named(exact), values=values, point=point)


def judged(link: Link, question: Question) -> Link:
    """The verdict under comments that state all the hypotheses."""
    has_odd_root = any(choice.key == ODD_ROOT for choice in question.problem.choices)
    if has_odd_root and question.verdict.status in ("undefined", "vacuous"):
        question = question.reversing(ODD_ROOT)
    return _under_given(as_read(link, question), question)


def judged_premise(link: Link, question: Question) -> Link:
    """An arrow may say "therefore", and then what stands before it is asserted. Say if it is not shown."""
    result = question.verdict
    if result and not question.against_proof():
        return replace(link, verdict="proved", reason="", result=result)
    is_false = result.status == "refuted" and not question.against_failure()
    warning = f"what follows the arrow assumes it; taken alone it is {'false' if is_false else 'not shown'}"
    link = replace(link, warnings=(*link.warnings, warning), witness=None)
    return replace(with_witness(link, result, question.problem), result=link.result) if is_false else link


def only_as_read(status: str, doubt: str) -> str:
    return f"{_STATES[status]} as read, which shows nothing: {doubt}"


def _under_given(link: Link, question: Question) -> Link:
    result = question.verdict
    doubt = question.against_failure() if result.status in FAILURES else result and question.against_proof()
    if result.status in ("undefined", "vacuous") and question.problem.may_be_infinite:
        doubt = doubt or "a series, an integral or a supremum in it may be infinite"
    if doubt:
        return replace(link, verdict="unknown", reason=only_as_read(result.status, str(doubt)), result=result)
    reasons = {
        "vacuous": "the hypotheses contradict each other",
        "undefined": "the hypotheses allow a point where it is not defined",
        "unknown": result.reason or "neither a proof nor a counterexample was found",
    }
    reason = reasons.get(result.status, "")
    return with_witness(replace(link, verdict=result.status, reason=reason), result, question.problem)
