import json
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QEvent

import linexplorer as lx
from linexplorer_app.cli import main
from linexplorer_app.state import commands
from linexplorer_app.views.subsets import searching
from tests.app.driving import (
    button_saying,
    click,
    handle_at,
    has_colour,
    hold,
    hover,
    press_button,
    release,
    settle,
)
from tests.backend.choosing.test_subsets import correlated, greedy_trap
from tests.mouse import LEFT, send

ALL = "y ~ near + a + b + other"


@pytest.fixture
def opened(open_window, qtbot):
    def open_one(data, formula=None, beside=()):
        window = open_window(data, formula, ["subsets", *beside])
        view = window.view("subsets")
        qtbot.waitUntil(lambda: view.scene is not None, timeout=20_000)
        return window, view

    return open_one


def press_when_shown(window, text, qtbot):
    qtbot.waitUntil(lambda: bool(button_saying(window, text)), timeout=20_000)
    press_button(window, text)


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("Best of 2", "y ~ a + b"),
        ("Terms of 1", "y ~ near"),
        ("BIC of 2", "y ~ a + b"),
        ("Best of 0", "y ~ 1"),
    ],
)
def test_a_click_makes_one_undo_step_and_keeps_the_pool(opened, name, formula):
    window, view = opened(greedy_trap(), ALL)
    found = view.scene.subsets
    click(view, at := handle_at(view, name))
    assert (window.fit.formula, window.fit.model.is_selected) == (formula, True)
    assert view.scene.subsets is found
    assert handle_at(view, name) == at
    window.workspace.undo()
    assert (window.fit.formula, window.fit.model.is_selected) == (ALL, False)
    assert window.workspace.history.undo_label is None


def test_a_greedy_miss_and_a_faint_dot_can_be_chosen(opened):
    window, view = opened(greedy_trap(), ALL)
    assert "Forward misses at 2" in view.accessibleDescription()
    click(view, handle_at(view, "Forward at 2"))
    assert_allclose(window.fit.residual_length**2, view.scene.subsets.forward.rss[2])

    rss = lx.fit("y ~ a + other", greedy_trap()).residual_length ** 2
    at = view.canvas.to_widget(view, view.rss.frame.pixels(np.array([[2.0], [rss]]))[:, 0])
    hover(view, at)
    assert view.footer()[0][-1].text == "y ~ a + other"
    click(view, at)
    assert window.fit.formula == "y ~ a + other"
    assert has_colour(view, at, view.snapshot.theme.fit)


def test_a_faint_dot_can_be_touched_with_no_move_before(opened):
    window, view = opened(greedy_trap(), ALL)
    rss = lx.fit("y ~ a + other", greedy_trap()).residual_length ** 2
    at = view.canvas.to_widget(view, view.rss.frame.pixels(np.array([[2.0], [rss]]))[:, 0])
    send(view, QEvent.Type.MouseButtonPress, at, LEFT)
    release(view, at)
    assert window.fit.formula == "y ~ a + other"


def test_selected_terms_are_never_cross_validated_as_if_they_were_given(
    opened, qtbot, tmp_path, capsys
):
    window, view = opened(greedy_trap(), ALL, ["path"])
    click(view, handle_at(view, "Best of 3"))
    fewer = f"y ~ {' + '.join(window.fit.terms[2:])}"
    commands.change_formula(window.workspace, lambda _: fewer)
    settle()
    assert (window.fit.formula, view.scene.subsets.formula) == (fewer, ALL)
    assert np.isnan(window.fit.leave_one_out_error)
    assert "too low" in window.view("path").caption()[1][0].text

    window.save(saved := tmp_path / "chosen.linx")
    assert main(["subsets", str(saved)]) == 0
    printed = capsys.readouterr().out
    assert "An earlier search" in printed
    assert "CV error" not in printed

    view.restore({})  # which forgets what was searched
    view.redraw()
    qtbot.waitUntil(lambda: view.scene is not None and view.scene.subsets.formula == fewer)
    assert (view.scene.validation, view.searching.is_busy) == (None, False)
    assert "CV error: not on selected terms" in view.describe()
    click(view, handle_at(view, "Best of 1"))
    assert (len(window.fit.terms), view.scene.subsets.formula) == (2, fewer)
    assert view.searching.is_preselected


def test_a_name_forces_its_term_in_and_the_document_remembers(opened, tmp_path):
    window, view = opened(greedy_trap(), ALL)
    click(view, handle_at(view, "Force in other"))
    expected = lx.best_subsets(ALL, greedy_trap(), force="other").terms
    assert view.scene.subsets.terms == expected
    click(view, handle_at(view, "Terms of 2"))
    window.save(tmp_path / "chosen.linx")
    _, again = opened(tmp_path / "chosen.linx")
    assert (again.scene.subsets.formula, again.scene.subsets.terms) == (ALL, expected)


def test_the_other_columns_are_searched_when_asked_or_needed(opened):
    data = greedy_trap() | {
        "name": [f"row {k % 40}" for k in range(80)],
        "gaps": np.full(80, np.nan),
    }
    _, view = opened(data, "y ~ near")
    assert view.scene.subsets.formula == ALL
    _, view = opened(data, "y ~ near + a")
    assert view.scene.subsets.formula == "y ~ near + a"
    view.all_columns.trigger()
    assert view.scene.subsets.formula == ALL


def test_it_says_how_many_rows_all_subsets_share(opened):
    data = greedy_trap()
    data["other"][:3] = np.nan
    window, view = opened(data, ALL)
    click(view, handle_at(view, "Best of 2"))
    assert window.fit.n == 80
    assert "on the same 77 rows (3 left out)" in view.accessibleDescription()


@pytest.mark.parametrize("is_chosen", [False, True])
def test_fifteen_terms_follow_a_drag(opened, is_chosen):
    window, view = opened(correlated(60, 15, 0), "y ~ .", ["scatter"])
    window.workspace.commit(
        "weights",
        window.workspace.document.with_model(
            window.fit.model.with_weights("y^2 + 1", window.table)
        ),
    )
    settle()
    if is_chosen:
        click(view, handle_at(view, "Terms of 3"))
    before, scatter = view.scene.subsets, window.view("scatter")
    end = hold(scatter, 5, 20, -40)
    during = view.scene.subsets
    assert "updating" in view.criteria[-1].verdict()
    release(scatter, end)
    after = lx.best_subsets("y ~ .", window.table, weights="y^2 + 1")
    assert not np.allclose(before.rss, during.rss)
    assert_allclose([during.rss, during.aic], [after.rss, after.aic], rtol=1e-9)


def test_cross_validation_arrives(opened, qtbot):
    _, view = opened(greedy_trap(), ALL)
    qtbot.waitUntil(lambda: view.scene.validation is not None, timeout=20_000)
    assert_allclose(view.scene.validation.error, lx.best_subsets(ALL, greedy_trap()).cv.error)
    assert "CV error: 2 terms" in view.accessibleDescription()
    assert view.readings()["cv"] == view.readings()["bic"] == 2


def test_a_long_search_shows_the_best_so_far_and_can_be_stopped(opened, qtbot):
    window, view = opened(correlated(20, 60, 0), "y ~ .")
    press_when_shown(window, "Stop", qtbot)
    assert not view.searching.is_busy
    assert view.accessibleDescription().startswith("Not proven beyond")
    qtbot.waitUntil(lambda: threading.active_count() == 1, timeout=20_000)
    click(view, handle_at(view, "Terms of 1"))
    assert len(window.fit.model.terms) == 1
    assert not view.searching.is_busy
    press_when_shown(window, "Search on", qtbot)
    assert view.searching.is_busy


def test_a_search_that_runs_out_of_time_offers_to_go_on(opened, qtbot, monkeypatch):
    monkeypatch.setattr(searching, "TIME_LIMIT", 1e-9)
    window, view = opened(correlated(60, 18, 0), "y ~ .")
    assert not view.scene.subsets.is_proven
    press_when_shown(window, "Search on", qtbot)
    qtbot.waitUntil(lambda: view.scene.subsets.is_proven, timeout=20_000)


def test_terms_are_put_in_an_order_that_can_be_searched(open_window):
    data = greedy_trap() | {"g": ["u", "v"] * 40}
    view = open_window(data, "y ~ a:b + a:g", ["subsets"]).view("subsets")
    assert view.scene.labels == ["a:g", "a:b"]


def test_a_pool_that_cannot_be_searched_says_why(open_window, monkeypatch):
    monkeypatch.setattr("linexplorer_app.views.subsets.origins.searchable", lambda model, _: model)
    data = greedy_trap() | {"g": ["u", "v"] * 40}
    view = open_window(data, "y ~ a:b + a:g", ["subsets"]).view("subsets")
    assert view.obstacle.sentence.endswith("Add its part a to the formula.")


@pytest.fixture
def table(tmp_path):
    data = greedy_trap()
    rows = np.column_stack(list(data.values()))
    np.savetxt(
        path := tmp_path / "trap.csv", rows, "%.17g", ",", header=",".join(data), comments=""
    )
    return str(path)


def test_the_command_gives_what_python_does(table, capsys):
    assert main(["subsets", table, "y ~ .", "--json", "--force", "b", "--cv"]) == 0
    result = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    expected = lx.best_subsets("y ~ .", greedy_trap(), force="b")
    assert (result["terms"], result["is_proven"]) == (expected.terms, True)
    for key in ("rss", "adjusted_r2", "cp", "aic", "bic", "cv_error", "cv_se", "cv_size"):
        assert_allclose(result[key], getattr(expected, key))
    assert main(["subsets", table, "y ~ ."]) == 0
    assert capsys.readouterr().out.strip() == str(lx.best_subsets("y ~ .", greedy_trap()))


def test_the_command_marks_what_it_had_no_time_to_prove(table, capsys):
    assert main(["subsets", table, "y ~ .", "--json", "--time-limit", "1e-9"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["is_proven"], "cv_error" in result) == (False, False)
    assert "did not finish" in result["notes"][0]
    assert main(["subsets", table, "y ~ .", "--method", "huber"]) == 2
