"""Pairing brackets and bars, and writing tokens out as LaTeX again."""

from __future__ import annotations

import re

from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.doubts import Caveat
from stepcheck.latex.formulas.tidying import ENVIRONMENT, MAX_DEPTH
from stepcheck.latex.tex.tokens import END, GROUP, PROSE, WORD, Token, Tokens

_BARS = {"|": "abs", "\\|": "norm"}
_BEFORE_AN_OPERAND = n.OPERATORS | n.RELATIONS | n.BINDERS | {END.text, ",", ";", ":", "\\mid", *n.FUNCTIONS}
_NOT_IN_BARS = n.RELATIONS | {",", ";"}
_DOUBLE_BARS = "double bars are read as a norm"
_ENDS_IN_A_COMMAND = re.compile(r"\\[A-Za-z]+$")
_WRITTEN: dict[int, tuple[Token, str]] = {}
MAX_REMEMBERED = 20_000
_HALF_OPEN = {("(", "]"): "(]", ("[", ")"): "[)"}


def nest(tokens: Tokens, depth: int = 0) -> list[Token]:
    """The tokens with each pair of brackets folded into one, named as in `notation.PAIRS`."""
    stack: list[tuple[Token, list[Token]]] = [(END, [])]
    for token in tokens:
        if depth + len(stack) > MAX_DEPTH:
            raise token.error(f"brackets are nested more than {MAX_DEPTH} deep")
        if token.text in n.BRACKETS:
            stack.append((token, []))
        elif token.text in n.CLOSERS:
            opener, items = stack.pop()
            closer, name = n.BRACKETS.get(opener.text, ("", ""))
            if token.text != closer and not (name := _HALF_OPEN.get((opener.text, token.text), "")):
                partner = f"does not match `{opener.text}`" if opener.text else "closes no bracket"
                raise token.error(f"`{token.text}` {partner}")
            stack[-1][1].append(opener.becomes(name, _pair_bars(items), opener.data * (name == "()")))
        else:
            last = (stack[-1][1] or [END])[-1]
            if token.text in ("^", "_") and last.text == "abs" and [t.text for t in last.items] == ["abs"]:
                stack[-1][1][-1] = last.becomes("norm", last.items[0].items, warning=Caveat(_DOUBLE_BARS))
            inner = tuple(nest(token.items, depth + len(stack))) if token.items else ()
            stack[-1][1].append(token._replace(items=inner))
    if len(stack) > 1:
        raise stack[-1][0].error(f"`{stack[-1][0].text}` is never closed")
    return _pair_bars(stack[0][1])


def _pair_bars(tokens: list[Token]) -> list[Token]:
    """A bar closes as soon as it can. If they do not pair up, they are left for `P(A | B)`."""
    stack: list[tuple[Token, list[Token]]] = [(END, [])]
    for token in tokens:
        opener, items = stack[-1]
        if token.text not in _BARS:
            items.append(token)
        elif token.text == opener.text == "|" and any(item.text in _NOT_IN_BARS for item in items):
            return tokens  # as in d[X|Z; Y|W]
        elif token.text == opener.text and not expects_operand(items):
            stack.pop()
            stack[-1][1].append(_barred(opener, items, stack[-1][1]))
        elif len(stack) > MAX_DEPTH:
            return tokens
        else:
            stack.append((token, []))
    return stack[0][1] if len(stack) == 1 else tokens


def _barred(opener: Token, items: list[Token], before: list[Token]) -> Token:
    name = _BARS[opener.text]
    plain = [at for at, token in enumerate(before) if token.text == name and token.data]
    if name == "abs" and [(item.text, bool(item.data)) for item in items] == [("abs", True)]:
        return opener.becomes("norm", items[0].items, warning=Caveat(_DOUBLE_BARS))
    between = [t for t in before[plain[-1] + 1 :] if t.text not in ("^", "_")] if plain else []
    could_nest = (
        between
        and before[plain[-1] + 1] is between[0]
        and between[0].text not in _BEFORE_AN_OPERAND
        and not expects_operand(between)
        and not any(token.text in n.RELATIONS or token.text == "," for token in between)
    )
    unclear = name == "abs" and (could_nest or any(item.text == name and item.data for item in items))
    warning = "each bar is read as closing as soon as it can; \\lvert and \\rvert leave no doubt"
    if not could_nest or any(token.text in n.SIGNS for token in between):
        warning = Caveat(warning)  # the other pairing is far-fetched
    return opener.becomes(name, items, data="unsided", warning=warning if unclear else "")


def expects_operand(tokens: Tokens) -> bool:
    """Whether an expression that starts like this cannot end here."""
    last = next((token.text for token in reversed(tokens) if token.text not in ("^", "_")), END.text)
    return last in _BEFORE_AN_OPERAND or last in n.BRACKETS or last == n.EXPECTATION


def written(tokens: Tokens, *, sized: bool = False) -> str:
    """Standard LaTeX for tidied tokens. Equal text means equal tokens."""
    if len(tokens) == 1:
        return " ".join(_remembered(tokens[0], sized).split())
    text = ""
    for token in tokens:
        part = _remembered(token, sized)
        if text[-1:].isalpha() and part[:1].isalpha() and _ENDS_IN_A_COMMAND.search(text[-30:]):
            text += " "
        elif token.spaced and part[:1].isdigit() and text[-1:].isdigit():
            text += "\\,"
        text += part
    return " ".join(text.split())


def _remembered(token: Token, sized: bool) -> str:
    """A formula is read many times over. Tokens hash slowly, so they are kept, and looked up by address."""
    if token.text in n.LETTERS:
        return token.text
    if sized:
        return _written(token, sized)
    if (known := _WRITTEN.get(id(token))) is None:
        if len(_WRITTEN) > MAX_REMEMBERED:
            _WRITTEN.clear()
        known = _WRITTEN[id(token)] = token, _written(token, sized)
    return known[1]


def _written(token: Token, sized: bool) -> str:
    text = token.text
    if text in ("\\frac", "\\binom"):
        return text + written(token.items, sized=sized)
    if text == "\\sqrt":
        degree = written(token.items[1].items, sized=sized)
        return text + f"[{degree}]" * bool(degree) + _written(token.items[0], sized)
    inside = written(token.items, sized=sized)
    if text in n.PAIRS:
        opener, closer = n.PAIRS[text]
        left, right = ("\\left", "\\right") if sized else ("", "")
        return f"{left}{opener}{' ' * opener[-1].isalpha()}{inside}{right}{closer}"
    if text in ("^", "_") and len(inside) == 1:
        return text + inside
    if text in ("^", "_", GROUP) or text in n.MARKS:
        return f"{text.removesuffix(GROUP)}{{{inside}}}"
    if text == n.CASES:
        return f"\\begin{{cases}}{inside}\\end{{cases}}"
    if text == WORD:
        return f"\\mathrm{{{token.data}}}"
    if text in (PROSE, ENVIRONMENT):
        words = re.sub(r"[\\{}$&#^_%~]", " ", token.data)
        gap = " " * (not words.startswith("-"))  # as in L-smooth
        return f"\\text{{{gap}{words} }}" if text == PROSE else f"\\text{{[{words}]}}"
    return f" {text} " if text in n.RELATIONS or text in n.ARROWS else text
