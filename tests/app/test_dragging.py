import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import linexplorer as lx
from linexplorer_app.theme import LIGHT
from tests.app.driving import (
    CONTROL,
    SHIFT,
    choose,
    click,
    drag,
    has_colour,
    hold,
    is_near,
    key,
    move,
    numpy_fit,
    pixels,
    plane_data,
    release,
    settle,
)
from tests.reference import REFERENCE, needs_reference

LINKED = ["scatter", "plane", "projection", "residuals", "summary"]


def changed_cells(window, data):
    return {
        (name, int(row))
        for name in data
        for row in np.flatnonzero(window.table[name] != data[name])
    }


@pytest.mark.parametrize(("name", "moved"), [("scatter", "ay"), ("plane", "y")])
def test_a_drag_refits_live_and_every_other_view_follows(open_window, name, moved):
    data = plane_data()
    window = open_window(data, "y ~ a + b", LINKED)
    view, first = window.view(name), window.fit.coef
    others = {other: pixels(window.view(other)) for other in LINKED if other != name}

    end = hold(view, 3, 25 * (name == "scatter"), -60)
    live = window.fit.coef
    assert not np.allclose(live, first)
    assert not changed_cells(window, data)
    assert is_near(view.position_of(3), end)
    for other, before in others.items():
        assert (pixels(window.view(other)) != before).any(axis=2).sum() > 200, other
    residuals = window.view("residuals")

    release(view, end)
    assert changed_cells(window, data) == {(column, 3) for column in moved}
    assert_allclose(window.fit.coef, numpy_fit(window.table, "ab"), rtol=1e-10)
    assert_allclose(window.fit.coef, live, rtol=1e-10)
    assert has_colour(residuals, residuals.position_of(3), LIGHT.selection)


def test_the_line_is_drawn_where_the_fit_says(open_window):
    window = open_window({"x": [0, 1, 2, 3, 4], "y": [1, 4, 2, 6, 5]}, "y ~ x", ["scatter"])
    view = window.view("scatter")
    first, last = view.position_of(0), view.position_of(4)
    hold(view, 1, 0, -90)
    for x in (0.5, 3.5):
        up = (window.fit.predict({"x": [x]}).fit[0] - 1) / 4 * (last.y() - first.y())
        at = first + QPoint(round(x / 4 * (last.x() - first.x())), round(up))
        assert has_colour(view, at, LIGHT.fit, reach=1)
    assert (view.position_of(0), view.position_of(4)) == (first, last)  # the axes have not moved
    assert "Δ intercept +" in view.caption()[1][-1].text


@pytest.mark.parametrize(
    ("formula", "weights", "raw"),
    [
        ("y ~ a * b", None, False),
        ("y ~ g * a", "1/a", False),
        ("log(y) ~ log(a) + b", None, False),
        ("log(y) ~ log(a) + b", None, True),
        ("I(y / a) ~ a", None, False),
        ("y ~ poly(a, 3) + scale(b)", None, False),
    ],
)
def test_any_model_keeps_the_point_under_the_mouse(open_window, formula, weights, raw):
    window = open_window(plane_data(), formula, ["scatter", "projection"], weights=weights)
    view = window.view("scatter")
    if raw:
        view.shows.raw.trigger()
    end = hold(view, 4, -20, 35)
    live = window.fit.coef
    assert is_near(view.position_of(4), end)
    release(view, end)
    assert_allclose(live, lx.fit(formula, window.table, weights=weights).coef, rtol=1e-9)


def test_the_predictor_on_the_axis_can_be_chosen_and_the_plot_says_what_is_held(open_window):
    data = plane_data()
    window = open_window(data, "y ~ a + b", ["scatter"])
    choose((view := window.view("scatter")).across, "b")
    assert view.caption()[1][-1].text == f"Points adjusted to a = {data['a'].mean():.3f} (its mean)"
    adjusted = data["y"] - window.fit.coef[1] * data["a"]
    heights = [view.position_of(row).y() for row in range(30)]
    assert np.corrcoef(heights, adjusted)[0, 1] < -0.9999
    drag(view, 2, 30, 3, SHIFT)
    assert changed_cells(window, data) == {("b", 2)}


def test_a_modifier_drags_along_the_floor(open_window):
    data = plane_data()
    window = open_window(data, "y ~ a + b", ["plane"])
    view = window.view("plane")
    end = hold(view, 3, 30, 12, CONTROL)
    assert is_near(view.position_of(3), end)
    release(view, end, CONTROL)
    assert changed_cells(window, data) == {("a", 3), ("b", 3)}


@pytest.mark.parametrize(
    "name", ["residuals", "observed", "qq", "influence", "added", "predictors"]
)
def test_points_drag_in_the_diagnostic_views_too(open_window, name):
    data = plane_data(12)
    window = open_window(data, "y ~ a + b", [name])
    drag(window.view(name), 5, 0, -30)
    assert changed_cells(window, data) == {("y", 5)}
    assert window.table["y"][5] > data["y"][5]


def test_a_shaky_click_escape_and_the_lock_move_nothing(open_window):
    data = plane_data()
    window = open_window(data, "y ~ a", ["scatter"])
    view, first = window.view("scatter"), window.fit
    drag(view, 3, 2, -1)
    end = hold(view, 3, 40, 40)
    key(view, Qt.Key.Key_Escape)
    move(view, end + QPoint(5, 5))
    release(view, end)
    click(window.menus.toolbar.widgetForAction(window.menus.lock))
    drag(view, 3, 40, 40)
    key(view, Qt.Key.Key_Delete)
    assert window.fit is first
    assert not window.menus.undo.isEnabled()
    assert "locked" in window.status.remark.text()


def test_moves_are_counted_undone_and_reverted_and_the_file_is_left_alone(open_window, tmp_path):
    (path := tmp_path / "data.csv").write_text(text := "x,y\n1,2\n2,5\n3,4\n4,9\n")
    window = open_window(path)
    view, first = window.view("scatter"), window.fit.coef
    drag(view, 1, 10, 30)
    after_one = window.fit.coef
    drag(view, 2, 0, -30)
    assert "2 points moved" in window.status.changes.text()
    key(view, Qt.Key.Key_Z, CONTROL)
    assert_array_equal(window.fit.coef, after_one)
    key(view, Qt.Key.Key_Y, CONTROL)
    click(window.status.revert)
    assert_array_equal(window.fit.coef, first)
    assert not window.status.revert.isVisible()
    key(view, Qt.Key.Key_Z, CONTROL)
    assert "2 points moved" in window.status.changes.text()
    assert path.read_text() == text


def test_holding_an_arrow_key_is_one_step(open_window):
    window = open_window(plane_data(), "y ~ a", ["scatter"])
    view = window.view("scatter")
    click(view, start := view.position_of(7))
    for _ in range(5):
        QTest.keyPress(view, Qt.Key.Key_Up)
    QTest.keyRelease(view, Qt.Key.Key_Up)
    settle()
    assert view.position_of(7) == start - QPoint(0, 10)
    key(view, Qt.Key.Key_Z, CONTROL)
    assert view.position_of(7) == start


def test_a_point_cannot_be_dragged_out_of_the_models_domain(open_window):
    window = open_window({"x": [0.1, 2, 3, 9], "y": [1, 3, 2, 5]}, "y ~ log(x)", ["scatter"])
    view = window.view("scatter")
    view.shows.raw.trigger()
    drag(view, 0, -60, 0)
    assert (window.fit.n, window.table["x"][0]) == (4, 0.1)


@pytest.mark.parametrize("instant_cells", [10**9, 0], ids=["at once", "in the background"])
def test_among_many_rows_a_lone_one_is_seen_and_dragged(open_window, monkeypatch, instant_cells):
    monkeypatch.setattr("linexplorer_app.state.workspace.INSTANT_CELLS", instant_cells)
    data = plane_data(120_000)
    data["y"][77_777] = 60
    window = open_window(data, "y ~ a + b", ["scatter", "plane", "residuals"])
    for view in map(window.view, ["scatter", "plane", "residuals"]):
        at = view.position_of(77_777)
        assert pixels(view)[at.y(), at.x(), 0] < 170
    start = view.position_of(77_777)
    end = hold(view, 77_777, 0, 80)
    assert pixels(view)[start.y(), start.x()].min() > 220  # it has left its place
    live = window.fit.coef
    release(view, end)
    assert changed_cells(window, data) == {("y", 77_777)}
    assert_allclose(live, numpy_fit(window.table, "ab"), rtol=1e-10)


@needs_reference
def test_advertising(open_window):
    window = open_window(REFERENCE / "tables" / "Advertising.csv", "Sales ~ TV + Radio")
    assert "plane" in window.docks.open_names
    first = window.fit.coef
    drag(window.view("plane"), 130, 0, -70)
    assert not np.allclose(window.fit.coef, first)
    assert_allclose(window.fit.coef, numpy_fit(window.table, ["TV", "Radio"], "Sales"))
