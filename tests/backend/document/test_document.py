from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import linexplorer as lx
from linexplorer.data.edits import Edits
from linexplorer.data.frames import as_table
from linexplorer.data.generator import Recipe
from linexplorer.data.table import Column, Table
from linexplorer.document import examples, history
from linexplorer.document.document import Document, Source
from linexplorer.document.first_model import first_model
from linexplorer.document.history import History, Step
from linexplorer.document.study import Study
from tests.samples import sample

actions = st.tuples(
    st.sampled_from(["move", "add", "delete", "restore"]), st.integers(0, 99), st.integers(0, 5)
)


@given(st.lists(actions, max_size=25))
def test_edits_do_what_they_would_to_a_plain_list(steps):
    loaded, edits = as_table({"x": np.arange(5.0)}), Edits()
    plain, next_id = dict(enumerate(range(5))), 5
    for action, pick, value in steps:
        if action == "add" or not plain:
            edits, plain[next_id], next_id = edits.adding(loaded, {"x": value}), value, next_id + 1
            continue
        row = list(plain)[pick % len(plain)]
        if action == "move":
            edits, plain[row] = (
                edits.setting(loaded, np.array([row]), {"x": np.array([value])}),
                value,
            )
        elif action == "restore":
            edits, plain[row] = (
                edits.restoring(loaded, np.array([row])),
                row if row < 5 else plain[row],
            )
        else:
            edits = edits.deleting(np.array([row]))
            del plain[row]
    table = edits.apply(loaded)
    assert table["x"].tolist() == list(plain.values())
    assert table.ids_of(np.arange(len(table))).tolist() == list(plain)
    assert edits.altered.tolist() == [
        row for row, value in plain.items() if row >= 5 or value != row
    ]
    assert_array_equal(loaded["x"], np.arange(5.0))


def test_rows_keep_their_numbers_in_notes_after_a_deletion():
    x = Column(np.array([1, 2, np.nan, 4, 5.0]), strays={2: "<LOD"})
    document = Document.of(Source(Table({"x": x, "y": Column(np.array([1, 3, 2, 5, 4.0]))}), ""))
    study = Study.of(document.with_edits(Edits().deleting(np.array([0]))))
    assert study.fit.notes[0] == "1 row left out because x holds text (“<LOD”): row 3."
    assert study.fit.row.tolist() == [2, 4, 5]
    assert study.changes == ["1 point deleted"]


def test_spline_knots_stay_when_a_point_moves():
    study = Study.of(Document.of(Source(sample("cars"), ""), "dist ~ ns(speed, 3)"))
    edits = Edits().setting(sample("cars"), np.array([49]), {"speed": np.array([40.0])})
    moved = Study.of(study.document.with_edits(edits))
    assert moved.fit.design.families[0].knots == (4, 13, 18, 25)


def test_history_forgets_old_data_but_not_edits(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 40_000)
    document = Document.generated(Recipe(n=1000), "")
    past = History((Step("", document),))
    for row in range(30):
        past = past.after("exclude", document.with_edits(Edits().excluding(np.array([row]))))
    assert len(past.steps) == 31
    for seed in range(1, 9):
        past = past.after("draw", document.regenerated(Recipe(n=1000, seed=seed)))
    assert [step.document.source.recipe.seed for step in past.steps] == [6, 7, 8]


def test_a_slider_keeps_edits_and_a_new_sample_drops_them():
    document = examples.first_screen().with_edits(Edits().excluding(np.array([1])))
    recipe = document.source.recipe
    assert document.regenerated(replace(recipe, noise=1)).edits is document.edits
    assert not len(document.regenerated(replace(recipe, seed=9)).edits.excluded)


def test_the_first_model_avoids_row_numbers_and_flags():
    x = np.arange(30.0)
    columns = {"id": Column(x, is_index=True), "noise": Column(x % 7), "size": Column(x + x % 3)}
    table = Table(columns | {"price": Column(2 * x), "sold": Column(x % 2)})
    assert first_model(table).formula == "price ~ size"
    with pytest.raises(lx.InputError, match="No column holds numbers"):
        first_model(as_table({"name": ["a", "b"]}))


@pytest.mark.parametrize("example", examples.samples(), ids=lambda example: example.title)
def test_samples_fit_and_carry_their_credit(example):
    study = Study.of(example.load())
    assert 0.5 < study.fit.r2 < 1
    assert "(" in study.document.source.credit


def test_presets():
    studies = [Study.of(example.load()) for example in examples.presets()]
    assert [len(study.table) for study in studies] == [15, 200, 200, 1000, 3, 0]
    for study, noise in zip(studies[1:4], [2, 1, 0.01], strict=True):
        truth = study.document.source.recipe.coefficients
        assert (np.abs(study.fit.coef - truth) < 3 * study.fit.se).all()
        assert study.fit.sigma == pytest.approx(noise, rel=0.15)
    assert str(studies[-1].problem) == "There are no points to fit."
