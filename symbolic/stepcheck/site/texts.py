"""The texts that are audited, and the short answer about each: which of its results can be used."""

from __future__ import annotations

import importlib
import inspect
import sys
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from stepcheck.audit import Statement, collect
from stepcheck.errors import InputError

HOLDS = ("proved", "derived", "cited")


@dataclass(frozen=True)
class Text:
    """An audited text. Its `headlines` are the ids of the results that a reader comes for."""

    page: str
    name: str  # in the menu
    prefix: str  # of its ids
    question: str
    source: str
    sections: Mapping[str, Sequence[Statement[Any]]]
    headlines: Sequence[str]


class Answer(NamedTuple):
    usable: list[Statement[Any]]
    fallen: list[tuple[Statement[Any], list[Statement[Any]]]]  # each with the repairs that hold


def short_answer(statuses: Mapping[Statement[Any], str], text: Text) -> Answer:
    claims = {declared.id: declared for declared, status in statuses.items() if status != "remark"}
    usable = {id: declared for id, declared in claims.items() if statuses[declared] in HOLDS}
    fallen = [claims[id] for id in text.headlines if id in claims and id not in usable]
    return Answer(
        [usable[id] for id in text.headlines if id in usable],
        [(declared, [usable[id] for id in declared.repair if id in usable]) for declared in fallen],
    )


_BUNDLED = {
    "london": (
        "index.html",
        "The paper",
        "Which results of this paper can I use?",
        "London, Huang and Getoor, “Graph-based Generalization Bounds for Learning Binary Relations”, "
        "checked step by step.",
        "thm1 lemma1 thm2 thm3 eq2 thm4.fixed thm4 thm5 lemma2 thm6 lemma3 thm7 lemma4.weight-kept lemma4 "
        "thm8 effective-size lemma5 thm9 thm9.unbounded thm8.random",
    ),
    "notes": (
        "notes.html",
        "The lecture notes",
        "Which results of the lecture notes can I use?",
        "Notes on generalization bounds, structured prediction and kernels. They were transcribed by machine "
        "from handwriting, so “false” means false as transcribed.",
        "vc-bound vc-linear rademacher-bound thm7 thm2 plug-in lagrangian kernel-trick rbf reproducing "
        "evaluation",
    ),
}


def bundled_texts(prefix: str = "") -> list[Text]:
    """Those all of whose ids begin with the prefix."""
    texts = []
    for package, (page, name, question, source, headlines) in _BUNDLED.items():
        if f"{package}.".startswith(prefix):
            sections = importlib.import_module(f"stepcheck_proofs.{package}.contents").SECTIONS
            ids = [f"{package}.{id}" for id in headlines.split()]
            texts.append(Text(page, name, f"{package}.", question, source, sections, ids))
    return texts


def users_text(path: Path) -> Text:
    """The statements of a file or a package, a section to a module. Docstrings give the titles."""
    module, statements = _loaded(path.resolve())
    if not statements:
        raise InputError("there is no statement here: declare one with stepcheck.audit.statement", str(path))
    sections: dict[str, list[Statement[Any]]] = {}
    for declared in statements:
        home = inspect.getmodule(declared.proof)
        sections.setdefault("Statements" if home in (module, None) else _title(home), []).append(declared)
    headlines = [declared.id for declared in statements if declared.printed] or [s.id for s in statements]
    source = (inspect.getdoc(module) or "").partition("\n")[2].strip()
    return Text("index.html", "Results", "", _title(module), source, sections, headlines)


def _title(module: Any) -> str:
    return str((inspect.getdoc(module) or module.__name__).partition("\n")[0].rstrip("."))


def _loaded(path: Path) -> tuple[ModuleType, list[Statement[Any]]]:
    if not path.is_dir() and path.suffix != ".py":
        raise InputError("an audit is a Python file, or a folder of them", str(path))
    top = path
    while (top.parent / "__init__.py").is_file():
        top = top.parent
    sys.path.insert(0, str(top.parent))
    sys.dont_write_bytecode = True
    name = ".".join(path.relative_to(top.parent).with_suffix("").parts).removesuffix(".__init__")
    try:
        module = importlib.import_module(name)
        places = [Path(place) for place in (*getattr(module, "__path__", ()), module.__file__) if place]
        if path not in places:
            raise InputError(f"Python already has a module named {name}: rename yours", str(path))
        return module, collect(module)
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and error.file:
            raise
        if isinstance(error, SyntaxError):
            raise InputError(f"SyntaxError: {error.msg}", error.filename, error.lineno) from None
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(top)
        ]
        file, line = (frames[-1].filename, frames[-1].lineno) if frames else (str(path), None)
        raise InputError(f"{type(error).__name__}: {error}", file, line) from None
