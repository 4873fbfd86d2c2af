import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import linexplorer as lx
from tests.samples import sample


def test_rows_with_an_empty_response_get_predictions():
    fit = lx.fit("y ~ x", {"x": [0, 1, 2, 1.5, None], "y": [1, 3, 8, None, 2]})
    assert_allclose(fit.predict(), [0.5, 4, 7.5, 5.75, np.nan])


def test_arrays_are_predicted_as_they_were_fitted():
    fit = lx.least_squares([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    assert_allclose(fit.predict([[2, 2], [0, 0]]).fit, [11, 1])


@pytest.mark.parametrize(
    ("formula", "new", "named"),
    [
        ("species", {"species": ["Gentoo", "Emperor"]}, "Emperor"),
        ("factor(year)", {"year": [2007, 2020]}, "2020"),
    ],
)
def test_an_unseen_category_is_named_and_not_predicted(formula, new, named):
    with pytest.warns(UserWarning, match=named):
        prediction = lx.fit(f"body_mass_g ~ {formula}", sample("penguins")).predict(new)
    assert np.isnan(prediction.fit).tolist() == [False, True]


def test_extrapolation_is_flagged_also_within_each_range():
    x = np.arange(10.0)
    fit = lx.fit("log(y) ~ a + b", {"a": x, "b": x + x % 2, "y": x + 1})
    prediction = fit.predict({"a": [4.5, 12, 1], "b": [5, 12, 9]})
    assert prediction.extrapolated.tolist() == [False, True, True]
    assert prediction.scale == "log(y)"


def test_without_its_weight_a_row_has_no_prediction_interval():
    prediction = lx.fit("Volume ~ Girth", sample("trees"), weights="Height").predict(
        {"Girth": [12]}
    )
    assert np.isfinite(prediction.mean_low[0])
    assert np.isnan(prediction.low[0])
    assert "needs a positive, finite weight" in prediction.notes[0]


@pytest.mark.parametrize("readings", [[40.0], [38.0, 45.0, 43.0], [150.0]])
def test_calibration_gives_fiellers_interval(readings):
    x, y = sample("cars")["speed"], sample("cars")["dist"]
    slope, intercept = np.polyfit(x, y, 1)
    variance = np.sum((y - intercept - slope * x) ** 2) / 48 * stats.t.ppf(0.975, 48) ** 2
    gap = np.mean(readings) - y.mean()
    quadratic = [
        slope**2 - variance / np.sum((x - x.mean()) ** 2),
        -2 * slope * gap,
        gap**2 - variance * (1 / len(readings) + 1 / 50),
    ]
    found = lx.fit("dist ~ speed", sample("cars")).calibrate(readings)
    assert found.estimate == pytest.approx(x.mean() + gap / slope)
    assert_allclose([found.low, found.high], x.mean() + np.sort(np.roots(quadratic)))
    assert found.extrapolated == (readings == [150.0])


def test_calibration_says_when_it_is_unbounded():
    found = lx.least_squares([1, 2, 3, 4, 5], [2, 1, 3, 1.5, 2.6]).calibrate(2.1)
    assert (found.low, found.high) == (-np.inf, np.inf)
    assert "unbounded" in found.notes[0]


def test_calibration_on_a_weighted_curve_meets_the_prediction_band():
    fit = lx.fit("log(Volume) ~ log(Girth) + Height", sample("trees"), weights="1/Height")
    found = fit.calibrate(30, given={"Height": 76})
    ends = fit.predict({"Girth": [found.low, found.estimate, found.high], "Height": [76] * 3})
    assert_allclose([ends.high[0], ends.fit[1], ends.low[2]], np.log(30))


def test_calibration_refuses_an_ambiguous_reading():
    x = np.arange(-3.0, 4)
    with pytest.raises(lx.InputError, match="more than once"):
        lx.fit("y ~ x + x^2", {"x": x, "y": x**2}).calibrate(4)


@pytest.mark.parametrize(
    ("response", "undo"), [("log(Volume)", np.exp), ("I(1/Volume)", np.reciprocal)]
)
def test_a_transformed_response_is_also_predicted_in_its_own_units(response, undo):
    found = lx.fit(f"{response} ~ Girth", sample("trees")).predict({"Girth": [12]})
    assert_allclose(found.raw["Median Volume"], undo(found.fit))
    ends = np.sort(undo([found.low, found.high]), axis=0)
    assert_allclose([found.raw["Volume low"], found.raw["Volume high"]], ends)


@pytest.mark.parametrize(("response", "girth"), [("sqrt(Volume)", 1.5), ("I(1/Volume)", 19)])
def test_an_end_that_no_response_maps_to_is_left_out(response, girth):
    found = lx.fit(f"{response} ~ Girth", sample("trees")).predict({"Girth": [girth]})
    assert found.low < 0 < found.high
    assert np.isnan(found.raw["Volume low"])


def test_a_reference_level_for_a_number_is_remarked_on():
    fit = lx.fit("dist ~ speed", sample("cars"), reference={"speed": "4"})
    assert any("reference level is unused" in note for note in fit.notes)
