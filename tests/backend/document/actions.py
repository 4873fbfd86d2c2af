"""Seeded runs of everything that a user can do to a document, and a way to compare documents."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from linexplorer.data.table import Table
from linexplorer.document import cells, columns
from linexplorer.document.document import Document
from linexplorer.document.source import Origin
from linexplorer.errors import InputError

TEXT = """Trial 7
site;day;dose;conc;yield
north;2024-03-04;1,5;0,2;10,1
south;2024-03-05;2,5;<LOD;12,3
North;2024-03-07;3,0;0,5;15,2
south;2024-03-09;4,5;0,4;15,9
north;2024-03-12;5,0;NA;19,4
=süd;2024-03-13;6,5;0,9;21,0
south;2024-03-17;7,0;1,1;24,8
north;2024-03-18;8,5;1,0;26,1
south;2024-03-21;9,0;1,4;29,9
"""


def trial(formula="yield ~ dose + site"):
    return Document.of(Origin("trial.csv", content=TEXT.encode()).read({}), formula)


def random_step(document, rng):
    """The same document if the step is refused."""
    table, edits = document.table(), document.edits
    name, new = str(rng.choice(list(table.columns))), f"new {rng.integers(99)}"
    ids = np.sort(table.ids_of(rng.permutation(len(table))[:2]))
    if table.column(name).is_numeric:
        value = rng.choice([np.nan, 3.0, rng.normal()], 1)
    else:
        value = rng.choice(np.array([None, "north", "a,\n“b”"], object), 1)
    steps = [
        lambda: cells.with_cells(document, ids, {name: value}),
        lambda: cells.with_cells(document, ids, {name: value}),
        lambda: cells.with_empty_rows(document, 2)[0],
        lambda: document.with_edits(edits.deleting(ids[:1])),
        lambda: document.with_edits(edits.excluding(ids, str(rng.choice(["", "spilt"])))),
        lambda: document.with_edits(edits.including(ids).restoring(ids)),
        lambda: columns.with_column(document, new, str(rng.choice(["number", "text", "date"]))),
        lambda: columns.with_computed(document, new, f"`{name}` * 2"),
        lambda: columns.with_derived(document, ids, {new: rng.normal(size=len(ids))}),
        lambda: columns.without_column(document, name),
        lambda: columns.renamed(document, name, new),
        lambda: columns.with_kind(document, name, str(rng.choice(["number", "text", "date"]))),
        lambda: columns.with_case_merged(document, [name]),
        lambda: columns.with_label(document, name),
        lambda: columns.with_filters(document, [f"!is.na(`{name}`)"] * int(rng.integers(2))),
    ]
    try:
        return steps[rng.integers(len(steps))]()
    except InputError:
        return document


def contents(value):
    """Plain values that are equal when two documents, or parts of them, are."""
    if isinstance(value, Table):
        ids = value.ids_of(np.arange(len(value)))
        return contents([[(k, value.column(k)) for k in value.columns], ids, value.notes])
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value))
        return {
            k: contents(v) for k in names if not isinstance(v := getattr(value, k), Origin | None)
        }
    if isinstance(value, Mapping):
        return {key: contents(each) for key, each in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [contents(each) for each in value]
    return None if value != value else value
