"""Walking over terms, and replacing their parts without capturing a bound variable or the outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from stepcheck.errors import InputError
from stepcheck.terms.operators import OPERATORS
from stepcheck.terms.operators.functions import FUNCTIONS
from stepcheck.terms.signature import BINDERS, OVER_OUTCOMES
from stepcheck.terms.term import Operand, Term, make, variable
from stepcheck.terms.term import term as as_term

REMEMBERED = 1 << 14  # entries in each cache of a pure function on terms


def subterms(*terms: Term, enter: Callable[[Term], bool] | None = None) -> Iterator[Term]:
    """Each distinct subterm once, innermost first. The parts of `t` are visited only if `enter(t)`."""
    if enter is not None:
        return _visited(terms, enter)
    if len(terms) == 1:
        return iter(_every_subterm(terms[0]))
    return iter(dict.fromkeys(chain.from_iterable(map(_every_subterm, terms))))


@lru_cache(4096)
def _every_subterm(term: Term) -> tuple[Term, ...]:
    return tuple(_visited([term], None))


def _visited(terms: Sequence[Term], enter: Callable[[Term], bool] | None) -> Iterator[Term]:
    seen: set[Term] = set()
    path: list[Term] = []
    waiting = [iter(terms)]  # for the start and each term of the path, its arguments that are left
    while waiting:
        for term in waiting[-1]:
            if term not in seen:
                seen.add(term)
                if term.args and (enter is None or enter(term)):
                    path.append(term)
                    waiting.append(iter(term.args))
                    break
                yield term
        else:
            waiting.pop()
            if path:
                yield path.pop()


def variables(*terms: Term) -> list[Term]:
    """The free variables, in order of name."""
    free = terms[0].free if len(terms) == 1 else frozenset().union(*[term.free for term in terms])
    return list(_by_name(free))


@lru_cache(4096)
def _by_name(free: frozenset[Term]) -> tuple[Term, ...]:
    return tuple(sorted(free, key=attrgetter("data")))


def fresh(name: str, kind: str, avoid: Iterable[Term]) -> Term:
    """A variable named like `name` that is free in none of `avoid`."""
    taken = {x.data[0] for term in avoid for x in term.free}
    stem, count = name, 0
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    return variable(name, kind)


def substitute(term: Operand, replacements: Mapping[Term, Operand]) -> Term:
    """Replace subterms, all at once and outermost first. Bound variables are renamed as needed.

    Under `E` a random subterm stands for every outcome, not for this one, so it is left alone, and a
    fixed subterm there cannot become random. A definition that changes loses its name.
    """
    check_mapping(replacements)
    whole = as_term(term, *replacements)
    return _substitute(
        whole, {as_term(old, whole): as_term(new, whole, old) for old, new in replacements.items()}
    )


def check_mapping(values: object) -> None:
    if not isinstance(values, Mapping):
        raise InputError(f"expected a dictionary, such as {{x: 2}}, got {type(values).__name__}")


def applied(f: Term, x: Term) -> Term:
    """f(x), worked out if f is a `Lambda`. It stays as it is if a random x would come under `E`."""
    if f.op == "Lambda" and x.sort.fits(f.args[0].sort):
        with suppress(InputError):
            return _substitute(f.args[1], {f.args[0]: x})
    return f(x)


def rebuilt(t: Term, args: tuple[Term, ...]) -> Term:
    """The term with other arguments. A name would now be misleading."""
    if args == t.args:
        return t
    return args[0] if t.op == "let" else applied(*args) if t.op in ("at", "apply") else make(t.op, args)


def _substitute(term: Term, chosen: Mapping[Term, Term]) -> Term:
    if all(old is new for old, new in chosen.items()):
        return term
    done, scopes = dict(chosen), [old.free for old in chosen]
    has_constant, names = not all(scopes), scopes[0].union(*scopes[1:])

    def walk(t: Term) -> Term:
        if t in done:
            return done[t]
        if not t.args or t.op in ("identity", "Simplex"):  # its argument is part of its sort
            return t
        if not has_constant and names.isdisjoint(t.free):
            return t
        if t.op in BINDERS:
            args = (*_under_binder(t.args[0], t.args[1], chosen), *map(walk, t.args[2:]))
        elif t.op in OVER_OUTCOMES:
            args = tuple(_under_outcome(arg, chosen) for arg in t.args)
        else:
            args = tuple(map(walk, t.args))
        done[t] = rebuilt(t, args)
        return done[t]

    return walk(term)


def _under_binder(index: Term, body: Term, replacements: Mapping[Term, Term]) -> tuple[Term, Term]:
    inner = {old: new for old, new in replacements.items() if index not in old.free and old.free <= body.free}
    if any(index in new.free for new in inner.values()):
        renamed = fresh(index.name, index.kind, [body, *inner.values()])
        index, body = renamed, _substitute(body, {index: renamed})
    return index, _substitute(body, inner)


def _under_outcome(body: Term, replacements: Mapping[Term, Term]) -> Term:
    inner = {old: new for old, new in replacements.items() if not old.random and old.free <= body.free}
    for old, new in inner.items():
        if new.random and old in subterms(body):
            raise InputError(f"`{old}` is fixed inside an expectation, and `{new}` is random")
    return _substitute(body, inner)


@lru_cache(REMEMBERED)
def nameless(term: Term) -> Term:
    """The term with standard names for its bound variables: equal for terms that differ only in those."""
    if not term.args:
        return term
    if term.op not in BINDERS:
        args = tuple([nameless(arg) for arg in term.args])
        return term if args == term.args else make(term.op, args, term.data)
    index, body, *limits = term.args
    standard = fresh(f"_{_height(body)}", index.kind, body.free - index.free)
    return make(term.op, (standard, nameless(_substitute(body, {index: standard})), *map(nameless, limits)))


@lru_cache(REMEMBERED)
def _height(term: Term) -> int:
    """How deep binders nest in the term."""
    return max(map(_height, term.args), default=0) + (term.op in BINDERS)


def same(a: Term, b: Term) -> bool:
    """Whether two terms are equal, but for the names of bound variables."""
    return a is b or (a.size == b.size and nameless(a) is nameless(b))


@lru_cache(1024)
def one_meaning(*terms: Term) -> None:
    """Refuse two variables that share a name, and so would print alike."""
    parts = list(subterms(*terms))
    binders, used = [part.args[:2] for part in parts if part.op in BINDERS], {part.op for part in parts}
    for scope in (terms, *binders):
        seen: dict[str, Term] = {}
        for x in variables(*scope):
            if x.name in used and x.sort == "function" and OPERATORS.get(x.name) in FUNCTIONS:
                raise InputError(f"`{x.name}` is used as two things: an unknown function and the known one")
            if seen.setdefault(x.name, x) is not x:
                raise InputError(f"`{x.name}` is used as two things: {seen[x.name].kind} and {x.kind}")
