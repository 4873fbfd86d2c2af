"""Ridge, lasso, Huber and quantile fits in the window, and the penalty path."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt

import linexplorer as lx
from linexplorer_app.panels.model import ModelPanel
from tests.app.driving import (
    cells,
    choose,
    click,
    handle_at,
    has_colour,
    hold,
    key,
    move,
    plane_data,
    press,
    release,
    settle,
    type_into,
)

DATA, FORMULA = plane_data(), "y ~ a + b + g"


def moved_rows(window):
    return window.fit.observations.values


def test_the_panel_sets_the_method_without_reading_the_rows_again(open_window):
    window = open_window(DATA, FORMULA, ["summary"])
    panel, summary, ordinary = window.findChild(ModelPanel), window.view("summary"), window.fit
    choose(panel.method, "Ridge")
    assert "cross-validation" in summary.notes.text()
    type_into(panel.setting.lineEdit(), "0.3")
    assert_allclose(window.fit.coef, lx.fit(FORMULA, DATA, method="ridge", penalty=0.3).coef)
    assert window.fit.solution is ordinary.solution
    assert len(cells(summary.table)[0]) == 3
    assert summary.shown.options == ["Coefficients", "Standardised and VIF"]
    type_into(panel.setting.lineEdit(), "-1")
    assert "zero or more" in panel.problem.text()
    choose(panel.method, "Quantile")
    choose(panel.setting, "0.9")
    assert_allclose(window.fit.coef, lx.fit(FORMULA, DATA, method="quantile", quantile=0.9).coef)
    assert window.view("influence").obstacle.remedy == "Use least squares"


@pytest.mark.parametrize("method", ["ridge", "lasso", "huber", "quantile"])
def test_each_method_follows_a_drag(open_window, method):
    window = open_window(DATA, "y ~ a + b", ["scatter", "path", "summary"], method=method)
    before, view = window.fit, window.view("scatter")
    end = hold(view, 3, 15, -60)
    expected = lx.fit("y ~ a + b", moved_rows(window), method=method, penalty=before.penalty)
    assert_allclose(window.fit.coef, expected.coef, rtol=1e-8)
    assert not np.array_equal(window.fit.residuals, before.residuals)
    release(view, end)
    assert_allclose(window.fit.coef, lx.fit("y ~ a + b", window.table, method=method).coef)


@pytest.mark.parametrize("method", ["huber", "quantile"])
def test_a_large_robust_fit_catches_up(open_window, qtbot, method):
    window = open_window(plane_data(6000), "y ~ a + b", ["scatter", "summary"], method=method)
    view, workspace, marks = window.view("scatter"), window.workspace, []
    workspace.changed.connect(lambda _: marks.append(window.view("summary").headline.text()))
    workspace.set(selection=np.arange(600))
    end = hold(view, 3, 0, -60)
    qtbot.waitUntil(lambda: not window.fit.is_updating)
    settle()
    assert any("Updating" in mark for mark in marks)
    assert "Updating" not in marks[-1]
    expected = lx.fit("y ~ a + b", moved_rows(window), method=method)
    assert_allclose(window.fit.coef, expected.coef, rtol=1e-8)
    release(view, end)


def test_dragging_the_penalty_is_live_and_one_undo_step(open_window):
    window = open_window(DATA, FORMULA, ["path", "scatter"])
    view, penalties = window.view("path"), []
    press(view, start := handle_at(view, "The penalty"))
    for dx in (150, 250):
        move(view, end := start + QPoint(dx, 0))
        penalties.append(window.fit.penalty)
        expected = lx.fit(FORMULA, DATA, method="lasso", penalty=penalties[-1])
        assert_allclose(window.fit.coef, expected.coef)
    release(view, end)
    assert penalties[0] < penalties[1]
    assert has_colour(view, end + QPoint(0, 40), window.workspace.snapshot.theme.fit)
    press(view, end)
    move(view, end - QPoint(400, 0))
    assert window.fit.method.is_least_squares
    key(view, Qt.Key.Key_Escape)
    release(view, end)
    assert window.fit.penalty == penalties[1]
    window.workspace.undo()
    assert window.fit.method.is_least_squares


def test_the_marks_choose_their_penalties(open_window):
    window = open_window(DATA, FORMULA, ["path"])
    view, path = window.view("path"), lx.penalty_path(FORMULA, DATA, "ridge")
    choose(view.kind, "Ridge")
    assert window.fit.method.is_least_squares
    click(view, handle_at(view, "within 1 SE"))
    assert (window.fit.method.name, window.fit.penalty) == ("ridge", path.simplest)
    click(view, handle_at(view, "least error"))
    assert window.fit.penalty == path.best < path.simplest
    assert_allclose(window.fit.coef, path.coef[path.penalties == path.best][0])
    choose(view.kind, "Lasso")
    assert window.fit.method.name == "lasso"


def test_the_summary_warns_after_selection(open_window):
    window = open_window(DATA, FORMULA, ["summary"])
    panel, notes = window.findChild(ModelPanel), window.view("summary").notes
    panel._set(is_selected=True)
    for formula, warns in (("y ~ a", True), ("y ~ a * b", True), ("a ~ b", False)):
        panel.formula.entered.emit(formula)
        settle()
        assert ("p-values are too small" in notes.text()) == warns
