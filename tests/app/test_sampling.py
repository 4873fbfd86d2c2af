import gc
import json
import tracemalloc
import weakref
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint

import linexplorer as lx
from linexplorer.data.generator import Recipe, generate
from linexplorer.progress import unwatched
from linexplorer.theory.sampling.gauss_markov import THEOREM, Scenario
from linexplorer_app.state import commands
from linexplorer_app.views.sampling import request
from linexplorer_app.views.sampling.request import Source
from tests.app.driving import (
    choose,
    click,
    finish_work,
    has_colour,
    hold,
    pixels,
    plane_data,
    press_button,
    release,
    settle,
)
from tests.app.test_views import AWKWARD

DATA = plane_data()


def finished(view):
    finish_work(view)
    return view.result


def open_race(view):
    click(view.tabs, view.tabs.tabRect(1).center())


def test_it_opens_with_samples_from_the_generator(open_window):
    view = open_window(views=["sampling"]).view("sampling")
    assert (len(view.result), view.source.currentText()) == (100, "From the generator")
    assert_allclose(view.result.population.truth, [4, 5])
    assert view.canvas.panels == [view.fan, view.histogram, view.cloud, view.ladder]
    truth = view.canvas.to_widget(view, view.cloud.frame.pixels(np.array([[5.0], [4.0]]))[:, 0])
    assert has_colour(view, truth, view.snapshot.theme.truth, 1)
    assert not has_colour(view, truth + QPoint(30, 0), view.snapshot.theme.truth)


def test_each_button_draws_new_samples_and_one_more_keeps_them(open_window):
    view = open_window(DATA, "y ~ a", ["sampling"]).view("sampling")
    assert view.source.currentText() == "From the fit"
    firsts = set()
    for size in (10_000, 1000, 100, 1, 1):
        press_button(view, f"{size:,}")
        assert len(finished(view)) == size
        assert f"{view.result.coverage(1):.1%} cover the truth" in view.accessibleDescription()
        firsts.add(view.result.coef[0, 1])
    assert len(firsts) == 5
    before = view.result.coef
    press_button(view, "+1")
    assert_allclose(view.result.coef[:-1], before)


def test_settings_bring_the_same_samples_back(open_window):
    first, second = (open_window(views=["sampling"]).view("sampling") for _ in range(2))
    choose(first.source, "From the fit")
    press_button(first, "1,000")
    second.restore(json.loads(json.dumps(first.settings())))
    second.redraw()
    assert_array_equal(finished(first).coef, finished(second).coef)
    assert len(second.result) == 1000


def test_a_transformed_response_falls_back_on_the_fit_and_says_so(open_window):
    window = open_window(views=["sampling"])
    view = window.view("sampling")
    commands.change_formula(window.workspace, lambda _: "log(y) ~ x")
    settle()
    assert_allclose(view.result.population.truth, window.fit.coef)
    assert "not about this response" in view.describe()
    commands.change_formula(window.workspace, lambda _: "y ~ x")
    commands.change_recipe(window.workspace, lambda recipe: replace(recipe, curvature=1.0))
    settle()
    assert "lacks the curvature" in view.describe()


def test_shuffling_gives_a_p_value_for_the_chosen_slope(open_window):
    window = open_window(DATA, "y ~ a + b + g", ["sampling"])
    view = window.view("sampling")
    choose(view.source, "Shuffle y")
    choose(view.coefficient, "ggreen")
    press_button(view, "10,000")
    assert finished(view).p_value == pytest.approx(window.fit.p[3], abs=0.02)
    assert f"p = {view.result.p_value:.4f}" in view.describe()


def test_shuffling_without_an_intercept_offers_a_way_back(open_window):
    view = open_window(DATA, "y ~ 0 + a", ["sampling"]).view("sampling")
    choose(view.source, "Shuffle y")
    press_button(view, view.obstacle.remedy)
    assert (view.obstacle, len(view.result)) == (None, 100)


def test_small_data_follows_a_drag(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "sampling"])
    before = window.fit.coef
    end = hold(window.view("scatter"), 0, 0, -60)
    assert window.fit.coef[1] != before[1]
    assert_allclose(window.view("sampling").result.population.truth, window.fit.coef)
    release(window.view("scatter"), end)


def test_a_long_simulation_fills_in_and_can_be_stopped(open_window, qtbot):
    window = open_window(plane_data(60_000), "y ~ a", ["scatter", "sampling"])
    view, scatter = window.view("sampling"), window.view("scatter")
    finished(view)
    press_button(view, "10,000")
    qtbot.waitUntil(lambda: view.running.is_current)
    early = len(view.result)
    qtbot.waitUntil(lambda: len(view.result) > early)
    press_button(view, "Stop")
    kept = finished(view)
    assert early < len(kept) == view.settings()["count"] < 10_000
    assert f"Stopped at {len(kept):,} of 10,000" in view.describe()
    assert not view.stop.isVisible()

    end = hold(scatter, 0, 0, -60)
    assert (view.result, view.running.worker.is_busy) == (kept, False)
    assert "before this move" in view.describe()
    release(scatter, end)
    qtbot.waitUntil(lambda: view.result.space.fit is window.fit)


def test_the_race_states_the_theorem_and_who_wins(open_window):
    view = open_window(DATA, "y ~ a", ["sampling"]).view("sampling")
    open_race(view)
    assert THEOREM in view.describe()
    assert finished(view).least_variance.name == "Least squares"
    for scenario, winner in {
        "Unequal variance": "Weighted least squares",
        "Correlated errors": "Generalised least squares",
        "Heavy tails": "Least absolute deviations",
        "Weak signal": "Shrunken",
    }.items():
        choose(view.scenario, scenario)
        assert finished(view).least_error.name == winner


@pytest.mark.parametrize("case", [case for case in AWKWARD if case != "large"])
def test_every_source_and_scenario_draws_or_says_why_not(open_window, case):
    options = {"se": "HC3"} if case in ("leverage one", "dates") else {}
    view = open_window(*AWKWARD[case], ["sampling"], **options).view("sampling")
    races = [{"tab": "Gauss–Markov", "scenario": each.value} for each in Scenario]
    for settings in [{"source": each.value} for each in list(Source)[1:]] + races[1:4]:
        view.restore(settings | {"count": 20})
        view.redraw()
        finished(view)
        assert view.obstacle or view.running.is_finished
        assert pixels(view).any()
        assert "nan" not in view.accessibleDescription()


def test_the_axes_hold_samples_that_spread_further_than_the_theory_says(open_window):
    rng = np.random.default_rng(0)
    x = rng.exponential(size=200)
    data = {"x": x, "y": x + x**3 * rng.normal(size=200)}
    view = open_window(data, "y ~ x", views=["sampling"]).view("sampling")
    choose(view.source, "Bootstrap rows")
    slopes = finished(view).coef[:, 1]
    assert slopes.std() > 2 * view.result.population.sd[1]
    for chart in (view.histogram, view.cloud, view.ladder):
        low, high = chart.frame.box[0]
        assert np.mean((low < slopes) & (slopes < high)) > 0.97


@pytest.mark.parametrize("tab", [0, 1])
def test_a_hidden_sampling_view_lets_go_of_its_samples(open_window, tab):
    window = open_window(plane_data(), "y ~ a", ["sampling"])
    (view := window.view("sampling")).tabs.setCurrentIndex(tab)
    finish_work(window)
    space = weakref.ref(view.result.space)
    window.docks.side_by_side(["summary"])
    gc.collect()
    assert space() is None


@pytest.mark.parametrize(
    ("source", "scenario"), [*((each, None) for each in Source), (Source.FIT, Scenario.CORRELATED)]
)
def test_a_simulation_holds_no_more_than_it_is_allowed_for(source, scenario):
    recipe = Recipe(n=200_000)
    fit = lx.fit(f"y ~ {' + '.join(recipe.predictors)}", generate(recipe))
    results = request.Request(fit, source, recipe, scenario, 1, 3, 0).results
    deque(results(unwatched), 0)  # which imports what it needs
    tracemalloc.start()
    deque(results(unwatched), 2)  # one on screen, and one on its way there
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 8 * request.numbers_held(fit, source, scenario is not None)


def test_a_bootstrap_that_is_too_large_offers_samples_from_the_fit(open_window, monkeypatch):
    window = open_window(views=["sampling"])
    view = window.view("sampling")
    monkeypatch.setattr(request, "MOST_HELD", request.numbers_held(window.fit, Source.FIT, False))
    view.redraw()
    assert "too large" in view.obstacle.sentence
    view.obstacle.apply()
    assert not view.obstacle
