import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

import linexplorer as lx
from linexplorer_app.plot.drawing import words
from linexplorer_app.state import commands
from linexplorer_app.views import VIEWS
from linexplorer_app.views.summary import OTHER_TABLES
from tests.app.driving import (
    cells,
    choose,
    click,
    drag,
    drag_handle,
    hold,
    key,
    pixels,
    plane_data,
    release,
    settle,
    type_into,
)
from tests.reference import REFERENCE, load_cases

NAMES = [view.name for view in VIEWS]
DATA = plane_data()


def first_rows(n):
    return {name: values[:n] for name, values in DATA.items()}


AWKWARD = {
    "empty": (first_rows(0), "y ~ a + b"),
    "one row": (first_rows(1), "y ~ a + b"),
    "three rows": (first_rows(3), "y ~ a"),
    "as many rows as columns": (first_rows(3), "y ~ a + b"),
    "constant x": (DATA | {"a": np.ones(30), "b": np.zeros(30)}, "y ~ a + b"),
    "constant y": (DATA | {"y": np.full(30, 0.7)}, "y ~ a + b"),
    "zero y": (DATA | {"y": np.zeros(30)}, "y ~ 0 + a + b"),
    "exact": (DATA | {"y": DATA["a"] - DATA["b"]}, "y ~ a + b"),
    "collinear": (DATA | {"b": 2 * DATA["a"]}, "y ~ a + b"),
    "no predictor": (DATA, "y ~ 1"),
    "no columns": (DATA, "y ~ 0"),
    "categorical": (DATA, "y ~ g"),
    "curved": (DATA, "sqrt(y) ~ g * ns(a, 3) + log(b) * a"),
    "leverage one": (DATA | {"g": ["u"] * 29 + ["v"]}, "y ~ a + b + g"),
    "missing": (DATA | {"a": np.where(DATA["a"] > 3, np.nan, DATA["a"])}, "y ~ a + b"),
    "all missing": (DATA | {"a": np.full(30, np.nan)}, "y ~ a + b"),
    "timestamps": (DATA | {"a": DATA["a"] + 1.7e9}, "y ~ a * b"),
    "dates": (DATA | {"a": np.datetime64("2020-01-01") + np.arange(30) * 9}, "y ~ a + b"),
    "extreme units": (DATA | {"a": DATA["a"] * 1e-100, "y": DATA["y"] * 1e100}, "y ~ a + b"),
    "large": (plane_data(70_000), "y ~ a + b + g"),
}


@pytest.fixture
def painted(monkeypatch):
    """All the text that plots lay out."""
    texts, lay_out = set(), words._laid_out
    monkeypatch.setattr(
        words, "_laid_out", lambda text, *more: texts.add(text) or lay_out(text, *more)
    )
    return texts


def try_every_view(window, painted):
    for each in ("means", "confidence", "prediction", "squares"):
        window.view("scatter").remembered[each].trigger()
    for name in NAMES:
        view = window.view(name)
        assert pixels(view).std() > 1, name
        if view.obstacle:
            assert view.obstacle.sentence.endswith("."), name
    summary = window.view("summary")
    for shown in OTHER_TABLES:
        painted.update(text for row in cells(summary.table) for text in row)
        choose(summary.shown, shown)
    painted.update(each.text() for each in window.findChildren(QLabel))
    assert not [text for text in painted if re.search(r"\b(nan|inf|None)\b", text)]


@pytest.mark.parametrize("case", AWKWARD)
def test_every_view_draws_or_says_why_not(open_window, painted, case):
    window = open_window(*AWKWARD[case], NAMES)
    try_every_view(window, painted)
    if window.fit and window.fit.model.predictors:
        view = window.view("scatter")
        end = hold(view, int(window.fit.row[0]) - 1, 12, -12)
        assert window.workspace.snapshot.drag
        pixels(window)
        release(view, end)


@pytest.mark.parametrize("case", AWKWARD)
def test_overlays_and_the_own_line_suit_any_data(open_window, painted, case):
    window = open_window(*AWKWARD[case], ["scatter", "plane", "projection"])
    scatter = window.view("scatter")
    for each in ("sd", "reverse", "standard", "huber", "median"):
        scatter.remembered[each].trigger()
    game = scatter.guessing
    for step in (game.switch, game.shift, game.level, game.absolute, game.hide):
        step.trigger()
        pixels(window)
        for view in map(window.view, ["scatter", "projection"]):
            for handle in [h for panel in view.canvas.panels for h in panel.handles()][:1]:
                drag_handle(view, handle.name, 9, -9)
    assert not [text for text in painted if re.search(r"\b(nan|inf|None)\b", text)]


@pytest.mark.parametrize("case", load_cases("edge_cases.json"), ids=lambda case: case["file"])
def test_reference_edge_cases(open_window, painted, case):
    window = open_window(REFERENCE / "edge_cases" / case["file"], case["formula"], NAMES)
    try_every_view(window, painted)
    assert window.view("summary").notes.text() or not case["needs_note"]


def test_a_view_that_cannot_apply_offers_a_way(open_window):
    window = open_window(DATA, "y ~ a", ["plane"])
    view = window.view("plane")
    assert view.obstacle.sentence == "A plane needs two numeric predictors."
    click(view.findChild(QPushButton))
    assert (window.fit.formula, view.obstacle) == ("y ~ a + b", None)


def test_users_text_stays_text(open_window, painted):
    window = open_window({"a<b": DATA["a"], "<b>y</b> & z": DATA["y"]}, "`<b>y</b> & z` ~ `a<b`")
    pixels(window)
    assert {"a<b", "<b>y</b> & z"} <= painted
    assert cells(window.view("summary").table)[1][0] == "a<b"


def test_hidden_views_do_no_work(open_window, monkeypatch):
    window = open_window(DATA, "y ~ a", ["scatter", "qq"])
    monkeypatch.setattr(window.view("qq"), "draw", lambda snapshot: pytest.fail("it drew"))
    window.menus.views["qq"].trigger()
    drag(window.view("scatter"), 0, 0, -30)
    assert window.docks.open_names == ["scatter"]


def test_the_summary_shows_the_numbers_and_their_change(open_window):
    window = open_window({"x": [0, 1, 2, 3], "y": [1, 3, 2, 6]}, "y ~ x")
    summary = window.view("summary")
    assert cells(summary.table)[1] == ["x", "1.400", "0.6481", "2.160", "0.1633", "−1.388", "4.188"]
    hold(window.view("scatter"), 3, 0, 40)
    assert cells(summary.table)[1][2] == f"−{1.4 - window.fit.coef[1]:.3f}"


@pytest.mark.parametrize("noise", [1, 1e-3])
def test_the_projection_opens_with_a_right_angle_on_screen(open_window, painted, noise):
    data = DATA | {"y": DATA["a"] + noise * np.sin(np.arange(30))}
    view = open_window(data, "y ~ a + b", ["projection"]).view("projection")
    picture = view.panel.picture
    origin, foot, tip = (view.panel.pixels_of(v) for v in (np.zeros(3), picture.fitted, picture.y))
    assert (foot - origin) @ (tip - foot) == pytest.approx(0, abs=1e-6)
    pixels(view)
    assert any(text.startswith("×") for text in painted) == (noise < 1)
    assert float(view.caption()[1][-1].text.rpartition("R² = ")[2]) == pytest.approx(
        lx.fit("y ~ a + b", data).r2, abs=5e-4
    )


def test_what_lags_in_a_large_drag_says_so_and_is_exact_after(open_window, qtbot):
    window = open_window(plane_data(30_000), "y ~ a + b", ["scatter", "qq", "summary"], se="HC3")
    scatter, qq, summary = map(window.view, ["scatter", "qq", "summary"])
    qtbot.waitUntil(lambda: qq.panel.digest is not None)
    end = hold(scatter, 0, 0, -200)
    assert "Approximate" in qq.caption()[0][0].text
    assert summary.lag.isVisible()
    release(scatter, end)
    qtbot.waitUntil(lambda: qq.panel.digest.fit is window.fit)
    assert not summary.lag.isVisible()
    assert_allclose(window.fit.se, lx.fit("y ~ a + b", window.table, se="HC3").se)


def test_added_variable_plots_are_the_residuals_on_the_other_terms(open_window):
    view = open_window(DATA, "y ~ a + b", ["added"]).view("added")
    x, y = np.array([view.position_of(row).toTuple() for row in range(30)]).T
    assert np.corrcoef(x, lx.fit("a ~ b", DATA).residuals)[0, 1] > 0.9999
    assert np.corrcoef(y, lx.fit("y ~ b", DATA).residuals)[0, 1] < -0.9999


def test_the_most_influential_row_is_labelled(open_window, painted):
    data = {"x": [1, 2, 3, 4, 5, 6, 7, 20], "y": [1, 2.4, 3, 3.8, 5, 6.3, 7, 2]}
    pixels(open_window(data, "y ~ x", ["influence"]))
    assert {"Row 8", "D = 0.5"} <= painted


def test_the_profiler_predicts_from_sliders_and_typed_values(open_window):
    window = open_window(DATA, "y ~ a + g", ["profiler"])
    view = window.view("profiler")
    key(view.sliders["g"].track, Qt.Key.Key_End)
    type_into(view.sliders["a"].field, "9")
    expected = window.fit.predict({"a": [9], "g": ["red"]})
    names = ("fit", "mean_low", "mean_high", "low", "high")
    assert_allclose(view.prediction, [getattr(expected, name)[0] for name in names])
    assert "Extrapolation" in view.caption()[0][1].text


def test_the_profiler_keeps_its_sliders_when_rows_are_edited(open_window):
    window = open_window(plane_data(), "y ~ a + g", ["profiler"])
    view, a = window.view("profiler"), window.table["a"]
    before = dict(view.sliders)
    window.workspace.set(selection=np.array([a.argmax()]))
    commands.toggle_exclusion(window.workspace)
    settle()
    assert view.sliders == before
    (track := view.sliders["a"].track).setValue(track.maximum())
    assert view.settings()["values"]["a"] == np.sort(a)[-2]


def test_the_projection_of_a_vanishing_response_has_a_place_on_screen(open_window):
    view = open_window(DATA | {"y": DATA["y"] * 1e-312}, "y ~ a", ["projection"]).view("projection")
    assert np.isfinite(view.panel.pixels_of(view.panel.picture.y)).all()


def test_terms_that_differ_only_at_the_end_look_different_in_a_narrow_summary(open_window):
    name = "a name that is much too long to be shown whole in any column of the summary"
    window = open_window(DATA | {name: DATA["g"]}, f"y ~ 0 + `{name}`", ["summary"])
    table = window.view("summary").table
    first, second = (table.viewport().grab(table.visualItemRect(table.item(i, 0))) for i in (0, 1))
    assert first.toImage() != second.toImage()
