"""Change each numeric constant in proofs/ in turn, and see whether the audit notices.

    python benchmarks/mutation.py [--sample N] [--only TEXT] [--jobs N] [--log FILE]

A constant c becomes c + 1, or 1.5·c if it is a decimal. The mutant is caught if the audit fails, or if a
statement is displayed differently. A survivor is slack if only a step or an instance differs, since the
kernel has then checked the other value too. Any other survivor must be explained in `survivors.toml`, or the
exit status is 1. With `--log`, a run goes on from where the last one stopped.
"""

from __future__ import annotations

import argparse
import ast
import json
import multiprocessing
import pkgutil
import resource
import signal
import sys
import tomllib
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

import stepcheck_proofs
from stepcheck import Verdict, search
from stepcheck.audit import Finding, Formula, Statement, running
from stepcheck.derivation import worker
from stepcheck.derivation.solving import answers
from stepcheck.display.html import markdown
from stepcheck.kernel import certificate
from stepcheck.reports.ledger import stored_certificates
from stepcheck.terms.collecting import collect_seldom
from stepcheck.terms.notation import PLAIN

PROOFS = Path(stepcheck_proofs.__file__).parent
SECONDS = 120  # of processor time for one mutant
FAILS, SHOWN, STOPPED = "the audit fails", "a displayed statement changes", "the audit is stopped"
TIMED_OUT = "the audit fails: a step runs out of time"
STEP, INSTANCE, PICTURE = (
    "slack: another step is proved",
    "slack: another instance is certified",
    "the write-up changes",
)
SAME = "nothing changes"


class Mutant(NamedTuple):
    file: str
    line: int
    start: int  # in bytes, as `ast` counts
    end: int
    value: int | float
    source: str  # the line
    repeat: int  # how many earlier lines of the file are the same

    @property
    def name(self) -> str:
        """It stays the same when other lines are edited."""
        old = self.source.encode()
        marked = b"%s<<%s>>%s" % (old[: self.start], old[self.start : self.end], old[self.end :])
        return f"{self.file}: {marked.decode().strip()}" + f" #{self.repeat}" * bool(self.repeat)

    def applied(self, text: bytes) -> bytes:
        lines, value = text.splitlines(keepends=True), self.value
        new = value + 1 if isinstance(value, int) else round(1.5 * value or 1.0, 10)
        lines[self.line - 1] = (
            lines[self.line - 1][: self.start] + b"%r" % new + lines[self.line - 1][self.end :]
        )
        return b"".join(lines)


def mutants() -> Iterator[Mutant]:
    for path in sorted(PROOFS.glob("*/*.py")):
        file = path.relative_to(PROOFS).as_posix()
        numbers = (
            n for n in ast.walk(tree(file)) if isinstance(n, ast.Constant) and type(n.value) in (int, float)
        )
        lines = path.read_text("utf-8").split("\n")
        for node in sorted(numbers, key=lambda n: (n.lineno, n.col_offset)):
            *earlier, line = lines[: node.lineno]
            repeat = [other.strip() for other in earlier].count(line.strip())
            yield Mutant(file, node.lineno, node.col_offset, node.end_col_offset, node.value, line, repeat)


def stated(finding: Finding) -> Any:
    declared, report = finding.statement, finding.json()
    return declared.claim, declared.given, *(report[key] for key in ("claims", "given", "rests_on", "tested"))


def formulas() -> list[Any]:
    """The bounds, which users and notebooks take from the modules."""
    modules = (module for name, module in sorted(sys.modules.items()) if name.startswith("stepcheck_proofs."))
    return [
        repr(value) for module in modules for value in vars(module).values() if isinstance(value, Formula)
    ]


DETAILS = {
    INSTANCE: lambda finding: finding.json()["instances"],
    STEP: lambda finding: [
        (step.claim, step.given) for step in (*finding.verdicts, *finding.trace.conclusions)
    ],
    PICTURE: lambda finding: markdown(finding._description(PLAIN)),
}


class Caught(BaseException):
    """It stops the audit at the first finding that differs."""


@cache
def tree(file: str) -> ast.Module:
    return ast.parse((PROOFS / file).read_bytes())


def module_of(file: str) -> str:
    return f"stepcheck_proofs.{file.removesuffix('.py').replace('/', '.')}"


@cache
def importers(file: str) -> set[str]:
    """The file, and those of its text that import it, directly or not."""
    imports = {
        other: {
            name
            for node in ast.walk(tree(other))
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        }
        for other in (path.relative_to(PROOFS).as_posix() for path in (PROOFS / file).parent.glob("*.py"))
    }
    found = {file}
    while more := {other for other in imports if imports[other] & set(map(module_of, found))} - found:
        found |= more
    return found


class Original:
    """One text's audit as it is, with the functions that each proof calls."""

    def __init__(self, text: str) -> None:
        self.text, self.callers = text, defaultdict(set)
        proving, prove = [None], running._Runner._prove  # None while the modules are imported

        def note(frame: Any, *_: Any) -> None:
            if frame.f_code.co_filename.startswith(str(PROOFS)):
                self.callers[frame.f_code.co_filename, frame.f_code.co_name].add(proving[-1])

        def proved(runner: Any, declared: Any) -> Finding:
            proving.append(declared.id)
            finding = prove(runner, declared)
            proving.pop()
            return finding

        sys.settrace(note)
        with patch.object(running._Runner, "_prove", proved):
            statements = stepcheck_proofs.statements(text)
            self.audit = running.run(statements, certificates=stored_certificates(stepcheck_proofs.LEDGER))
        sys.settrace(None)
        if not self.audit:
            sys.exit(f"the audit of {text} fails as it is")
        self.formulas = formulas()
        self.stated = {id: stated(finding) for id, finding in self.audit.findings.items()}

    def reached(self, mutant: Mutant, statements: list[Statement[Any]]) -> list[Statement[Any]]:
        """The statements whose proofs can see the constant, with those of its own file first."""
        path = str(PROOFS / mutant.file)
        for node in tree(mutant.file).body:
            if isinstance(node, ast.FunctionDef) and node.body[0].lineno <= mutant.line <= node.end_lineno:
                if None not in (callers := self.callers[path, node.name]):
                    return [declared for declared in statements if declared.id in callers]
                break
        paths = {str(PROOFS / file) for file in importers(mutant.file)}
        return sorted((s for s in statements if s.location[0] in paths), key=lambda s: s.location[0] != path)

    def fate(self, mutant: Mutant) -> str:
        """It spoils the process that it runs in."""
        path, judge, read = str(PROOFS / mutant.file), running._judge, SourceFileLoader.get_code

        def code(loader: Any, name: str) -> Any:
            return (
                compile(mutant.applied(Path(path).read_bytes()), path, "exec")
                if loader.path == path
                else read(loader, name)
            )

        def judged(declared: Any, *rest: Any) -> Finding:
            finding = judge(declared, *rest)
            if not finding.as_expected or stated(finding) != self.stated[declared.id]:
                raise Caught(SHOWN if finding.as_expected else FAILS)
            return finding

        SourceFileLoader.get_code, running._judge = code, judged
        Verdict.repairs = ()  # a failure needs no advice here
        for name in set(map(module_of, importers(mutant.file))) & sys.modules.keys():
            package, _, short = name.rpartition(".")
            del sys.modules[name], vars(sys.modules[package])[short]
        try:
            statements = stepcheck_proofs.statements(self.text)
        except Exception:
            return FAILS
        if formulas() != self.formulas or any(
            (s.claim, s.given) != self.stated[s.id][:2] for s in statements
        ):
            return SHOWN
        try:
            audit = running.run(self.reached(mutant, statements), certificates=self.audit.certificates)
        except Caught as caught:
            return caught.args[0]
        differs = (
            kind
            for kind, detail in DETAILS.items()
            if any(detail(f) != detail(self.audit[f.id]) for f in audit)
        )
        return next(differs, SAME)


def limited(search: Callable[..., Any], *arguments: Any) -> Any:
    """One step gets the time that a worker would give it, and then the signal ends this process."""
    signal.setitimer(signal.ITIMER_PROF, worker.SECONDS)
    try:
        return search(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def apart(original: Original, mutant: Mutant) -> str:
    """Its fate, in a copy of this process, where the certificates are already checked."""
    context = multiprocessing.get_context("fork")
    answer, sent = context.Pipe(duplex=False)

    def child() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        with worker.in_process(), patch.object(answers, "_decided", partial(limited, answers._decided)):
            sent.send(original.fate(mutant))

    process = context.Process(target=child)
    process.start()
    process.join()
    return answer.recv() if answer.poll() else TIMED_OUT if process.exitcode == -signal.SIGPROF else STOPPED


def fates(chosen: Sequence[Mutant], jobs: int) -> Iterator[tuple[Mutant, str]]:
    certificate.read = cache(certificate.read)
    for module in pkgutil.walk_packages(search.__path__, "stepcheck.search."):  # once, not in each copy
        import_module(module.name)
    for text in dict.fromkeys(mutant.file.partition("/")[0] for mutant in chosen):
        original, own = Original(text), [mutant for mutant in chosen if mutant.file.startswith(f"{text}/")]
        for mutant in own:  # so that each copy finds them cached
            importers(mutant.file)
        with ThreadPoolExecutor(jobs) as threads:
            yield from zip(own, threads.map(apart, [original] * len(own), own), strict=True)


def is_explained(mutant: Mutant) -> bool:
    explanations = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))
    return any({mutant.name, mutant.file} & {*entry["constants"]} for entry in explanations["survivors"])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sample", type=int, help="so many constants, chosen with a fixed seed")
    parser.add_argument("--only", default="", help="the constants whose file or line has this text")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--log", type=Path, help="a line of JSON for each mutant")
    options = parser.parse_args()
    collect_seldom()
    warnings.simplefilter("ignore")
    chosen = [mutant for mutant in mutants() if options.only in mutant.name]
    chosen = sorted(Random(0).sample(chosen, options.sample)) if options.sample else chosen
    logged = options.log.read_text("utf-8").splitlines() if options.log and options.log.exists() else []
    known = dict(map(json.loads, logged))
    for mutant, fate in fates([mutant for mutant in chosen if mutant.name not in known], options.jobs):
        known[mutant.name] = fate
        if options.log:
            with options.log.open("a", encoding="utf-8") as log:
                print(json.dumps([mutant.name, fate]), file=log)
    survivors = [m for m in chosen if known[m.name] in (SAME, STOPPED) and not is_explained(m)]
    for fate, count in Counter(known[mutant.name] for mutant in chosen).most_common():
        print(f"{count:6}  {fate}")
    for mutant in survivors:
        print(f"not explained, line {mutant.line} of {mutant.name}")
    return int(bool(survivors) or not chosen)


if __name__ == "__main__":
    sys.exit(main())
