from dataclasses import replace

import numpy as np
import pytest

from linexplorer.data.frames import as_table
from linexplorer.data.generator import Recipe
from linexplorer.document import columns, pins, replacing
from linexplorer.document.document import Document
from linexplorer.document.source import Source
from linexplorer.document.split import Split
from linexplorer.document.study import Study
from linexplorer.errors import InputError

DATA = {"x": np.arange(20.0), "z": np.arange(20) % 7, "set": ["test", *["train"] * 3] * 5}
DATA["y"] = np.sin(DATA["x"])


def source(**changes):
    data = {name: values for name, values in (DATA | changes).items() if values is not None}
    return Source(as_table(data), "data")


def prepared():
    document = Document.of(source(), "y ~ x + z")
    document = pins.with_pin_toggled(document, document.model)
    model = document.model.with_formula("y ~ x", document.table())
    return replace(document, model=model, split=Split(column="set", value="test"))


def held_ids(document):
    study = Study.of(document)
    return study.table.ids_of(study.held_out).tolist()


def test_a_drawn_split_keeps_its_rows_through_edits():
    document = replace(prepared(), split=Split(0.3, seed=4))
    held = held_ids(document)
    assert len(held) == 6
    assert held_ids(document.with_edits(document.edits.deleting(np.array(held[:1])))) == held[1:]
    assert set(held) < set(held_ids(replace(document, split=Split(0.5, seed=4))))
    assert held != held_ids(replace(document, split=Split(0.3, seed=5)))


def test_renaming_reaches_the_split_and_the_pins():
    document = columns.renamed(columns.renamed(prepared(), "set", "part"), "z", "zed")
    assert held_ids(document) == [0, 4, 8, 12, 16]
    assert (document.pinned[0].formula, document.pinned[0].predictors) == (
        "y ~ x + zed",
        ["x", "zed"],
    )


@pytest.mark.parametrize(("name", "why"), [("set", "the split"), ("z", "is pinned")])
def test_a_column_that_they_need_is_not_deleted(name, why):
    with pytest.raises(InputError, match=why):
        columns.without_column(prepared(), name)


def test_new_data_keeps_what_suits_it():
    kept = replacing.with_new_data(prepared(), source(set=DATA["set"][::-1]))
    assert (held_ids(kept), kept.pinned) == ([3, 7, 11, 15, 19], prepared().pinned)
    lacking = replacing.with_new_data(prepared(), source(z=None, set=["train"] * 20))
    assert (held_ids(lacking), lacking.pinned) == ([], ())
    assert lacking.set_aside[0].startswith("y ~ x + z was pinned")
    with pytest.raises(InputError, match="The split needs a column “set”"):
        replacing.with_new_data(prepared(), source(set=None))


def test_a_new_sample_keeps_the_split_and_the_pins():
    recipe = Recipe().with_predictors(2)
    document = Document.generated(recipe, "generated")
    document = replace(pins.with_pin_toggled(document, document.model), split=Split())
    for other, pin_count in (
        (replace(recipe, seed=1), 1),
        (recipe.with_predictors(3), 1),
        (Recipe(), 0),
    ):
        new = replacing.regenerated(document, other)
        assert (new.split, len(new.pinned)) == (Split(), pin_count)
