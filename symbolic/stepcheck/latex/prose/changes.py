"""The names to which a formula or its sentence gives a new value that is not read."""

from __future__ import annotations

import re
from contextlib import suppress

from stepcheck.errors import InputError
from stepcheck.latex.formulas import notation as n
from stepcheck.latex.formulas.brackets import nest
from stepcheck.latex.formulas.chains import Step
from stepcheck.latex.formulas.names import names_in, starts_name
from stepcheck.latex.formulas.tidying import tidy
from stepcheck.latex.prose.clauses import Role
from stepcheck.latex.prose.cues import cue
from stepcheck.latex.prose.displays import Display
from stepcheck.latex.prose.facts import defined, names_of, slot
from stepcheck.latex.prose.saying import Said
from stepcheck.latex.tex.tokens import Tokens, split

_UPDATES = (*n.commands("to mapsto equiv leftarrow sim"), "\\in")


def changed_in_prose(said: Said) -> set[str]:
    """As in "we double $b$", "where $b$ denotes the batch size" and "from now on $b > 2$"."""
    clause, slots = said.clause, {found.slot for found in names_of(said.tokens)}
    if cue("sentences", "changes").search(clause.before) or any(
        t.text in _UPDATES[:-1] for t in said.tokens[:3]
    ):
        return slots
    sides = split(said.tokens, "=")
    if said.role is Role.CHOOSES and len(sides) > 2:  # Put a = b = 2
        return {found.slot for side in sides[1:-1] if (found := defined(side))}
    is_anew = said.role is Role.EXPLAINS and said.is_explained
    return {slot(name) for name in said.names if is_anew and not name.subscript}


def renamed(said: Said) -> set[str]:
    """As in "we reuse $n$", "write $c$ for its inverse" and "$c$ may change from line to line"."""
    clause = said.clause
    is_reused = cue("sentences", "reuses").search(clause.before) or (
        said.role is Role.CHOOSES and re.match(" for [a-z]", clause.after)
    )
    is_anew = is_reused or cue("sentences", "varies").match(clause.after.lstrip())
    return {slot(name) for name in said.names} if is_anew and not said.facts else set()


def changed_by(step: Step, *, is_first: bool) -> set[str]:
    """As in `c += 1`, `c \\mapsto 2c`, `u(0) := 1` and `... =: c`."""
    sign = step.sign.text
    with suppress(InputError, RecursionError):
        left, right = nest(step.left), nest(step.right)
        if sign == n.DEFINES:
            return _slots(right) if not is_first else set()
        if sign == "=" and left and left[-1].text in n.OPERATORS:
            return _slots(left[:-1])
        if sign in _UPDATES and is_first and not (sign == "\\leftarrow" and defined(left)):
            return _slots(left)
        found = defined(left)
        is_recursive = found and found.parameters and found.name in names_in(right)
        if sign == n.DEFINED_AS and left and starts_name(left[0]) and (is_recursive or not found):
            return {slot(name) for name in list(names_in(left))[:1]}
    return set()


def changed_between_rows(display: Display) -> set[str]:
    """By an equation in an \\intertext."""
    found: set[str] = set()
    for text in split(display.tokens, "\\intertext", "\\shortintertext")[1:]:
        for formula in split(split(text, "&", "\\\\")[0], "$", "\\(", "\\)")[1::2]:
            with suppress(InputError, RecursionError):
                found |= _slots(split(nest(tidy(formula)), "=", n.DEFINED_AS)[0])
    return found


def _slots(side: Tokens) -> set[str]:
    return {found.slot} if (found := defined(side)) else set()
