import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QStyle

import linexplorer as lx
from tests.app.driving import (
    CONTROL,
    choose,
    click,
    finish_work,
    key,
    move,
    pixels,
    plane_data,
    press,
    release,
    settle,
    type_into,
)


def tick(window, name):
    listed = window.sidebar.model.predictors.list
    (item,) = listed.findItems(name, Qt.MatchFlag.MatchExactly)
    box = listed.visualItemRect(item)
    click(listed.viewport(), QPoint(box.left() + 11, box.center().y()))


def grab_handle(slider):
    track = slider.track
    x = QStyle.sliderPositionFromValue(0, track.maximum(), track.value(), track.width() - 14) + 7
    press(track, at := QPoint(x, track.height() // 2))
    return at


def test_a_model_is_built_by_clicking_and_the_formula_follows(open_window):
    window = open_window(plane_data(), "y ~ a")
    panel = window.sidebar.model
    tick(window, "b")
    assert window.docks.open_names.count("plane") == 1
    choose(panel.predictors.kind, "polynomial")
    key(panel.predictors.size_slider.track, Qt.Key.Key_Right)
    tick(window, "g")
    choose(panel.predictors.reference, "red")
    panel.interactions.menu().aboutToShow.emit()
    next(a for a in panel.interactions.menu().actions() if a.text() == "a × g").trigger()
    choose(panel.transform, "log")
    choose(panel.weights, "1/a^2")
    choose(panel.errors, "HC1")
    type_into(panel.level.lineEdit(), "97.5")
    formula = "log(y) ~ a + poly(b, 3, raw = TRUE) + g + a:g"
    assert panel.formula.toPlainText() == formula
    expected = lx.fit(
        formula, plane_data(), weights="1/a^2", se="HC1", level=0.975, reference={"g": "red"}
    )
    assert_allclose(window.fit.low, expected.low)
    assert "weighted by 1/a^2" in window.status.rows.text()

    tick(window, "a")
    click(panel.intercept, QPoint(6, panel.intercept.height() // 2))
    choose(panel.response, "a")
    assert window.fit.formula == "a ~ 0 + poly(b, 3, raw = TRUE) + g"


@pytest.mark.parametrize(
    ("side", "kind"),
    [
        ("sqrt(b)", "sqrt"),
        ("b + b^2 + I(b^3)", "polynomial"),
        ("ns(b, df = 3)", "natural spline"),
        ("sin(2*pi*b/12) + cos(2*pi*b/12)", "sines and cosines"),
        ("I(b^2 + 1)", "typed"),
    ],
)
def test_the_panel_follows_a_typed_formula(open_window, side, kind):
    panel = open_window(plane_data(), "y ~ a").sidebar.model
    type_into(panel.formula, f"y ~ {side} - 1")
    listed = panel.predictors.list
    assert [listed.item(i).checkState() == Qt.CheckState.Checked for i in range(3)] == [
        False,
        True,
        False,
    ]
    assert (panel.predictors.kind.currentText(), panel.intercept.isChecked()) == (kind, False)


def test_a_mistake_is_pointed_at_and_the_last_good_fit_stays(open_window):
    window = open_window({"speed": [0, 1, 2, 3], "y": [1, 3, 2, 6]}, "y ~ speed")
    panel, good = window.sidebar.model, window.fit
    type_into(panel.formula, "y ~ log(sped) + 1")
    assert panel.formula.textCursor().selectedText() == "sped"
    assert "Did you mean “speed”?" in panel.problem.text()
    key(panel.formula, Qt.Key.Key_Escape)
    choose(panel.weights, "1/speed")
    assert "infinite in row 1" in panel.problem.text()
    assert (window.fit, panel.weights.currentText()) == (good, "(none)")


def test_a_slider_reshapes_the_same_draw_live_in_one_undo_step(open_window):
    window = open_window()
    noise, x, first = window.sidebar.generator.sliders["noise"], window.table["x"], window.fit.sigma
    at = grab_handle(noise)
    for step in (10, 20, 30):
        move(noise.track, at + QPoint(step, 0))
        assert window.fit.sigma == pytest.approx(first * float(noise.field.text()) / 2)
    release(noise.track, at + QPoint(30, 0))
    assert window.fit.sigma > 1.3 * first
    assert_array_equal(window.table["x"], x)
    key(window.view("scatter"), Qt.Key.Key_Z, CONTROL)
    assert (window.fit.sigma, noise.field.text()) == (first, "2")


def test_escape_cancels_a_slide(open_window):
    window = open_window()
    noise, first = window.sidebar.generator.sliders["noise"], window.fit.sigma
    move(noise.track, grab_handle(noise) + QPoint(30, 0))
    key(noise.track, Qt.Key.Key_Escape)
    assert (window.fit.sigma, noise.field.text(), window.menus.undo.isEnabled()) == (
        first,
        "2",
        False,
    )


def test_typed_settings_a_new_sample_and_the_truth(open_window):
    window = open_window()
    panel = window.sidebar.generator
    type_into(panel.coefficients, "1, -2, 3")
    type_into(panel.sliders["n"].field, "400,000")
    assert_allclose(window.fit.coef, [1, -2, 3], atol=0.05)
    before = window.table["y"]
    click(panel.new_sample)
    assert not np.array_equal(window.table["y"], before)
    settle()
    click(panel.truth, QPoint(6, panel.truth.height() // 2))
    error = np.linalg.norm(window.fit.coef - [1, -2, 3])
    assert f"‖β̂ − β‖ = {error:#.3g}" in window.view("plane").caption()[1][1].text
    assert (np.abs(pixels(window.view("plane")) - [0, 135, 95]).max(axis=2) < 40).sum() > 100


def test_diagnostics_become_columns_that_dot_leaves_out(open_window):
    data = plane_data()
    data["a"][2] = np.nan
    window = open_window(data, "y ~ a")
    window.menus.diagnostics["All of these"].trigger()
    assert_array_equal(
        window.table["cooks_distance"], np.insert(window.fit.cooks_distance, 2, np.nan)
    )
    assert "dfbetas_a" in window.table.columns
    type_into(window.sidebar.model.formula, "y ~ .")
    assert window.fit.formula == "y ~ a + b + g"


def test_the_predictors_keep_still_under_the_mouse(open_window):
    data = {f"a rather long name {k}": np.random.default_rng(k).normal(size=2500) for k in range(4)}
    data["code"] = [f"c{k % 2400}" for k in range(2500)]
    names = list(data)
    window = open_window(data, f"`{names[0]}` ~ `{names[1]}`")
    listed = window.sidebar.model.predictors.list
    place = listed.mapTo(window, QPoint())
    for name in names[2:]:
        tick(window, name)
        finish_work(window)
        assert listed.mapTo(window, QPoint()) == place
    assert "code has 2,400 levels" in window.banner.message.text()
    assert len(window.fit.coef) == 4


def test_the_banner_is_tall_enough_for_text_that_its_buttons_make_wrap(open_window):
    banner = open_window().banner
    banner.say("Something")
    banner.say("Something " * 14, [("A long answer", print)] * 3)
    settle()
    assert banner.message.height() >= banner.message.heightForWidth(banner.message.width())
