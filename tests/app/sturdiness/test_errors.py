"""Errors are planted in a window, which must outlive them."""

import sys

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from linexplorer.document import linx
from linexplorer_app.controls.basic import action
from linexplorer_app.state.recovery import orphan
from linexplorer_app.state.running import STOPPED_BY_FAULT, Running
from tests.app.driving import drag, hold, move, pixels, plane_data, press_button, release, settle
from tests.app.sturdiness.hands import Mouse


class Panic(BaseException):
    """As a library in Rust raises."""


def fail(*_):
    raise ZeroDivisionError("planted <b>here</b>")


@pytest.fixture
def heard(monkeypatch):
    """What reaches the hook that was there before the window."""
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))
    return errors


@pytest.fixture
def window(open_window, heard):
    return open_window(plane_data(), "y ~ a", views=["scatter", "residuals", "data"])


@pytest.mark.qt_no_exception_capture
class TestAnError:
    def test_in_a_slot_keeps_the_work_and_is_told_once(self, window, heard, home):
        drag(window.view("scatter"), 3, 0, -40)
        command = action(window, "Fail", fail)
        for _ in range(30):
            command.trigger()
        settle()
        assert len(heard) == 1
        window.session.recovery.worker.wait()
        (copy,) = home.glob("unsaved-*.linx")
        assert linx.load(copy)[0].table()["y"][3] == window.table["y"][3] != plane_data()["y"][3]
        assert orphan() is None  # it is still this window's
        press_button(window.apology, "Copy the details")
        copied = QApplication.clipboard().text()
        assert copied.count("ZeroDivisionError: planted <b>here</b>") == 1
        assert "numpy" in copied
        press_button(window.apology, "Details…")
        assert window.apology.findChild(QPlainTextEdit).toPlainText() == copied

    @pytest.mark.parametrize("step", ["show", "arrange", "paint"])
    def test_in_one_view_leaves_the_others_working(self, window, heard, qtbot, step):
        broken, scatter, calls = window.view("residuals"), window.view("scatter"), []
        at, before = hold(scatter, 3, 0, -40), pixels(scatter)
        setattr(broken.panel, step, lambda *_: fail(calls.append(step)))
        for k in range(10):
            move(scatter, at + QPoint(k, 0))
        assert (pixels(scatter) != before).any()
        assert window.workspace.snapshot.drag
        assert "unexpected error" in broken.obstacle.sentence
        assert len(heard) == 1
        assert len(calls) <= 2
        assert not window.apology.isVisible()  # it would shift the views
        release(scatter, at)
        qtbot.waitUntil(window.apology.isVisible)
        delattr(broken.panel, step)
        press_button(broken, "Try again")
        assert broken.obstacle is None

    @pytest.mark.parametrize("step", ["show", "paint"])
    def test_in_the_view_that_is_dragged_in_leaves_no_drag_behind(self, window, heard, step):
        scatter = window.view("scatter")
        mouse = Mouse(scatter, scatter.position_of(3))
        mouse.press()
        mouse.move(QPoint(0, -20))
        setattr(scatter.panel, step, fail)
        for _ in range(2):
            mouse.move(QPoint(0, -10))
        mouse.release()
        assert scatter.obstacle
        assert not window.workspace.snapshot.is_moving

    def test_in_a_gesture_leaves_no_drag_behind(self, window, heard):
        scatter, before = window.view("scatter"), window.fit
        window.workspace.drop = fail
        drag(scatter, 3, 0, -40)
        assert window.apology.isVisible()
        assert window.fit is before
        del window.workspace.drop
        drag(scatter, 3, 0, -40)
        assert window.workspace.history.undo_label == "move"

    def test_in_painting_the_sheet_is_told_once(self, window, heard):
        window.view("data").grid.sheet.is_excluded = fail
        pixels(window.view("data"))
        settle()
        assert len(heard) == 1
        assert window.apology.isVisible()

    @pytest.mark.parametrize("kind", [KeyError, Panic])
    def test_in_a_job_ends_the_job(self, window, qtbot, kind):
        def work(progress):
            raise kind("planted")

        (running := Running(window, lambda: None)).ask("key", work)
        qtbot.waitUntil(window.apology.isVisible)
        assert kind.__name__ in window.apology.details
        assert str(running.problem) == STOPPED_BY_FAULT
        assert not running.worker.is_busy

    def test_of_the_host_goes_only_to_the_host(self, window, heard, qtbot):
        for _ in range(2):
            QTimer.singleShot(0, fail)
        qtbot.waitUntil(lambda: len(heard) == 2)
        settle()
        assert not window.apology.isVisible()

    def test_is_noticed_after_the_host_has_reset_the_hook(self, window, monkeypatch):
        monkeypatch.setattr(sys, "excepthook", lambda *_: None)
        drag(window.view("scatter"), 3, 0, -40)
        action(window, "Fail", fail).trigger()
        settle()
        assert window.apology.isVisible()


def test_an_error_in_a_window_still_fails_a_test(open_window, qtbot):
    with qtbot.captureExceptions() as captured:
        action(open_window(), "Fail", fail).trigger()
    assert len(captured) == 1
