from dataclasses import replace

import numpy as np
import pytest

import linexplorer as lx
from linexplorer.data.frames import as_table
from linexplorer.data.generator import Recipe
from linexplorer.data.table import Column, Table
from linexplorer.document import examples, history
from linexplorer.document.cells import with_cells
from linexplorer.document.document import Document
from linexplorer.document.edits import Edits
from linexplorer.document.first_model import first_model
from linexplorer.document.history import History, Step
from linexplorer.document.replacing import regenerated
from linexplorer.document.source import Source
from linexplorer.document.study import Study
from tests.samples import sample


def test_rows_keep_their_numbers_in_notes_after_a_deletion():
    x = Column(np.array([1, 2, np.nan, 4, 5.0]), strays={2: "<LOD"})
    document = Document.of(Source(Table({"x": x, "y": Column(np.array([1, 3, 2, 5, 4.0]))}), ""))
    study = Study.of(document.with_edits(Edits().deleting(np.array([0]))))
    assert study.fit.notes[1] == "1 row left out because x holds text (“<LOD”): row 3."
    assert study.fit.row.tolist() == [2, 4, 5]
    assert study.document.changes == ["1 point deleted"]


def test_spline_knots_stay_when_a_point_moves():
    study = Study.of(Document.of(Source(sample("cars"), ""), "dist ~ ns(speed, 3)"))
    moved = Study.of(with_cells(study.document, np.array([49]), {"speed": np.array([40.0])}))
    assert moved.fit.design.families[0].knots == (4, 13, 18, 25)


def test_history_forgets_old_data_but_not_edits(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 40_000)
    document = Document.generated(Recipe(n=1000), "")
    past = History((Step("", document),))
    for row in range(30):
        past = past.after("exclude", document.with_edits(Edits().excluding(np.array([row]))))
    assert len(past.steps) == 31
    for seed in range(1, 9):
        past = past.after("draw", regenerated(document, Recipe(n=1000, seed=seed)))
    assert [step.document.source.recipe.seed for step in past.steps] == [6, 7, 8]


def test_a_slider_keeps_edits_and_a_new_sample_drops_them():
    document = examples.first_screen().with_edits(Edits().excluding(np.array([1])))
    recipe = document.source.recipe
    assert regenerated(document, replace(recipe, noise=1)).edits is document.edits
    assert not len(regenerated(document, replace(recipe, seed=9)).edits.excluded)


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
