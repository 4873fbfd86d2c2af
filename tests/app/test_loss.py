from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt

from linexplorer.model.method import Method
from linexplorer_app.state import commands
from linexplorer_app.theme import LIGHT
from tests.app.driving import (
    choose,
    click,
    has_colour,
    hold,
    is_near,
    key,
    move,
    pixels,
    plane_data,
    press,
    release,
    settle,
    trace,
    type_into,
)
from tests.app.test_views import AWKWARD

DATA = plane_data()
X = np.column_stack([np.ones(30), DATA["a"], DATA["b"]])
UNUSUAL = [case for case in AWKWARD if case not in ("large", "missing", "dates", "leverage one")]


def handle_of(view, which=0):
    settle()
    return view.canvas.to_widget(view, view.panel.handles()[which].at)


def pull(view, dx, dy, which=0):
    start = handle_of(view, which)
    trace(view, [start, end := start + QPoint(dx, dy)])
    return end


def words(view):
    return " ".join(run.text for line in [*view.caption(), *view.footer()] for run in line)


def use(window, *method):
    commands.change_model(window.workspace, lambda model: replace(model, method=Method(*method)))
    settle()


def test_dragging_the_point_moves_the_line_in_scatter_and_is_one_undo_step(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "loss"])
    scatter, loss = window.view("scatter"), window.view("loss")
    start = handle_of(loss)
    press(loss, start)
    for step in (QPoint(10, 10), QPoint(25, 30)):
        move(loss, start + step)
        assert is_near(handle_of(loss), start + step)
        a, b = loss.panel.frame.point_at(loss.panel.handles()[0].at)
        on_line = scatter.panel.frame.pixels(np.array([[2.2], [a + 2.2 * b]]))[:, 0]
        assert has_colour(scatter, scatter.canvas.to_widget(scatter, on_line), LIGHT.guess)
        assert loss.panel.scene.height == pytest.approx(
            np.sum((DATA["y"] - X[:, :2] @ [a, b]) ** 2)
        )
    release(loss, start + step)
    window.workspace.undo()
    assert window.workspace.snapshot.guess is None


def test_dragging_the_line_or_a_row_in_scatter_moves_the_point_or_the_bowl(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "loss"])
    scatter, loss = window.view("scatter"), window.view("loss")
    before = pull(loss, 6, 6)
    pull(scatter, 0, 25)
    assert not is_near(handle_of(loss), before)
    shown = loss.panel.frame.point_at(loss.panel.handles()[0].at)
    assert_allclose(shown, window.workspace.snapshot.guess.coef)
    resting = window.fit.coef
    hold(scatter, 3, 0, -60)
    assert not np.allclose(window.fit.coef, resting)
    assert_allclose(loss.panel.scene.section.best, window.fit.coef)


@pytest.mark.parametrize("switches", [[], ["bowl"], ["centre", "scale"], ["orthogonalise"]])
def test_a_drag_puts_the_other_coefficients_at_their_best(open_window, switches):
    window = open_window(DATA, "y ~ a + b", ["loss"])
    loss = window.view("loss")
    for name in switches:
        getattr(loss, name).trigger()
    end = pull(loss, 20, 12, -1)
    assert is_near(handle_of(loss, -1), end)
    residuals = DATA["y"] - X @ window.workspace.snapshot.guess.coef
    assert residuals.sum() == pytest.approx(0, abs=1e-9)
    assert loss.panel.scene.rss_at(loss.panel.scene.point) == pytest.approx(residuals @ residuals)


def test_any_two_coefficients_can_be_chosen_and_are_remembered(open_window):
    loss, other = (open_window(DATA, "y ~ a + b", ["loss"]).view("loss") for _ in range(2))
    assert loss.panel.scene.section.shown == [1, 2]
    choose(loss.first, "b")
    choose(loss.second, "(Intercept)")
    other.restore(loss.settings())
    other.redraw()
    assert loss.panel.scene.section.shown == other.panel.scene.section.shown == [2, 0]


def test_the_contours_are_round_on_screen_only_once_centred_and_scaled(open_window):
    loss = open_window(DATA | {"a": 50 * DATA["a"]}, "y ~ a", ["loss"]).view("loss")

    def elongation():
        per_pixel = loss.panel.frame.shift(np.ones(2), Qt.KeyboardModifier.NoModifier)
        return np.linalg.cond(loss.panel.scene.section.contours.root * per_pixel)

    assert elongation() > 2
    assert "unequal scales" in words(loss)
    loss.centre.trigger()
    assert elongation() == pytest.approx(np.std(50 * DATA["a"]))
    loss.scale.trigger()
    assert elongation() == pytest.approx(1)
    assert "Round" in words(loss)


def test_the_point_slides_along_an_exact_trough_and_the_line_stays(open_window):
    window = open_window(DATA | {"b": DATA["a"]}, "y ~ a + b", ["loss"])
    loss = window.view("loss")
    pull(loss, 0, 8)
    before = window.workspace.snapshot.guess
    end = pull(loss, 30, 30)
    after = window.workspace.snapshot.guess
    assert is_near(handle_of(loss), end)
    assert after.coef[1] > before.coef[1] + 0.01
    assert after.rss == pytest.approx(before.rss)
    assert "trough" in words(loss)


def test_descent_walks_the_line_down_and_too_long_a_step_diverges(open_window, qtbot):
    window = open_window(DATA, "y ~ a", ["loss"])
    loss, workspace = window.view("loss"), window.workspace
    start = loss.panel.scene.height
    click(loss.walk.button)
    qtbot.waitUntil(lambda: workspace.snapshot.trial is not None)
    assert workspace.snapshot.trial.rss < start
    type_into(loss.walk.slider.field, "105%")
    qtbot.waitUntil(lambda: workspace.snapshot.trial.rss > start)
    assert "diverges" in words(loss)
    window.menus.views["loss"].trigger()
    assert workspace.snapshot.trial is None
    assert workspace.history.undo_label is None


@pytest.mark.parametrize("formula", ["y ~ a + b", "y ~ a + b + g", "y ~ 0 + a + b + I(a * b)"])
@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_the_ball_touches_the_contour_at_the_estimate(open_window, method, formula):
    window = open_window(DATA | {"w": 1 + DATA["b"]}, formula, ["loss"], weights="w")
    use(window, method, 0.3)
    scene = window.view("loss").panel.scene
    outline = scene.ball.outline()
    edge = np.linspace(outline[:, :-1], outline[:, 1:], 200).transpose(1, 0, 2).reshape(2, -1)
    rss, shown = scene.section.rss(edge), scene.section.shown
    assert_allclose(scene.coef_at(scene.estimate), window.fit.coef, atol=1e-9)
    assert rss.min() >= scene.rss_at(scene.estimate) * (1 - 1e-9) > scene.section.least
    assert_allclose(edge[:, rss.argmin()], scene.estimate, atol=0.04 * scene.ball.radius)
    assert ("held" in words(window.view("loss"))) == (len(window.fit.coef) > max(shown) + 1)
    assert "confidence" not in words(window.view("loss"))


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a + b", "y ~ 0 + a"])
def test_a_hidden_fit_is_not_given_away(open_window, formula):
    """Two data sets with different fits, but the same RSS for the line, look just the same."""
    y = np.sort(DATA["y"])
    pictures = []
    for each in (y, y[np.argsort(np.argsort(DATA["a"]))]):
        window = open_window(DATA | {"y": each}, formula, ["loss"])
        commands.set_guess(window.workspace, np.zeros(len(window.fit.coef)))
        window.workspace.set(hides_fit=True)
        pictures.append(pixels(loss := window.view("loss")))
    assert np.array_equal(*pictures)
    pull(loss, 20, 0)
    assert loss.panel.scene.point[0] > 0


def test_escape_cancels_a_drag(open_window):
    window = open_window(DATA, "y ~ 1", ["loss"])
    loss = window.view("loss")
    press(loss, start := handle_of(loss))
    move(loss, start + QPoint(30, 0))
    assert window.workspace.snapshot.guess
    key(loss, Qt.Key.Key_Escape)
    assert window.workspace.snapshot.guess is None


@pytest.mark.parametrize("case", UNUSUAL)
def test_every_switch_works_on_awkward_data(open_window, case):
    window = open_window(*AWKWARD[case], ["loss"])
    loss = window.view("loss")
    for step in ("descent", "bowl", "ridge", "ols", "centre", "scale", "bowl", "orthogonalise"):
        if loss.obstacle:
            return
        use(window, step, 0.1) if step in ("ridge", "ols") else getattr(loss, step).trigger()
        assert "–" not in words(loss)
        assert np.isfinite(loss.panel.handles()[0].at).all()
        loss.repaint()
    pull(loss, 9, 9)


def test_weights_are_in_the_gradient_and_the_hessian(open_window):
    view = open_window(DATA, "y ~ a", ["loss"], weights="b").view("loss")
    assert "−2XᵀW(y − Xβ)" in words(view)
    assert "2XᵀWX" in words(view)


def test_earlier_tries_are_dropped_when_the_model_loses_a_column(open_window):
    window = open_window(DATA | {"g": ["p", "q"] * 14 + ["r"] * 2}, "y ~ a + g", ["loss"])
    workspace, loss = window.workspace, window.view("loss")
    commands.set_guess(workspace, np.zeros(4))
    workspace.set(hides_fit=True, selection=np.array([28, 29]))
    pull(loss, 20, 0)
    commands.toggle_exclusion(workspace)
    settle()
    assert len(window.fit.coef) == 3
    assert not loss.obstacle
