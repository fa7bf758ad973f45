"""A proof as text: the kernel's steps in order. Replaying it takes every step again, so it is not trusted.

The text is JSON: {"v": 1, "terms": [...], "steps": [...]}. A term is a number as text, a variable as
[name, kind], or [operator, earlier terms...]. A step is [rule, arguments...], where an argument is the
index of a term, {"s": an earlier step}, {"n": a number}, a name, or a list of terms.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from stepcheck.errors import RuleError, StepcheckError
from stepcheck.kernel.rules import RULES, Sequent
from stepcheck.terms.substitution import subterms
from stepcheck.terms.term import Term, decimal, make, variable

VERSION = 1


def write(proof: Sequent, lemmas: Mapping[Sequent, str]) -> str:
    """The certificate of a sequent. An instance of one of the `lemmas` is written as a fact of that name."""
    terms: dict[Term, int] = {}
    steps: dict[Sequent, int] = {}
    rows: dict[str, int] = {}

    def encode(argument: Any) -> Any:
        if isinstance(argument, Term):
            for t in subterms(argument, enter=lambda t: t not in terms):
                terms.setdefault(t, len(terms))
            return terms[argument]
        if isinstance(argument, Sequent):
            return {"s": steps[argument]}
        if isinstance(argument, tuple):
            return list(map(encode, argument))
        return argument if isinstance(argument, str) else {"n": int(argument)}

    def written(step: Sequent) -> tuple[Any, ...]:
        if step.rule == "instance" and step.arguments[0] in lemmas:
            return "fact", lemmas[step.arguments[0]], *step.arguments[2:]
        return step.rule, *step.arguments

    stack = [proof]
    while stack:
        waiting = [p for p in written(stack[-1]) if isinstance(p, Sequent) and p not in steps]
        if waiting:
            stack += reversed(waiting)
        elif (step := stack.pop()) not in steps:
            steps[step] = rows.setdefault(_json(encode(written(step))), len(rows))
    listed = _json([_encode_term(t, terms) for t in terms])
    return f'{{"v":{VERSION},"terms":{listed},"steps":[{",".join(rows)}]}}'


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _encode_term(t: Term, terms: dict[Term, int]) -> Any:
    if t.op == "number":  # in hexadecimal, which Python reads at any length
        return f"{t.data.numerator:x}" + (f"/{t.data.denominator:x}" if t.data.denominator > 1 else "")
    if t.op == "let":
        return ["let", terms[t.args[0]], t.data]
    return list(t.data) if t.op == "var" else [t.op, *(terms[arg] for arg in t.args)]


@lru_cache(1024)
def _decode_number(text: str) -> Term:
    return decimal(Fraction(*(int(part, 16) for part in text.split("/"))))


def _decode_term(row: Any, terms: list[Term]) -> Term:
    if isinstance(row, str):
        return _decode_number(row)
    op, *parts = row
    if len(parts) == 1 and isinstance(parts[0], str):
        return variable(op, parts[0])
    if op == "let":
        return make("let", (terms[parts[0]],), parts[1])
    return make(op, tuple([terms[k] for k in parts]))


def read(text: str, fact: Callable[..., Sequent]) -> Sequent:
    """The sequent that the steps prove, or `RuleError`. `fact` gives an instance of a fact by its name."""
    terms: list[Term] = []
    steps: list[Sequent] = []

    def decode(argument: Any) -> Any:
        if isinstance(argument, dict):
            return steps[argument["s"]] if "s" in argument else int(argument["n"])
        if isinstance(argument, list):
            return tuple([terms[k] for k in argument])
        return argument if isinstance(argument, str) else terms[argument]

    try:
        stored = json.loads(text)
        if stored["v"] != VERSION:
            raise RuleError(f"it has version {stored['v']!r}, and this release reads version {VERSION}")
        for row in stored["terms"]:
            terms.append(_decode_term(row, terms))
        for name, *encoded in stored["steps"]:
            steps.append((fact if name == "fact" else RULES[name])(*map(decode, encoded)))
        return steps[-1]
    except (
        StepcheckError,
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise RuleError(f"the certificate is rejected: {error}") from None
