"""A picture that is kept from frame to frame must show what painting anew would."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from linexplorer_app.plot.drawing.sketch import Sketch
from tests.app.driving import finish_work, hold, move, pixels, plane_data, release

KEEPING = ["scatter", "plane", "residuals", "spread", "qq", "influence", "observed"]
KEEPING += ["likelihood", "hat", "subsets", "path"]


def at_rest(qtbot, view):
    finish_work(view.window())
    qtbot.waitUntil(lambda: pixels(view).any() and view.canvas.is_complete)


def share_that_is_stale(view, monkeypatch):
    kept = pixels(view)
    monkeypatch.setattr(Sketch, "keeps_pictures", False)
    for panel in view.canvas.panels:
        panel.is_opaque = False
    return (np.abs(kept - pixels(view)).max(axis=2) > 100).mean()


@pytest.mark.parametrize(("n", "zoom"), [(40, 1), (60_000, 1), (60_000, 1.5)])
@pytest.mark.parametrize("name", KEEPING)
def test_nothing_is_left_behind_in_a_drag(open_window, qtbot, monkeypatch, name, n, zoom):
    window = open_window(plane_data(n), "y ~ a + b", [name, "predictors"])
    window.workspace.set(zoom=zoom)
    at_rest(qtbot, view := window.view(name))
    end = hold(source := window.view("predictors"), 3, 0, -20)
    for rise in (20, 45):
        pixels(view)
        move(source, end - QPoint(0, rise))
    assert share_that_is_stale(view, monkeypatch) < 1e-4
    release(source, end)


def test_one_row_among_many_is_dragged_over_a_picture(open_window, qtbot, monkeypatch):
    view = open_window(plane_data(200_000), "y ~ a", ["scatter"]).view("scatter")
    at_rest(qtbot, view)
    end, painted = hold(view, 3, 0, -10), []
    monkeypatch.setattr(view.panel, "paint_over", painted.append)
    for rise in range(1, 9):
        move(view, end - QPoint(0, rise))
    assert len(painted) <= 1
    release(view, end)


def test_the_line_of_a_rare_level_follows_its_row(open_window, qtbot, monkeypatch):
    data = plane_data(60_000)
    data["g"][[7, 8, 9]] = "rare"
    view = open_window(data, "y ~ a + g", ["scatter"]).view("scatter")
    at_rest(qtbot, view)
    view.workspace.set(selection=np.array([8]))
    move(view, end := hold(view, 8, 0, -10) - QPoint(0, 60))
    assert share_that_is_stale(view, monkeypatch) < 1e-4
    release(view, end)


def test_the_title_of_an_axis_is_explained(open_window):
    view = open_window(plane_data(), "y ~ a", ["influence"]).view("influence")
    pixels(view)
    area = view.panel.frame.area
    title = view.canvas.to_widget(view, np.array([area.center().x(), area.bottom() + 29]))
    assert "everage" in view.explanation_at(title)
