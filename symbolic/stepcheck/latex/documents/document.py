"""Checking a document: its tasks are prepared in order, judged in any order, and then related."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from stepcheck.derivation.recording import report
from stepcheck.errors import InputError
from stepcheck.latex.documents.links import COMMENT, Link
from stepcheck.latex.documents.preparing import tasks
from stepcheck.latex.documents.relating import Judge, related
from stepcheck.latex.documents.tasks import Task, judge
from stepcheck.latex.formulas.context import OPEN_END
from stepcheck.latex.formulas.reading import load_macros
from stepcheck.latex.tex.expansion import Expander


def check_document(path: str | Path, macros: Iterable[str | Path] = ()) -> list[Link]:
    """The links of a .tex file and of the files that it includes, in order, each with its verdict.

    `macros` are files of definitions to read first. Raises `InputError` for a file that cannot be
    followed, or a `% stepcheck:` comment that cannot be read.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"`path` is the path of a .tex file, not {type(path).__name__}")
    expander = load_macros(macros)
    expander.open(Path(path))
    return check_displays(expander)


def one_by_one(batch: Sequence[Task]) -> Iterable[Link]:
    return map(judge, batch)


def check_displays(expander: Expander, judge_all: Judge = one_by_one) -> list[Link]:
    """`judge_all` is called with all the tasks, and again with any that a suspect bears on."""
    prepared = tasks(expander)
    links = related(prepared, list(judge_all(prepared)), judge_all)
    for link in links:
        if link.result is not None and link.result.status == link.verdict.replace("follows", "proved"):
            report(link.result)
    return [
        _safe_to_paste(link, links) if link.conditions and not link.conditions[0].endswith(OPEN_END) else link
        for link in links
    ]


def _safe_to_paste(link: Link, links: list[Link]) -> Link:
    """A comment holds for other links too, and they may need more. Left open, it makes none of them fail."""
    others = (other for other in links if other is not link and other.read and not other.fails())
    if all(f"{COMMENT} let {other.source.replace(':=', '=')}" in link.conditions for other in others):
        return link
    return replace(link, conditions=tuple(comment + OPEN_END for comment in link.conditions))
