"""A link and the facts around it, read together, so that a name means the same in all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from stepcheck.errors import InputError
from stepcheck.latex.documents.instances import Terms, atoms, instances, opened, within
from stepcheck.latex.documents.links import Use
from stepcheck.latex.documents.questions import MAX_CHOICES, Question
from stepcheck.latex.formulas.brackets import nest, written
from stepcheck.latex.formulas.context import Context
from stepcheck.latex.formulas.doubts import Choice, against_proof
from stepcheck.latex.formulas.quantifiers import general
from stepcheck.latex.formulas.reading import Problem, read_problem
from stepcheck.latex.formulas.scope import is_mismatch
from stepcheck.latex.formulas.tidying import tidy
from stepcheck.latex.prose.facts import Fact, Origin
from stepcheck.latex.tex.tokens import Token, Tokens, tokenize
from stepcheck.search import refutation
from stepcheck.search.engine.relevance import linked
from stepcheck.terms.build import ZERO, Eq, call, log
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES, RELATIONS
from stepcheck.terms.substitution import subterms, variables
from stepcheck.terms.term import Term

MAX_RESULTS = 7  # instances of definitions, rows and lemmas that one link is tried with
_SIGNS = ("lt", "le", "gt", "ge")


class Premise(NamedTuple):
    term: Term
    fact: Fact | None = None  # None for a sign that we guess, and for what the notation presupposes
    is_guessed: bool = False


class Premises:
    """`bounds` are short, and always tried. `results` are tried a few at a time, the likeliest first."""

    def __init__(self, question: Question, facts: Sequence[Fact]) -> None:
        self.unread = [fact for fact in facts if not fact.in_words and not _is_readable(fact)]
        self.question, self.facts = question, (facts := [fact for fact in facts if fact not in self.unread])
        self.problem = problem = self._read([_stated(fact) for fact in facts])
        if self._is_spoiled(problem):
            self.unread += [fact for fact in facts if self._is_spoiled(self._read([_stated(fact)]))]
            self.facts = facts = [fact for fact in facts if fact not in self.unread]
            self.problem = problem = self._read([_stated(fact) for fact in facts])
        if any(
            found is None and fact.general and fact.origin is not Origin.LEMMA
            for fact, found in zip(facts, problem.facts, strict=True)
        ):
            pairs = zip(facts, problem.facts, strict=True)
            self.problem = problem = self._read(
                [_stated(fact, as_it_stands=not found) for fact, found in pairs]
            )
        if self._is_spoiled(problem):  # by several rows together
            self.unread += [fact for fact in facts if fact.origin is Origin.ROW]
            self.facts = facts = [fact for fact in facts if fact.origin is not Origin.ROW]
            self.problem = problem = self._read([_stated(fact) for fact in facts])
        self.claim, self.given = problem.term, problem.given
        self.choices: dict[Fact, Sequence[Choice]] = {}
        self.bounds: list[Premise] = []
        self.results: list[Premise] = []
        read = []
        for fact, found in zip(facts, problem.facts, strict=True):
            if found is None or against_proof(found.doubts):
                self.unread.append(fact)
            elif not (fact.is_closed and _is_refutable(found.term)):
                read.append(Premise(found.term, fact))
                self.choices[fact] = found.choices
        self._instantiate(read)
        named = {x.name: x for x in variables(self.claim, *self.given)}
        self.results, self.bounds = (
            [p for p in each if all(named.setdefault(x.name, x) is x for x in variables(p.term))]
            for each in (self.results, self.bounds)
        )
        defines_kl = any(fact.origin is Origin.DEFINED and "kl" in fact.subjects for fact in facts)
        customary = dict.fromkeys([*self._domains(), *(() if defines_kl else _of_coins(self.claim))])
        self.presupposed = [Premise(term) for term in customary if self._is_open(term)]

    def _read(self, facts: Sequence[Tokens]) -> Problem:
        question = self.question
        given = [*question.context.given.values(), *question.conditions]
        return read_problem(
            question.claim, given, question.context, facts=facts, reversed_choices=question.reversed_choices
        )

    def _is_spoiled(self, problem: Problem) -> bool:
        """Whether the facts cost the link a part of its structure, as a slip in a row can."""
        alone, together = ({t.op for t in subterms(x.term)} for x in (self.question.problem, problem))
        return "grad" in alone - together or "Lambda" in together - alone

    def _instantiate(self, read: Sequence[Premise]) -> None:
        own, terms = Terms([self.claim]), Terms([self.claim])
        scores: dict[Premise, float] = {}
        definitions = [p for p in read if p.fact and p.fact.origin is Origin.DEFINED]
        for depth in range(2):  # a definition may bring in a name that another one defines
            for term, fact, _ in definitions:
                for instance in instances(term, terms, defines=True)[:3]:
                    body = opened(instance)[2]
                    is_needed = body.op != "eq" or atoms(body.args[0]) <= terms.atoms
                    is_unrolled = _unrolls(body, terms) or (depth and any(p.fact is fact for p in scores))
                    if is_needed and not is_unrolled and not body.free.isdisjoint(terms.free):
                        scores.setdefault(Premise(instance, fact), own.overlap(body) + 0.6 - depth / 2)
                    if is_needed and instance.op == "eq" and not instance.args[1].free:
                        self.bounds.append(Premise(instance, fact))  # so that a clash with a bound shows
            for premise in scores:
                terms.add(premise.term)
        for at, (term, fact, _) in enumerate(p for p in read if p not in definitions):
            is_bound = fact and fact.origin in (Origin.SUPPOSED, Origin.ASSERTED) and _is_a_bound(term)
            found = (
                instances(term, terms if is_bound else own) if term.op != "ForAll" or not is_bound else [term]
            )
            if is_bound:
                self.bounds += [Premise(instance, fact) for instance in found[:3]]
                continue
            if fact and fact.origin in (Origin.ROW, Origin.LEMMA) and _says_nothing(term):
                continue
            for k, instance in enumerate(found[:3]):
                body = opened(instance)[2]
                if k and own.overlap(body) < -0.2:
                    break
                if (score := (own.overlap(body) + terms.overlap(body)) / 2) > -0.75 or not atoms(body):
                    scores.setdefault(Premise(instance, fact), score - at / 100 - k / 5)
        unique = {premise.term: premise for premise in sorted(scores, key=scores.__getitem__)}.values()
        self.results = sorted(unique, key=lambda premise: -scores[premise])[:MAX_RESULTS]
        reached = self.claim.free.union(*(premise.term.free for premise in self.results))
        reached = reached.union(*(p.term.free for p in self.bounds if p.term.free & self.claim.free))
        shared = Terms([self.claim, *(premise.term for premise in self.results)]).atoms
        bounds = (p for p in self.bounds if p.term.free & reached and not _is_elsewhere(p.term, shared))
        self.bounds = list({premise.term: premise for premise in bounds}.values())
        told = {x for term in (self.claim, *self.given, *(p.term for p in self.bounds)) for x in term.free}
        self.results = [
            p for p in self.results if all(c.free & p.term.free <= told for c in opened(p.term)[1])
        ]

    def _domains(self) -> Iterator[Term]:
        """Who divides by a term says that it is not 0, and who sums up to n that there are terms.

        So too for a logarithm, a root or a power, unless the text bounds what is in it.
        """
        bounded = {x for premise in self.bounds for x in premise.term.free if x.sort.is_number}
        for part, binders in Terms([self.claim]).within.items():
            for condition in _needed_by(part):
                is_unknown = any(t.op in ("apply", "E", "P") for t in subterms(condition))
                is_stated = not (is_unknown or bounded.isdisjoint(condition.free))
                if condition.free and (condition.op == "ne" or part.op == "Sum" or not is_stated):
                    with suppress(InputError):
                        yield within(binders, condition)

    def _is_open(self, condition: Term) -> bool:
        """Whether the bounds seem neither to imply it nor to deny it."""
        known = [*self.given, *(premise.term for premise in self.bounds)]
        known = linked([term for term in known if all(x.sort.is_number for x in term.free)], condition.free)
        if not known or not all(x.sort.is_number for x in condition.free):
            return condition not in self.given
        return all(refutation.refute(x, known, thorough=False, prove=None) for x in (condition, ~condition))

    def other_readings(self, choices: Sequence[Choice]) -> Iterator[tuple[Choice, Premises | None]]:
        """Each with the choice that leads to it. None stands for one that cannot be read, or for too many."""
        unique = list(dict.fromkeys(choices))
        for choice in unique:
            other = None
            with suppress(InputError):
                if len(unique) <= MAX_CHOICES:
                    other = Premises(self.question.reversing(choice.key), self.facts)
            yield choice, other


def uses(premises: Iterable[Premise]) -> tuple[Use, ...]:
    return tuple(sorted({Use(p.fact.file, p.fact.line, p.fact.text) for p in premises if p.fact}))


def _of_coins(claim: Term) -> Iterator[Term]:
    """By custom `kl(p, q)`, in small letters, is the relative entropy of two coins."""
    for term in subterms(claim):
        if term.op == "apply" and term.args[0].op == "apply" and term.free <= claim.free:
            (head, p), q = term.args[0].args, term.args[1]
            if head.op == "var" and head.name == "kl" and p.sort.is_number and q.sort.is_number:
                yield from (bound for x in (p, q) if x.free for bound in (x > 0, x < 1))
                yield Eq(term, p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)))


def _is_elsewhere(bound: Term, shared: set[Term]) -> bool:
    """Whether it is an equation for other entries of a sequence, or an identity."""
    entries = {x for x in atoms(bound) if x.op == "at"}
    return bound.op == "eq" and (bool(entries and shared.isdisjoint(entries)) or _says_nothing(bound))


def _unrolls(rule: Term, terms: Terms) -> bool:
    """Whether it only trades an iterate for an earlier one, of which nothing is known."""
    if rule.op != "eq" or rule.args[0].op != "at":
        return False
    entries = [x for x in atoms(rule.args[1]) if x.op == "at"]
    return any(x.args[0] is rule.args[0].args[0] for x in entries) and terms.atoms.isdisjoint(entries)


def _needed_by(term: Term) -> list[Term]:
    if term.op == "div" and term.args[1].op not in ("pow", "exp"):
        return [call("ne", term.args[1], ZERO)]
    if term.op == "div" and term.args[1].op == "pow" and term.args[1].args[1].sort == "integer":
        return [call("ne", term.args[1].args[0], ZERO)] * ((term.args[1].args[1].value or 0) > 0)
    if term.op == "log" or (term.op == "pow" and term.args[1].value is None):
        return [term.args[0] > 0]
    if term.op == "sqrt":
        return [term.args[0] >= 0]
    is_counted = term.op == "Sum" and len(term.args) == 4 and not any(limit.random for limit in term.args[2:])
    return [term.args[3] >= term.args[2]] if is_counted else []


def _is_readable(fact: Fact) -> bool:
    """One that is not would make all the others be read again."""
    return _is_read(written(_stated(fact, as_it_stands=True)))


@lru_cache(4096)
def _is_read(latex: str) -> bool:
    try:
        read_problem([Token("0")], [nest(tidy(tokenize(latex)))], Context())
    except InputError as error:
        return is_mismatch(error)
    return True


def _stated(fact: Fact, *, as_it_stands: bool = False) -> Tokens:
    names = () if as_it_stands else fact.general
    if names:
        return general(fact.tokens, names, fact.conditions)
    joined = [token for c in fact.conditions for token in (Token("\\wedge"), Token("()", items=tuple(c)))]
    return [*joined[1:], Token("\\implies"), Token("()", items=tuple(fact.tokens))] if joined else fact.tokens


def _is_a_bound(term: Term) -> bool:
    """Whether it is a property, or a short relation between numbers."""
    body = opened(term)[2]
    if body.op not in (*RELATIONS, "chain", "and", "or"):
        return True
    return body.size < 30 and not any(
        t.op in ("apply", "Sum", "Series", "Integral", "E", "ConditionalE", "grad") for t in subterms(body)
    )


@lru_cache(1024)
def _says_nothing(row: Term) -> bool:
    """Whether it seems to be an identity of algebra, which no proof needs to be told."""
    body = opened(row)[2]
    if body.op != "eq" or not atoms(body.args[0]) & atoms(body.args[1]):
        return False
    signs = [x > 0 for x in variables(body) if x.sort.is_number]
    is_algebra = all(t.op not in BINDERS and t.op not in OVER_OUTCOMES for t in subterms(body))
    return is_algebra and refutation.refute(body, signs, thorough=False, prove=None) is None


def _is_refutable(lemma: Term) -> bool:
    """Only a lemma about numbers and vectors can be tried alone: any other may know more of its functions."""
    _, conditions, body = opened(lemma)
    if any(x.sort.takes and x.sort.takes != "integer" for x in variables(body)):
        return False
    found = refutation.refute(body, conditions, thorough=False, prove=None)
    return found is not None and found.status == "refuted"
