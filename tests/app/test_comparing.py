import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtWidgets import QApplication

import linexplorer as lx
from linexplorer.data.generator import Recipe
from linexplorer.document.document import Document
from linexplorer_app.panels.split import SplitPanel
from linexplorer_app.state import commands
from linexplorer_app.theme import LIGHT
from linexplorer_app.views.flexibility import scene
from tests.app.driving import (
    choose,
    click,
    drag,
    finish_work,
    handle_at,
    has_colour,
    hold,
    hover,
    key,
    move,
    plane_data,
    press,
    release,
    settle,
    tap,
    trace,
    type_into,
)

DATA = plane_data(40)


def use(window, formula):
    commands.change_formula(window.workspace, lambda _: formula)
    settle()


def page(view):
    return [
        " ".join(" ".join(c.words.text for c in line.cells).split()) for line in view.panel.lines
    ]


def test_a_click_or_a_drag_chooses_the_curve_in_one_step(open_window):
    window = open_window(DATA, "y ~ a + b", ["scatter", "flexibility"])
    view = window.view("flexibility")
    finish_work(window)
    curves = view.running.latest
    click(view, handle_at(view, "Degree 3"))
    assert window.fit.formula == "y ~ poly(a, 3) + b"
    assert curves.steps[2].training.mean == pytest.approx(np.mean(window.fit.residuals**2))
    press(view, handle_at(view, "Degree 3"))
    for size in (5, 3, 7):
        move(view, at := handle_at(view, f"Degree {size}"))
        assert window.view("scatter").snapshot.fit.formula == f"y ~ poly(a, {size}) + b"
    release(view, at)
    assert view.running.latest is curves
    for before in ("y ~ poly(a, 3) + b", "y ~ a + b"):
        window.workspace.undo()
        assert window.fit.formula == before


def test_escape_gives_the_curve_back(open_window):
    window = open_window(DATA, "y ~ a + b", ["flexibility"])
    view = window.view("flexibility")
    choose(view.predictor, "b")
    choose(view.kind, "spline")
    finish_work(window)
    press(view, handle_at(view, "Freedom 1"))
    move(view, at := handle_at(view, "Freedom 4"))
    assert window.fit.formula == "y ~ a + ns(b, 4)"
    key(view, Qt.Key.Key_Escape)
    release(view, at)
    assert (window.fit.formula, window.workspace.history.undo_label) == ("y ~ a + b", None)


def test_only_generated_data_has_bias_and_variance(open_window):
    window = open_window(DATA, "y ~ a", ["flexibility"])
    view = window.view("flexibility")
    assert view.canvas.panels == [view.errors]
    window.workspace.commit("generate", Document.generated(Recipe(n=50, noise=2), "generated"))
    finish_work(window)
    assert view.canvas.panels == [view.errors, view.parts]
    assert_allclose(view.running.latest.steps[0].parts, [0, 4 * 2 / 50, 4], atol=1e-12)
    tap(window, view.shows_parts)
    assert (view.canvas.panels, view.settings()["parts"]) == ([view.errors], False)


def test_the_views_wait_for_a_drag_and_then_catch_up(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "flexibility", "compare"])
    scatter, curves, compare = map(window.view, ["scatter", "flexibility", "compare"])
    finish_work(window)
    end = hold(scatter, 0, 0, -60)
    assert all("released" in view.caption()[1][0].text for view in (curves, compare))
    release(scatter, end)
    finish_work(window)
    assert compare.panel.comparison.aic == pytest.approx([window.fit.aic])
    assert curves.running.latest.steps[0].training.mean == pytest.approx(
        np.mean(window.fit.residuals**2)
    )


def test_long_work_can_be_stopped_and_started_again(open_window, qtbot, monkeypatch):
    gate, steps_of = threading.Event(), scene.flexibility

    def slowly(*arguments):
        for step in steps_of(*arguments):
            yield step
            gate.wait(10)

    monkeypatch.setattr(scene, "flexibility", slowly)
    view = open_window(plane_data(3000), "y ~ a", ["flexibility"]).view("flexibility")
    qtbot.waitUntil(lambda: view.indicator.isVisible() and view.running.is_current)
    click(view.indicator.cancel)
    gate.set()
    assert (len(view.running.latest.steps), view.state_of_work) == (1, "Stopped before the end")
    click(view.restart)
    qtbot.waitUntil(lambda: view.running.is_finished, timeout=20_000)
    assert len(view.running.latest.steps) == 12


def test_pinning_choosing_and_unpinning(open_window):
    data = DATA | {"b": np.where(np.arange(40) < 3, np.nan, DATA["b"])}
    window = open_window(data, "y ~ a", ["compare"])
    view, workspace = window.view("compare"), window.workspace
    view.pin.trigger()
    use(window, "y ~ a + b")
    assert view.caption()[0][0].text.startswith("Both models use the same 37 rows; 3 ")
    assert f"A within B {lx.fit('y ~ a + b', data).t[2] ** 2:.2f} 1 and 34" in "\n".join(page(view))
    click(view, handle_at(view, "Pin B"))
    click(view, handle_at(view, "Use A"))
    assert (window.fit.formula, view.pin.isChecked()) == ("y ~ a", True)
    click(view, handle_at(view, "Unpin B"))
    assert view.caption()[0][0].text == "40 rows"
    workspace.undo()
    assert [model.formula for model in workspace.document.pinned] == ["y ~ a", "y ~ a + b"]
    workspace.undo()
    assert window.fit.formula == "y ~ a + b"


def test_the_forest_has_the_intervals_to_scale_and_the_tables_copy(open_window):
    window = open_window(DATA, "y ~ a", ["compare"])
    view, fits = window.view("compare"), [window.fit]
    view.pin.trigger()
    use(window, "y ~ a + b")
    fits.append(window.fit)
    drawn = np.array(
        [line.tree.x - line.tree.zero for line in view.panel.lines if line.tree and line.cells][2:4]
    )
    slopes = np.array([[fit.coef[1], fit.low[1], fit.high[1]] for fit in fits])
    assert_allclose(drawn / drawn.max(), slopes / slopes.max())
    view.copy.trigger()
    assert f"\nb\tB\t{window.fit.coef[2]:.3f}\t" in QGuiApplication.clipboard().text()


def test_a_long_comparison_scrolls(open_window):
    data = {f"x{j}": v for j, v in enumerate(np.random.default_rng(0).normal(size=(40, 60)))}
    view = open_window(data, "x0 ~ .", ["compare"]).view("compare")
    bar, at = view.panel.frame.bar, QPointF(200, 300)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(view, QWheelEvent(at, at, QPoint(), QPoint(0, -120), *plain, False))
    wheeled = bar.value()
    trace(view, [QPoint(200, 300), QPoint(200, 260)])
    assert bar.isVisible()
    assert 0 < wheeled == bar.value() - 40


def test_held_out_rows_are_marked_and_can_be_moved_without_moving_the_fit(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "residuals", "data"])
    panel, scatter = window.findChild(SplitPanel), window.view("scatter")
    choose(panel.kind, "at random")
    type_into(panel.share.field, "20%")
    type_into(panel.seed.field, "3")
    held = window.workspace.snapshot.study.held_out
    row, coef = int(held[0]), window.fit.coef
    assert_allclose(
        coef[::-1], np.polyfit(np.delete(DATA["a"], held), np.delete(DATA["y"], held), 1)
    )
    assert window.statusBar().rows.text() == "32 rows used  ·  □ 8 held out"
    assert window.view("data").grid.sheet.headerData(row, Qt.Orientation.Vertical) == f"□ {row + 1}"
    for view in (scatter, window.view("residuals")):
        assert has_colour(view, view.position_of(row), LIGHT.held_out, reach=5)
    hover(scatter, scatter.position_of(row))
    assert window.workspace.snapshot.hover == row
    drag(scatter, row, 0, -30)
    assert window.table["y"][row] > DATA["y"][row]
    assert_allclose(window.fit.coef, coef)


def test_a_held_out_row_of_a_level_that_was_not_fitted_has_no_residual(open_window):
    data = DATA | {"g": ["new", *DATA["g"][1:]], "set": ["test"] * 5 + ["train"] * 35}
    window = open_window(data, "y ~ a + g", ["residuals"])
    choose(window.findChild(SplitPanel).kind, "by set")
    assert window.view("residuals").position_of(1)
    with pytest.raises(LookupError):
        window.view("residuals").position_of(0)


def test_a_split_by_a_column_guesses_its_test_value(open_window):
    data = DATA | {"set": ["test"] * 25 + ["train"] * 15, "fold": np.arange(40) % 9 > 1}
    window = open_window(data, "y ~ a", ["flexibility"])
    panel = window.findChild(SplitPanel)
    assert panel.kind.options[2:] == ["by g", "by set", "by fold"]
    choose(panel.kind, "by fold")
    assert window.fit.n == 30
    choose(panel.kind, "by set")
    assert window.fit.n == 15
    choose(panel.value, "train")
    finish_work(window)
    assert window.view("flexibility").running.latest.steps[0].held_out.n == 15
    choose(panel.kind, "(none)")
    assert window.fit.n == 40
