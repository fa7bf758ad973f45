"""What is taken from the text around a link, and what must not be."""

import pickle
import re
from pathlib import Path

import pytest

from stepcheck.derivation.worker import in_process
from stepcheck.latex.documents.preparing import tasks
from stepcheck.latex.documents.tasks import judge
from stepcheck.latex.formulas.reading import load_macros


def expanded(passage):
    """With `lemma{A}` as an environment."""
    while match := re.search(r"(?<![\w{\\])(lemma|proof|assumption)\{", passage):
        depth, end = 1, match.end()
        while depth:
            depth += {"{": 1, "}": -1}.get(passage[end], 0)
            end += 1
        name, body = match[1], passage[match.end() : end - 1]
        passage = rf"{passage[: match.start()]}\begin{{{name}}}{body}\end{{{name}}}{passage[end:]}"
    return passage


def passages():
    text = Path(__file__).with_name("contexts.txt").read_text("utf-8")
    for heading, block in re.findall(r"^\[([a-z ]+)\]\n(.*?)(?:\n\n|\Z)", text, re.M | re.S):
        yield from ((heading.split(), line) for line in block.splitlines() if not line.startswith("#"))


@pytest.mark.parametrize(("verdicts", "passage"), list(passages()), ids=str)
def test_passages(links, verdicts, passage):
    link = links(expanded(passage))[-1]
    assert (link.verdict in verdicts) != ("not" in verdicts), (link.verdict, link.reason, link.uses)
    assert link.uses or link.verdict != "follows"
    assert link.reason or link.verdict != "unchecked"


def test_the_example_of_the_manual(links):
    page = (Path(__file__).parents[2] / "docs" / "latex.md").read_text("utf-8")
    smooth, slip = links(re.search(r"```latex\n(.*?)```", page, re.S)[1])
    assert (smooth.verdict, {use.line for use in smooth.uses}) == ("follows", {2})
    assert (slip.verdict, slip.statement) == ("suspect", "Lemma at line 1")
    assert r"\eta^{2}" in slip.edit.new and slip.witness
    assert any(value.startswith("f = (") and " ↦ " in value for value in slip.values)
    assert any(r"\mapsto" in value for value in slip.point)
    assert slip.typed.endswith(r"\frac{L \eta}{2} \|\nabla f(x)\|^2")


def test_only_what_the_proof_needs_is_listed(links):
    text = "lemma{Let $a > 1$,\n$b > 2$\nand $c < a$.}\nproof{\\[ ab > 2 \\]}"
    [link] = links(expanded(text))
    assert [(use.line, use.text, use.status) for use in link.uses] == [(1, "a > 1", ""), (2, "b > 2", "")]
    assert link.as_json()["uses"][0] == {"file": link.file, "line": 1, "text": "a > 1"}
    assert not link.fails(strict=True)


@pytest.mark.parametrize(
    ("row", "status"), [(r"R + (u + 1)^2 = R + u^2 + 3u + 1", "suspect"), (r"R + 2u = S", "unchecked")]
)
def test_a_use_says_when_it_is_itself_in_doubt(links, row, status):
    left, right = row.split(" = ")
    _, link = links(expanded(rf"proof{{We have \[ {row}. \] Hence \[ 2({right}) = 2({left}). \]}}"))
    assert (link.verdict, [use.status for use in link.uses]) == ("follows", [status])


def test_a_use_that_follows_from_a_suspect_row_is_in_doubt_too(links):
    rows = r"(a + b)^2 &= a^2 + ab + b^2 \\ &= a(a + 2b) + b^2 \\ &= (a - b)^2"
    *_, last = links(rf"\begin{{align}} {rows} \end{{align}}".replace(r"\\", "\\\\\n"))
    assert (last.verdict, {use.status for use in last.uses}) == ("follows", {"suspect"})


@pytest.mark.parametrize(
    ("side", "verdict"), [("(a - b)^2 + 2ab", "unchecked"), ("(a - b)(a + 2b) + ab", "suspect")]
)
def test_one_slip_is_one_alarm(links, side, verdict):
    first, second = links(f"\\begin{{align}} 2ab + c &\\le a^2 - b^2 + c \\\\\n&= {side} + c \\end{{align}}")
    assert (first.verdict, second.verdict) == ("suspect", verdict)
    assert ("the slip of line 1" in second.reason) == (verdict == "unchecked")


def test_what_is_assumed_is_shown_with_the_symbols_of_the_author(links):
    [link] = links(r"\[ \|\nabla f(x^*)\| \ge 0 \]")
    assert link.assumptions == "assuming that $x^*$ is a vector, $f$ is differentiable"
    assert link.as_json()["assumed"][0] == "x_star is a vector"


def test_a_proof_is_shown_with_its_title_and_no_warning_that_a_function_is_arbitrary(links):
    [link] = links(expanded(r"lemma{[For $L$-fold sums] Let $a > 0$.} proof{\[ g(u) + a > g(u) \]}"))
    assert (link.verdict, link.statement) == ("follows", "Lemma at line 1 (For L-fold sums)")
    assert link.warnings and not any("warning" in detail for detail in link.details())


def test_a_task_can_be_judged_alone_and_elsewhere(tmp_path):
    (tmp_path / "a.tex").write_text(expanded(r"proof{Let $a > 1$. Then \[ a^2 > a \] and \[ a^3 > a. \]}"))
    expander = load_macros(())
    expander.open(tmp_path / "a.tex")
    with in_process():
        assert judge(pickle.loads(pickle.dumps(tasks(expander)[-1]))).verdict == "follows"


def test_the_rows_before_an_arrow_are_claims(links):
    rows = "(a + b)^2 - b^2 &= a^2 + 2ab \\\\\n &= a(a + b) \\\\\n \\implies (a + b)^2 &= a(a + b) + b^2"
    first, slip, _ = links(rf"\begin{{align}} {rows} \end{{align}}")
    assert (first.verdict, slip.verdict) == ("proved", "suspect")


def test_a_report_has_the_row_alone_and_a_property_in_words(links):
    rows = "g(u) - g(v) &= -(g(v) - g(u)) \\\\\n &\\le K |u - v|"
    link = links(
        expanded(rf"lemma{{Let $g$ be $K$-Lipschitz.}} proof{{\begin{{align}} {rows} \end{{align}}}}")
    )[1]
    assert link.typed.startswith(r"&\le K")
    assert "uses line 1: $g$ is $K$-Lipschitz" in link.details()
