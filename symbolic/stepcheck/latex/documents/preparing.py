"""The first pass: a document as one task for each link. A link that cannot be read never stops the rest."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

from stepcheck.errors import InputError
from stepcheck.files import read_file
from stepcheck.latex.documents.definitions import (
    CONSTANTS,
    record_assignment,
    record_braces,
    record_condition,
    record_definition,
    record_phrase,
)
from stepcheck.latex.documents.glossary import Glossary
from stepcheck.latex.documents.judging import PREMISE
from stepcheck.latex.documents.links import Link
from stepcheck.latex.documents.posing import posed, ranges
from stepcheck.latex.documents.tasks import Task
from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.brackets import nest, written
from stepcheck.latex.formulas.chains import Chain, Step, chains, is_bound
from stepcheck.latex.formulas.context import Citation, Context
from stepcheck.latex.formulas.doubts import Caveat
from stepcheck.latex.formulas.names import names_in
from stepcheck.latex.formulas.tidying import LABEL, tidy
from stepcheck.latex.prose.displays import INLINE, Display, Scanner
from stepcheck.latex.prose.phrases import Phrase, Role
from stepcheck.latex.prose.settings import Setting, settings
from stepcheck.latex.prose.surroundings import Surroundings, surroundings
from stepcheck.latex.prose.usage import usage
from stepcheck.latex.tex.expansion import Expander
from stepcheck.latex.tex.tokens import Token, Tokens, characters, walk

MAX_SUPPOSITIONS = 8  # the latest ones that a link is held against
_COMMENT = re.compile(r"((?<!\\)(?:\\\\)*)%.*")


def tasks(expander: Expander) -> list[Task]:
    """One for each link, in order. Nothing is proved yet, so bad input is reported before any search."""
    scanner = Scanner(expander)
    displays = list(scanner.displays())
    parsed = dict(_parsed(displays))
    shown = {d.number: parsed[d.number].chains for d in displays if d.opening.text != INLINE}
    preparer = _Preparer(surroundings(scanner.text, shown))
    return [
        task
        for setting in settings(displays)
        for task in preparer.tasks(setting, *parsed[setting.display.number])
    ]


class Parsed(NamedTuple):
    chains: list[Chain]
    reason: str  # why it is not read


def _parsed(displays: list[Display]) -> Iterator[tuple[int, Parsed]]:
    """The chains of each formula by its number. A display may go on from the one before."""
    last_side: list[Token] = []
    for display, (runs_in, runs_out) in zip(displays, _cuts(displays), strict=True):
        reason = display.undecided
        try:
            found = chains(tidy(display.tokens), display.environments[-1])
        except (InputError, RecursionError) as error:
            found = []
            reason = reason or (error.cause if isinstance(error, InputError) else "it is nested too deeply")
        yield display.number, Parsed(found, reason)
        if display.opening.text == INLINE:
            continue
        steps = [step for chain in found for step in chain.steps]
        if found and not found[0].first and not found[0].arrow and last_side:
            found[0].first += last_side
            steps[0].warnings.append(Caveat("its left side is taken from the end of the display before"))
        for step in steps[:runs_in] + steps[len(steps) - runs_out :]:
            step.warnings.append("a side of it may go on in the display before or after")
        last_side = found[-1].last if found and not reason else []


def _cuts(displays: list[Display]) -> Iterator[tuple[bool, bool]]:
    """For each display, whether a sum or a product may run into it from the one before, or out of it."""
    shown = [display for display in displays if display.opening.text != INLINE]
    joints = [False, *map(_runs_on, shown, shown[1:]), False]
    cuts = iter(pairwise(joints))
    for display in displays:
        yield (False, False) if display.opening.text == INLINE else next(cuts)


def _runs_on(display: Display, following: Display) -> bool:
    try:
        before, after = (
            [t.text for t in tidy(d.tokens) if t.text not in ("&", "\\quad", "\\\\", LABEL)]
            for d in (display, following)
        )
    except (InputError, RecursionError):
        return False
    if not before or not after or before[-1] in (".", ",", ";"):
        return False
    is_negative = after[0] == "-" and not n.RELATIONS.isdisjoint(after)
    return before[-1] in n.OPERATORS or (after[0] in n.OPERATORS and not is_negative)


class _Preparer:
    def __init__(self, around: Mapping[Step, Surroundings]) -> None:
        self._around = around
        self._glossary = Glossary()
        self._lines: dict[str, list[str]] = {}  # of each file
        self._cited: set[Citation] = set()
        self._supposed: dict[tuple[int, ...], list[Phrase]] = defaultdict(list)  # by environment
        # By environment, the names that its displays have shown to be numbers, and to be functions.
        self._numbers: dict[tuple[int, ...], frozenset[str]] = defaultdict(frozenset)
        self._functions: dict[tuple[int, ...], frozenset[str]] = defaultdict(frozenset)

    def tasks(self, setting: Setting, found: list[Chain], reason: str) -> Iterator[Task]:
        display, opening = setting.display, setting.display.opening
        if opening.text == INLINE:
            self._read_inline(setting, found)
            return
        for phrase in (*setting.between, *setting.after):
            record_phrase(self._glossary, phrase)
        for chain in found:
            for phrase in ranges(chain, Context()):
                record_phrase(self._glossary, phrase)
        self._glossary.recent = []
        if reason and not found:
            link = Link(opening.file, opening.line, characters(display.tokens), reason=reason)
            yield Task(replace(link, typed=self._typed(display.tokens)))
        for step in (step for chain in found for step in chain.steps if not reason):
            numbers, functions = usage(step.tokens)
            self._numbers[display.path] |= numbers
            self._functions[display.path] |= functions
        for chain in found:
            for position, step in enumerate(chain.steps):
                task = self._task(setting, chain, step, position)
                if step.sign.text == "=" and not position and task.link.is_claim:
                    record_assignment(self._glossary, step)
                yield replace(task, around=self._around.get(step, Surroundings()))
        record_braces(self._glossary, display)

    def _read_inline(self, setting: Setting, found: list[Chain]) -> None:
        recent, phrase = self._glossary.recent, setting.own
        self._glossary.recent = []
        if phrase and not setting.is_trailing:  # or else that was done before its display
            record_phrase(self._glossary, phrase)
        if phrase and phrase.role is Role.SUPPOSES:
            self._suppose(phrase, setting.display)
        self._glossary.recent = [] if found else recent
        for name, chain in product(recent, found[:1]):
            record_condition(self._glossary, name, chain)
        for chain in found:
            for step in chain.steps:
                record_definition(self._glossary, setting, chain, step)

    def _suppose(self, phrase: Phrase, display: Display) -> None:
        """It holds to the end of its environment. What comes before any comment is the comments' to state."""
        if phrase.context.given or phrase.context.definitions:
            self._supposed[display.path].append(phrase)

    def _prose(self, setting: Setting, step: Step) -> list[Phrase]:
        """The phrases of its sentence, and what has been supposed of its names."""
        path, names = setting.display.path, {name.key for name in names_in(step.tokens)}
        supposed = [p for k in range(len(path) + 1) for p in self._supposed[path[:k]] if p.mentions & names]
        near = [*setting.before, *setting.between, *setting.after]
        return list(dict.fromkeys([*supposed[-MAX_SUPPOSITIONS:], *near]))

    def _task(self, setting: Setting, chain: Chain, step: Step, position: int) -> Task:
        display, sign, context = setting.display, step.sign, step.sign.context or Context()
        sides = _typeset(step.left), sign.text, _typeset(step.right)
        link = Link(
            sign.file, sign.line, written(step.tokens), label=step.label, position=position, sides=sides
        )
        around = self._around.get(step, Surroundings())
        own = [sign, *step.right] if position else step.tokens  # its left side is the row before
        link = replace(link, typed=self._typed(own), statement=around.title)
        if display.undecided:
            record_definition(self._glossary, setting, chain, step)
            return Task(replace(link, reason=display.undecided))
        question = None
        try:
            question = posed(
                chain, step, self._informed(context, display, around), self._prose(setting, step)
            )
            question = replace(question, warnings=[*question.warnings, *setting.warnings, *around.doubts])
        except InputError as error:
            link, question = replace(link, reason=error.cause), None
        if context.citation and context.citation not in self._cited:
            self._cited.add(context.citation)
            return Task(replace(link, verdict="cited", reason=context.citation.source), question)
        is_definition = record_definition(self._glossary, setting, chain, step)
        if sign.text == n.DEFINED_AS and not (chain.conditions or step.conditions):
            self._suppose(Phrase(step.tokens, Role.DEFINES, sign.line, context), display)
        is_derived = len({each.sign.line for each in chain.steps}) > 1 and not context.is_complete
        if chain.is_premise and not is_derived:  # after a chain of several rows, an arrow says "therefore"
            link = replace(link, reason=PREMISE, is_claim=False)
            is_supposed = is_definition or is_bound(chain.tokens)
            return Task(link, question, may_be_claimed=not is_supposed)
        if is_definition and not chain.premise:
            may_be_a_step = (
                sign.text == "=" and around.is_known and not around.is_supposed and not context.is_complete
            )
            link = replace(link, reason="a definition, not a claim", is_claim=False)
            return Task(link, question, may_be_claimed=may_be_a_step)
        if around.is_supposed and not context.is_complete:
            return Task(replace(link, reason="a hypothesis, not a claim", is_claim=False), question)
        if question is None:
            return Task(link)
        asked = [question] * context.is_complete
        if context.closed and asked:
            asked.append(replace(question, context=self._informed(context.closed, display, around)))
        commented = tuple((each, tuple(self._glossary.behind(each, display.path))) for each in asked)
        return Task(link, question, around, commented, display.path)

    def _typed(self, tokens: Tokens) -> str:
        """The lines that the tokens come from, without their comments."""
        places = [(token.file, token.line) for token in walk(tokens) if token.file]
        if not places:
            return ""
        file = places[-1][0]
        if file not in self._lines:
            self._lines[file] = re.split("\r\n|\r|\n", read_file(Path(file))) if Path(file).is_file() else []
        numbers = [line for other, line in places if other == file]
        lines = self._lines[file][min(numbers) - 1 : max(numbers)]
        return "\n".join(filter(None, (_COMMENT.sub(r"\1", line).strip() for line in lines)))

    def _informed(self, context: Context, display: Display, around: Surroundings) -> Context:
        """With what the displays so far have shown about the names, and their sorts in the prose."""
        for declaration in around.kinds:
            context = declaration.added_to(context, sized=around.has_coordinates)
        return replace(
            context,
            numbers=self._numbers[display.path],
            functions=self._functions[display.path],
            redefined=frozenset(x.key for x in CONSTANTS if self._glossary.has(x) or x.key in around.renamed),
        )


def _typeset(tokens: Tokens) -> str:
    try:
        return written(nest(tokens), sized=True)
    except InputError:
        return written(tokens)
