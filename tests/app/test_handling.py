import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from linexplorer_app.theme import LIGHT
from tests.app.driving import (
    CONTROL,
    SHIFT,
    click,
    drag,
    has_colour,
    hover,
    is_near,
    key,
    pixels,
    plane_data,
    settle,
    trace,
)

LINE = {"x": [0, 1, 2, 3, 4, 5], "y": [1, 4, 2, 6, 5, 9]}


def selection(window):
    return window.workspace.snapshot.selection.tolist()


def test_clicking_points_onto_a_blank_sheet(open_window):
    window = open_window()
    window.files.presets[-1].trigger()
    view = window.view("scatter")
    settle()
    assert window.fit is None
    assert "Click" in view.remark()
    places = [QPoint(150, 300), QPoint(300, 200), QPoint(420, 260)]
    for at in places:
        click(view, at)
    assert all(is_near(view.position_of(row), at) for row, at in enumerate(places))
    assert_allclose(window.fit.coef[::-1], np.polyfit(window.table["x"], window.table["y"], 1))


@pytest.mark.parametrize("name", ["scatter", "plane"])
def test_a_point_is_added_under_the_mouse(open_window, name):
    window = open_window(plane_data(200), "y ~ a + b + g", [name])
    key(view := window.view(name), Qt.Key.Key_A)
    click(view, at := view.rect().center())
    assert window.fit.n == 201
    assert (view.position_of(200) - at).manhattanLength() <= 5  # the refit adjusts it a little


def test_a_rectangle_selects_and_the_selection_drags_as_one(open_window):
    window = open_window(LINE, "y ~ x", ["scatter"])
    view = window.view("scatter")
    trace(
        view,
        [view.position_of(0) + QPoint(-15, 15), QPoint(view.position_of(2).x() + 15, 60)],
        SHIFT,
    )
    assert selection(window) == [0, 1, 2]
    drag(view, 1, 0, -40)
    rise = window.table["y"] - LINE["y"]
    assert rise[0] > 0
    assert_allclose(rise, [rise[0]] * 3 + [0] * 3)


def test_a_lasso_selects_only_what_it_encloses(open_window):
    window = open_window(LINE, "y ~ x", ["scatter"])
    key(view := window.view("scatter"), Qt.Key.Key_L)
    a, b, up = view.position_of(1), view.position_of(3), QPoint(0, 20)
    trace(view, [a - QPoint(20, 0), a - up, b - up, b + QPoint(20, 0), b + up, a + up])
    assert selection(window) == [1, 3]
    click(view, view.position_of(5), CONTROL)
    click(view, view.position_of(1), CONTROL)
    assert selection(window) == [3, 5]


def test_an_excluded_point_stays_hollow_and_can_come_back(open_window):
    window = open_window(LINE, "y ~ x", ["scatter"])
    view = window.view("scatter")
    click(view, at := view.position_of(3))
    key(view, Qt.Key.Key_X)
    key(view, Qt.Key.Key_Escape)
    assert_allclose(window.fit.coef[::-1], np.polyfit(*np.delete([LINE["x"], LINE["y"]], 3, 1), 1))
    assert has_colour(view, at, LIGHT.muted, reach=6)
    assert not has_colour(view, at, LIGHT.data)
    click(view, at)
    key(view, Qt.Key.Key_X)
    assert window.fit.n == 6


def test_deleting_and_even_deleting_everything_is_undone(open_window):
    window = open_window(LINE, "y ~ x")
    view = window.view("scatter")
    click(view, view.position_of(1))
    key(view, Qt.Key.Key_Delete)
    assert window.table["x"].tolist() == [0, 2, 3, 4, 5]
    key(view, Qt.Key.Key_A, CONTROL)
    key(view, Qt.Key.Key_Delete)
    assert (len(window.table), window.fit) == (0, None)
    for _ in range(2):
        key(view, Qt.Key.Key_Z, CONTROL)
    assert window.table["y"].tolist() == LINE["y"]


def test_hovering_lights_the_row_in_every_view(open_window):
    window = open_window(plane_data(), "y ~ a + b", ["scatter", "plane", "residuals", "projection"])
    views = [window.view(name) for name in ("scatter", "plane", "residuals")]
    assert not any(has_colour(view, view.position_of(9), LIGHT.selection, 12) for view in views)
    hover(views[0], views[0].position_of(9))
    assert all(has_colour(view, view.position_of(9), LIGHT.selection, 12) for view in views)
    assert window.view("projection").footer()[2][0].text == "Row 10"


def test_pan_zoom_and_fit_to_the_data(open_window):
    window = open_window(LINE, "y ~ x", ["scatter"])
    view = window.view("scatter")
    a, b = view.position_of(2), view.position_of(3)
    trace(view, [QPoint(120, 90), QPoint(150, 130)])
    assert is_near(view.position_of(2), a + QPoint(30, 40))
    QTest.wheelEvent(window.windowHandle(), QPointF(view.mapTo(window, a)), QPoint(0, 240))
    settle()
    assert (view.position_of(3) - view.position_of(2)).x() > 1.3 * (b - a).x()
    view.fit_action.trigger()
    assert is_near(view.position_of(3), b)


def test_orbit_spin_and_edge_on(open_window, qtbot):
    data = plane_data()
    data["y"] = 3 * data["a"] - 2 * data["b"]
    view = open_window(data, "y ~ a + b", ["plane"]).view("plane")
    first = view.position_of(0)
    trace(view, [QPoint(10, 100), QPoint(60, 120)])
    orbited = view.position_of(0)
    assert not is_near(orbited, first)
    view.spin.trigger()
    qtbot.waitUntil(lambda: view.position_of(0) != orbited)
    view.edge_on.trigger()
    x, y = np.array([view.position_of(row).toTuple() for row in range(30)]).T
    assert np.abs(np.polyval(np.polyfit(x, y, 1), x) - y).max() < 1.5
    assert not view.spin.isChecked()


def test_residual_squares_are_square_on_screen(open_window):
    data = {"x": [*range(0, 100, 2), 51], "y": [*[0.0] * 50, 0.3]}
    view = open_window(data, "y ~ x", ["scatter"]).view("scatter")
    view.panel.frame.zoom(0.5, np.array([600, 400]))
    view.redraw()
    plain = pixels(view)
    view.shows.squares.trigger()
    filled = (pixels(view) != plain).any(axis=2)
    width, height = (
        (filled.sum(axis=0) > 50).sum(),
        (filled[: view.position_of(0).y() - 15].sum(axis=1) > 50).sum(),
    )
    side = view.position_of(0).y() - view.position_of(50).y()
    assert abs(width - side * 50 / 51) <= 3
    assert abs(height - (side - 15)) <= 3
