"""From how a formula looks to what it says: layout goes, synonyms merge, commands get their arguments."""

from __future__ import annotations

import re
from collections.abc import Callable

from stepcheck.latex.formulas import layout, remarks
from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.doubts import Caveat
from stepcheck.latex.formulas.layout import raw_argument, skip_optional, spliced
from stepcheck.latex.formulas.notation import commands
from stepcheck.latex.tex.expansion import BEGIN, FINISH
from stepcheck.latex.tex.tokens import END, GROUP, PROSE, WORD, Cursor, Token, Tokens, characters, split, walk

MAX_DEPTH = 40
LABEL, ENVIRONMENT = "label", "environment"
_WIDE = ("\\ ", "~", "\\;")


def tidy(tokens: Tokens) -> list[Token]:
    """The tokens in standard spelling. Braces are folded into groups, and brackets not yet."""
    return layout.with_angles(_tidy(_fold_braces(tokens)))


def _fold_braces(tokens: Tokens) -> list[Token]:
    stack: list[tuple[Token, list[Token]]] = [(END, [])]
    for token in tokens:
        if token.text in ("{", BEGIN):
            stack.append((token, []))
            if len(stack) > MAX_DEPTH:
                raise token.error(f"braces are nested more than {MAX_DEPTH} deep")
        elif token.text in ("}", FINISH):
            opener, items = stack.pop()
            if opener.text != ("{" if token.text == "}" else BEGIN):
                raise token.error("a closing brace or \\end has nothing to close")
            stack[-1][1].append(
                opener.becomes(GROUP if token.text == "}" else ENVIRONMENT, items, opener.data)
            )
        elif token.text in ("\\times", "×"):
            stack[-1][1].append(token.becomes("\\cdot", data=n.CROSS))
        else:
            stack[-1][1].append(token._replace(text=n.SYNONYMS.get(token.text, token.text)))
    if len(stack) > 1:
        raise stack[-1][0].error("a brace or an environment is not closed")
    return stack[0][1]


def _tidy(tokens: Tokens) -> list[Token]:
    for infix, command in (("\\over", "\\frac"), ("\\choose", "\\binom")):
        if len(parts := split(tokens, infix)) == 2:
            return [tokens[0].becomes(command, [tokens[0].becomes(GROUP, _tidy(part)) for part in parts])]
    cursor = Cursor(_without_code_marks(tokens))
    result: list[Token] = []
    while cursor:
        before = cursor.peek(-1)
        for position, token in enumerate(_next(cursor)):
            ends_bracket = (
                token.spaced and token.text == "=" and result and result[-1].text == ">"
            )  # <u, v> = 1
            if result and not ends_bracket and (joined := layout.DIGRAPHS.get((result[-1].text, token.text))):
                result[-1] = result[-1].becomes(joined)
            elif not position and before.text in layout.SPACES:
                is_apart = token.text == "(" and before.text in layout.THIN_SPACES
                result.append(token._replace(spaced=True, data=n.APART if is_apart else token.data))
            else:
                result.append(token)
    return result


def _without_code_marks(tokens: Tokens) -> Tokens:
    """TeX allows no `#` in a formula, so a pair around a letter can only set it as the name in a program."""
    marks = [at for at, token in enumerate(tokens) if token.text == "#"]
    pairs = zip(marks[::2], marks[1::2], strict=False)
    if len(marks) % 2 or not all(b == a + 2 and tokens[a + 1].text in n.LETTERS for a, b in pairs):
        return tokens
    return [token for token in tokens if token.text != "#"] if marks else tokens


def _next(cursor: Cursor) -> list[Token]:
    token = cursor.take()
    if token.text in layout.SPACES:
        is_wide = token.text in _WIDE and cursor.peek(-2).text in _WIDE
        return [token.becomes("\\quad")] * (is_wide and cursor.peek().text == "(")  # it sets off a remark
    return _HANDLERS[token.text](token, cursor) if token.text in _HANDLERS else [token]


def _argument(command: Token, cursor: Cursor, *, last: bool = True) -> Token:
    """The argument as a group. Without braces TeX takes one token, which is not always what was meant."""
    while cursor.peek().text in layout.SPACES:
        cursor.take()
    first, start = cursor.peek(), cursor.at
    if first.text == GROUP:
        return first.becomes(GROUP, _tidy(cursor.take().items))
    if first.text == "(":
        depth = 0
        while cursor and (depth := depth + {"(": 1, ")": -1}.get(cursor.take().text, 0)):
            pass
        return first.becomes(
            GROUP, _tidy(cursor.since(start)), warning=Caveat(_unbraced(command, "the bracket"))
        )
    if first.text in n.DIGITS and last:
        cursor.take()
        while cursor.peek().text in n.DIGITS and not cursor.peek().spaced:
            cursor.take()
        digits = cursor.since(start)
        warning = _unbraced(command, characters(digits)) * (len(digits) > 1)
        return first.becomes(GROUP, digits, warning=Caveat(warning) if command.text == "_" else warning)
    if first.text in n.LETTERS:
        return first.becomes(GROUP, [cursor.take()])
    return first.becomes(GROUP, _next(cursor) if cursor else ())


def _unbraced(command: Token, taken: str) -> str:
    return f"without braces {command.text} takes one character; it is read as taking all of {taken}"


def _letter(token: Token, cursor: Cursor) -> list[Token]:
    """`log n` without its backslash is no product of four variables."""
    for word in layout.BARE_WORDS:
        rest = cursor.tokens[cursor.at : cursor.at + len(word) - 1] if word[0] == token.text else ()
        if [(t.text, t.spaced) for t in rest] == [(letter, False) for letter in word[1:]]:
            cursor.at += len(rest)
            named = token.becomes(
                n.WORDS.get(word, f"\\{word}"), warning=Caveat(f"{word} is read as \\{word}")
            )
            return (
                [t._replace(warning=named.warning) for t in _root(named, cursor)]
                if word == "sqrt"
                else [named]
            )
    return [token]


def _script(token: Token, cursor: Cursor) -> list[Token]:
    if (word := characters(cursor.peek().items).removeprefix("\\")) in layout.NAMING_WORDS:
        return [token.becomes(token.text, [cursor.take().becomes(WORD, data=word)])]
    argument = _argument(token, cursor)
    if token.text == "_":
        argument = argument._replace(
            items=tuple(t.becomes(",") if t.text == "\\atop" else t for t in argument.items)
        )
    if token.text == "^" and argument.items and all(item.text == "'" for item in argument.items):
        return list(argument.items)
    return [token.becomes(token.text, argument.items, warning=argument.warning)]


def _two_arguments(token: Token, cursor: Cursor) -> list[Token]:
    return [token.becomes(token.text, [_argument(token, cursor, last=False), _argument(token, cursor)])]


def _root(token: Token, cursor: Cursor) -> list[Token]:
    degree = token.becomes(GROUP, _tidy(skip_optional(cursor)))
    braced = cursor.peek().text in (GROUP, "(")
    argument = _argument(token, cursor)
    unclear = not braced and (cursor.peek().text in ("(", "[") or cursor.peek().text in layout.SIZES)
    warning = Caveat("a root without braces is read as ending before the bracket" * unclear)
    return [token.becomes("\\sqrt", [argument, degree], warning=warning)]


def _mark(token: Token, cursor: Cursor) -> list[Token]:
    raw = cursor.peek().items
    items = _argument(token, cursor, last=False).items
    text = "".join(item.text for item in raw or items)
    if token.text == "\\mathbb" and text in n.BLACKBOARD:
        return [token.becomes(n.BLACKBOARD[text])]
    if text == "\\nabla" and token.text in ("\\hat", "\\tilde", "\\bar"):  # an estimate of a gradient
        return [items[0], token.becomes("^", [token.becomes(WORD, data=n.MARKS[token.text])])]
    if token.text in ("\\mathbf", "\\mathsf", "\\mathtt"):
        if text in ("0", "1"):
            return [token.becomes("0" if text == "0" else n.INDICATOR)]
        if text == "\\nabla":
            return [token.becomes(text)]
        if text in n.WORDS or re.fullmatch("[A-Za-z]{2,}", text):
            return _word(token, text)
        if text == "T" and token.text == "\\mathsf":
            return [token.becomes("\\top")]
    return [token.becomes(token.text, items)]


def _word(token: Token, word: str) -> list[Token]:
    if word in n.WORDS or len(word) == 1:
        return [token.becomes(n.WORDS.get(word, word))]
    return [token.becomes(WORD, data=word)]


def _upright(token: Token, cursor: Cursor) -> list[Token]:
    raw = raw_argument(cursor)
    items = [item for item in raw if item.text not in layout.SPACES]
    text = "".join(item.text for item in items)
    if re.fullmatch("[A-Za-z][A-Za-z0-9]*", text) and all(len(item.text) == 1 for item in items):
        is_prose = text in layout.JOINING_WORDS or (len(characters(items).split()) > 1 and text[:3] != "arg")
        return [token.becomes(PROSE, data=characters(items))] if is_prose else _word(token, text)
    return spliced(token, _tidy(raw))


def _text(token: Token, cursor: Cursor) -> list[Token]:
    """A single word is a name. Anything longer is prose, which may have formulas in it."""
    items = raw_argument(cursor)
    text = characters(items)
    if token.text == "\\textbf" and text in n.LETTERS:
        return [token.becomes("\\mathbf", items)]
    if (
        re.fullmatch("[A-Za-z][A-Za-z0-9]*", text)
        and text not in layout.JOINING_WORDS
        and not items[0].spaced
    ):
        return _word(token, text)
    result = []
    for position, part in enumerate(split(items, "$", "\\(", "\\)")):
        if position % 2:
            result += _tidy(part)
        elif words := characters([t for t in part if t.text not in layout.SPACES or t.text == "~"]):
            result.append(token.becomes(words) if words in tuple(".,;") else token.becomes(PROSE, data=words))
    return result


def _reference(token: Token, cursor: Cursor) -> list[Token]:
    key = "" if token.text == "\\because" else characters(raw_argument(cursor))
    return [token.becomes(PROSE, data=f"by {key}" if key else "because")]


def _sized(token: Token, cursor: Cursor) -> list[Token]:
    if cursor.peek().text == GROUP and len(cursor.peek().items) == 1:
        cursor = Cursor(cursor.take().items)
    if cursor.peek().text in _HANDLERS:
        return [token]  # no bracket follows, so it is refused later
    ahead = [cursor.peek(k) for k in range(4)]
    if [t.text for t in ahead] == ["\\{", ENVIRONMENT, "\\right", "."] and ahead[1].data == "array":
        cursor.at += 4
        return [token.becomes(n.CASES, _tidy(ahead[1].items[1:]))]
    bracket = cursor.take()
    text = layout.SIDED[layout.SIZES[token.text]].get(bracket.text, bracket.text)
    return [] if text in (".", END.text) else [token.becomes(text)]


def _group(token: Token, cursor: Cursor) -> list[Token]:
    if [item.text for item in token.items] == [","]:
        return [token.becomes("{,}")]
    if token.items and token.items[0].text in layout.OLD_FONTS:
        font = token.becomes(layout.OLD_FONTS[token.items[0].text])
        return _tidy([font, token.becomes(GROUP, token.items[1:])])
    if not token.items and cursor.peek().text in ("^", "_"):
        return [token]
    items, before = _tidy(token.items), cursor.peek(-2).text
    is_whole = before in (END.text, "&", "\\\\") or (
        items and items[0].text in n.RELATIONS and len(items) == 1
    )
    may_be_argument = before in (GROUP, "]", "*") or (
        before.startswith("\\") and before not in n.LETTERS | layout.SPACES
    )
    if may_be_argument and not is_whole and any(item.text in n.RELATIONS for item in items):
        return [token.becomes(GROUP, items)]  # as in \prob{X > t}
    is_name = (
        items[:1]
        and items[0].text in (*n.LETTERS, *n.MARKS, WORD)
        and {t.text for t in items[1:]} <= {"^", "_"}
    )
    return items if is_name and cursor.peek().text == "(" else spliced(token, items)


def _transparent(token: Token, cursor: Cursor) -> list[Token]:
    if token.text in ("\\textcolor", "\\cancelto"):
        layout.skip_overlay(cursor)
        skip_optional(cursor)
        cursor.take()
    skip_optional(cursor)
    items = _tidy(raw_argument(cursor))
    if token.text.endswith("cancel") and any(item.text in n.RELATIONS | n.ARROWS for item in items):
        return [token.becomes(LABEL, warning=f"what {token.text} strikes out is denied"), *items]
    if token.text.endswith(("brace", "bracket")) and cursor.accept("_", "^"):
        _argument(token, cursor)
    return items if token.text in ("\\ensuremath", "\\lefteqn") else spliced(token, items)


def _overlay(token: Token, cursor: Cursor) -> list[Token]:
    """What beamer shows from some slide on is a part of the formula. What it shows for a while may not be."""
    slides = layout.skip_overlay(cursor)
    items = spliced(token, _tidy(cursor.take().items)) if cursor.peek().text == GROUP else []
    stays = not slides or slides.endswith("-") or token.text in ("\\alert", "\\structure")
    if stays and token.text not in ("\\invisible", "\\alt", "\\temporal"):
        return items
    return [
        *items,
        token.becomes(LABEL, warning=f"{token.text} shows different formulas on different slides"),
    ]


def _split_fraction(token: Token, cursor: Cursor) -> list[Token]:
    return [*_argument(token, cursor, last=False).items, *_argument(token, cursor).items]


def _stacked(token: Token, cursor: Cursor) -> list[Token]:
    """A note above or below: a reason on a relation, or the range of an operator."""
    note, base = _argument(token, cursor, last=False), list(_argument(token, cursor).items)
    said = "".join(item.data or item.text for item in walk(note.items) if item.text != GROUP).lower()
    if len(base) == 1 and base[0].text in n.RELATIONS | n.ARROWS:
        if base[0].text == "=" and re.fullmatch(r"def\.?|\.|\\cdot|\\(delta|triangle|vartriangle)", said):
            return [base[0].becomes(n.DEFINED_AS)]
        if re.fullmatch(r"d|\\mathcald|law|\?|!", said):
            return [base[0]._replace(warning=Caveat(f"the mark `{said}` on the relation is ignored"))]
        return [base[0]._replace(warning=remarks.about_note(note.items) or base[0].warning)]
    if token.text == "\\underset" and note.items and note.items[0].text in n.RELATIONS:
        return spliced(token, base)  # it says what a part of the formula is equal to
    return [*base, token.becomes("_" if token.text == "\\underset" else "^", note.items)]


def _substack(token: Token, cursor: Cursor) -> list[Token]:
    """Conditions one above the other are a list of them."""
    return [t.becomes(",") if t.text == "\\\\" else t for t in _argument(token, cursor).items]


def _tag(token: Token, cursor: Cursor) -> list[Token]:
    """A tag or a line of prose leaves nothing but its warning, which a label without a name carries."""
    said = _text(token, cursor)
    warning = remarks.about_note(said)
    if token.text != "\\tag" and warning:
        words = " ".join(part.data for part in said if part.text in (PROSE, WORD))
        warning = Caveat(warning) if remarks.restricts(words) or len(said) > 1 else ""
    return [token.becomes(LABEL, warning=warning)] if warning else []


def _environment(token: Token, cursor: Cursor) -> list[Token]:
    inside = Cursor(token.items)
    if token.data in layout.CASES:
        return [token.becomes(n.CASES, _tidy(token.items))]
    is_alone = all(t is token or t.text in (".", ",", "\\label", "\\nonumber", GROUP) for t in cursor.tokens)
    has_relation = any(t.text in n.RELATIONS for t in token.items)
    if token.data == "array" and is_alone and has_relation and inside.peek().text == GROUP:
        return _tidy(token.items[1:])
    if token.data not in layout.LAYOUTS:
        return [token.becomes(ENVIRONMENT, data=token.data)]
    if inside.peek(1).text in tuple("tbc") and inside.peek(2).text == "]":
        skip_optional(inside)
    if token.data == "alignedat":
        inside.take()
    return _tidy(token.items[inside.at :])


_HANDLERS: dict[str, Callable[[Token, Cursor], list[Token]]] = {
    **dict.fromkeys(["^", "_"], _script),
    **dict.fromkeys([*layout.RAISED, *layout.LOWERED], layout.unicode_script),
    **dict.fromkeys(["\\frac", "\\binom"], _two_arguments),
    **dict.fromkeys(n.MARKS, _mark),
    **dict.fromkeys(layout.UPRIGHT, _upright),
    **dict.fromkeys(layout.TEXT, _text),
    **dict.fromkeys(layout.REFERENCES, _reference),
    **dict.fromkeys(layout.SIZES, _sized),
    **dict.fromkeys(
        layout.TRANSPARENT | commands("underbrace overbrace underbracket overbracket textcolor cancelto"),
        _transparent,
    ),
    **dict.fromkeys(commands("stackrel overset underset"), _stacked),
    **dict.fromkeys(commands("tag intertext shortintertext"), _tag),
    **dict.fromkeys(layout.DROPPED, layout.dropped),
    **dict.fromkeys(commands("hspace mspace kern mkern hskip mskip"), layout.wide_space),
    **dict.fromkeys([word[0] for word in layout.BARE_WORDS], _letter),
    **dict.fromkeys("½⅓⅔¼¾⅛", layout.vulgar_fraction),
    **dict.fromkeys(layout.OVERLAYS, _overlay),
    **dict.fromkeys(commands("splitfrac splitdfrac"), _split_fraction),
    "\\sqrt": _root,
    "\\substack": _substack,
    "\\\\": layout.row_end,
    "\\label": lambda token, cursor: [token.becomes(LABEL, data=characters(raw_argument(cursor)))],
    GROUP: _group,
    ENVIRONMENT: _environment,
}
