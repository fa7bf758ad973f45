"""The verdict on a link whose hypotheses are in the text: it follows, is suspect, or stays unchecked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from stepcheck.latex.documents.advice import advice
from stepcheck.latex.documents.conditions import Conditions, as_tokens
from stepcheck.latex.documents.following import EFFORT, LAST_EFFORT, Proof, Search
from stepcheck.latex.documents.instances import atoms, one_sided
from stepcheck.latex.documents.judging import as_read, only_as_read
from stepcheck.latex.documents.links import COMMENT, Link
from stepcheck.latex.documents.premises import Premise, Premises, uses
from stepcheck.latex.documents.questions import Question
from stepcheck.latex.documents.restatements import against_guess
from stepcheck.latex.documents.suspicion import suspected
from stepcheck.latex.documents.values import Values, is_a_property
from stepcheck.latex.formulas.context import OPEN_END
from stepcheck.latex.formulas.doubts import against_proof
from stepcheck.latex.prose.facts import Origin
from stepcheck.latex.prose.surroundings import Surroundings
from stepcheck.terms.term import Term


class Referee:
    def __init__(self, link: Link, question: Question, around: Surroundings) -> None:
        self.link, self.question, self.around = link, question, around

    @cached_property
    def premises(self) -> Premises:
        return Premises(self.question, self.around.facts)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions(self.premises)

    @cached_property
    def search(self) -> Search:
        return Search(self.premises.claim, self.premises.given)

    @cached_property
    def bounds(self) -> list[Premise]:
        return [*self.premises.bounds, *self.premises.presupposed]

    def verdict(self) -> Link:
        link, question = self.link, self.question
        if doubt := against_proof(question.doubts):
            return replace(link, reason=f"its reading is in doubt: {doubt}")
        alone = Search(question.problem.term, question.problem.given)
        if not alone.failure(()):
            if proof := alone.attempt((), 2 * LAST_EFFORT):
                return self._proved(proof)
            if self.premises.claim is alone.claim and self.premises.given == alone.given:
                self.search = alone
        premises, search = self.premises, self.search
        signs = self.conditions.ordinary
        everything = [*self.bounds, *premises.results, *signs]
        if not search.failure(everything):
            proof = self._proof(signs, tried=not alone.failure(()))
            if proof:
                return self._shown(proof)
            status = "vacuous" if search.is_vacuous else "unknown"
            return self._false_nearby(everything) or self._unchecked(status)
        for narrower in self.conditions.narrower(usual=True):
            if not search.failure([*everything, *narrower]) and (proof := self._proof([*signs, *narrower])):
                return self._shown(proof)
        return self._false(everything) or self._unchecked(search.failure(everything))

    def follows(self) -> Link | None:
        """The link with its verdict, if it is proved from the facts alone."""
        proof = self._proof(()) if self.around.facts and not against_proof(self.question.doubts) else None
        shown = self._shown(proof) if proof and uses(proof.premises) else None
        return shown if shown and shown.verdict == "follows" else None

    def of_a_definition(self) -> Link | None:
        """A verdict on `name = expression`, if it follows from what is known of the name, or nearly does."""
        if against_proof(self.question.doubts):
            return None
        everything = [*self.bounds, *self.premises.results, *self.conditions.ordinary]
        suspect = self._false(everything) if self.search.failure(everything) == "refuted" else None
        return suspect if suspect and suspect.edit else self.follows()

    def _proof(self, signs: Sequence[Premise], *, tried: bool = False) -> Proof | None:
        """`tried`: no proof was found without premises, though no counterexample was."""
        results, search = self.premises.results, self.search
        if tried:
            effort = LAST_EFFORT if self.around.is_stated else EFFORT  # its proof is checked row by row
            proof = search.attempt([*self.bounds, *results[:1]], 1.5 * LAST_EFFORT)
            proof = proof or search.attempt(self.bounds, 1.6 * effort)
            proof = proof or search.attempt([*self.bounds, *results[:3], *signs], effort)
        elif search.failure([*self.bounds, *results]):
            proof = search.proof([*self.bounds, *signs], results) if signs else None
        else:
            proof = search.proof(self.bounds, [*results, *signs])
        if search.is_vacuous and self.around.is_absurd:  # the facts are meant to contradict each other
            for dropped in sorted(self.premises.bounds, key=lambda p: p.fact.line if p.fact else 0)[:4]:
                proof = proof or search.attempt([p for p in (*self.bounds, *results) if p is not dropped])
        return search.pruned(proof) if proof and uses(proof.premises) else proof

    def _proved(self, proof: Proof) -> Link:
        if doubt := self.question.against_proof():
            return replace(self.link, reason=only_as_read("proved", doubt))
        return replace(self.link, verdict="proved", result=proof.result)

    def _shown(self, proof: Proof) -> Link:
        proof = self._without_guesses(proof)
        problem, used = self.premises.problem, uses(proof.premises)
        link = as_read(self.link, self.question, problem)
        if doubt := self._against(proof):
            return replace(link, reason=only_as_read("proved", doubt))
        if not proof.premises:
            return replace(link, verdict="proved", result=proof.result)
        if not used or any(premise.is_guessed for premise in proof.premises):
            return self._conditional(link, proof)
        presupposed = [premise.term for premise in proof.premises if not premise.fact]
        return replace(
            link,
            verdict="follows",
            result=proof.result,
            uses=used,
            assumed=(*link.assumed, *map(problem.text, presupposed)),
            granted=(*link.granted, *map(problem.phrase, presupposed)),
        )

    def _without_guesses(self, proof: Proof) -> Proof:
        """A guessed sign may only have shown what the notation presupposes, such as a nonzero denominator."""
        stated = [premise for premise in proof.premises if not premise.is_guessed]
        if not (uses(stated) and self.premises.presupposed) or stated == proof.premises:
            return proof
        stated = list(dict.fromkeys([*stated, *self.premises.presupposed]))
        found = None if self.search.failure(stated) else self.search.attempt(stated)
        return self.search.pruned(found) if found and uses(found.premises) else proof

    def _conditional(self, link: Link, proof: Proof) -> Link:
        conditions, used = self.conditions, uses(proof.premises)
        proof = proof if used else conditions.weakest(self.search, proof)
        guessed = [premise for premise in proof.premises if not premise.fact]
        texts = [conditions.latex(premise.term) for premise in guessed]
        if not conditions.is_honest(proof):
            return self._unchecked("refuted")
        if not self.question.assuming(as_tokens(texts)).is_read:
            return replace(link, reason=f"it holds where {'; '.join(texts)}; say so in `{COMMENT} given ...`")
        if against_guess(self.question, as_tokens(texts)):
            return replace(
                link, reason=f"it holds given {'; '.join(texts)}, but the text seems to claim it elsewhere"
            )
        comment = f"{COMMENT} given {'; '.join(texts)}{OPEN_END * bool(used)}"
        return replace(link, verdict="conditional", conditions=(comment,), result=proof.result, uses=used)

    def _against(self, proof: Proof) -> str:
        """Why what was proved may not be what was meant; empty if it follows however it is read."""
        premises = self.premises
        facts = [premise.fact for premise in proof.premises if premise.fact]
        if doubt := against_proof(premises.problem.doubts):
            return doubt
        if self.question.converse:
            return "only one direction of the equivalence is shown"
        choices = [
            *premises.problem.choices,
            *(choice for fact in facts for choice in premises.choices[fact]),
        ]
        for choice, other in premises.other_readings([c for c in choices if not c.by_convention]):
            if other is None or against_proof(other.problem.doubts):
                return choice.warning
            again = [p for p in (*other.bounds, *other.results) if p.fact in facts] + other.presupposed
            if any(premise.is_guessed for premise in proof.premises):
                again += [*Conditions(other).ordinary, *(p for p in proof.premises if p.is_guessed)]
            search = Search(other.claim, other.given)
            if search.failure(again) or not search.attempt(again):
                return choice.warning
        return ""

    def _false(self, everything: Sequence[Premise]) -> Link | None:
        """The link as a suspect, if there is reason to think that nothing unread would save it."""
        link = as_read(self.link, self.question, self.premises.problem)
        everything = [*everything, *self.conditions.larger]
        suspect = suspected(link, self.premises, self.around, self.search, everything)
        return suspect and replace(
            suspect, reason=suspect.reason + ("" if suspect.edit else self._hint(everything))
        )

    def _false_nearby(self, everything: Sequence[Premise]) -> Link | None:
        """Facts about other terms can hide every counterexample. Without them, only an edit counts."""
        claim, results = self.premises.claim, self.premises.results
        own = atoms(claim)
        near = [p for p in results if atoms(p.term) <= own or (p.fact and p.fact.origin is Origin.DEFINED)]
        for kept in (results, near)[near == results :]:
            tied = {x for premise in kept for x in atoms(premise.term)}
            needs_properties = any(x.op in ("apply", "grad") for x in one_sided(claim) - tied)
            fewer = [
                p
                for p in everything
                if p in kept or not (p in results or (is_a_property(p.term) and not needs_properties))
            ]
            is_likely = kept is near or _fails_in_values(claim, self.search.hypotheses(fewer))
            if is_likely and (suspect := self._false(fewer)) and suspect.edit:
                return suspect
        return None

    def _hint(self, everything: Sequence[Premise]) -> str:
        for narrower in self.conditions.narrower(usual=False):
            if not self.search.failure([*everything, *narrower]):
                proof = self.search.attempt([*everything, *narrower])
                proof = proof and self.conditions.weakest(self.search, proof)
                guessed = (
                    [self.conditions.latex(p.term) for p in proof.premises if not p.fact] if proof else []
                )
                return f". It holds given {'; '.join(guessed)}" * bool(guessed)
        return ""

    def _unchecked(self, status: str) -> Link:
        return replace(self.link, reason=advice(self.premises, self.around, status))


def _fails_in_values(claim: Term, given: Sequence[Term]) -> bool:
    values = Values([claim, *given])
    hidden = [values.hidden(term) for term in given if term.op != "Differentiable"]
    return values.are_free([claim, *given]) and bool(Search(values.hidden(claim), hidden).failure(()))
