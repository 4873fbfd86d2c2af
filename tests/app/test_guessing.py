from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

import linexplorer as lx
from linexplorer.document.split import Split
from linexplorer.theory.notation import Lit
from linexplorer_app.theme import LIGHT
from tests.app.driving import (
    SHIFT,
    click,
    drag_handle,
    handle_at,
    has_colour,
    hold,
    hold_handle,
    is_near,
    key,
    move,
    pixels,
    plane_data,
    press,
    release,
    settle,
    tap,
)

DATA = plane_data()
Key = Qt.Key


def guessing(open_window, formula="y ~ a", views=("scatter",)):
    window = open_window(DATA, formula, views)
    tap(window, (view := window.view(views[0])).guessing.switch)
    return window, view


def guess(window):
    return window.workspace.snapshot.guess


def test_a_handle_follows_the_mouse_in_one_undo_step(open_window):
    window, view = guessing(open_window)
    start, other = guess(window).coef, handle_at(view, "Your line, handle 1")
    end = hold_handle(view, "Your line, handle 2", 0, -60)
    assert is_near(handle_at(view, "Your line, handle 2"), end)
    assert is_near(handle_at(view, "Your line, handle 1"), other)
    release(view, end)
    assert guess(window).rss == pytest.approx(
        np.sum((DATA["y"] - np.polyval(guess(window).coef[::-1], DATA["a"])) ** 2)
    )
    key(view, Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert_allclose(guess(window).coef, start)


def test_escape_puts_the_line_back(open_window):
    window, view = guessing(open_window)
    start = guess(window).coef
    end = hold_handle(view, "Your line, handle 2", 0, -60)
    key(view, Key.Key_Escape)
    release(view, end)
    assert_allclose(guess(window).coef, start)


def test_a_plane_has_three_handles(open_window):
    window, view = guessing(open_window, "y ~ a + b", ["plane"])
    others = [handle_at(view, f"Your plane, handle {k}") for k in (1, 2)]
    drag_handle(view, "Your plane, handle 3", 0, -40)
    assert guess(window).coef[2] > 0.1
    assert others == [handle_at(view, f"Your plane, handle {k}") for k in (1, 2)]


def test_hide_guess_and_reveal(open_window):
    window, view = guessing(open_window, views=["scatter", "summary"])
    fit_colour = np.array([0xD5, 0x5E, 0x00])

    def shows_the_fit():
        return (np.abs(pixels(view)[: view.height() // 2] - fit_colour).sum(axis=2) < 20).any()

    tap(window, view.guessing.hide)
    assert not shows_the_fit()
    click(window.view("summary").findChild(QPushButton))
    assert shows_the_fit()
    assert window.view("summary").obstacle is None


def test_shift_to_the_mean_and_the_best_constant(open_window):
    window, view = guessing(open_window)
    tap(window, view.guessing.level)
    tap(window, view.guessing.shift)
    assert_allclose(guess(window).coef, [DATA["y"].mean(), 0])
    tap(window, view.guessing.absolute)
    assert view.guessing.best_constant() == ("median", pytest.approx(np.median(DATA["y"])))
    drag_handle(view, "Your line, handle 1", 0, -40)
    assert guess(window).coef[0] > DATA["y"].mean()
    assert guess(window).coef[1] == 0


def test_in_standard_units_the_slope_on_screen_is_r(open_window):
    view = open_window(DATA, "y ~ a", ["scatter"]).view("scatter")
    view.shows.standard.trigger()
    x, y = np.array([view.position_of(row).toTuple() for row in range(30)]).T
    r = np.corrcoef(DATA["a"], DATA["y"])[0, 1]
    assert -np.polyfit(x, y, 1)[0] == pytest.approx(r, abs=0.01)
    assert view.footer()[0][1].text == f" = r = {r:.3f}"


def test_y_dragged_across_the_plane_leaves_the_line(open_window):
    window = open_window(DATA, "y ~ a", ["projection", "scatter"])
    view, scatter, before = window.view("projection"), window.view("scatter"), window.fit
    row = int(np.abs(before.residuals - 1).argmin())
    place = scatter.position_of(row)
    end = hold_handle(view, "The tip of y", 0, -12)
    assert scatter.position_of(row).y() < place.y() - 10
    assert has_colour(scatter, scatter.position_of(row), "#0072b2")
    sigma = window.fit.sigma
    release(view, end)
    fresh = lx.fit("y ~ a", window.table)
    assert_allclose([*fresh.coef, fresh.sigma], [*before.coef, sigma])
    assert sigma > 1.2 * before.sigma


def test_y_dragged_along_the_plane_leaves_the_residuals(open_window):
    window = open_window(DATA, "y ~ a", ["projection", "residuals"])
    before = window.fit
    drag_handle(window.view("projection"), "The tip of y", -30, 8)
    assert_allclose(lx.fit("y ~ a", window.table).residuals, before.residuals, atol=1e-9)
    assert not np.allclose(window.fit.coef, before.coef, rtol=0.01)
    window.menus.undo.trigger()
    assert_allclose(window.table["y"], DATA["y"])


def test_the_own_line_is_a_vector_in_the_plane(open_window):
    window, _ = guessing(open_window, views=["scatter", "projection"])
    view, before = window.view("projection"), guess(window).coef
    drag_handle(view, "Your line", -40, 10)
    assert not np.allclose(guess(window).coef, before)
    distance = np.linalg.norm(view.panel.picture.y - view.panel.guessed)
    assert distance**2 == pytest.approx(guess(window).rss)


def test_an_outlier_pulls_least_squares_and_not_the_median(open_window):
    window = open_window(DATA, "y ~ a", ["scatter"])
    view, row = window.view("scatter"), int(window.fit.residuals.argmax())
    for name in ("huber", "median"):
        view.remembered[name].trigger()
    before = [fit.coef for fit in (window.fit, *view.rivals.fits.values())]
    end = hold(view, row, 0, -150)
    during = [fit.coef for fit in (window.fit, *view.rivals.fits.values())]
    release(view, end)
    squares, huber, median = np.abs(np.subtract(during, before)).sum(axis=1)
    assert median < 1e-9
    assert huber < squares / 2
    assert_allclose(during[1], lx.fit("y ~ a", window.table, method="huber").coef, rtol=1e-3)


@pytest.mark.parametrize("kind", ["x", "y", "fitted", "residuals", "x mean", "coefficient"])
def test_a_symbol_lights_its_part_of_the_plot(open_window, kind):
    window = open_window(DATA, "y ~ a", ["scatter"])
    before = pixels(window.view("scatter"))
    window.workspace.set(lit=Lit(kind))
    changed = (after := pixels(window.view("scatter")))[(after != before).any(axis=2)]
    assert ((changed[:, 0] > 240) & (changed[:, 2] < 110)).sum() > 100


def test_keys_step_through_points_and_reach_handles(open_window):
    window, view = guessing(open_window)
    view.setFocus()
    for which in (Key.Key_Period, Key.Key_Period, Key.Key_Period, Key.Key_Comma):
        key(view, which)
    assert view.accessibleDescription().startswith("30 points; ŷ = ")
    assert view.accessibleDescription().endswith("Row 2 selected")
    key(view, Key.Key_Up, SHIFT)
    assert list(np.flatnonzero(window.table["y"] > DATA["y"])) == [1]
    key(view, Key.Key_H)
    key(view, Key.Key_Up, SHIFT)
    settle()
    assert guess(window).coef[1] < 0


def test_the_game_is_saved(open_window, tmp_path):
    window, view = guessing(open_window)
    drag_handle(view, "Your line, handle 2", 0, -60)
    tap(window, view.guessing.hide)
    window.save(tmp_path / "game.linx")
    again = open_window(tmp_path / "game.linx")
    assert_allclose(guess(again).coef, guess(window).coef)
    assert again.workspace.snapshot.hides_fit


@pytest.mark.parametrize(
    ("name", "handle"), [("scatter", "Your line, handle 2"), ("projection", "The tip of y")]
)
def test_a_model_that_arrives_while_a_handle_is_held_is_left_alone(open_window, name, handle):
    window, _ = guessing(open_window, views=["scatter", "projection"])
    view, before = window.view(name), window.workspace.document
    press(view, at := handle_at(view, handle))
    window.workspace.commit(
        "", before.with_model(before.model.with_formula("y ~ a + b", window.table))
    )
    move(view, at + QPoint(20, -20))
    release(view, at + QPoint(20, -20))
    assert (window.workspace.document.guess, window.workspace.document.changes) == (
        before.guess,
        [],
    )


def test_a_robust_line_stays_in_place_while_it_catches_up(open_window, monkeypatch):
    window = open_window(DATA, "y ~ a + g", ["scatter"])
    view = window.view("scatter")
    view.remembered["huber"].trigger()
    (earlier,) = view.rivals.fits.values()
    monkeypatch.setattr(view.rivals.running, "ask", lambda *_: None)
    window.workspace.commit(
        "", replace(window.workspace.document, split=Split(column="g", value="red"))
    )
    settle()
    assert list(view.rivals.fits.values()) == [earlier]
    height = lx.Regression.of(earlier).predict({"a": [3], "g": ["blue"]}).fit[0]
    at = view.canvas.to_widget(view, view.panel.frame.pixel(3, height))
    assert has_colour(view, at, LIGHT.groups[2], reach=8)


@pytest.mark.parametrize(("formula", "count"), [("y ~ a + g", 4), ("y ~ a * g", 6)])
def test_each_group_is_guessed_from_nothing_by_its_own_handles(open_window, formula, count):
    window, view = guessing(open_window, formula)
    assert_allclose(guess(window).coef[1:], 0, atol=1e-9)
    names = [f"Your line, handle {k + 1}" for k in range(count)]
    assert [handle.name for handle in view.panel.handles()] == [*names, "Your line"]
    for k, name in enumerate(names):
        wanted = {each: handle_at(view, each) for each in names}
        wanted[name] += QPoint(0, -15 - 5 * k)
        drag_handle(view, name, 0, -15 - 5 * k)
        assert all(is_near(handle_at(view, each), at) for each, at in wanted.items())


def test_the_hidden_fit_is_not_told_by_terms_without_a_handle(open_window):
    window, view = guessing(open_window, "y ~ a + b + g", ["plane"])
    tap(window, view.guessing.hide)
    assert view.guessing.hide.text() == "Reveal the fit"
    assert view.caption()[0][0].text.endswith(" b + …")
