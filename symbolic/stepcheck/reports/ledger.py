"""The ledger file: a header, a line for each entry, then a line for each certificate, all in JSON.

Nothing in it is believed. Entries are compared with a fresh run, and certificates go through the kernel.

Version 2 adds probability results, `postulates`, `side_condition` and `latex`. A change that makes stepcheck
read LaTeX differently needs a new version too: see `changes._is_reread`.
"""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stepcheck.errors import InputError
from stepcheck.files import read_file
from stepcheck.reports.files import write_atomically
from stepcheck.reports.result import Address, Postulated, Result

FORMAT = "stepcheck ledger"
VERSION = 2


class DamagedLedger(InputError):
    """A ledger of a version that we know, with a line that we cannot read: `--update` may replace it."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """What is kept of a result. It has no line number and no timing, so that it changes only when it must."""

    status: str
    claim: str
    where: dict[str, str] = field(default_factory=dict)
    given: list[str] = field(default_factory=list)
    vars: dict[str, str] = field(default_factory=dict)
    rests_on: list[str] = field(default_factory=list)
    postulates: list[Postulated] = field(default_factory=list)
    uses: list[Address] = field(default_factory=list)
    side_condition: bool = False
    latex: str = ""  # of a link


@dataclass
class Ledger:
    entries: dict[Address, Entry] = field(default_factory=dict)
    certificates: dict[str, str] = field(default_factory=dict)
    version: int = VERSION

    def add(self, result: Result) -> None:
        self.entries[result.address] = Entry(
            status=result.verdict,
            claim=result.claim,
            where=dict(sorted(result.definitions.items())),
            given=list(result.given),
            vars=dict(sorted(result.kinds.items())),
            rests_on=sorted(set(result.rests_on)),
            postulates=sorted(set(result.postulates)),
            uses=sorted(set(result.uses)),
            side_condition=result.side_condition,
            latex="" if result.link is None else result.link.source,
        )


def write_ledger(path: Path, ledger: Ledger) -> None:
    """Entries are sorted and paths are relative to the ledger, so every checkout writes the same bytes."""
    folder = path.absolute().parent.resolve()

    def relative(address: Address) -> list[str]:
        return [Path(os.path.relpath(address[0], folder)).as_posix(), address[1]]

    def records() -> Iterator[dict[str, Any]]:
        yield {"format": FORMAT, "version": VERSION}
        for address in sorted(ledger.entries, key=relative):
            entry = ledger.entries[address]
            fields = vars(entry) | {"uses": sorted(map(relative, entry.uses))}
            fields["postulates"] = [postulate.as_json() for postulate in entry.postulates]
            head = dict(zip(("file", "id"), relative(address), strict=True))
            yield head | {key: value for key, value in fields.items() if value or key == "claim"}
        for key, text in sorted(ledger.certificates.items()):
            yield {"certificate": key, "text": text}

    write_atomically(path, (json.dumps(record, ensure_ascii=False) + "\n" for record in records()))


def read_ledger(path: Path) -> Ledger:
    """Raises `InputError` for a file that is no ledger or comes from a newer stepcheck."""
    lines = io.StringIO(read_file(path), newline=None)
    ledger, folder = Ledger(version=_version(lines.readline(), str(path))), path.absolute().parent.resolve()
    for number, line in enumerate(lines, 2):
        try:
            _read_line(line, ledger, folder)
        except (ValueError, TypeError, KeyError, RecursionError):
            merge = line.startswith(("<<<<<<<", "=======", ">>>>>>>"))
            cause = "has an unresolved merge conflict" if merge else "is damaged"
            advice = "restore it, or write it again with --update"
            raise DamagedLedger(f"the ledger {cause}: {advice}", str(path), number) from None
    return ledger


def stored_ledger(path: Path) -> Ledger:
    """It is empty if there is no such file."""
    return read_ledger(path) if path.exists() else Ledger()


def stored_certificates(path: Path) -> dict[str, str]:
    return stored_ledger(path).certificates


def _version(line: str, file: str) -> int:
    if not line:
        raise DamagedLedger("the ledger is empty: write it with --update", file)
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError("this is not a stepcheck ledger, so it is left as it is", file, 1)
    version = header.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"the ledger's version must be a whole number from 1 on, not {version!r}", file, 1)
    if version > VERSION:
        cause = f"this ledger has format version {version}, and this stepcheck reads up to"
        raise InputError(f"{cause} version {VERSION}: install a newer stepcheck", file, 1)
    return version


def _read_line(line: str, ledger: Ledger, folder: Path) -> None:
    def absolute(address: list[str]) -> Address:
        file, name = _texts(address, list)
        return os.path.normpath(folder / file), name

    if not line.strip():
        return
    record = dict(json.loads(line))
    if "certificate" in record:
        key, text = _texts([record["certificate"], record["text"]], list)
        ledger.certificates[key] = text
        return
    address = absolute([record["file"], record["id"]])
    if address in ledger.entries:
        raise ValueError("two entries have one id")
    status, claim, latex = _texts([record["status"], record["claim"], record.get("latex", "")], list)
    ledger.entries[address] = Entry(
        status=status,
        claim=claim,
        where=_texts(record.get("where", {}), dict),
        given=_texts(record.get("given", []), list),
        vars=_texts(record.get("vars", {}), dict),
        rests_on=_texts(record.get("rests_on", []), list),
        postulates=[_postulate(dict(item)) for item in record.get("postulates", [])],
        uses=[absolute(used) for used in record.get("uses", [])],
        side_condition=record.get("side_condition") is True,
        latex=latex,
    )


def _postulate(record: dict[str, Any]) -> Postulated:
    ground, claim = _texts([record["ground"], record["claim"]], list)
    given, for_all = (tuple(_texts(record.get(key, []), list)) for key in ("given", "for_all"))
    return Postulated(ground, claim, given, for_all)


def _texts(value: Any, shape: type) -> Any:
    """`value`, if it is a list or dictionary of strings."""
    items = value.values() if isinstance(value, dict) else value
    if not isinstance(value, shape) or not all(isinstance(item, str) for item in items):
        raise TypeError("expected strings")
    return value
