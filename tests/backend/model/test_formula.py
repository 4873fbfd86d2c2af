import contextlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.data.frames import as_table
from linexplorer.model.arithmetic import can_solve, evaluate, solve
from linexplorer.model.expression import FormulaError
from linexplorer.model.formula import read_model
from linexplorer.model.parser import parse_expression

rng = np.random.default_rng(0)
NAMES = ["y", "x", "speed", "Body Mass", "a`b\\", "2015"]
TABLE = as_table({name: rng.uniform(1, 2, 12) for name in NAMES} | {"g": [*"ba" * 6]})


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("y~x+x^2", "y ~ x + I(x^2)"),
        ("y ~ x**-1 + log(x)^2", "y ~ I(x^-1) + I(log(x)^2)"),
        ("Y ~ bodymass*G", "y ~ `Body Mass` * g"),
        ("y ~ (x + speed)^2 − 1", "y ~ (x + speed)^2 - 1"),
        ("log(y) ~ .", "log(y) ~ x + speed + `Body Mass` + `a\\`b\\\\` + `2015` + g"),
        ("y ~ poly(x,2,raw=TRUE)", "y ~ poly(x, 2, raw = TRUE)"),
    ],
)
def test_a_formula_is_shown_back_in_a_form_that_reads_the_same(typed, shown):
    model = read_model(typed, TABLE)
    assert model.formula == shown
    assert read_model(shown, TABLE) == model


@pytest.mark.parametrize(
    ("formula", "position", "reason"),
    [
        ("y ~ sped", 4, "Did you mean “speed”"),
        ("y ~ x + + ", 10, "column is missing"),
        ("y ~ log(x", 9, "closing"),
        ("y ~ x speed", 6, "does not belong"),
        ("y ~ lgo(x)", 4, "Did you mean log"),
        ("y ~ log(g)", 8, "holds text"),
        ("g ~ x", 0, "holds text"),
        ("y ~ poly(x, 1.5)", 4, "whole degree"),
        ("y ~ log(poly(x, 2))", 8, "by itself"),
        ("y ~ 2015", 4, "backticks"),
        ("y ~ `x", 4, "never closed"),
        ("y x", 3, "“~”"),
        ("y ~ eval('1')", 4, "no function eval"),
        ("y ~ (x > 1)", 5, "computed column"),
    ],
)
def test_a_mistake_is_pointed_at(formula, position, reason):
    with pytest.raises(FormulaError, match=reason) as caught:
        read_model(formula, TABLE)
    assert caught.value.position == position
    assert str(caught.value).endswith(f"\n  {formula}\n  {' ' * position}^")


@pytest.mark.parametrize(
    ("opening", "closing"), [("(", ")"), ("abs(", "*2+1)"), ("-", ""), ("1^", "")]
)
def test_nesting_has_a_limit(opening, closing):
    assert lx.fit(f"y ~ I({opening * 99}x{closing * 99})", TABLE).n == 12
    for depth in (101, 20_000):
        with pytest.raises(FormulaError, match="nested more than 100"):
            read_model(f"y ~ I({opening * depth}x{closing * depth})", TABLE)


def test_too_many_columns_are_refused_with_their_cause():
    n = 100_000
    data = {"id": np.arange(n), "a": np.arange(n) % 100, "b": np.arange(n) % 99, "y": np.ones(n)}
    with pytest.raises(lx.InputError, match="id has 100,000 levels"):
        lx.fit("y ~ factor(id)", data)
    with pytest.raises(lx.InputError, match=r"factor\(a\):factor\(b\) brings the model to 9,900"):
        lx.fit("y ~ factor(a) * factor(b)", data)
    with pytest.raises(lx.InputError, match="2,000 model columns"):
        lx.fit("x0 ~ .^20", {f"x{j}": [1.0] for j in range(40)})


def test_a_long_sum_is_not_deep():
    table = as_table({f"x{j}": [1.0] for j in range(1900)})
    assert len(read_model("x0 ~ " + " + ".join(table.columns[1:]), table).terms) == 1899


PIECES = [
    "x",
    "g",
    "speed",
    ".",
    "0",
    "1",
    "2",
    *"+-*/:^(),=",
    "log(",
    "I(",
    "poly(",
    "ns(",
    "factor(",
    "scale(",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_text_gives_a_fit_or_a_message(pieces):
    text = " ".join(pieces)
    with contextlib.suppress(lx.InputError):
        assert str(lx.fit("y ~ " + text + ")" * (text.count("(") - text.count(")")), TABLE))


def test_the_reference_level_can_be_chosen():
    fit = lx.fit("y ~ g", TABLE, reference={"g": "b"})
    assert fit.terms == ["(Intercept)", "ga"]
    assert fit.coef[0] == pytest.approx(TABLE["y"][::2].mean())
    with pytest.raises(lx.InputError, match="no level “c”"):
        lx.fit("y ~ g", TABLE, reference={"g": "c"})


@pytest.mark.parametrize(
    "text", ["log10(y + 1)", "1/y", "x - 2 * y/x", "sqrt(y)^3", "-exp(y)", "2^y"]
)
def test_solving_undoes_evaluating(text):
    expression, values = parse_expression(text), {"x": TABLE["x"], "y": TABLE["y"]}
    assert can_solve(expression, "y")
    assert_allclose(solve(expression, "y", evaluate(expression, values), values), values["y"])


@pytest.mark.parametrize("text", ["abs(y)", "y * y", "x"])
def test_what_cannot_be_solved(text):
    assert not can_solve(parse_expression(text), "y")


@pytest.mark.parametrize(("names", "formula"), [("xy", "y ~ x"), ("y", "y ~ 1")])
def test_a_dot_may_stand_for_one_column_or_none(names, formula):
    assert lx.fit("y ~ .", {name: [1, 2, 4] for name in names}).formula == formula


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (". + scale(a)", "a + b + scale(a)"),
        ("0 + . - a", "0 + a + b - a"),
        ("log(a) + a - .", "log(a) + a - (a + b)"),
        (".^2", "(a + b)^2"),
        ("(.):log(a)", "(a + b):log(a)"),
    ],
)
def test_a_dot_gets_parentheses_only_where_they_matter(typed, shown):
    data = {"a": [1, 2, 4], "b": [3, 1, 2], "y": [1, 5, 2]}
    assert lx.fit(f"y ~ {typed}", data).formula == f"y ~ {shown}"


@pytest.mark.parametrize(
    ("formula", "stays"),
    [
        ("y ~ a", True),
        ("y ~ a + b + c", True),
        ("log(y) ~ log(a) * b", True),
        ("y ~ c + d", False),
        ("y ~ .", False),
        ("c ~ a + b", False),
    ],
)
def test_a_model_counts_as_selected_while_it_descends_from_the_search(formula, stays):
    fit = lx.fit("y ~ a + b", {name: [1, 2, 4] for name in "abcdy"})
    selected = replace(fit.model, is_selected=True)
    assert selected.with_formula(formula, fit.observations.table).is_selected == stays
