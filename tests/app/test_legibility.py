"""What is drawn is neither covered, cut off nor beside the point."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QToolButton

from linexplorer_app.figures.parts import parts_of
from tests.app.driving import pixels, plane_data, settle


def use(menu_item):
    menu_item.trigger()
    settle()


def test_leaving_the_layout_for_guessing_reveals_the_fit(open_window):
    window = open_window()
    use(window.menus.layouts["Guess the line"])
    assert window.workspace.snapshot.hides_fit
    use(window.menus.layouts["Likelihood"])
    assert not window.view("likelihood").obstacle
    assert window.workspace.snapshot.guess


def test_a_fit_hidden_by_hand_stays_hidden_in_another_layout(open_window):
    window = open_window()
    use(window.view("scatter").guessing.hide)
    use(window.menus.layouts["Loss"])
    assert window.workspace.snapshot.hides_fit


def test_the_menu_that_holds_the_layout_is_lit(open_window):
    window = open_window()
    buttons = {each.text(): each for each in window.menus.toolbar.findChildren(QToolButton)}
    for layout, menu in (("Loss", "Theory"), ("Compare", "Choose"), ("Explore", "Layouts")):
        use(window.menus.layouts[layout])
        assert [n for n in ("Layouts", "Theory", "Choose") if buttons[n].isChecked()] == [menu]


def test_the_legend_keeps_off_the_points(open_window):
    x = np.linspace(0, 1, 40)
    data = {"x": x, "y": np.where(x == x[1], 0.97, x), "g": ["a", "b"] * 20}
    view = open_window(data, "y ~ x + g", ["scatter"]).view("scatter")
    pixels(view)
    points = view.panel.frame.pixels(np.array([x, data["y"]]))
    assert not view.panel.legend.box.isEmpty()
    assert not any(view.panel.legend.box.contains(QPointF(*at)) for at in points.T)


def test_the_axes_grow_to_hold_a_band(open_window):
    x, y = np.arange(8.0), np.array([0, 3, 1, 4, 3, 7, 5, 7.0])
    window = open_window({"x": x, "y": y}, "y ~ x", ["scatter"])
    use((view := window.view("scatter")).shows.prediction)
    pixels(view)
    line = np.polyval(np.polyfit(x, y, 1), x)
    reach = 2.447 * np.sqrt(np.sum((y - line) ** 2) / 6 * (1 + 1 / 8 + 3.5**2 / 42))
    low, high = view.panel.frame.box[1]
    assert low < line[0] - reach < line[-1] + reach < high


def test_a_figure_states_the_step_size_only_beside_a_descent(open_window):
    window = open_window(plane_data(), "y ~ a", ["loss"])
    without = len(parts_of(view := window.view("loss"), 600))
    use(view.walk.is_shown)
    settle()
    assert len(parts_of(view, 600)) == without + 1
