"""The text of a document as sentences, between the marks of its structure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stepcheck.latex.formulas.notation import commands
from stepcheck.latex.prose.cues import FORMULA, REFERENCE, cue, pattern
from stepcheck.latex.prose.displays import INLINE, Display
from stepcheck.latex.tex.tokens import BEGIN, COMMENT, END, FINISH, PARAGRAPH, Token, Tokens, characters

MAX_FORMULAS = 60  # in one sentence
MAX_ARGUMENT = 600  # tokens in a title or a footnote
LEVELS = {"\\part": 0, "\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
ENDS_IN_A_STOP = re.compile(r"\.(\s|[}&]|\\[,;!\\]|\\(label|tag\*?) ?\{[^{}]*\}|\\[a-z]+|end)*$")
NUMBERED = re.compile(r"\(? ?([ivx]+|[a-d]|\d|\ue000)\)(?! ?[,.])")  # "(ii)", or an arrow in brackets
_SKIPPED = commands(
    "footnote footnotetext caption Comment COMMENT tcp tcc color textcolor includegraphics lean vspace "
    "hspace todo marginpar addcontentsline"
)
_LINES = re.compile(
    r"\\(state|statex|require|ensure|input|output|kwin|kwout|kwdata|return|end(for|while))", re.I
)
_LOOPS = re.compile(r"\\(for|forall|foreach|while)", re.I)
_BRANCHES = re.compile(r"\\([uel]?if|[ul]?else?if|[ul]?else|endif)", re.I)
_ABBREVIATED = re.compile(rf"({pattern('sentences', 'abbreviations')}|(?<![\w-])[^\W\d])$", re.I)
_TRANSPARENT = ("subequations", "center", "small", "footnotesize")


@dataclass
class Sentence:
    text: str = ""  # with one character for each formula, and one for each reference
    formulas: list[Display] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    spans: list[tuple[str, str]] = field(default_factory=list)  # as in "Assumptions 1-3"
    cites: bool = False
    starts_paragraph: bool = False
    place: tuple[str, int] = ("", 0)  # the file and line where it starts

    @property
    def gaps(self) -> list[str]:
        """The words before each formula, and last those after them all."""
        return re.split(FORMULA, self.text)

    def says(self, name: str) -> bool:
        return bool(cue("sentences", name).search(self.text))

    def opens_with(self, name: str) -> bool:
        return bool(cue("sentences", name).match(re.sub(r"^(\W|\d)*", "", self.gaps[0])))


class Mark(NamedTuple):
    """`kind` is begin, end, heading, label, item, paragraph, branch, or command for any other."""

    kind: str
    token: Token
    name: str = ""
    title: Sentence | None = None


def sentences(text: Sequence[Token | Display]) -> Iterator[Sentence | Mark]:
    return _Reader(text).parts()


def keys(tokens: Tokens) -> list[str]:
    """The labels that a formula refers to, as in a tag or above a sign."""
    lists = re.findall(r"\\[a-zA-Z]*ref\*? ?\{([^{}]*)\}", characters(tokens))
    return [key for listed in lists for key in _listed(listed)]


def _listed(text: str) -> list[str]:
    """A comma may part two labels, or belong to one."""
    return list(dict.fromkeys(key.strip() for key in (*text.split(","), text)))


class _Reader:
    def __init__(self, text: Sequence[Token | Display]) -> None:
        self._text, self._at = text, 0
        self._sentence = Sentence()

    def parts(self) -> Iterator[Sentence | Mark]:
        while self._at < len(self._text):
            part = self._text[self._at]
            self._at += 1
            if not self._sentence.text.strip():
                start = part.opening if isinstance(part, Display) else part
                self._sentence.place = start.file, start.line
            if isinstance(part, Display):
                yield from self._formula(part)
            elif part.text in (BEGIN, FINISH):
                yield from self._environment(part)
            elif part.text.startswith("\\"):
                yield from self._command(part)
            elif part.text in ".?!" and self._is_a_stop():
                yield from self._finish()
            else:
                shown = {"{": "", "}": "", "$": "", "~": " ", COMMENT: " "}.get(part.text, part.text)
                self._sentence.text += " " * part.spaced + shown
        yield from self._finish()

    def _peek(self, ahead: int = 0) -> Token:
        part = self._text[self._at + ahead] if self._at + ahead < len(self._text) else END
        return part.opening._replace(text=INLINE, spaced=True) if isinstance(part, Display) else part

    def _is_a_stop(self) -> bool:
        following = self._peek()
        is_apart = following.spaced or len(following.text) != 1 or following.text in "}$"
        is_heading = self._sentence.opens_with("case") and re.fullmatch(
            r" ?\w+ \w{1,3}", self._sentence.text
        )  # Case 1. $x > 0$
        return is_apart and not is_heading and not _ABBREVIATED.search(self._sentence.text[-12:])

    def _finish(self) -> Iterator[Sentence]:
        sentence, self._sentence = self._sentence, Sentence()
        sentence.text = " ".join(sentence.text.split())
        if sentence.text:
            yield sentence
        else:
            self._sentence.starts_paragraph = sentence.starts_paragraph

    def _formula(self, formula: Display) -> Iterator[Sentence]:
        sentence = self._sentence
        sentence.text += " " + chr(0xE000 + len(sentence.formulas))
        sentence.formulas.append(formula)
        ends = bool(ENDS_IN_A_STOP.search(characters(formula.tokens[-40:])))
        if formula.opening.text != INLINE:  # the full stop after a display is often forgotten
            word = "".join(self._peek(k).text for k in range(4))
            ends = (ends or word[:1].isupper()) and word != "Here"
        if ends or len(sentence.formulas) >= MAX_FORMULAS:
            yield from self._finish()

    def _environment(self, token: Token) -> Iterator[Sentence | Mark]:
        if token.data in _TRANSPARENT:
            self._argument("[", "]")
            return
        yield from self._finish()
        self._sentence.starts_paragraph |= token.text == BEGIN and "proof" in token.data
        if token.text == FINISH:
            yield Mark("end", token, token.data)
            return
        title = self._argument("[", "]")
        name = token.data.rstrip("*")
        if name == "restatable":
            name, command = (_spelled(self._argument()) for _ in range(2))
            yield Mark("begin", token, name, _joined(title))
            yield Mark("label", token, f"\\{command}")
            return
        if not title and self._peek().text == "{" and not self._peek().spaced and "proof" in name:
            title = self._argument()
        yield Mark("begin", token, name, _joined(title))
        yield from (mark for mark in sentences(title) if isinstance(mark, Mark) and mark.kind == "label")

    def _command(self, token: Token) -> Iterator[Sentence | Mark]:
        name = token.text
        if name.endswith("label"):
            yield Mark("label", token, _spelled(self._argument()))
        elif (name.endswith(("ref", "refrange")) and name != "\\href") or name == "\\uses":
            self._reference(name)
        elif "cite" in name:
            self._arguments()
            self._sentence.cites = True
        elif name in _SKIPPED:
            inside = self._arguments()
            yield from (mark for mark in sentences(inside) if isinstance(mark, Mark) and mark.kind == "label")
        elif name in LEVELS:
            yield from self._finish()
            yield Mark("heading", token, name, _joined(self._arguments()))
        elif name == PARAGRAPH and self._peek().text == INLINE and not self._sentence.formulas:
            self._sentence.text += " "  # a blank line before a display
        elif name in (PARAGRAPH, "\\item", "\\paragraph"):
            yield from self._finish()
            self._sentence.starts_paragraph = True
            yield Mark("item" if name == "\\item" else "paragraph", token)
        elif _LINES.fullmatch(name) or name == "\\;":
            yield from self._finish()
            self._sentence.text = "Input: " * (name.lower() in ("\\require", "\\input", "\\kwin"))
        elif _LOOPS.fullmatch(name):
            yield from self._finish()
            self._arguments()
        elif _BRANCHES.fullmatch(name):
            yield from self._finish()
            yield from self._branch(token)
        else:
            self._sentence.text += " " * (token.spaced or not name[1:].isalpha())
            yield Mark("command", token, name)

    def _branch(self, token: Token) -> Iterator[Sentence | Mark]:
        """In algorithm2e the body is an argument, and no command ends it."""
        start, name = self._at, token.text.lower()
        arguments = [found for _ in range(3) if (found := self._argument())]
        bodies = [] if name == "\\endif" else arguments[name.endswith("if") :]
        if not bodies:
            self._at = start
            yield Mark("branch", token, name)
            return
        yield Mark("branch", token, "\\if")
        for body in bodies:
            yield from sentences(body)
        yield Mark("branch", token, "\\endif")

    def _reference(self, command: str) -> None:
        sentence = self._sentence
        found = _listed(_spelled(self._arguments()))
        if command.endswith("range"):
            found.append(_spelled(self._argument()))
            sentence.spans.append((found[0], found[-1]))
        elif re.search(rf"{REFERENCE}\)? ?(-+|–|to|through) ?\w?\.? ?\(?$", sentence.text):
            sentence.spans.append((sentence.references[-1], found[0]))
        sentence.references += found
        sentence.text += f" {REFERENCE}"

    def _arguments(self) -> Sequence[Token | Display]:
        """The first one in braces, after a star and those in square brackets."""
        self._at += self._peek().text == "*"
        while self._argument("[", "]"):
            pass
        return self._argument()

    def _argument(self, opener: str = "{", closer: str = "}") -> Sequence[Token | Display]:
        depth = 0
        for length in range(MAX_ARGUMENT if self._peek().text == opener else 0):
            text = self._peek(length).text
            if not (depth := depth + (text == opener) - (text == closer)):
                self._at += length + 1
                return self._text[self._at - length : self._at - 1]
        return ()


def _spelled(parts: Sequence[Token | Display]) -> str:
    return characters([part for part in parts if isinstance(part, Token)])


def _joined(title: Sequence[Token | Display]) -> Sentence:
    """A title as one sentence, with its formulas as plain text."""
    found = [part for part in sentences(title) if isinstance(part, Sentence)]
    formulas = (characters(formula.tokens) for part in found for formula in part.formulas)
    text = re.sub(FORMULA, lambda _: next(formulas), " ".join(part.text for part in found))
    return Sentence(text, references=[key for part in found for key in part.references])
