"""The exported scripts are run, by statsmodels and by R, and must give the same numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linexplorer.document.opening import open_path
from linexplorer.document.study import Study
from linexplorer.handover.scripts import HOLDS_DATA, LANGUAGES, write_script
from linexplorer.handover.scripts.fitting import DIFFERENT
from tests.backend.handover.analyses import ANALYSES, FROM_FILES, HOLDING_DATA, write_files
from tests.reference import REFERENCE, load_cases
from tests.running_scripts import run_scripts

REAL_FILES = {case["file"]: case for case in load_cases("files.json")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("scripts"))
    return folder


@pytest.fixture(scope="module")
def studies(folder):
    documents = {name: make(folder) for name, make in ANALYSES.items()}
    for name, case in REAL_FILES.items():
        (folder / name).write_bytes((REFERENCE / "files" / name).read_bytes())
        options = {"sheet": case["options"][1]} if case["options"] else {}
        documents[name] = open_path(folder / name, case["formula"], None, options)[0]
    return {name: Study.of(document) for name, document in documents.items()}


@pytest.fixture(scope="module", params=LANGUAGES)
def runs(request, studies, folder):
    scripts = {name: write_script(study, request.param) for name, study in studies.items()}
    (folder / "other.csv").write_text((folder / "title.csv").read_text().replace(";1", ";2"))
    scripts["other data"] = scripts["title and commas"].replace("title.csv", "other.csv")
    return run_scripts(request.param, scripts, folder)


@pytest.mark.parametrize("name", [*ANALYSES, *REAL_FILES])
def test_a_script_gives_the_same_table(name, studies, runs):
    fit, run = studies[name].fit, runs[name]
    has_estimate = ~np.isnan(fit.coef)
    found = run.columns(has_estimate.sum())
    assert DIFFERENT not in run.faults
    wanted = [fit.coef, fit.se, fit.t, fit.p, fit.low, fit.high]
    assert len(found) == 6 or not fit.model.method.is_least_squares
    tolerance = 1e-5 if fit.model.method.name == "quantile" else 1e-6
    assert_allclose(found[0], fit.coef[has_estimate], rtol=tolerance, atol=1e-11)
    tolerance = 1e-3 if "differ slightly" in run.script else 1e-5
    for column, ours in zip(found[1:], wanted[1:], strict=False):
        assert_allclose(column, ours[has_estimate], rtol=tolerance, atol=1e-11)


def test_a_script_holds_the_data_only_where_it_cannot_read_them(runs):
    for name in FROM_FILES | HOLDING_DATA:
        assert (HOLDS_DATA in runs[name].script) == (name in HOLDING_DATA), name


@pytest.mark.parametrize("name", ["awkward", "pasted", "spaces in names"])
def test_names_and_labels_are_printed_as_they_are(name, studies, runs):
    fit = studies[name].fit
    for text in [*fit.model.predictors, *(studies[name].table.column("label").levels[1:])]:
        is_used = text in fit.model.predictors or "label" in fit.model.predictors
        assert not is_used or text in runs[name].printed.replace("\\n", "\n")


def test_a_script_warns_when_its_file_has_changed(runs):
    assert DIFFERENT in runs["other data"].faults


def test_the_script_of_a_plain_analysis_is_short_and_names_no_folder(runs, folder):
    script = runs["y ~ x"].script
    assert len(script.splitlines()) < 30
    assert str(folder) not in script
