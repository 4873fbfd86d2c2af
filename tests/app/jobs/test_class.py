"""A class on a projector, from the first guess to a lesson that is handed out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from linexplorer_app.dialogs.palette import Palette
from tests.app.driving import (
    CONTROL,
    SHIFT,
    drag,
    drag_handle,
    key,
    numpy_fit,
    press_button,
    type_into,
)
from tests.app.lessons.playing import finish, next_scene

Key = Qt.Key


def command(window, words):
    key(window, Key.Key_K, CONTROL)
    search = next(each for each in window.findChildren(Palette) if each.isVisible()).search
    QTest.keyClicks(search, words)
    key(search, Key.Key_Return)
    for question in window.findChildren(QMessageBox):
        assert not question.isVisible(), question.text()
    window.activateWindow()  # a real window manager would
    finish(window)


def test_a_class(open_window, tmp_path, monkeypatch):
    window, shown = open_window(), []
    window.resize(1024, 768)
    key(window, Key.Key_F5)

    def keep_as_a_scene():
        finish(window)
        key(window, Key.Key_A, CONTROL | SHIFT)
        shown.append((sorted(window.docks.open_names), window.fit.coef))

    command(window, "guess the line")
    scatter, workspace = window.view("scatter"), window.workspace
    assert workspace.snapshot.hides_fit
    first_guess = workspace.snapshot.guess.rss
    drag_handle(scatter, "Your line, handle 2", 0, -90)
    assert workspace.snapshot.guess.rss < first_guess
    keep_as_a_scene()

    press_button(window, "Reveal the fit")
    assert not workspace.snapshot.hides_fit
    keep_as_a_scene()

    key(window, Key.Key_1, CONTROL)
    assert not workspace.snapshot.guess
    slope = window.fit.coef[1]
    drag(scatter, int(window.table["x"].argmin()), 0, -220)
    assert window.fit.coef[1] < slope / 2
    assert_allclose(window.fit.coef, coef := numpy_fit(window.table, ["x"]))
    keep_as_a_scene()

    command(window, "stack")
    assert np.ptp(window.table["x"]) == 0
    assert "x does not vary" in scatter.describe()
    keep_as_a_scene()
    key(window, Key.Key_Z, CONTROL)
    assert_allclose(window.fit.coef, coef)

    command(window, "three points")
    command(window, "geometry")
    picture = window.view("projection").panel.picture
    assert_allclose(picture.y, window.table["y"])
    keep_as_a_scene()

    command(window, "a line, 200")
    key(window, Key.Key_F9)
    sliders = window.sidebar.generator.sliders
    key(sliders["predictor_count"].track, Key.Key_Right)
    assert "plane" in window.docks.open_names
    keep_as_a_scene()
    key(sliders["correlation"].track, Key.Key_End)
    assert "x2 follows from x1" in window.view("plane").describe()
    keep_as_a_scene()

    type_into(sliders["correlation"].field, "0.9")
    key(window, Key.Key_F9)
    command(window, "theory sampling")
    press_button(window, "1,000")
    finish(window)
    coverage = window.view("sampling").readings()["coverage"]
    assert coverage == pytest.approx(0.95, abs=0.025)
    keep_as_a_scene()

    path = tmp_path / "class.lesson"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    key(window, Key.Key_S, CONTROL)
    window.shut_down()

    monkeypatch.setenv("LINEXPLORER_HOME", str(tmp_path / "another user"))
    again = open_window(path)
    finish(again)
    assert again.teaching.course.count == 8
    assert again.workspace.snapshot.hides_fit
    for place, (views, coef) in enumerate(shown):
        if place:
            next_scene(again)
        assert sorted(again.docks.open_names) == views
        assert_allclose(again.fit.coef, coef)
    assert again.view("sampling").readings()["coverage"] == coverage
