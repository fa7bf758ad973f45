"""`stepcheck audit`: check the bundled proofs."""

from __future__ import annotations

import json
import shutil
import textwrap
from collections import Counter
from difflib import get_close_matches

import click

import stepcheck_proofs
from stepcheck.audit import STATUSES, Audit, Finding, run
from stepcheck.errors import InputError
from stepcheck.reports.ledger import stored_ledger
from stepcheck.reports.text import printable
from stepcheck.runs.audits import Row, audited
from stepcheck.runs.pool import cores
from stepcheck.site.texts import Answer, Text, bundled_texts, short_answer

COLOURS = {"proved": "green", "derived": "green", "cited": "blue", "refuted": "red", "unsupported": "yellow"}
STATUS_WIDTH = max(map(len, STATUSES))


@click.command()
@click.argument("prefix", default="")
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each statement.")
@click.option("--trust", metavar="ID", help="Show what one statement says, and all that it rests on.")
@click.option("--graph", is_flag=True, help="Print the graph of dependencies, for Graphviz.")
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many processes; one for each core by default.",
)
@click.pass_context
def command(
    ctx: click.Context, prefix: str, as_json: bool, trust: str | None, graph: bool, jobs: int | None
) -> None:
    """Check the bundled statements whose ids begin with PREFIX, such as london or notes.

    Each status is computed from the proof. The exit status is 1 if one is not the expected status.
    """
    if graph and (as_json or trust):
        raise click.UsageError("--graph goes with neither --json nor --trust")
    chosen = [s for s in stepcheck_proofs.statements(prefix or trust or "") if trust in (None, s.id)]
    if not chosen:
        raise InputError(_not_found(prefix, trust))
    ledger = stored_ledger(stepcheck_proofs.LEDGER)
    if trust or graph:
        audit = run(chosen, certificates=ledger.certificates)
        if as_json:
            click.echo(json.dumps(audit[chosen[0].id].json()))
        elif trust:
            _trust_report(audit, audit[trust])
        else:
            _graph(audit)
        ctx.exit(0 if audit else 1)
    rows = audited(prefix, ledger, jobs or cores())
    if as_json:
        for row in rows:
            click.echo(json.dumps(row))
    else:
        _table(rows)
        statuses = {declared: row["status"] for declared, row in zip(chosen, rows, strict=True)}
        for text in bundled_texts(prefix):
            _short_answer(short_answer(statuses, text), text)
    ctx.exit(0 if all(row["as_expected"] for row in rows) else 1)


def _not_found(prefix: str, trust: str | None) -> str:
    ids = [declared.id for declared in stepcheck_proofs.statements()]
    close = get_close_matches(trust or prefix, ids) or sorted({id.partition(".")[0] for id in ids})
    wanted = f"has the id {trust!r}" if trust else "has an id"
    wanted += f" that begins with {prefix!r}" if prefix else ""
    return f"no statement {wanted}; try {', '.join(close)}"


def _wrapped(text: str, indent: int) -> str:
    """The text, folded to the terminal. Its first line is left for the caller to indent."""
    width = max(30, min(shutil.get_terminal_size().columns, 130) - indent)
    lines = [part for line in text.splitlines() for part in textwrap.wrap(printable(line), width)]
    return f"\n{' ' * indent}".join(lines)


def _styled(status: str, as_expected: bool, width: int = 0) -> str:
    return click.style(status.ljust(width), fg=COLOURS.get(status), bold=not as_expected)


def _status(finding: Finding) -> str:
    return _styled(finding.status, finding.as_expected)


def _table(rows: list[Row]) -> None:
    width = max(len(row["id"]) for row in rows)
    for row in rows:
        title = _wrapped(row["title"], STATUS_WIDTH + width + 4)
        click.echo(
            f"{_styled(row['status'], row['as_expected'], STATUS_WIDTH)}  {row['id']:<{width}}  {title}"
        )
        if not row["as_expected"]:
            click.echo("    " + _wrapped(f"NOT AS EXPECTED ({row['expect']}). {row['reason']}", 4))
        for warning in row["warnings"]:
            click.echo(f"    {_wrapped(f'warning: {warning}', 4)}")
    counts = Counter(row["status"] for row in rows)
    summary = ", ".join(f"{counts[status]} {status}" for status in reversed(STATUSES) if counts[status])
    surprises = sum(not row["as_expected"] for row in rows)
    click.echo(f"\n{summary}; " + (f"{surprises} NOT as expected." if surprises else "all as expected."))
    click.echo("For what a statement says and rests on: stepcheck audit --trust ID")


def _short_answer(answer: Answer, text: Text) -> None:
    click.echo("\n" + click.style(text.question, bold=True))
    if answer.usable:
        click.echo(click.style("You can use", fg="green") + ", under the reading and the hypotheses of each:")
    for declared in answer.usable:
        click.echo(f"  {_wrapped(declared.title, 4)}")
    if answer.fallen:
        click.echo(click.style("Do not use as stated here:", fg="red"))
    for declared, repairs in answer.fallen:
        click.echo(f"  {_wrapped(declared.title, 4)}")
        for repair in repairs:
            click.echo(f"      {_wrapped(f'instead: {repair.title}', 8)}")


def _trust_report(audit: Audit, finding: Finding) -> None:
    click.echo(f"{finding.id}: {_status(finding)}\n{_wrapped(finding.statement.title, 0)}")
    if not finding.as_expected:
        click.echo(f"NOT AS EXPECTED ({finding.statement.expect})")
    for heading, lines in finding.sections().items():
        click.echo("\n" + click.style(heading, bold=True))
        if heading == "Uses":
            _tree(audit, finding, 1, set())
            continue
        for line in lines:
            click.echo(f"  - {_wrapped(line, 4)}" if len(lines) > 1 else f"  {_wrapped(line, 2)}")


def _tree(audit: Audit, finding: Finding, depth: int, shown: set[str]) -> None:
    for id in finding.uses:
        click.echo(f"{'  ' * depth}{id} ({_status(audit[id])})")
        if id not in shown:
            shown.add(id)
            _tree(audit, audit[id], depth + 1, shown)


def _graph(audit: Audit) -> None:
    click.echo("digraph audit {\n  rankdir=LR;\n  node [shape=box];")
    for id, uses in audit.graph().items():
        status = audit[id].status
        label = json.dumps(f"{id}\n{status}")
        click.echo(f"  {json.dumps(id)} [label={label}, color={COLOURS.get(status, 'gray')}];")
        for used in uses:
            click.echo(f"  {json.dumps(used)} -> {json.dumps(id)};")
    click.echo("}")
