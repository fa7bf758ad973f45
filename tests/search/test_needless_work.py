"""Work that search puts off or leaves out, because it would cost more than it could give."""

import pytest

from stepcheck import library
from stepcheck.kernel import rules
from stepcheck.search import equations, refutation
from stepcheck.search.engine.budget import Budget
from stepcheck.search.engine.probe import DEAR
from stepcheck.search.examples import context
from stepcheck.search.quantifiers import ground
from stepcheck.terms.parsing import parse


def refuse(*_):
    pytest.fail("this work was not needed")


def test_an_equation_with_very_many_monomials_is_not_multiplied_out(monkeypatch):
    monkeypatch.setattr(equations, "ratio", refuse)
    fractions = parse(" + ".join(f"(a{k} + x)**2/(b{k} + c{k})" for k in range(6)))
    assert equations.solutions(fractions, parse("y"), parse("x")) == []


def test_an_equation_with_few_monomials_is_solved():
    found = equations.solutions(parse("x/(b + c) + x/(b - c)"), parse("y"), parse("x"))
    assert [solution.value.free for solution in found] == [parse("b + c + y").free]


def test_finite_models_are_drawn_only_once_search_has_cost_as_much(monkeypatch):
    goal = parse("a[1] > a[2]")
    ctx = context("a[1] > 0", about="a[2]")
    with monkeypatch.context() as patched:
        patched.setattr(refutation, "samples", refuse)
        assert ctx.probe.is_worth_trying(goal)
    ctx.budget.charge(DEAR)
    assert not ctx.probe.is_worth_trying(goal)


def test_a_question_about_the_samples_is_answered_at_once():
    assert not context("a[1] > 0", about="a[2]").probe.plausible(parse("a[1] > a[2]"))


def test_a_lemma_is_stated_without_its_certificate(monkeypatch):
    values = parse("exp(a)"), parse("a**2")
    claim = library.fact("add_gt", *values).claim
    monkeypatch.setattr(library, "proved", refuse)
    assert library.stated("add_gt", *values) is claim


def test_the_clock_stops_a_search_for_a_contradiction_among_long_numbers(monkeypatch):
    monkeypatch.setattr(ground, "SECONDS", 0.02)
    squares = ["x0 > 3/2", *(f"x{k + 1} == x{k}*x{k}" for k in range(14)), "x14*y == 1"]
    budget = Budget(10**8)
    assert ground.contradiction([rules.assume(parse(text)) for text in squares], budget) is None
    assert budget.overruns == 1
