import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import linexplorer as lx
from linexplorer.data.frames import as_table
from linexplorer.document import cells, columns, replacing
from linexplorer.document.document import Document
from linexplorer.document.history import History, Step
from linexplorer.document.source import Origin, Source
from linexplorer.document.study import Study
from tests.backend.document.actions import contents, random_step, trial

DOSE = np.array([1.5, 2.5, 3, 4.5, 5, 6.5, 7, 8.5, 9])
actions = st.tuples(
    st.sampled_from(["move", "add", "delete", "restore"]), st.integers(0, 99), st.integers(0, 5)
)


@given(st.lists(actions, max_size=25))
def test_edits_do_what_they_would_to_a_plain_list(steps):
    document = Document.of(Source(as_table({"x": np.arange(5.0)}), ""), "x ~ 1")
    plain, next_id = dict(enumerate(range(5))), 5
    for action, pick, value in steps:
        if action == "add" or not plain:
            document = cells.with_point(document, document.table(), {"x": float(value)})
            plain[next_id], next_id = value, next_id + 1
            continue
        row = list(plain)[pick % len(plain)]
        ids = np.array([row])
        if action == "move":
            document, plain[row] = (
                cells.with_cells(document, ids, {"x": np.array([float(value)])}),
                value,
            )
        elif action == "restore" and row < 5:
            document, plain[row] = document.with_edits(document.edits.restoring(ids)), row
        elif action == "delete":
            document = document.with_edits(document.edits.deleting(ids))
            del plain[row]
    table = document.table()
    assert table["x"].tolist() == list(plain.values())
    assert table.ids_of(np.arange(len(table))).tolist() == list(plain)
    assert document.edits.altered.tolist() == [k for k, v in plain.items() if k >= 5 or v != k]


@pytest.mark.parametrize("seed", range(30))
def test_any_run_of_edits_undoes_through_each_state_to_the_start(seed):
    rng, past, seen = np.random.default_rng(seed), History((Step("", trial()),)), []
    for _ in range(20):
        seen.append(contents(Study.of(past.document).table))
        past = past.after("edit", random_step(past.document, rng))
    for state in reversed(seen):
        past = past.undone()
        assert contents(past.document.table()) == state
    assert contents(past.document) == contents(trial())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("dose^2 / 2 - 1", DOSE**2 / 2 - 1),
        ("ifelse(dose > 4 & dose <= 7, dose, 0)", [0, 0, 0, 4.5, 5, 6.5, 7, 0, 0]),
        ("site == 'south' | dose < 2", [1, 1, 0, 1, 0, 0, 1, 0, 1]),
        ("is.na(conc)", [0, 1, 0, 0, 1, 0, 0, 0, 0]),
        ("conc > 0.45", [0, np.nan, 1, 0, np.nan, 1, 1, 1, 1]),
        ("day >= '2024-03-17'", [0, 0, 0, 0, 0, 0, 1, 1, 1]),
        ("ifelse(dose < 3, 'low', 'high')", ["low"] * 2 + ["high"] * 7),
    ],
)
def test_computed_columns(expression, expected):
    assert_array_equal(columns.with_computed(trial(), "z", expression).table()["z"], expected)


@pytest.mark.parametrize(
    "text", ["__import__('os')", "dose +", "doze > 1", "site == 'east'", "dose"]
)
def test_a_faulty_filter_is_refused(text):
    with pytest.raises(lx.InputError):
        columns.with_filters(trial(), [text])


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("day >= 2024-06-01", "date in quotes"),
        ("x > 0 & 1/6/2024 < Day", "date in quotes"),
        ("day > 2023", "date in quotes"),
        ("site == north", 'in quotes, as in "north"'),
        ("site == 'North'", "They are north and south"),
        ("x > 0 and x < 5", "write “&”"),
        ("x > 0 OR x < 5", "write “\\|”"),
        ("0 < x < 5", "two things at a time"),
    ],
)
def test_a_filter_written_by_habit_is_refused_with_advice(text, advice):
    days = np.datetime64("2024-05-31") + np.arange(3)
    table = as_table({"x": [1, 2, 3], "day": days, "site": ["north", "south", "north"]})
    document = Document.of(Source(table, ""), "x ~ 1")
    assert len(columns.with_filters(document, ['day >= "2024-06-01" & day < day + 1']).table()) == 2
    with pytest.raises(lx.InputError, match=advice):
        columns.with_filters(document, [text])


def test_filters_and_computed_columns_follow_edits_and_renaming():
    document = columns.with_computed(trial("yield ~ dose"), "double", "2 * dose")
    document = columns.with_filters(document, ["double > 5"])
    document = columns.renamed(document, "dose", "dose (mg)")
    document = cells.with_cells(document, np.array([0]), {"dose (mg)": np.array([10.0])})
    study = Study.of(document)
    assert study.table["double"].tolist() == [20, *(2 * DOSE[2:])]
    assert_allclose(study.fit.coef[::-1], np.polyfit([10, *DOSE[2:]], study.table["yield"], 1))
    assert "1 point moved, 1 row filtered out" in "".join(study.fit.notes)
    with pytest.raises(lx.InputError, match="the column double needs it"):
        columns.without_column(document, "dose (mg)")


def test_labels_merge_into_their_commonest_spelling():
    table = columns.with_case_merged(trial(), ["site"]).table()
    assert list(table["site"])[:3] == ["north", "south", "north"]
    assert "North" not in table.column("site").levels


def test_new_data_keeps_the_analysis_and_sets_aside_the_edits():
    document = columns.with_computed(trial(), "double", "2 * dose")
    document = columns.with_filters(document, ["dose > 2"])
    document = document.with_model(document.model.with_formula("yield ~ double", document.table()))
    document = cells.with_cells(document, np.array([1]), {"yield": np.array([99.0])})
    document = document.with_edits(document.edits.excluding(np.array([2]), "spilt"))
    text = b"Yield,dose\n0,1\n7,3\n9,4\n11,5\n"
    new = replacing.with_new_data(document, Origin("next.csv", content=text).read({}))
    assert_allclose(Study.of(new).fit.coef, [1, 1])
    assert new.set_aside == ("Row 3 was excluded: spilt", "Row 2: yield was set to 99")
    with pytest.raises(lx.InputError, match="does not suit"):
        replacing.with_new_data(document, Origin("other.csv", content=b"a,b\n1,2\n3,4\n").read({}))


def test_new_data_is_fitted_as_if_it_had_been_opened_alone():
    document = Study.of(trial("yield ~ ns(dose, 2)")).document
    source = Origin("next.csv", content=b"dose,yield\n10,1\n20,5\n30,4\n50,9\n90,3\n").read({})
    fit = Study.of(replacing.with_new_data(document, source)).fit
    assert_allclose(fit.coef, lx.fit("yield ~ ns(dose, 2)", source.table).coef)


def test_a_stray_cell_can_be_emptied():
    document = cells.with_cells(trial(), np.array([1]), {"conc": np.array([np.nan])})
    assert document.table().column("conc").strays == {}


def test_edits_stay_when_only_the_last_row_is_chosen_anew():
    document = cells.with_cells(trial(), np.array([1]), {"yield": np.array([99.0])})
    shorter = replacing.reread(document, document.source.origin.read({"last_row": 6}))
    assert shorter.table()["yield"].tolist() == [10.1, 99, 15.2, 15.9]
