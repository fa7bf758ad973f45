"""One run of `stepcheck check`, from its settings to its exit status."""

from __future__ import annotations

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.reports.changes import compare, upgrade_note
from stepcheck.reports.junit import JUnit
from stepcheck.reports.ledger import VERSION, DamagedLedger, Ledger, read_ledger, write_ledger
from stepcheck.reports.result import Address, Change, Fault, Result, shown
from stepcheck.reports.terminal import Terminal, amount, summary
from stepcheck.reports.text import counted
from stepcheck.runs.discovery import DOCUMENTS, SUFFIXES, Found, find_files
from stepcheck.runs.pool import Pool
from stepcheck.runs.settings import Settings
from stepcheck.runs.tasks import Tasks

PASSED, FAILED, BAD_INPUT = 0, 1, 2


class Run:
    """Results stream through it. It keeps them only if there is a ledger to compare them with."""

    def __init__(self, settings: Settings, terminal: Terminal, *, update: bool, html: Path | None) -> None:
        self.settings, self.terminal, self.update, self.html = settings, terminal, update, html
        self.junit: JUnit | None = None
        self.ledger = Ledger()
        self.lines: dict[Address, int | None] = {}
        self.verdicts: Counter[str] = Counter()
        self.checked = self.failed = self.changed = self.bad = self.stopped = 0
        self.links = self.failed_links = 0

    def status(self) -> int:
        """Check everything, write the reports, and give the exit status."""
        found = find_files(self.settings)
        self._guard_inputs(found)
        old = self._old_ledger()
        tasks = Tasks(found.files, self.settings, old.certificates)
        with ExitStack() as stack:
            if self.settings.junit:
                self.junit = JUnit(stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")))
            stack.callback(self.terminal.clear_progress)
            for item in stack.enter_context(closing(self._findings(found, tasks))):
                self._add(item)
            self.terminal.list_other_links()
            if self.settings.lock:
                self._settle(self.settings.lock, old)
            if not self.checked and not self.bad and not self.stopped:
                self._add(Fault("nothing was checked", os.path.abspath(self.settings.paths[0]), None, False))
            self._summarise(found)
            if self.junit and self.settings.junit:
                self.junit.write(self.settings.junit)
        if self.html:
            tasks.write_page(self.html)
        return BAD_INPUT if self.bad else FAILED if self.failed or self.changed or self.stopped else PASSED

    def _guard_inputs(self, found: Found) -> None:
        """A slip such as `--junit a.jsonl b.jsonl` must overwrite neither claims nor the ledger."""
        taken = {self.settings.lock.resolve()} if self.settings.lock else set()
        for output in filter(None, (self.settings.junit, self.html)):
            if output.resolve() in taken or output.suffix.lower() in SUFFIXES:
                raise InputError("a report needs a file of its own", str(output))
            taken.add(output.resolve())
        if (
            self.html
            and not any(file.suffix.lower() in DOCUMENTS for file in found.files)
            and not found.faults
        ):
            raise InputError("--html shows the chains of .tex files, and this run has none")

    def _old_ledger(self) -> Ledger:
        lock = self.settings.lock
        if lock is None or (self.update and not lock.exists()):
            return Ledger()
        if not lock.exists():
            raise InputError("there is no such ledger: write it with --update", str(lock))
        try:
            return read_ledger(lock)
        except DamagedLedger:
            if self.update:
                return Ledger()
            raise

    def _findings(self, found: Found, tasks: Tasks) -> Generator[Result | Fault, None, None]:
        yield from found.faults
        total = tasks.count() if sys.stderr.isatty() else 0
        with Pool(self.settings.jobs) as pool:
            if total:
                self.terminal.progress(0, total)
            for done, items in enumerate(pool.in_order(tasks.each()), 1):
                for item in items:  # a result that is reported elsewhere may still carry certificates
                    self.ledger.certificates |= item.certificates if isinstance(item, Result) else {}
                yield from tasks.first_reports(items)
                if total:
                    self.terminal.progress(done, total)

    def _add(self, item: Result | Fault | Change) -> None:
        if isinstance(item, Result):
            self.verdicts[item.verdict] += 1
            self.checked += item.checked or item.link is not None  # an unread link fails only a strict run
            self.failed += not item.passed
            self.links += item.link is not None
            self.failed_links += item.link is not None and not item.passed
            if self.settings.lock:
                self.ledger.add(item)
                self.lines[item.address] = item.line
        elif isinstance(item, Fault):
            self.bad += item.bad_input
            self.stopped += not item.bad_input
        else:
            self.changed += item.fails
        self.terminal.add(item)
        if self.junit:
            self.junit.add(item)

    def _settle(self, lock: Path, old: Ledger) -> None:
        """Compare with the ledger or, on an update, say what is being accepted and write it."""
        name = shown(os.path.abspath(lock))
        changes = compare(old, self.ledger, self.lines, complete=not (self.bad or self.stopped))
        if not self.update:
            for change in changes:
                self._add(change)
            if old.version < VERSION:
                self.terminal.say(f"{name} has version {old.version}. {upgrade_note(old, self.ledger)}")
            if changes and not (self.bad or self.stopped or self.failed):
                self.terminal.say(f"{name} differs from this run. If that is intended, add --update.")
        elif self.bad or self.stopped or not self.checked:
            self.terminal.say(f"{name} is left as it was, because this run is incomplete.", error=True)
        else:
            for change in changes:
                if change.address in old.entries:
                    self._add(Change(change.address, change.line, change.what, False, change.dependents))
            write_ledger(lock, self.ledger)
            self.terminal.say(f"Wrote {counted(len(self.ledger.entries), 'entry', 'entries')} to {name}.")

    def _summarise(self, found: Found) -> None:
        if names := [shown(str(file)) for file in found.not_run if file.name != "__init__.py"]:
            more = f" and {len(names) - 5} more" if len(names) > 5 else ""
            self.terminal.say(f"Not run, because they do not use stepcheck: {', '.join(names[:5])}{more}.")
        troubles = [
            self.failed and f"{amount(self.failed, self.failed_links)} failed",
            self.changed and f"{counted(self.changed, 'ledger entry', 'ledger entries')} failed",
            self.bad and counted(self.bad, "input error"),
            self.stopped and ("the run is incomplete" if self.checked else "nothing was checked"),
        ]
        ending = ", ".join(text for text in troubles if text)
        outcome = f"FAILED: {ending}." if ending else "Passed."
        more = " Add --all to list every link." if self.terminal.unlisted else ""
        self.terminal.say(f"{summary(self.verdicts, self.links)}. {outcome}{more}")
