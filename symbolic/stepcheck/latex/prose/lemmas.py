"""A statement as hypotheses for its own proof, and as a lemma for later ones."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from stepcheck.errors import InputError
from stepcheck.latex.formulas.brackets import written
from stepcheck.latex.formulas.context import Context
from stepcheck.latex.formulas.names import Name, names_in
from stepcheck.latex.formulas.notation import LETTERS
from stepcheck.latex.formulas.quantifiers import general
from stepcheck.latex.formulas.reading import read_problem
from stepcheck.latex.prose.clauses import Role
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.facts import Fact, Origin, indices, stem, stems
from stepcheck.latex.prose.guards import Guard
from stepcheck.latex.prose.outline import Block
from stepcheck.latex.prose.scopes import Scope
from stepcheck.latex.prose.sentence_reader import SentenceReader
from stepcheck.latex.prose.sentences import NUMBERED, Sentence
from stepcheck.latex.tex.tokens import Token, Tokens, walk


def conditions_in_words(sentence: Sentence) -> set[str]:
    return {match[0].lower() for match in cue("sentences", "conditions").finditer(sentence.text)}


@dataclass
class Statement:
    block: Block
    scope: Scope
    before: set[Fact]  # what was in force before it
    restates: list[Block] = field(default_factory=list)
    hypotheses: list[Fact] = field(default_factory=list)
    claims: list[Fact] = field(default_factory=list)
    needs: set[str] = field(default_factory=set)  # as in `Fact.needs`
    lists_hypotheses: bool = False  # whether we are after "Suppose that the following hold:"
    later: list[Fact] = field(default_factory=list)  # what is supposed for only some of the claims
    _guards: list[Guard] = field(default_factory=list)
    introduced: dict[str, Name] = field(default_factory=dict)
    _claiming: int = 0  # the number of sentences that have claims
    _part: tuple[int, int, int] | None = None  # how many hypotheses, guards and claims came before this item
    has_witness: bool = False

    def start_part(self) -> None:
        """What an item supposes for a claim of its own is not given to the next."""
        if self._part and len(self.claims) > self._part[2]:
            own = [fact for fact in self.hypotheses[self._part[0] :] if fact.origin is not Origin.DEFINED]
            self.hypotheses = [fact for fact in self.hypotheses if fact not in own]
            self.later += own
            del self._guards[self._part[1] :]
        self._part = len(self.hypotheses), len(self._guards), len(self.claims)

    def note(self, reader: SentenceReader) -> None:
        sentence = reader.sentence
        if NUMBERED.match(sentence.text):
            self.start_part()
        if reader.conditions and sentence.says("narrows_further"):  # so a claim in words came before
            self._claiming += not (self._claiming or sentence is next(iter(self.block.sentences())))
        claimed = {name for claim in self.claims for name in claim.stems}
        for fact in reader.own:
            # "In particular, choosing $a = 1$ gives ..."
            is_an_instance = bool(reader.claims) and not claimed.isdisjoint(stems(fact.tokens[:1]))
            is_shared = not self._claiming or (fact.origin is Origin.DEFINED and not is_an_instance)
            (self.hypotheses if is_shared else self.later).append(fact)
        if not self._claiming:
            self._guards += reader.conditions
        elif (
            reader.conditions and any(g.facts for g in self._guards) and not sentence.opens_with("continues")
        ):
            is_each = all(said.role is Role.QUANTIFIES for g in reader.conditions for said in g.clauses)
            self._guards = self._guards if is_each or sentence.opens_with("further") else []
        self.claims += reader.claims
        self._claiming += bool(reader.claims or sentence.opens_with("continues"))
        self.introduced |= {name.key: name for name in reader.introduced}
        self.has_witness |= reader.has_witness
        words = conditions_in_words(sentence)
        self.scope.said |= words
        self.needs |= words
        is_list = sentence.opens_with("lists")
        self.lists_hypotheses = (self.lists_hypotheses or bool(is_list and not sentence.formulas)) and not (
            self._claiming or cue("sentences", "concludes").match(sentence.text)
        )

    def for_its_proof(self) -> Scope:
        """Its hypotheses and never its claims. The "if" of one part of it is not given to all."""
        scope = self.scope.inner()
        later, own = set(self.later), set(self.hypotheses)
        conclusions = {letter for claim in self.claims for letter in indices(claim.tokens)}
        scope.forget(lambda fact: fact in later or fact in own)
        scope.fixed |= {x for guard in self._guards for fact in guard.facts for x in indices(fact.tokens)}
        for fact in self.hypotheses:
            is_each = indices(fact.tokens).isdisjoint(conclusions)
            scope.add(scope.generalised(fact) if is_each else fact)
        for guard in self._guards if len(self._guards) == 1 else ():
            afresh = {stem(name) for name in guard.general}
            scope.facts = [f for f in scope.facts if f not in self.before or f.subjects.isdisjoint(afresh)]
            for fact in guard.facts:
                scope.add(fact)
        for fact in (
            *self.later,
            *(f for guard in self._guards[len(self._guards) == 1 :] for f in guard.facts),
        ):
            scope.add(replace(fact, is_usable=False))
        return scope


def as_lemmas(statement: Statement) -> list[Fact]:
    """Each claim under the hypotheses. One that asserts that something exists is of no use without it."""
    supposed = [_closed(fact) for fact in (*statement.hypotheses, *statement.later) if not fact.shown]
    return [] if statement.has_witness else [_lemma(statement, claim, supposed) for claim in statement.claims]


def _lemma(statement: Statement, claim: Fact, supposed: Sequence[Tokens]) -> Fact:
    """It holds for other values of its names only if it introduces them all, so that nothing ties them."""
    scope, conditions = statement.scope, [*claim.conditions, *supposed]
    conditions = [condition for condition in conditions if not _is_a_domain(condition, scope)]
    read = [condition for condition in conditions if _is_read(condition)]
    unread = [condition for condition in conditions if condition not in read]
    names = {name.key: name for tokens in (claim.tokens, *read) for name in names_in(tokens)}
    functions = _functions(claim.tokens)
    outer = [fact for fact in scope.facts if fact.is_setting and fact in statement.before]
    tied = {name for fact in outer if fact.origin is Origin.SUPPOSED for name in fact.names} | scope.fixed
    own = statement.introduced | {x.key: x for x in _variables(claim.tokens) if stem(x) not in tied}
    others = {stem(name) for key, name in names.items() if key not in own} - functions
    others -= {name.letter for name in claim.general} | _bound(claim.tokens) | {"e", "pi"}
    is_closed = not (others or statement.needs)
    held = functions.union(*map(stems, unread))
    free = [*claim.general, *(name for name in own.values() if is_closed and stem(name) not in scope.fixed)]
    inherited = {fact.text for fact in outer if fact.names & (others | functions) and not is_closed}
    return replace(
        claim,
        origin=Origin.LEMMA,
        general=tuple({x.key: x for x in free if stem(x) not in held and x.key in names}.values()),
        conditions=tuple(read),
        labels=claim.labels.union(statement.block.labels),
        statement=statement.block.number,
        needs=frozenset({*statement.needs, *map(written, unread), *inherited}),
        is_closed=not (unread or statement.needs or inherited),
    )


def _variables(tokens: Tokens) -> list[Name]:
    """The capitals of a claim about notation, such as X and Y in `H[X | Y] \\le H[X]`."""
    brackets = [
        b for a, b in pairwise(walk(tokens)) if b.text == "[]" and a.text in LETTERS and a.text not in "EP"
    ]
    return [x for b in brackets for x in names_in(b.items) if x.is_plain and x.letter in "UVWXYZ"]


def _closed(fact: Fact) -> Tokens:
    return (
        general(fact.tokens, fact.general, fact.conditions)
        if fact.general or fact.conditions
        else fact.tokens
    )


def _is_read(condition: Tokens) -> bool:
    try:
        read_problem([Token("0")], [condition], Context())
    except InputError:
        return False
    return True


def _is_a_domain(condition: Tokens, scope: Scope) -> bool:
    """As `x \\in S` is, after `f: S \\to R`."""
    members = written(condition).partition(" \\in ")[2]
    kinds = (written(each.tokens) for declarations in scope.kinds.values() for each in declarations)
    return bool(members) and any(f":{members} \\to" in text for text in kinds)


def _functions(tokens: Tokens) -> set[str]:
    """The stems of the names that never stand without a bracket."""
    text = written(tokens)
    return {
        stem(name)
        for name in names_in(tokens)
        if name.is_word
        or "bb" in name.marks
        or re.search(rf"(?<![A-Za-z]){name.letter}[(\[]", text)
        and name.letter in "fghdFHI"
    }


def _bound(tokens: Tokens) -> set[str]:
    every = {name.letter for token in walk(tokens) if token.text == "_" for name in names_in(token.items)}
    return every - indices(tokens)
