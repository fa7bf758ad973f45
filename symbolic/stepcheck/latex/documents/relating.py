"""The last pass: what the verdict of one link means for those that use it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from stepcheck.errors import InputError
from stepcheck.latex.documents.conditions import as_tokens
from stepcheck.latex.documents.links import FAILURES, Link, Use
from stepcheck.latex.documents.tasks import Task
from stepcheck.latex.formulas.notation import RELATIONS
from stepcheck.latex.prose.facts import Fact, Origin

Judge = Callable[[Sequence[Task]], Iterable[Link]]  # gives `judge(task)` for each, in order
_FAULTY = ("suspect", *FAILURES)


def related(tasks: Sequence[Task], links: list[Link], judge_all: Judge) -> list[Link]:
    """A lemma with a suspect row is not used, and each use says if it is itself in doubt."""
    tasks, faulty = list(tasks), set[int | None]()
    while (
        found := {t.around.statement for t, link in zip(tasks, links, strict=True) if link.verdict in _FAULTY}
        - faulty
        - {None}
    ):
        faulty |= found
        again = [
            at for at, task in enumerate(tasks) if any(f.statement in faulty for f in _used(task, links[at]))
        ]
        for at in again:
            facts = tuple(fact for fact in tasks[at].around.facts if fact.statement not in faulty)
            tasks[at] = replace(tasks[at], around=replace(tasks[at].around, facts=facts, appeals=True))
        for at, link in zip(again, judge_all([tasks[at] for at in again]) if again else (), strict=True):
            links[at] = link
    _excuse_sequels(tasks, links, judge_all)
    by_number = {task.around.number: link for task, link in zip(tasks, links, strict=True)}
    for at, task in enumerate(tasks):  # in order, so that a doubt is passed on
        if links[at].uses:
            links[at] = by_number[task.around.number] = _marked(task, links[at], by_number)
    return links


def _excuse_sequels(tasks: Sequence[Task], links: list[Link], judge_all: Judge) -> None:
    """A slip in one side makes two links false. The second is no alarm if the first one's edit mends it."""
    pairs = (
        (at, _after_the_edit(tasks[at], before, tasks[at - 1].around.number))
        for at, (before, link) in enumerate(pairwise(links), 1)
        if link.verdict == "suspect" and before.mended and before.sides[2] == link.sides[0]
    )
    again = {at: task for at, task in pairs if task}
    for at, mended in zip(again, judge_all([*again.values()]) if again else (), strict=True):
        if mended.verdict in ("proved", "follows", "conditional") and links[at - 1].verdict == "suspect":
            reason = f"its left side has the slip of line {links[at - 1].line}; mend that first"
            link = tasks[at].link
            links[at] = replace(link, read=links[at].read, typeset=links[at].typeset, reason=reason)


def _after_the_edit(task: Task, before: Link, number: int) -> Task | None:
    """The task with the mended side on its left, and without the faulty row among its facts."""
    claim = task.question.claim if task.question else ()
    signs = [at for at, token in enumerate(claim) if token.text in RELATIONS]
    with suppress(InputError):
        if task.question and len(signs) == 1:
            question = replace(task.question, claim=[*as_tokens([before.mended])[0], *claim[signs[0] :]])
            facts = tuple(fact for fact in task.around.facts if number not in fact.links)
            return replace(task, question=question, around=replace(task.around, facts=facts))
    return None


def _used(task: Task, link: Link) -> list[Fact]:
    return [fact for fact in task.around.facts if Use(fact.file, fact.line, fact.text) in link.uses]


def _marked(task: Task, link: Link, by_number: Mapping[int, Link]) -> Link:
    statuses = {Use(fact.file, fact.line, fact.text): _status(fact, by_number) for fact in _used(task, link)}
    return replace(link, uses=tuple(use._replace(status=statuses[use]) for use in link.uses))


def _status(fact: Fact, by_number: Mapping[int, Link]) -> str:
    verdicts = {by_number[number].verdict for number in fact.links}
    inherited = {use.status for number in fact.links for use in by_number[number].uses}
    if not verdicts.isdisjoint(_FAULTY) or "suspect" in inherited:
        return "suspect"
    if fact.origin in (Origin.SUPPOSED, Origin.DEFINED):
        return ""
    if not verdicts or not verdicts.isdisjoint(("unchecked", "unknown")):
        return "unchecked"
    return "conditional" if "conditional" in verdicts else ""
