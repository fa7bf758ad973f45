"""Writing a term as text that parses back to the same term."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from stepcheck.terms.domains import aligned
from stepcheck.terms.fold import fold
from stepcheck.terms.operators.analysis import INFINITE, OVER_RAY
from stepcheck.terms.operators.conditioning import UNCONDITIONAL
from stepcheck.terms.signature import BINDERS, RELATIONS
from stepcheck.terms.substitution import subterms
from stepcheck.terms.syntax import AND, ATOM, COMPARISON, NOT, OR, POWER, PRODUCT, SIGN, SUM
from stepcheck.terms.term import Term

Piece = tuple[str, int]  # text, and how tightly its outermost operator binds

_INFIX = {"add": (" + ", SUM), "sub": (" - ", SUM), "mul": ("*", PRODUCT), "div": ("/", PRODUCT)}
_INFIX["matmul"] = (" @ ", PRODUCT)
_CALLED = {"and": "And", "or": "Or", "implies": "Implies", "Series": "Sum", "Tuple": "", "Family": ""}
_ZEROS = 6  # a number that needs more zeros than this is written with an exponent


@lru_cache(2048)
def to_text(term: Term, *, unfold: bool = False) -> str:
    """The term in claim syntax. A definition shows as its name, or with `unfold` as what it means.

    >>> from stepcheck.terms.parsing import parse
    >>> to_text(parse("((a) - (b - c)) / 2 ≤ 0.50"))
    '(a - (b - c))/2 <= 0.5'
    """
    parts, opened = shown_parts(term, unfold=unfold)
    taken = {part.name for part in parts if part.op in ("var", "let")}
    done: dict[Term, Piece] = {
        part: (part.name, ATOM) for part in parts if part.op == "let" and part not in opened
    }
    for part in parts:
        if part not in done:
            done[part] = _piece(part, [done[arg] for arg in part.args], done, taken)
    return done[term][0]


def shown_parts(*terms: Term, unfold: bool = False) -> tuple[list[Term], set[Term]]:
    """The subterms to print, and the definitions to write out because their name has two meanings."""
    parts = list(subterms(*terms))
    defined = [part for part in parts if part.op == "let"]
    if not defined:
        return parts, set()
    meanings = Counter(part.name for part in parts if part.op in ("var", "let"))
    opened = {part for part in defined if unfold or meanings[part.name] > 1}
    return list(subterms(*terms, enter=lambda t: t.op != "let" or t in opened)), opened


def definitions(*terms: Term) -> list[Term]:
    """The definitions that the terms use, each after those that it needs."""
    return [part for part in subterms(*terms) if part.op == "let"]


def _piece(term: Term, args: list[Piece], done: dict[Term, Piece], taken: set[str]) -> Piece:
    op = term.op
    if op == "let":
        return args[0]
    if op == "var":
        return term.name, ATOM
    if op == "number":
        text = number_text(term.data)
        return text, PRODUCT if "/" in text else ATOM
    if op in _INFIX:
        sign, level = _INFIX[op]
        return _at(level, args[0]) + sign + _after_sign(level + 1, args[1]), level
    if op == "neg":
        return "-" + _after_sign(SIGN, args[0]), SIGN
    if op == "pow":
        return f"{_at(ATOM, args[0])}**{_at(ATOM, args[1])}", POWER
    if op in RELATIONS or (op == "chain" and is_linked(term)):
        links = term.args if op == "chain" else (term,)
        rest = "".join(f" {RELATIONS[link.op]} {done[link.args[1]][0]}" for link in links)
        return done[links[0].args[0]][0] + rest, COMPARISON
    if op in ("and", "or") and len(args) > 1:
        return f" {op} ".join(_at(NOT, arg) for arg in args), AND if op == "and" else OR
    if is_existence(term):
        x, denial, *limits = term.args[0].args
        over = ", ".join([done[x][0], *([done[end][0] for end in limits] or _kind(x))])
        return f"Exists({done[denial.args[0]][0]}, {f'({over})' if limits else over})", ATOM
    if op == "not":
        return "not " + _at(ATOM, args[0]), NOT
    constant = {"pi": "pi", "oo": "oo", "and": "True", "or": "False"}.get(op)
    if constant and not args and constant not in taken:
        return constant, ATOM
    if op in ("at", "apply"):
        head, groups = applications(term)
        lists = [
            ("[{}]" if op == "at" else "({})").format(", ".join(done[x][0] for x in xs)) for op, xs in groups
        ]
        return _at(ATOM, done[head]) + "".join(lists), ATOM
    if op in INFINITE:
        ends = [done[end][0] for end in term.args[2].args] + ["oo"] * (op in OVER_RAY)
        return f"{_CALLED.get(op, op)}({args[1][0]}, ({', '.join([args[0][0], *ends])}))", ATOM
    if op in BINDERS and term.args[-1].op == "Where":
        x, body, where = aligned(term).args
        texts = [
            fold(t, lambda part, args: _piece(part, args, done, taken), done)[0]
            for t in (body, where.args[1])
        ]
        return f"{op}({texts[0]}, ({', '.join([x.name, texts[1], *_kind(x)])}))", ATOM
    return _call(term, [text for text, _ in args]), ATOM


def is_existence(term: Term) -> bool:
    """Whether it is "not all not", which is written with `Exists`."""
    return term.op == "not" and term.args[0].op in ("All", "ForAll") and term.args[0].args[1].op == "not"


def applications(term: Term) -> tuple[Term, list[tuple[str, list[Term]]]]:
    """What is applied, and its arguments as they are grouped in print: f[t](x), l[t, i], loss(h, z)."""
    if term.op not in ("at", "apply"):
        return term, []
    head, groups = applications(term.args[0])
    is_entry = bool(term.args[0].sort.shape) and not (groups and term.args[0].args[0].sort.base == "matrix")
    if groups and not is_entry and groups[-1][0] in ("apply", term.op):
        return head, [*groups[:-1], (groups[-1][0], [*groups[-1][1], term.args[1]])]
    return head, [*groups, (term.op, [term.args[1]])]


def _kind(x: Term) -> list[str]:
    """What a binder must say of its variable."""
    word, bracket, sizes = x.kind.removeprefix("integer -> ").partition("[")
    word += " sequence" * x.kind.startswith("integer -> ")
    return [] if word == "real" else [word.replace(" ", "_") + bracket + sizes]


def _call(term: Term, args: list[str]) -> str:
    if term.op in UNCONDITIONAL:
        return f"{UNCONDITIONAL[term.op]}({args[0]}, given={args[1]})"
    if term.op in ("Independent", "IID") and len(args) == 1:
        return term.op + args[0]
    if term.op == "Piecewise":
        args = [f"({piece}, {condition})" for piece, condition in zip(args[::2], args[1::2], strict=True)]
    elif term.op in ("All", "Lambda"):
        args = [*(args[::-1] if term.op == "All" else args), *_kind(term.args[0])]
    elif term.op in BINDERS:
        args = [args[1], f"({', '.join([args[0], *args[2:]])})"]
    return f"{_CALLED.get(term.op, term.op)}({', '.join(args)})"


def _at(level: int, piece: Piece) -> str:
    return piece[0] if piece[1] >= level else f"({piece[0]})"


def _after_sign(level: int, piece: Piece) -> str:
    return f"({piece[0]})" if piece[0].startswith("-") else _at(level, piece)


def is_linked(chain: Term) -> bool:
    """Whether each link starts where the last one ends, so that the chain can be written a < b < c."""
    return all(first.args[1] is second.args[0] for first, second in pairwise(chain.args))


@lru_cache(1024)
def number_text(value: Fraction | int) -> str:
    """A number that is not negative, exactly: as a decimal if it has one, and otherwise as a fraction."""
    places = value.denominator.bit_length()
    scaled, rest = divmod(value.numerator * 10**places, value.denominator)
    if rest:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
    full = str(Decimal(scaled))  # unlike str(int), this has no limit of length
    digits = full.rstrip("0")
    if not digits:
        return "0"
    exponent = len(full) - len(digits) - places
    if exponent > _ZEROS or exponent + len(digits) <= -_ZEROS:
        return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent + len(digits) - 1}"
    return format(Decimal(f"{digits}e{exponent}"), "f")
