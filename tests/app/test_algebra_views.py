import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication

import linexplorer as lx
from linexplorer.theory.notation import Lit
from linexplorer.wording import number
from linexplorer_app.controls import typeset
from linexplorer_app.views.hat import cells
from tests.app.driving import (
    choose,
    click,
    has_colour,
    hold,
    hover,
    key,
    move,
    pixels,
    plane_data,
    press,
    release,
    trace,
)
from tests.app.test_views import AWKWARD

DATA = plane_data()


def on(view, point):
    return view.canvas.to_widget(view, np.array(point))


def leave(view):
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))


@pytest.fixture
def formulas(open_window, qtbot):
    window = open_window(DATA, "y ~ a", ["scatter", "formulas"])
    view = window.view("formulas")
    qtbot.waitUntil(lambda: bool(view.page.marks))
    return window, view


def test_the_formulas_follow_a_drag_without_being_set_again(formulas, monkeypatch):
    window, view = formulas
    before = list(view.page.texts)
    monkeypatch.setattr(typeset, "_set", lambda *_: pytest.fail("it was set again"))
    end = hold(window.view("scatter"), 3, 30, -60)
    assert view.page.texts[2] == number(window.fit.coef[1]) != before[2]
    release(window.view("scatter"), end)


def test_a_symbol_under_the_mouse_is_lit(formulas):
    window, view = formulas
    mark = next(m for m in view.page.marks if getattr(m.part, "latex", "") == r"\bar{x}")
    hover(view, on(view, view.page.area_of(mark).center().toTuple()))
    assert window.workspace.snapshot.lit == Lit("x mean", 1)
    leave(view)
    assert window.workspace.snapshot.lit is None


def test_the_chosen_formulas_are_copied(formulas):
    window, view = formulas
    choose(view.topic, "Slope and intercept")
    view.copy.trigger()
    text = QApplication.clipboard().text()
    assert f"= {window.fit.coef[0]:.2f} \\]" in text
    assert "bmatrix" not in text


def test_long_formulas_scroll(open_window, qtbot):
    view = open_window(*AWKWARD["curved"], ["formulas"]).view("formulas")
    qtbot.waitUntil(lambda: bool(view.page.marks))
    last = view.page.marks[-1]
    assert not view.page.room.contains(view.page.area_of(last))
    start = on(view, view.page.handles()[0].at) + QPoint(0, 5)
    trace(view, [start, start + QPoint(0, 2000)])
    assert view.page.room.contains(view.page.area_of(last))


def dense_hat(table, *names):
    x = np.column_stack([np.ones(len(table)), *(table[name] for name in names)])
    return x @ np.linalg.pinv(x)


def test_the_heat_map_is_h_in_the_chosen_order_and_follows_a_drag(open_window):
    window = open_window(DATA, "y ~ a + b", ["scatter", "hat"])
    view, scatter = window.view("hat"), window.view("scatter")
    choose(view.order, "b")
    order = np.argsort(DATA["b"])
    before = view.map.cells.entries
    assert_allclose(before, dense_hat(window.table, "a", "b")[order][:, order], atol=1e-12)
    deepest = int(window.fit.leverage.argmax())
    assert has_colour(view, view.position_of(deepest), view.snapshot.theme.fit)
    end = hold(scatter, 3, 40, 0)
    during = view.map.cells.entries
    release(scatter, end)
    assert_allclose(during, dense_hat(window.table, "a", "b")[order][:, order], atol=1e-12)
    assert np.abs(during - before).max() > 1e-3


def test_pointing_at_a_row_of_h_weighs_it_in_the_scatter_plot(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "hat"])
    view = window.view("hat")
    hover(view, QPoint(view.position_of(2).x(), view.position_of(9).y()))
    assert window.workspace.snapshot.weighed == 9
    weight = number(dense_hat(window.table, "a")[9, 2], 3, view.map.limit)
    assert view.footer()[0][0].text == f"Row 3 weighs {weight} in the ŷ of Row 10"
    leave(view)
    assert window.workspace.snapshot.weighed is None


def test_a_large_h_is_only_computed_where_it_is_on_screen(open_window, qtbot, monkeypatch):
    sizes, block = [], cells.hat_block
    monkeypatch.setattr(cells, "hat_block", lambda f, *b: sizes.extend(map(len, b)) or block(f, *b))
    data = plane_data(60_000)
    view = open_window(data, "y ~ a", ["hat"]).view("hat")
    qtbot.waitUntil(lambda: bool(view.canvas.panels))
    assert view.map.cells.down.step > 100
    view.map.frame.zoom(3000, np.array(view.map.frame.area.topLeft().toTuple()))
    view.canvas.refresh()
    assert view.map.cells.down.rows.tolist() == np.argsort(data["a"])[:20].tolist()
    assert max(sizes) < view.height()


def finish(view):
    view.player.animation.setCurrentTime(view.player.animation.duration())


def heights(view):
    return np.array([view.position_of(row).toTuple() for row in range(30)]).T


def test_the_steps_lead_to_the_coefficient(open_window):
    window = open_window(DATA, "y ~ a + b", ["orthogonalise"])
    view = window.view("orthogonalise")
    assert view.page.texts[2] == number(DATA["y"].mean())
    for _ in range(3):
        click(view.player.widgets[2])
    view.player.animation.setCurrentTime(0)
    assert np.corrcoef(heights(view)[1], DATA["b"])[0, 1] < -0.9999
    finish(view)
    left = lx.fit("b ~ a", DATA).residuals
    assert np.corrcoef(heights(view)[1], left)[0, 1] < -0.9999
    click(view.player.widgets[2])
    assert np.corrcoef(heights(view)[0], left)[0, 1] > 0.9999
    assert view.page.texts[2] == number(window.fit.coef[2])
    assert view.page.texts[-1] == number(window.fit.se[2] ** 2)
    click(view.player.widgets[2])
    assert set(map(number, window.fit.coef)) <= set(view.page.texts)


def test_keys_reach_the_columns_and_the_rows_of_h(open_window):
    window = open_window(DATA, "y ~ a + b", ["orthogonalise", "hat"])
    view, hat = window.view("orthogonalise"), window.view("hat")
    for each in (Qt.Key.Key_H, Qt.Key.Key_H, Qt.Key.Key_Right):
        key(view, each)
    assert view.working.basis.order == [0, 2, 1]
    for each in (Qt.Key.Key_H, Qt.Key.Key_Down, Qt.Key.Key_Down):
        key(hat, each)
    assert window.workspace.snapshot.weighed == np.argsort(DATA["a"])[17]


def test_play_goes_through_every_step_and_stops(open_window, qtbot):
    view = open_window(DATA, "y ~ a", ["orthogonalise"]).view("orthogonalise")
    view.player.animation.setDuration(10)
    view.player.pause.setInterval(0)
    click(view.player.widgets[1])
    qtbot.waitUntil(lambda: not view.player.run.isChecked())
    assert (view.working.step.kind, view.player.progress) == ("substitute", 1)


def test_columns_are_reordered_by_dragging(open_window):
    window = open_window(DATA, "y ~ a + b", ["orthogonalise"])
    view = window.view("orthogonalise")
    view.restore({"step": 5})
    view.redraw()
    ones, a, b = (on(view, handle.at) for handle in view.columns.handles())
    press(view, a)
    move(view, b)
    assert view.working.basis.order == [0, 2, 1]
    key(view, Qt.Key.Key_Escape)
    release(view, b)
    assert view.working.basis.order == [0, 1, 2]
    trace(view, [b, ones])
    assert view.page.texts[2] == number(window.fit.coef[1])
    assert view.settings()["order"] == ["(Intercept)", "b", "a"]


@pytest.mark.parametrize(
    "case", ["one row", "as many rows as columns", "constant x", "zero y", "extreme units"]
)
def test_every_kind_of_step_draws_on_awkward_data(open_window, case):
    view = open_window(*AWKWARD[case], ["orthogonalise"]).view("orthogonalise")
    for step in [] if view.obstacle else {1, *range(view.player.count)[-3:]}:
        view.player.track.setValue(step)
        finish(view)
        view.grab()
    assert pixels(view).std() > 1
