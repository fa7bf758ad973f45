"""A `Link`: the report on one relation sign of a document."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from stepcheck.latex.formulas.context import OPEN_END

if TYPE_CHECKING:
    from stepcheck.derivation.results.verdict import Verdict

COMMENT = "% stepcheck:"
UNDER = "it holds under these conditions; if they are meant, paste:"
FAILURES = ("refuted", "undefined", "vacuous")
VERDICTS = ("proved", "follows", "conditional", "cited", "suspect", *FAILURES, "unknown", "unchecked")
_ARBITRARY = re.compile("is read as (an unknown function($|; declare)|arbitrary)")


class Use(NamedTuple):
    """Something that the document says, and that the proof of a link needs."""

    file: str
    line: int
    text: str  # in LaTeX, with macros expanded; words are in \\text
    status: str = ""  # empty for what is supposed or shown; else "suspect", "conditional" or "unchecked"

    def __str__(self) -> str:
        return f"line {self.line}: {_in_words(self.text)}" + f" (which is {self.status})" * bool(self.status)


def _in_words(latex: str) -> str:
    """`f\\text{ is convex}` as it is typed in the prose: `$f$ is convex`."""
    parts = re.split(r"\\text\{([^{}]*)\}", latex)
    if len(parts) == 1 or any(part.count("{") != part.count("}") or "\\begin" in part for part in parts):
        return latex
    return "".join(part if k % 2 or not part else f"${part.strip()}$" for k, part in enumerate(parts)).strip()


class Edit(NamedTuple):
    """A small change under which a false link follows. Both parts are LaTeX."""

    old: str
    new: str

    def __str__(self) -> str:
        return f"follows with {self.new} in place of {self.old}"


@dataclass(frozen=True)
class Link:
    """One relation of a displayed chain, what it was read as, and its verdict."""

    file: str
    line: int  # of the relation sign
    source: str  # its LaTeX, with macros expanded and layout dropped
    verdict: str = "unchecked"
    read: str | None = None  # in the syntax of claims; None if it could not be read
    reason: str = ""
    given: tuple[str, ...] = ()  # hypotheses and definitions
    conditions: tuple[str, ...] = ()  # for a conditional link, comments that are ready to paste
    assumed: tuple[str, ...] = ()  # kinds that were inferred
    warnings: tuple[str, ...] = ()
    witness: dict[str, Any] | None = None
    label: str | None = None
    is_claim: bool = True  # a definition is not, nor is the premise of an implication
    is_opaque: bool = False  # whether some part was read as an unknown quantity or function
    position: int = 0  # in its chain
    sides: tuple[str, str, str] = ("", "", "")  # left, sign and right, in LaTeX for display
    result: Verdict | None = None  # the check that the verdict comes from
    uses: tuple[Use, ...] = ()  # what it follows from; for a suspect link, what it would with the edit
    edit: Edit | None = None  # for a suspect link
    statement: str = ""  # the theorem that it states or proves, such as "Lemma 2 (Descent)"
    typed: str = ""  # the lines of the file that hold it, as the author wrote them
    typeset: str = ""  # the reading, in LaTeX with the author's symbols
    values: tuple[str, ...] = ()  # the witness for a reader, such as "x = 1" for each variable
    point: tuple[str, ...] = ()  # the same in LaTeX
    granted: tuple[str, ...] = ()  # `assumed` for a reader, with the author's symbols between dollar signs
    mended: str = ""  # its right side after the edit, in LaTeX, if the edit is there

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """All that the verdict rests on, in a form that does not depend on the other links."""
        conditions = (comment.removesuffix(OPEN_END) for comment in self.conditions)
        return (*self.given, *conditions, *(use.text for use in self.uses))

    def fails(self, strict: bool = False) -> bool:
        """Whether the link fails a run. A strict run accepts claims that are proved, follow or are cited."""
        return self.verdict in FAILURES or (
            strict and self.is_claim and self.verdict not in ("proved", "follows", "cited")
        )

    def as_json(self) -> dict[str, Any]:
        """`file`, `line`, `read` and `verdict`, and the other fields that have something to say."""
        optional = ("reason", "given", "conditions", "assumed", "warnings", "label", "source")
        values = {key: getattr(self, key) for key in (*optional, "statement", "typed")}
        values["uses"] = [{k: v for k, v in use._asdict().items() if v != ""} for use in self.uses]
        values["edit"] = self.edit and self.edit._asdict()
        return (
            {"file": self.file, "line": self.line, "read": self.read, "verdict": self.verdict}
            | ({} if self.witness is None else {"witness": self.witness})
            | {
                key: list(value) if isinstance(value, tuple) else value
                for key, value in values.items()
                if value
            }
        )

    def details(self) -> list[str]:
        """What a reader needs beside the verdict and the reading, a line each."""
        return [
            *([self.reason] if self.reason else []),
            *([f"at {', '.join(self.values)}"] if self.witness else []),
            *[UNDER] * bool(self.conditions and not self.reason),
            *self.conditions,
            *(f"uses {use}" for use in self.uses),
            *filter(None, [self.assumptions]),
            *(f"warning: {warning}" for warning in self.notable_warnings),
        ]

    @property
    def assumptions(self) -> str:
        """What is taken for granted, as a phrase."""
        listed = ", ".join(self.granted)
        return f"assuming that {listed}" if listed and self.verdict != "unchecked" else ""

    @property
    def notable_warnings(self) -> list[str]:
        """That a name is read as arbitrary matters only to a counterexample that no edit explains."""
        matters = self.verdict in (*FAILURES, "unknown") or (self.verdict == "suspect" and not self.edit)
        fresh = (warning for warning in self.warnings if not self.reason.endswith(warning))
        return [warning for warning in fresh if matters or not _ARBITRARY.search(warning)]
