"""A study can come from the background while the user is in the middle of something."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linexplorer.data.frames import as_table
from linexplorer.document.document import Document
from linexplorer.document.source import Source
from linexplorer_app.panels.predictors import PredictorList
from linexplorer_app.state import commands
from tests.app.driving import finish_work, handle_at, hover, move, plane_data, press, release

STEP = QPoint(0, -30)


def document_of(data, formula):
    return Document.of(Source(as_table(data), "Other"), formula)


@contextmanager
def on_its_way(window, document):
    """It arrives when the block ends, and the event loop has yet to turn after that."""
    go = threading.Event()
    window.workspace.load("other", lambda _: go.wait() and document)
    try:
        yield
    finally:
        go.set()
        window.workspace.worker.wait()


@pytest.mark.parametrize("has_moved", [False, True])
@pytest.mark.parametrize(
    ("name", "held"), [("scatter", "Your line, handle 1"), ("projection", "The tip of y")]
)
def test_a_handle_leaves_another_model_of_its_size_alone(open_window, name, held, has_moved):
    window = open_window(plane_data(), "y ~ a", [name])
    commands.set_guess(window.workspace, 1.1 * window.fit.coef)
    at = handle_at(view := window.view(name), held)
    with on_its_way(window, other := document_of(plane_data(seed=1), "y ~ b")):
        press(view, at)
        move(view, at + STEP * has_moved)
    move(view, at + STEP * 2)
    release(view, at + STEP * 2)
    assert window.workspace.document is other
    assert not window.workspace.snapshot.is_moving


def test_a_row_that_was_pressed_is_not_sought_in_other_data(open_window):
    window = open_window(plane_data(), "y ~ a", ["scatter"])
    at = (view := window.view("scatter")).position_of(29)
    with on_its_way(window, other := document_of(plane_data(10), "y ~ a")):
        press(view, at)
    move(view, at + STEP)
    release(view, at + STEP)
    assert window.workspace.document is other
    assert not len(window.workspace.snapshot.selection)


def test_a_pan_goes_on(open_window):
    window = open_window(plane_data(), "y ~ a", ["scatter"])
    hover(view := window.view("scatter"), at := QPoint(12, view.height() - 12))
    with on_its_way(window, window.workspace.document):
        press(view, at)
        move(view, at + STEP)
    assert view.handling.gesture
    release(view, at + STEP)


def test_a_slider_goes_on_from_what_came(open_window):
    workspace = (window := open_window(plane_data(), "y ~ a", ["scatter"])).workspace
    with on_its_way(window, other := document_of(plane_data(10), "y ~ a")):
        workspace.begin_slide()
    commands.change_formula(workspace, lambda _: "y ~ poly(a, 2)")
    assert (window.fit.n, window.fit.rank) == (10, 3)
    workspace.end_slide(keep=False)
    assert workspace.document is other


def test_descent_does_not_walk_on_in_another_model(open_window):
    window = open_window(plane_data(), "y ~ a", ["loss"])
    commands.set_guess(window.workspace, 2 * window.fit.coef)
    (walk := window.view("loss").walk).play()
    assert walk.is_playing
    commands.change_formula(window.workspace, lambda _: "y ~ b")
    assert not walk.is_playing
    finish_work(window)
    assert window.workspace.snapshot.trial is None


def test_no_key_reaches_a_column_that_is_gone(open_window):
    window = open_window(plane_data(), "y ~ poly(a, 2)", ["scatter"])
    data = {"u": (u := np.arange(9.0)), "v": np.sin(u)}
    with on_its_way(window, document_of(data, "v ~ poly(u, 2)")):
        pass
    QTest.keyClick(window.findChild(PredictorList).size_slider.track, Qt.Key.Key_Right)
    assert window.fit.rank == 4


def test_no_click_reaches_a_view_of_the_last_model(open_window):
    window = open_window(plane_data(), "y ~ a", ["scatter"])
    view, document = window.view("scatter"), window.workspace.document
    with on_its_way(window, Document.of(document.source, "y ~ b")):
        pass
    view.guessing.switch.trigger()
    assert list(window.workspace.document.guess)[1:] == ["b"]
