import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linexplorer as lx
from linexplorer.document import examples, linx
from linexplorer.document.study import Study
from linexplorer.lessons import files
from linexplorer.model.method import Method
from tests.backend.document.actions import contents, random_step, trial

SAVED = Path(__file__).parent / "saved"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")


@pytest.fixture
def path(tmp_path):
    linx.save(path := tmp_path / "work.linx", trial(), {})
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(members["document.json"]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"document.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("seed", range(30))
def test_save_then_open_gives_an_equal_document(path, seed):
    rng = np.random.default_rng(seed)
    starts = [trial(), trial("log(yield) ~ ns(dose, 2)"), examples.first_screen()]
    document = Study.of(starts[seed % 3]).document
    for _ in range(25):
        document = random_step(document, rng)
    linx.save(path, document, screen := {"views": {"scatter": [1.5, True]}})
    opened, opened_screen = linx.load(path)
    assert contents(opened) == contents(document)
    assert contents(opened.table()) == contents(document.table())
    assert opened_screen == screen


@pytest.mark.parametrize(
    "example", [*examples.presets(), *examples.samples()], ids=lambda e: e.title
)
def test_examples_come_back_whole(path, example):
    linx.save(path, document := example.load(), {})
    assert contents(linx.load(path)[0]) == contents(document)


def test_a_document_of_format_1_opens_whole():
    """The files under saved/ stand for what users have: never write them again."""
    document, screen = linx.load(SAVED / "version-1.linx")
    study = Study.of(document)
    assert list(study.table.columns) == ["place", "day", "dose", "conc", "yield", "square", "note"]
    assert document.source.table["yield"][0] == 10.1
    assert document.changes == [
        "1 point moved",
        "1 point relabelled",
        "1 point added",
        "1 point deleted",
        "1 point excluded",
    ]
    assert document.edits.reason_for(3) == "spilt"
    assert study.table.column("conc").strays == {1: "<LOD"}
    assert list(study.table["note"])[1] == "=check"
    assert (document.sheet.filters, document.sheet.label) == (("dose < 9",), "place")
    assert (document.model.se, document.model.level) == ("HC1", 0.9)
    dose, y = np.array([[1.5, 2.5, 3, 5, 7, 8.5, 4], [11, 12.3, 15.2, 19.4, 24.8, 26.1, 17]])
    x = np.column_stack([np.ones(7), dose**2, [1, 0, 1, 1, 0, 1, 0]]) / dose[:, None] ** 0.5
    assert_allclose(study.fit.coef, np.linalg.lstsq(x, y / dose**0.5)[0])
    assert "scatter" in screen["views"]


def test_a_generated_document_of_format_1_opens_whole():
    document, _ = linx.load(SAVED / "version-1-generated.linx")
    recipe = document.source.recipe
    assert (recipe.n, recipe.seed, recipe.coefficients, recipe.noise) == (12, 5, (1, 2, -3), 0.5)
    assert document.model.formula == "y ~ ns(x1, 2) + x2"
    assert document.model.knots["ns(x1, 2)"][1] == np.median(document.source.table["x1"])


def test_a_document_of_format_2_and_a_lesson_of_format_1_open_whole():
    document, screen = linx.load(SAVED / "version-2.linx")
    assert (screen["hides_fit"], set(screen["places"])) == (True, {"scatter", "compare"})
    assert (document.model.method, document.model.is_selected) == (Method("ridge", 0.25), True)
    assert [model.method.label for model in document.pinned] == ["Least squares", "Quantile 0.75"]
    assert (document.split.column, document.split.value) == ("place", "south")
    assert document.guess == {"(Intercept)": 7, "dose": 2.5}
    assert document.unknowns.lines == ["A: 14.0, 14.4"]
    fit = Study.of(document).fit
    assert fit.coef[1] == pytest.approx(
        np.polyfit([1.5, 3, 5, 8.5], [11, 15.2, 19.4, 26.1], 1)[0] / 1.25
    )

    first, second = files.load(SAVED / "version-1.lesson").scenes
    assert contents(first.document) == contents(document)
    assert (first.text, first.goal) == ("The slope $b$ is {{slope}}.", "slope < 0")
    assert second.document.source.table["y"].mean() == pytest.approx(6.3352, abs=1e-4)


def test_a_document_holds_only_json_and_parquet_and_no_path(path):
    with zipfile.ZipFile(path) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".parquet"}
        assert str(path.parent) not in archive.read("document.json").decode()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: rewrite(path, lambda m: m.update(version=linx.VERSION + 1)), "newer release"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "damaged"),
        (lambda path: path.write_text("x,y\n1,2\n"), "cannot be read as a linexplorer"),
        (lambda path: rewrite(path, lambda m: m.pop("model")), "damaged"),
        (lambda path: rewrite(path, lambda m: m.update(added_rows=10**12)), "damaged"),
        (lambda path: rewrite(path, lambda m: m.update(filters=["exit()"])), "damaged"),
    ],
)
def test_what_cannot_be_opened_is_not_overwritten(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    for attempt in (lambda: linx.load(path), lambda: linx.save(path, trial(), {})):
        with pytest.raises(lx.InputError, match=message):
            attempt()
    assert path.read_bytes() == before


def save_in_child(path, preparation, progress="lambda done: None"):
    code = (
        "import os, pathlib, resource, sys; from linexplorer.document import examples, linx;"
        f"document = examples.presets()[3].load(); {preparation};"
        f"linx.save(pathlib.Path(sys.argv[1]), document, {{}}, {progress})"
    )
    return subprocess.run(
        [sys.executable, "-B", "-c", code, path], capture_output=True, text=True, timeout=60
    )


@needs_posix
def test_a_full_disk_leaves_the_earlier_file_whole(path):
    before = path.read_bytes()
    result = save_in_child(path, "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))")
    assert "“work.linx” could not be written" in result.stderr
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@needs_posix
def test_a_kill_in_mid_save_leaves_the_earlier_file_whole(path):
    before = path.read_bytes()
    kill = "lambda done: done > 0.3 and os.kill(os.getpid(), 9)"
    assert save_in_child(path, "pass", kill).returncode == -9
    assert len(list(path.parent.glob(".*.part"))) == 1
    assert path.read_bytes() == before
