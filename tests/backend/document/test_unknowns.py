from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.data.reading import read_content
from linexplorer.document import columns, linx, replacing
from linexplorer.document.document import Document
from linexplorer.document.reading_off import Calibrator, read_off
from linexplorer.document.source import Source
from linexplorer.document.study import Study
from linexplorer.document.unknowns import Unknowns
from linexplorer.lessons import files
from linexplorer.lessons.lesson import SUFFIX, Lesson, Scene
from linexplorer.model.formula import Settings

RUN = b"""role,name,day,x,y
std,s,a,1,2.1
std,s,b,1,3.0
std,s,a,2,3.9
std,s,b,4,9.3
std,s,a,8,15.6
std,s,b,16,33.9
unknown,A,a,,6
unknown,B,a,,<LOD
unknown,A,a,,6.4
unknown,B,a,,2.5
unknown,C,b,,6
unknown,D,a,,<LOD
unknown,E,a,,
"""


def calibration(formula="y ~ x", weights="1/x^2", **unknowns):
    source = Source(read_content(RUN, "run.csv"), "run.csv")
    document = Document.of(source, formula, Settings(weights))
    return replace(document, unknowns=Unknowns(**unknowns))


def samples(document):
    return {sample.name: sample for sample in read_off(Study.of(document)).samples}


def ends(found):
    return [found.estimate, found.low, found.high]


@pytest.mark.parametrize("weights", ["1/x", "1/x^2"])
def test_a_weighted_interval_ends_where_the_prediction_band_meets_the_reading(weights):
    fit = Study.of(calibration(weights=weights)).fit
    found = fit.calibrate(12)
    band = fit.predict({"x": [found.low, found.high]})
    assert_allclose([band.high[0], band.low[1]], 12)


def test_rows_of_one_name_are_replicates_and_strays_are_told_of():
    study = Study.of(document := calibration())
    proposal = Calibrator(study).proposal()
    assert (proposal.from_table, proposal.named_by) == (True, "name")
    found = samples(replace(document, unknowns=proposal))
    assert list(found) == ["A", "B", "C", "D"]
    assert found["A"].found == study.fit.calibrate([6, 6.4])
    assert found["B"].found == study.fit.calibrate(2.5)
    assert "“<LOD” is left out" in found["B"].notes[0]
    assert (found["D"].found, found["D"].notes) == (None, ["No reading is a number."])


def test_an_excluded_replicate_is_left_out():
    document = calibration(from_table=True, named_by="name")
    document = document.with_edits(document.edits.excluding(np.array([8])))
    assert samples(document)["A"].readings == ["6"]


def test_rows_bring_their_own_other_predictors():
    document = calibration("y ~ x + day", from_table=True, typed="T: 6", given={"day": "b"})
    found, fit = samples(document), Study.of(document).fit
    assert found["Row 7"].found == fit.calibrate(6, {"day": "a"})
    assert found["Row 11"].found == found["T"].found == fit.calibrate(6, {"day": "b"})


def test_weights_from_a_computed_column_follow_the_predictor():
    document = columns.with_computed(plain := calibration(typed="A: 6"), "w", "1/x^2")
    document = document.with_model(document.model.with_weights("w", document.table()))
    assert_allclose(ends(samples(document)["A"].found), ends(samples(plain)["A"].found))


def test_without_a_weight_there_is_an_estimate_and_no_interval():
    data = {"x": [1, 2, 3, 4], "y": [2, 4.1, 5.9, 8], "w": [1, 2, 1, 2]}
    found = lx.fit("y ~ x", data, weights="w").calibrate(5)
    assert found.estimate == pytest.approx(2.5, abs=0.1)
    assert np.isnan(found.low)
    assert "positive weight" in found.notes[0]


def test_pasted_lines_of_one_name_are_replicates():
    found = samples(calibration(typed="Well 1\t6\nWell 1\t6.4\n\n7 8\nWell 2\t6,4"))
    assert [list(each.readings) for each in found.values()] == [["6", "6.4"], ["7", "8"], ["6,4"]]
    assert found["Well 2"].found is None


def test_they_survive_renaming_saving_and_lessons(tmp_path):
    document = calibration("y ~ x + day", typed="T: 6", from_table=True, named_by="name")
    document = replace(document, unknowns=replace(document.unknowns, given={"day": "b"}))
    renamed = columns.renamed(columns.renamed(document, "name", "id"), "day", "batch")
    linx.save(saved := tmp_path / "a.linx", renamed, {})
    files.save(lesson := tmp_path / f"a{SUFFIX}", Lesson(scenes=(Scene(renamed, {}),)))
    for again in (linx.load(saved)[0], files.load(lesson).scenes[0].document):
        assert again.unknowns == renamed.unknowns
        assert [s.found for s in samples(again).values()] == [
            s.found for s in samples(document).values()
        ]


def test_typed_readings_do_not_pass_to_other_data():
    document = calibration(typed="T: 6")
    new = replacing.with_new_data(document, document.source)
    assert (new.unknowns, new.set_aside) == (None, ("Readings of an unknown: T: 6",))
