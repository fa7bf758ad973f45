"""Greek letters, which people type either as themselves or spelled out."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω" + "ΓΔΘΛΞΠΣΥΦΨΩ", f"{_LOWER} {_UPPER}".split(), strict=True))

_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ"


@lru_cache(4096)
def spelled(name: str) -> str:
    """The name as it would be typed in ASCII: `δ₁` is `delta_1`."""
    if name.isascii():
        return name
    stem = name.rstrip(_SUBSCRIPTS)
    name = stem if stem == name else f"{stem}_{name[len(stem) :]}"
    return "".join(map(_letter, unicodedata.normalize("NFC", name)))


def _letter(letter: str) -> str:
    """Italic is the ordinary letter. Bold, script and the like are other symbols, as they are on paper."""
    italic = letter == "ℎ" or unicodedata.name(letter, "").startswith("MATHEMATICAL ITALIC")
    if unicodedata.decomposition(letter).startswith("<font>") and not italic:
        return "ell" if letter == "ℓ" else letter
    return "".join(GREEK.get(part, part) for part in unicodedata.normalize("NFKC", letter))
