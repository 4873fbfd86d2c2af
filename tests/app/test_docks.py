"""Views can be rearranged, by a key or by a result that arrives, while the mouse is on a dock."""

import gc
import weakref
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QTimer
from PySide6.QtWidgets import QApplication

from linexplorer_app.state import commands
from linexplorer_app.view import View
from tests.app.driving import finish_work, pixels, plane_data, settle
from tests.app.sturdiness.hands import Mouse, pause

CHANGES = {
    "layout": lambda docks: docks.use_layout("Loss"),
    "one view": lambda docks: docks.side_by_side(["summary"]),
    "clear": lambda docks: docks.clear(),
    "open": lambda docks: docks.open("qq"),
    "close": lambda docks: docks.toggle("residuals"),
    "maximise": lambda docks: docks.maximise("scatter"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("held", ["separator", "title", "nothing"])
def test_a_change_in_mid_drag_ends_the_drag(open_window, held, change):
    docks = open_window().docks
    dock = docks.open("residuals").parentWidget()
    pause()
    mouse = Mouse(docks, dock.pos() + QPoint(120, 10 if held == "title" else -2))
    mouse.move(QPoint(1, 0))
    if held != "nothing":
        mouse.press()
        for _ in range(3):
            mouse.move(QPoint(-10, -20))
            pause(10)
    CHANGES[change](docks)
    pause()
    names = docks.open_names
    for _ in range(3):
        mouse.move(QPoint(-10, -20))
        pause(10)
    mouse.release()
    pause(20)
    assert docks.open_names == names
    assert not any(view.parentWidget().isFloating() for view in docks.on_screen)


def test_views_are_made_one_in_each_turn_while_the_old_ones_stay(open_window):
    docks, made, seen = open_window().docks, [], []
    docks.view_made.connect(made.append)
    before = docks.open_names
    docks.prepare_layout("Diagnose", lambda: docks.use_layout("Diagnose"))
    while docks.open_names == before:
        seen.append(len(made))
        QApplication.processEvents()
    assert set(seen) == {0, 1, 2, 3}
    assert (docks.layout_name, len(made)) == ("Diagnose", 3)


def test_changes_keep_their_order_when_they_have_to_wait(open_window):
    window = open_window()
    for name in ("qq", "spread", "hat"):
        window.docks.prepare([name], partial(window.docks.side_by_side, [name]))
    window.view("summary")
    assert set(window.docks.open_names) == {"hat", "summary"}


def test_views_that_were_prepared_in_vain_are_not_kept(open_window):
    docks = open_window().docks
    docks.stock.prepare(["scatter", "qq"], lambda: None)
    settle()
    pause()
    assert {view.name for view in docks.findChildren(View)} == set(docks.open_names)
    assert len(docks.findChildren(View)) == len(docks.open_names)


def test_a_closed_view_keeps_its_saved_settings_without_being_made(open_window):
    docks = open_window().docks
    screen = docks.describe()
    screen["views"]["sampling"] = {"count": 7}
    docks.restore(screen)
    assert "sampling" not in docks.stock.docks
    assert docks.describe()["views"]["sampling"] == {"count": 7}
    assert docks.open("sampling").count == 7


def test_a_view_that_was_hidden_at_a_change_of_theme_looks_like_a_new_one(open_window):
    window = open_window(views=["scatter"])
    window.docks.side_by_side(["qq"])
    window.menus.themes["Dark"].trigger()
    settle()
    pictures = []
    for _ in range(2):
        window.docks.side_by_side(["scatter"])
        pictures.append(pixels(window.docks))
        window.docks.clear()
    assert pictures[0].mean() < 60
    assert (pictures[0] == pictures[1]).all()


def test_a_change_of_theme_and_back_leaves_all_as_it_was(open_window):
    before = pixels(window := open_window())
    for name in ("Dark", "Light"):
        window.menus.themes[name].trigger()
        settle()
    assert window.updatesEnabled()
    assert (pixels(window) == before).all()


def test_hidden_views_let_go_of_huge_data_and_come_back_as_they_were(open_window, monkeypatch):
    monkeypatch.setattr("linexplorer_app.window.stock.HUGE_ROWS", 5)
    window = open_window(plane_data(), "y ~ a", ["flexibility", "qq"])
    window.view("flexibility").kind.setCurrentText("spline")
    window.docks.maximise("qq")
    window.view("flexibility")
    finish_work(window)
    rows = weakref.ref(window.fit.observations.rows)
    window.docks.side_by_side(["data"])
    commands.change_formula(window.workspace, lambda _: "y ~ a + g")
    settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert rows() is None
    window.docks.maximise("data")
    assert window.view("flexibility").kind.currentText() == "spline"
    settle()
    assert set(window.docks.open_names) == {"data", "flexibility"}


def test_the_loop_turns_between_showing_a_new_fit_and_painting_it(open_window, monkeypatch):
    window, order = open_window(plane_data(), "y ~ a", ["residuals"]), []
    settle()
    view = window.view("residuals")
    monkeypatch.setattr(view.canvas, "paint_panels", lambda _: order.append("paint"))
    window.workspace.changed.connect(lambda _: QTimer.singleShot(0, lambda: order.append("turn")))
    commands.change_formula(window.workspace, lambda _: "y ~ a + g")
    settle()
    assert order[:2] == ["turn", "paint"]


def test_a_view_that_is_destroyed_while_it_adds_sliders_is_freed(open_window):
    columns = np.random.default_rng(1).random((21, 60))
    window = open_window({f"x{j}": x for j, x in enumerate(columns)}, "x0 ~ .", ["summary"])
    view = weakref.ref(window.view("profiler"))
    window.docks.clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle()
    gc.collect()
    assert view() is None
