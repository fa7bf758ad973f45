"""For each link of a document, what a referee would let it rest on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stepcheck.latex.formulas.brackets import written
from stepcheck.latex.formulas.chains import Chain, Step
from stepcheck.latex.prose.clauses import Role
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.displays import Display
from stepcheck.latex.prose.facts import Fact, Origin, shapes, stems
from stepcheck.latex.prose.guards import Guard
from stepcheck.latex.prose.lemmas import Statement, as_lemmas, conditions_in_words
from stepcheck.latex.prose.outline import Block, Outline
from stepcheck.latex.prose.ranking import ranked
from stepcheck.latex.prose.scopes import Declaration, Opening, Scope
from stepcheck.latex.prose.sentence_reader import Place, SentenceReader
from stepcheck.latex.prose.sentences import LEVELS, Mark, Sentence, keys, sentences
from stepcheck.latex.prose.unusual import CONSTANTS, misreadings
from stepcheck.latex.tex.tokens import Token

MAX_LEMMAS = 40  # the latest ones, which a proof may use without a reference
_CHANCE = re.compile(r"\\mathbb\{[EP]\}|\{(Var|Cov)\}|(?<![A-Za-z])[EP][(\[]")
_COORDINATES = re.compile(r"(\\rVert|\\\|)_(1|p|\{?\\infty)|\\nabla_|\\sum_\{[^{}]*\}\^[dnp]|sign|sgn|diag")
_PARAMETER = re.compile(r"(\\[A-Za-z]+|[A-Z])(_\w)? (>|\\ge) 0")  # its sign holds for good


@dataclass(frozen=True)
class Surroundings:
    facts: tuple[Fact, ...] = ()  # those that may bear on the link, the likeliest first
    kinds: tuple[Declaration, ...] = ()
    unread: tuple[Fact, ...] = ()  # what else is said of its names
    described: Mapping[str, int] = field(default_factory=dict)  # names that words tell of, with the line
    statement: int | None = None  # the number of the one that it states or proves
    title: str = ""
    is_stated: bool = False  # whether it is in that statement, and not in its proof
    is_supposed: bool = False
    is_absurd: bool = False  # whether it is in a proof by contradiction
    is_qualified: bool = False  # whether words that are not read say when it holds
    appeals: bool = False  # whether its sentence gives a reason that is not among the facts
    is_known: bool = False  # whether something was said before of the name on its left
    has_coordinates: bool = False  # whether the dimensions of its vectors matter
    number: int = -1  # as in `Fact.links`
    doubts: tuple[str, ...] = ()  # where the text gives its notation a meaning that is not read
    renamed: frozenset[str] = frozenset()  # which of e and pi it has given another meaning in words


def surroundings(
    text: Sequence[Token | Display], displayed: Mapping[int, Sequence[Chain]]
) -> dict[Step, Surroundings]:
    """`displayed` has the chains of each display, by its number."""
    steps = (step for found in displayed.values() for chain in found for step in chain.steps)
    numbers = {step: number for number, step in enumerate(steps)}
    referee = _Referee(Outline(sentences(text)), displayed, numbers)
    referee.read(referee.outline.document, Scope(), referee.outline.document)
    return referee.found


class _Referee:
    def __init__(
        self, outline: Outline, displayed: Mapping[int, Sequence[Chain]], numbers: Mapping[Step, int]
    ) -> None:
        self.outline, self.found = outline, dict[Step, Surroundings]()
        self._displayed, self._numbers = displayed, numbers
        self._statements: dict[Block, Statement] = {}
        self._exported: dict[Block, list[Fact]] = {}  # by the statements, assumptions and algorithms so far
        self._equations: dict[str, list[Fact]] = {}  # by label, those outside all environments
        self._proved: list[Block] = []  # the statements that a proof may use without a reference
        self._rules: dict[str, list[tuple[Block, Fact]]] = {}  # what the algorithms make of each name
        self._lasting: set[Fact] = set()  # what outlives its section
        self._sections: list[tuple[int, str]] = []  # those that we are in: the level, and what the title says
        self._seen: set[str] = set()  # the slots that facts outside all environments were about
        self._signs: list[Fact] = []  # of the constants that the assumptions introduce
        self._open: list[Block] = []  # the statements that are being stated or proved
        self._referred: list[str] = []  # by the proof so far
        self._last: list[Fact] = []  # what the sentence before claimed, which this one may be about to show

    def read(self, block: Block, scope: Scope, owner: Block) -> None:
        """`owner` is the innermost environment that has a kind."""
        guard, branches = Guard(), 0
        is_list = owner.kind == "proof" and not block.kind
        for part in block.parts:
            if isinstance(part, Block):
                self._block(part, scope, owner)
            elif isinstance(part, Sentence):
                is_each = all(said.role is Role.QUANTIFIES for said in guard.clauses)
                goes_on = part.opens_with("continues") or (is_each and part.opens_with("concludes"))
                guard = self._sentence(part, scope, owner, guard if goes_on else Guard([], bool(branches)))
            elif part.kind == "heading" and block.kind in ("document", "") and owner.kind == "document":
                self._heading(part, scope)
            elif part.name == "\\appendix":
                self._heading(Mark("heading", part.token, "\\section"), scope)
            elif part.kind == "branch":
                branches += part.name == "\\if" or -(part.name == "\\endif")
                branches = branches or int(part.name != "\\endif")
            elif part.kind == "item" and is_list:
                scope.close_case(lambda case: case.opening is Opening.ITEM)
                scope.open_case(Opening.ITEM)
            elif part.kind == "item" and owner in self._statements:
                self._statements[owner].start_part()
            if isinstance(part, Mark) and part.kind in ("item", "heading"):
                guard = Guard()
        if is_list:
            scope.close_case(lambda case: case.opening is Opening.ITEM)

    def _heading(self, mark: Mark, scope: Scope) -> None:
        """Notation outlives its section. Suppositions do if it sets the stage, and rows never."""
        level, title = LEVELS[mark.name], (mark.title or Sentence()).text
        scope.close_case(lambda case: case is scope.cases[0])
        if level <= 1 or any(kind == "aside" and at >= level for at, kind in self._sections):
            scope.forget(lambda fact: fact not in self._lasting)
            scope.fixed.clear()
        if level == 0:
            scope.forget(lambda fact: fact.origin is not Origin.DEFINED and not fact.labels)
        kind = next((kind for kind in ("aside", "setting") if cue("headings", kind).search(title)), "")
        self._sections = [*(section for section in self._sections if section[0] < level), (level, kind)]

    def _block(self, block: Block, scope: Scope, owner: Block) -> None:
        if not block.kind:
            self.read(block, scope, owner)
        elif block.kind == "statement":
            self._statement(block, scope)
        elif block.kind == "proof":
            self._proof(block, scope)
        else:
            inner = scope.inner()
            if block.kind == "algorithm":
                inner.facts, inner.fixed = [], set()
            self.read(block, inner, block)
            if block.kind != "aside":
                self._export(block, scope, inner)

    def _export(self, block: Block, scope: Scope, inner: Scope) -> None:
        old = set(scope.facts)
        new = (fact for fact in inner.facts if fact not in old and fact.is_setting)
        facts = [replace(fact, labels=fact.labels.union(block.labels)) for fact in new]
        scope.kinds |= inner.kinds
        scope.described |= inner.described if block.kind != "definition" else {}
        if block.kind == "definition":
            facts = [_under(fact, facts) for fact in facts if fact.origin is Origin.DEFINED]
        self._exported[block] = facts
        if block.kind == "algorithm":
            facts = [fact for fact in facts if self._is_undisputed(block, fact, scope)]
        if block.kind != "assumption" or block not in self.outline.cited:
            self._adopt(facts, scope)
            self._lasting.update(facts)
        else:
            self._signs += [fact for fact in facts if _PARAMETER.fullmatch(fact.text)]

    def _is_undisputed(self, block: Block, fact: Fact, scope: Scope) -> bool:
        """Where two algorithms differ, a statement must say which one it is about."""
        if fact.origin is not Origin.DEFINED:
            return fact.in_words or block not in self.outline.cited
        rivals = [
            other for slot in fact.subjects for by, other in self._rules.get(slot, ()) if by is not block
        ]
        for slot in fact.subjects:
            self._rules[slot] = [*self._rules.get(slot, ())[-9:], (block, fact)]
        differing = {other for other in rivals if other.text != fact.text}
        self._lasting -= differing
        scope.forget(lambda other: other in differing)
        return not differing or block not in self.outline.cited

    def _adopt(self, facts: Iterable[Fact], scope: Scope) -> None:
        for fact in facts:
            if fact not in scope.facts:
                (scope.define if fact.origin is Origin.DEFINED else scope.add)(fact)

    def _statement(self, block: Block, scope: Scope) -> None:
        inner = scope.inner()
        if not self._open:
            inner.forget(
                lambda fact: not (fact.is_setting or fact.origin is Origin.ASSERTED and fact.subjects)
            )
        referred = [other for sentence in block.sentences() for other in self.outline.referred(sentence)]
        if any(other.kind == "assumption" for other in referred):  # it says which ones it needs
            others = (
                self._exported[b] for b in self._exported if b.kind == "assumption" and b not in referred
            )
            unwanted = {fact for facts in others for fact in facts}
            inner.forget(lambda fact: fact in unwanted)
        statement = self._statements[block] = Statement(block, inner, set(scope.facts))
        statement.restates = [
            other for other in self.outline.referred(block.title) if other.kind == "statement"
        ]
        self._open.append(block)
        self.read(block, inner, block)
        self._open.pop()
        self._exported[block] = as_lemmas(statement)
        if block.proof is None or any(part is block.proof for part in block.parts):
            self._proved.append(block)

    def _proof(self, block: Block, scope: Scope) -> None:
        statement = self._statements.get(block.proves) if block.proves else None
        inner = (statement.for_its_proof() if statement else scope).inner()
        if statement:
            own = {slot for fact in statement.hypotheses for slot in fact.subjects}
            since = [fact for fact in scope.facts if fact.is_setting and fact not in statement.before]
            self._adopt((fact for fact in since if fact.subjects.isdisjoint(own)), inner)
            inner.kinds = scope.kinds | inner.kinds
        elif not self._open:
            inner.forget(lambda fact: not fact.is_setting)
            self._adopt(self._signs[-MAX_LEMMAS:], inner)  # its statement is not found
        outer, self._referred = self._referred, []
        self._open += [block.proves] if block.proves else []
        self.read(block, inner, block)
        self._referred = outer
        if block.proves:
            self._proved.append(self._open.pop())

    def _sentence(self, sentence: Sentence, scope: Scope, owner: Block, guard: Guard) -> Guard:
        statement = self._statements.get(owner)
        self._follow_references(sentence, scope, owner, statement)
        is_heading = sentence.opens_with("case") and owner.kind != "statement"
        opening = Role.SUPPOSES if is_heading or owner.kind == "assumption" else Role.MENTIONS
        if statement and statement.lists_hypotheses:
            opening = Role.SUPPOSES
        reader = SentenceReader(sentence, scope, owner.kind, guard)
        explained = self._last if sentence.opens_with("justifies") else []
        for place in reader.places(self._displayed, self._numbers, opening):
            place = place._replace(facts=[fact for fact in place.facts if fact not in explained])
            self.found[place.step] = self._at(place, sentence, scope, owner)
        self._last = [fact for fact in reader.own if not fact.is_setting]
        if statement:
            statement.note(reader)
        elif owner.kind in ("proof", "document", "assumption"):
            scope.said |= conditions_in_words(sentence)
        if owner.kind == "document":
            self._keep(reader, sentence)
        return reader.guard

    def _keep(self, reader: SentenceReader, sentence: Sentence) -> None:
        """A value for a name that was in use is an example or a choice, and ends with its section."""
        kinds = {kind for _, kind in self._sections}
        for fact in reader.own:
            for label in fact.labels:
                self._equations.setdefault(label, []).append(fact)
            is_notation = fact.origin is Origin.DEFINED and (fact.general or fact.links)
            is_staged = fact.is_setting and ("setting" in kinds or sentence.says("lasting"))
            is_staged |= bool(fact.shown or (fact.is_setting and _PARAMETER.fullmatch(fact.text)))
            if "aside" not in kinds and (is_staged or (is_notation and self._seen.isdisjoint(fact.subjects))):
                self._lasting.add(fact)
            self._seen |= fact.subjects if fact.is_setting else set()

    def _follow_references(
        self, sentence: Sentence, scope: Scope, owner: Block, own: Statement | None
    ) -> None:
        """A statement adopts the assumptions that it names. So does a proof, if its statement names none."""
        self._referred += sentence.references
        is_denied = cue("roles", "withholds").search(sentence.text) or re.search(
            r"\bwithout|\bor\b", sentence.text
        )
        for block in self.outline.referred(sentence) if own or not is_denied else ():
            is_free = owner.kind == "proof" and not any(key.startswith("assumption") for key in scope.said)
            is_adopted = own or (owner.kind == "document" and sentence.says("lasting"))
            if block.kind in ("assumption", "algorithm") and (
                is_adopted or is_free or block.kind == "algorithm"
            ):
                if (
                    own
                    and is_denied
                    and block.kind == "assumption"
                    and not re.search("[Ii]f ", sentence.text)
                ):
                    continue
                self._adopt(self._exported.get(block, ()), scope)
                scope.said |= {f"{block.kind} {block.number}"} if is_adopted else set()
                if own:
                    own.needs.add(f"{block.kind} {block.number}")
            elif own and sentence.says("inherits") and (other := self._statements.get(block)):
                self._adopt(other.for_its_proof().facts, scope)
                scope.said |= other.scope.said
                own.needs |= other.needs

    def _at(self, place: Place, sentence: Sentence, scope: Scope, owner: Block) -> Surroundings:
        near = [*sentence.references, *keys(place.display.tokens)]
        cited = self._cited([*near, *self._referred[-12:]])
        facts = [*self._lemmas(scope, cited), *self._sure(place, sentence, scope)]
        chosen, unread = ranked(place.step.tokens, facts, set(near), set(self._referred))
        names = stems(place.step.tokens)
        every = sorted(names.union(*(fact.stems for fact in chosen)))
        is_chance = any(
            _CHANCE.search(text) for text in (written(place.step.tokens), *(f.text for f in chosen))
        )
        kinds = [x for name in every for x in scope.kinds.get(name, ()) if is_chance or x.kind != "random"]
        known = {label for fact in chosen for label in fact.labels}
        appeals = sentence.cites or not known.issuperset(near) or (not near and sentence.says("appeals"))
        return Surroundings(
            chosen,
            tuple(kinds),
            unread,
            {name: scope.described[name] for name in sorted(names) if name in scope.described},
            self._open[-1].number if self._open else None,
            str(self._open[-1]) if self._open else "",
            owner.kind == "statement",
            place.is_supposed,
            any(case.is_absurd for case in scope.cases),
            place.is_qualified,
            appeals,
            any(stems(place.step.left[:1]) <= fact.names for fact in chosen if not fact.shown),
            bool(
                _COORDINATES.search(written(place.step.tokens))
                or any("\\cdot" in written(x.tokens) for x in kinds)
            ),
            self._numbers[place.step],
            tuple(misreadings(place.step, scope.unusual)),
            frozenset(CONSTANTS).intersection(scope.unusual),
        )

    def _sure(self, place: Place, sentence: Sentence, scope: Scope) -> Iterator[Fact]:
        """The prose cannot vouch for the claim in hand, and what holds on an event does not on average."""
        goals = [
            c for block in self._open if block in self._statements for c in self._statements[block].claims
        ]
        partial = scope.on_an_event() if _CHANCE.search(written(place.step.tokens)) else set()
        left = set() if sentence.says("combines") else scope.left
        for fact in place.facts:
            is_the_goal = fact.origin is Origin.ASSERTED and any(fact.text == goal.text for goal in goals)
            is_partial = fact in partial and not (
                fact.is_setting and fact.subjects or _CHANCE.search(fact.text)
            )
            yield replace(fact, is_usable=False) if is_the_goal or is_partial or fact in left else fact

    def _cited(self, labels: Sequence[str]) -> list[Fact]:
        found = [fact for label in labels for fact in self._equations.get(label, ())]
        blocks = [self.outline.labelled[label] for label in labels if label in self.outline.labelled]
        return found + [
            f for b in blocks if b.kind in ("statement", "definition") for f in self._exported.get(b, ())
        ]

    def _lemmas(self, scope: Scope, cited: Sequence[Fact]) -> list[Fact]:
        """Earlier results whose hypotheses in words are in force. Never the one in hand, however restated."""
        statements = [self._statements[block] for block in self._open if block in self._statements]
        barred = {block.number for block in (*self._open, *(b for each in statements for b in each.restates))}
        goals = [claim for each in statements for claim in each.claims]
        proved = [block for block in self._proved[-MAX_LEMMAS:] if block.proof or self._open]
        earlier = [fact for block in proved for fact in self._exported.get(block, ())]
        said = scope.said | {fact.text for fact in scope.facts if fact.is_setting}
        return [
            fact
            for fact in dict.fromkeys([*earlier, *cited])
            if fact.statement not in barred and fact.needs <= said and not _is_among(fact, goals)
            if fact not in scope.facts and not (fact.is_setting and _is_replaced(fact, scope))
        ]


def _is_among(fact: Fact, goals: Sequence[Fact]) -> bool:
    """Whether it is one of them, or nearly."""
    own, others = shapes(fact.tokens), (shapes(goal.tokens) for goal in goals)
    return any(len(own & other) >= 0.9 * len(own | other) for other in others)


def _is_replaced(fact: Fact, scope: Scope) -> bool:
    return any(fact.subjects & other.subjects for other in scope.of(Origin.DEFINED))


def _under(definition: Fact, others: Sequence[Fact]) -> Fact:
    """A definition with the bounds that its environment puts on its arguments."""
    own = {name.stem for name in definition.general}
    bounds = [f.tokens for f in others if f.origin is Origin.SUPPOSED and f.subjects & own and not f.shown]
    return replace(definition, conditions=(*definition.conditions, *bounds))
