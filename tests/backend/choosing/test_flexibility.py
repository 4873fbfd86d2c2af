import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.choosing.flexibility import Family, flexibility
from linexplorer.data.frames import as_table
from linexplorer.data.generator import Recipe, generate
from linexplorer.fitting.folds import Folds
from linexplorer.model.formula import read_model

RECIPE = Recipe(n=40, curvature=1.0, noise=1.0)
TABLE = generate(RECIPE)
x, y = TABLE["x"], TABLE["y"]
WIDE = as_table({"x": x, "y": y, "z": x[::-1], "g": ["a", "b"] * 20, "few": np.arange(40) % 4})


def family_of(formula, table=TABLE, name="x", is_spline=False, weights=None):
    return Family.of(
        read_model(formula, table).with_weights(weights, table), table, name, is_spline
    )


def squares(degree, fitted, predicted):
    curve = np.polynomial.Polynomial.fit(x[fitted], y[fitted], degree)
    return (y - curve(x))[predicted] ** 2


def test_errors_without_a_split_are_cross_validated():
    every, folds = np.arange(40), Folds(lx.fit("y ~ x", TABLE).observations).rows
    steps = list(flexibility(family_of("y ~ x"), TABLE))
    assert [step.size for step in steps] == list(range(1, 13))
    for step in steps:
        by_fold = [squares(step.size, np.delete(every, rows), rows).mean() for rows in folds]
        assert step.training.mean == pytest.approx(squares(step.size, every, every).mean())
        assert_allclose(
            step.held_out[:2], [np.mean(by_fold), np.std(by_fold, ddof=1) / 10**0.5], 1e-6
        )


def test_errors_with_a_split_are_on_its_rows():
    test, excluded, rest = np.arange(10), np.arange(10, 12), np.arange(12, 40)
    for step in flexibility(family_of("y ~ x"), TABLE, excluded, test, reach=6):
        assert step.training.mean == pytest.approx(squares(step.size, rest, rest).mean())
        assert step.held_out.mean == pytest.approx(squares(step.size, rest, test).mean())


@pytest.mark.parametrize(
    ("formula", "size", "third", "spline"),
    [
        ("y ~ x + z", 1, "y ~ poly(x, 3) + z", "y ~ ns(x, 3) + z"),
        ("y ~ x + I(x^2)", 2, "y ~ poly(x, 3)", "y ~ ns(x, 3)"),
        ("y ~ ns(log(x), 4)", None, "y ~ poly(log(x), 3)", "y ~ ns(log(x), 3)"),
        ("y ~ poly(x + 1, 5)", 5, "y ~ poly(I(x + 1), 3)", "y ~ ns(I(x + 1), 3)"),
        ("y ~ 0 + x", 1, "y ~ 0 + poly(x, 3, raw = TRUE)", "y ~ 0 + ns(x, 3)"),
        ("y ~ g:x", 1, "y ~ g:poly(x, 3, raw = TRUE)", "y ~ g:ns(x, 3)"),
    ],
)
def test_a_family_keeps_the_rest_of_the_model(formula, size, third, spline):
    family = family_of(formula, WIDE)
    assert family.size_of(read_model(formula, WIDE)) == size
    assert family.member(3, WIDE).formula == third
    assert family_of(formula, WIDE, is_spline=True).member(3, WIDE).formula == spline
    assert family_of(third, WIDE) == family


@pytest.mark.parametrize("formula", ["y ~ few", "y ~ g * few"])
def test_it_ends_where_the_data_does(formula):
    sizes = [step.size for step in flexibility(family_of(formula, WIDE, "few"), WIDE)]
    assert sizes == ([1] if "g" in formula else [1, 2, 3])
    short = TABLE.head(6)
    assert len(list(flexibility(family_of("y ~ x", short), short))) == 4


@pytest.mark.parametrize(
    ("changes", "is_spline", "weights", "tested"),
    [
        ({}, False, None, 0),
        ({"noise_kind": "growing with x"}, True, "1/x1", 10),
        ({"noise_kind": "skewed", "outliers": 0.1}, False, None, 10),
    ],
)
def test_bias_variance_and_noise_agree_with_simulation(changes, is_spline, weights, tested):
    recipe = Recipe(40, (4.0, 5.0, 2.0), curvature=1.0, noise=1.0, **changes)
    table, rng = generate(recipe), np.random.default_rng(1)
    family = family_of("y ~ x1", table, "x1", is_spline, weights)
    truth, w = recipe.truth([table["x1"], table["x2"]]), 1 / table["x1"] if weights else np.ones(40)
    errors = recipe.errors(table["x1"], 20_000, lambda _: rng)
    fitted, judged = slice(tested, None), slice(tested or None)
    for step in flexibility(family, table, test=np.arange(tested), recipe=recipe, reach=4):
        training = {name: table[name][fitted] for name in table.columns}
        basis = lx.fit(step.model.formula, training).design.matrix(
            {k: table[k] for k in training}, 40
        )
        design, root = basis[:-1].T, np.sqrt(w[fitted, None])
        coef = np.linalg.lstsq(design[fitted] * root, (truth + errors).T[fitted] * root)[0]
        curves = design @ coef
        simulated = [(curves.mean(axis=1) - truth) ** 2, curves.var(axis=1), errors.var(axis=0)]
        expected = np.average(np.array(simulated)[:, judged], axis=1, weights=w[judged])
        assert_allclose(step.parts, expected, rtol=0.04)


@pytest.mark.parametrize(("formula", "weights"), [("log(y) ~ x", None), ("y ~ x", "1/y^2")])
def test_no_parts_where_the_fit_is_not_linear_in_the_errors(formula, weights):
    step = next(flexibility(family_of(formula, weights=weights), TABLE, recipe=RECIPE))
    assert step.parts is None
