"""What a run prints while it goes: lines for people or for programs, and a progress bar."""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections import Counter

import click

from stepcheck.reports.annotations import annotation
from stepcheck.reports.result import Change, Fault, Result, place
from stepcheck.reports.text import counted, printable, shortened

INDENT = " " * 4
_HOLDING = ("proved", "follows", "derived")


class Terminal:
    """With `as_json`, standard output gets the JSON lines and standard error gets all else."""

    def __init__(self, *, as_json: bool, annotate: bool, every_link: bool = False) -> None:
        self._as_json, self._annotate, self._every_link = as_json, annotate, every_link
        self._later: list[Result] = []  # links that are listed after the suspects
        self.unlisted = 0  # links that are only counted
        self._bar_shown = False
        self._in_full: set[str] = set()  # the grounds that have been shown

    def add(self, item: Result | Fault | Change) -> None:
        if isinstance(item, Result):
            self._result(item)
        elif isinstance(item, Fault):
            self._fault(item)
        else:
            self._change(item)
        if self._annotate and (command := annotation(item)):
            self._write(command, error=self._as_json)

    def say(self, text: str, *, error: bool = False) -> None:
        self._write(_inert(text), error=error or self._as_json)

    def progress(self, done: int, total: int) -> None:
        """Draw the bar under the last line. Only for a terminal."""
        draw_progress(done, total)
        self._bar_shown = True

    def clear_progress(self) -> None:
        if self._bar_shown:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._bar_shown = False

    def _write(self, line: str, *, error: bool) -> None:
        self.clear_progress()
        click.echo(line, err=error)

    def _result(self, result: Result) -> None:
        if self._as_json:
            self._write(json.dumps(result.as_json()), error=False)
            return
        if result.link is None:
            self._step(result)
        elif result.verdict == "suspect" or result.link.fails():
            self._link(result)
        elif self._every_link or not result.passed:
            self._later.append(result)
        else:
            self.unlisted += 1

    def list_other_links(self) -> None:
        for result in self._later:
            self._link(result)
        self._later.clear()

    def _link(self, result: Result) -> None:
        """The row as its author typed it, and then what was found."""
        link = result.link
        typed = " ".join((link.typed or link.source).split()).removesuffix("\\\\").rstrip()
        self._heading(
            place(result.file, result.line), result.verdict, _colour(result), _titled(result, typed)
        )
        reading = [f"read as {link.read}"] if link.read else []
        details, found = result.details(), bool(link.reason)
        statement = [f"in {link.statement}"] * bool(link.statement)
        self._details([*details[:found], *statement, *reading, *details[found:]])

    def _step(self, result: Result) -> None:
        holds = result.verdict in _HOLDING
        self._heading(
            place(result.file, result.line), result.verdict, _colour(result), _titled(result, result.id)
        )
        if not result.passed or not (holds or result.expect):
            self._details(result.details())
        elif "claim" in result.extra:  # of a probability result, which its line of code does not show
            self._details([f"claim: {result.claim}"])
        caveats = result.caveats()
        self._details([shortened(line, 110) if line in self._in_full else line for line in caveats])
        self._in_full.update(line for line in caveats if line.startswith("rests on"))

    def _fault(self, fault: Fault) -> None:
        if self._as_json and fault.id is not None:  # keeps the promise of one line a case
            line = {"id": fault.id, "verdict": "unknown", "error": shortened(fault.cause, 2000)}
            line |= {"seconds": 0, "passed": False, "file": place(fault.file, None), "line": fault.line or 0}
            self._write(json.dumps(line), error=False)
        self.say(str(fault), error=True)

    def _change(self, change: Change) -> None:
        file, name = change.address
        colour, note = ("red", " (FAILED)") if change.fails else ("yellow", "")
        self._heading(place(file, change.line), "ledger", colour, shortened(name) + note)
        self._details(change.details())

    def _heading(self, where: str, word: str, colour: str, text: str) -> None:
        """`file:line: word: text`, which editors can follow."""
        line = f"{_inert(where)}: {click.style(_inert(word), fg=colour)}: {_inert(text)}"
        self._write(line, error=self._as_json)

    def _details(self, lines: list[str]) -> None:
        for line in lines:
            self.say(INDENT + line)


def draw_progress(done: int, total: int, things: str = "") -> None:
    """Draw the bar over the last line of standard error."""
    count = f" {done}/{total} {things}".rstrip()
    width = max(0, min(40, shutil.get_terminal_size().columns - len(count) - 3))
    full = width * min(done, total) // max(total, 1)
    sys.stderr.write(f"\r\x1b[K[{'#' * full}{'-' * (width - full)}]{count}")
    sys.stderr.flush()


def _colour(result: Result) -> str:
    return "red" if not result.passed else "green" if result.verdict in _HOLDING else "yellow"


def _titled(result: Result, name: str) -> str:
    is_meant = result.expect and result.verdict not in _HOLDING
    return shortened(name) + (" (FAILED)" if not result.passed else " (as expected)" if is_meant else "")


def _inert(text: str) -> str:
    """Text on one line. What a CI runner would obey, `##[` or a leading `::`, is broken up."""
    return re.sub(r"^( *):(?=:)", r"\1: ", printable(shortened(text, 2000))).replace("##[", "## [")


def amount(total: int, links: int) -> str:
    """Such as "2 steps and 3 links", where `links` of the total are those of documents."""
    steps = [counted(total - links, "step")] * (total > links or not links)
    return " and ".join([*steps, *[counted(links, "link")] * bool(links)])


def summary(verdicts: Counter[str], links: int = 0) -> str:
    """Such as "3 steps: 2 proved, 1 refuted"."""
    parts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    return amount(verdicts.total(), links) + (f": {parts}" if parts else "")
