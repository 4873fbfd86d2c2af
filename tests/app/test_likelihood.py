import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from scipy import stats

from linexplorer_app.state import commands
from linexplorer_app.theme import LIGHT
from tests.app.driving import hold, key, pixels, plane_data, settle, trace, type_into

DATA = plane_data()


def shown_log(view):
    settle()
    return float(re.search(r"\) = (\S+)", view.caption()[0][0].text)[1].replace("−", "-"))


def pull(view, panel, dx, dy):
    start = view.canvas.to_widget(view, panel.handles()[0].at)
    trace(view, [start, start + QPoint(dx, dy)])


def test_it_opens_at_the_maximum_and_follows_the_line_and_sigma(open_window):
    window = open_window(DATA, "y ~ a", ["likelihood", "loss"])
    view = window.view("likelihood")
    assert shown_log(view) == pytest.approx(window.fit.log_likelihood, abs=0.01)
    pull(view, view.panel, 0, -30)
    type_into(view.slider.field, "2.5")
    a, b = coef = window.workspace.snapshot.guess.coef
    expected = stats.norm.logpdf(DATA["y"], a + b * DATA["a"], 2.5).sum()
    assert shown_log(view) == pytest.approx(expected, abs=0.01)
    assert_allclose(window.view("loss").panel.scene.point, coef)
    view.best_sigma.trigger()
    assert view.state.sigma**2 == pytest.approx(np.mean((DATA["y"] - a - b * DATA["a"]) ** 2))
    view.best_line.trigger()
    assert shown_log(view) == pytest.approx(window.fit.log_likelihood, abs=0.01)


def test_the_peak_over_the_slope_stays_put_as_sigma_slides(open_window):
    window = open_window(DATA, "y ~ a + b", ["likelihood"])
    view = window.view("likelihood")
    for _ in range(3):
        sigma = view.state.sigma
        key(view.slider.track, Qt.Key.Key_PageDown)
        assert view.state.sigma < sigma
        at_the_peak = shown_log(view)
        assert view.along_slope.position == window.fit.coef[1]
        for side in (-14, 14):
            pull(view, view.along_slope, side, 0)
            assert shown_log(view) < at_the_peak
            window.workspace.undo()
            settle()


def test_sigma_can_be_dragged_is_remembered_and_lapses_with_another_response(open_window):
    window, other = (open_window(DATA, "y ~ a", ["likelihood"]) for _ in range(2))
    view, sigma = window.view("likelihood"), window.view("likelihood").state.sigma
    pull(view, view.along_variance, 30, 0)
    other.view("likelihood").restore(view.settings())
    other.view("likelihood").redraw()
    assert other.view("likelihood").state.sigma == view.state.sigma > sigma
    commands.change_formula(window.workspace, lambda _: "log(y) ~ a")
    assert shown_log(view) == pytest.approx(window.fit.log_likelihood, abs=0.01)


def test_it_is_exact_while_a_drag_changes_a_weight(open_window):
    window = open_window(DATA, "y ~ a", ["likelihood"], weights="a")
    view, before = window.view("likelihood"), window.fit.log_likelihood
    hold(view, 2, 40, -20)
    assert view.state.log == pytest.approx(window.fit.log_likelihood)
    assert view.state.log != pytest.approx(before)


def test_each_point_lies_its_own_residual_from_the_users_line(open_window):
    window = open_window(DATA, "y ~ a + b", ["likelihood"])
    view = window.view("likelihood")
    commands.set_guess(window.workspace, np.array([18.0, 2.0, 0.0]))
    settle()
    _, height, foot = view.panel.coordinates(window.fit.observations.batch(np.arange(30)))
    assert_allclose(height - foot, DATA["y"] - 18 - 2 * DATA["a"])


def test_bars_are_as_long_as_the_densities(open_window):
    window = open_window({"x": [0, 1, 2, 3], "y": [0.6, 0, 3, 2.2]}, "y ~ x", ["likelihood"])
    view, lengths = window.view("likelihood"), []
    is_bar = np.abs(pixels(view) - QColor(LIGHT.residual).getRgb()[:3]).max(axis=2) < 30
    for row in (0, 1):
        x, y = view.position_of(row).toTuple()
        lengths.append(np.flatnonzero(is_bar[y, x:]).max() - 2)
    densities = stats.norm.pdf(window.fit.residuals[:2], scale=view.state.sigma)
    assert lengths[1] / lengths[0] == pytest.approx(densities[1] / densities[0], abs=0.04)
