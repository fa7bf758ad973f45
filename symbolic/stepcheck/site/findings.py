"""The pages of an audit: which results of a text can be used, and each statement with its proof."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Mapping, Sequence

from stepcheck.audit import STATUSES, Audit, Finding
from stepcheck.audit.findings import HEADINGS
from stepcheck.audit.writeup import conclusions, notation_of, proof_title, write_up
from stepcheck.display.blocks import Block
from stepcheck.display.exposition import Exposition
from stepcheck.site.markup import address, whole_page
from stepcheck.site.notebook import Notebook
from stepcheck.site.texts import HOLDS, Text, short_answer


def overview(audit: Audit, text: Text, menu: Mapping[str, str]) -> str:
    sections = {heading: [audit[s.id] for s in statements] for heading, statements in text.sections.items()}
    counts = Counter(finding.status for findings in sections.values() for finding in findings)
    return whole_page(
        "overview.html",
        text.page,
        text.question,
        menu,
        audit=audit,
        source=text.source,
        answer=short_answer({found.statement: found.status for found in audit.findings.values()}, text),
        counts={status: counts[status] for status in reversed(STATUSES) if counts[status]},
        sections=sections,
        conclusions=conclusions,
        HOLDS=HOLDS,
    )


def statement_page(
    audit: Audit, finding: Finding, notebooks: Sequence[Notebook], menu: Mapping[str, str]
) -> str:
    """One statement in full. `notebooks` are those that go through its proof."""
    source = inspect.getsource(finding.statement.proof)
    return whole_page(
        "statement.html",
        address(finding.id),
        finding.statement.title,
        menu,
        audit=audit,
        finding=finding,
        writeup=write_up(finding),
        proof_title=proof_title(finding),
        grounds=_grounds(finding),
        uses=[audit[id] for id in finding.uses],
        module=finding.statement.proof.__module__,
        source=source[source.find("\ndef ") + 1 :],
        repaired=[other for other in audit if finding.id in other.statement.repair],
        users=[audit[id] for id in audit.dependents(finding.id)],
        notebooks=notebooks,
    )


def _grounds(finding: Finding) -> list[Block]:
    """All that it rests on, in full, with what comes through other statements."""
    exposition = Exposition(notation_of(finding))
    return [exposition.ground(g) for kind in HEADINGS for g in finding.rests_on if g.kind == kind]
