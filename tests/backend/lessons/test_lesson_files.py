import math
from dataclasses import replace

import numpy as np
import pytest

import linexplorer as lx
from linexplorer.data.generator import Recipe
from linexplorer.document import examples, linx
from linexplorer.document.document import Document
from linexplorer.document.split import Split
from linexplorer.document.study import Study
from linexplorer.lessons import files
from linexplorer.lessons.lesson import Lesson, Scene
from linexplorer.lessons.quantities import (
    MOST_QUOTED,
    MOST_REFITS,
    QUANTITIES,
    Situation,
    filled,
    is_met,
    value_of,
)
from linexplorer.model.method import Method
from tests.backend.document.actions import contents, random_step, trial

SCREEN = {"layout": "Explore", "views": {"scatter": {"squares": True}}}


def chosen(document):
    model = replace(document.model, method=Method("ridge", 0.2), is_selected=True)
    return replace(
        document, model=model, pinned=(document.model,), split=Split(0.3, 2), guess={"x": -1.5}
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_lesson_comes_back_whole(tmp_path, seed):
    rng, documents = np.random.default_rng(seed), [trial()]
    for _ in range(20):
        documents.append(random_step(documents[-1], rng))
    documents = [*documents[::5], chosen(examples.first_screen()), examples.samples()[3].load()]
    scenes = tuple(Scene(d, SCREEN, "<b>", 'a\\b\n"""$x$', "Do", "n > 1") for d in documents)
    files.save(path := tmp_path / "a.lesson", lesson := Lesson("A & B", scenes))
    assert contents(files.load(path)) == contents(lesson)


def test_a_document_keeps_its_method_split_pins_and_guess(tmp_path):
    linx.save(path := tmp_path / "a.linx", document := chosen(examples.first_screen()), {})
    assert contents(linx.load(path)[0]) == contents(document)


def test_large_generated_data_is_stored_as_its_settings(tmp_path):
    document = Document.generated(Recipe(n=100_000, seed=3), "Many")
    files.save(path := tmp_path / "a.lesson", Lesson("", (Scene(document, SCREEN),) * 8))
    assert path.stat().st_size < 4000
    scenes = files.load(path).scenes
    assert (scenes[7].document.table()["y"] == document.table()["y"]).all()
    assert scenes[0].document.source is scenes[7].document.source


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 99", "newer release"),
        ('data = "set1"', 'data = "other"', "damaged"),
        ("y ~ x", "y ~ exit()", "damaged"),
        ("[[scene]]", "[[scene", "damaged"),
    ],
)
def test_what_cannot_be_opened_is_not_overwritten(tmp_path, old, new, message):
    lesson = Lesson("", (Scene(examples.first_screen(), SCREEN),))
    files.save(path := tmp_path / "a.lesson", lesson)
    path.write_text(spoilt := path.read_text().replace(old, new))
    for attempt in (lambda: files.load(path), lambda: files.save(path, lesson)):
        with pytest.raises(lx.InputError, match=message):
            attempt()
    assert path.read_text() == spoilt


def test_text_quotes_the_fit():
    study = Study.of(examples.first_screen())
    x, y = study.table["x"], study.table["y"]
    now = Situation(study, study.fit, {"sampling.count": 1000})
    assert (
        filled("{{slope}} $\\frac{{{n}}}{2}$", now)
        == f"{np.polyfit(x, y, 1)[0]:.3g} $\\frac{{15}}{{2}}$"
    )
    assert value_of("r * sd.y / sd.x - coef.x", now) == pytest.approx(0, abs=1e-12)
    assert value_of("sigma @ y ~ 1", now) == pytest.approx(y.std(ddof=1))
    assert filled("{{your_rss}} {{open(1)}} {{nothing}}", now) == "– {{open(1)}} {{nothing}}"
    assert is_met("slope > 0 & sampling.count >= 1000", now)
    assert not is_met("your_rss < 2 * rss", now)
    with pytest.raises(lx.InputError, match="condition"):
        is_met("slope", now)


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 1", "y ~ 0"])
@pytest.mark.parametrize("method", ["ols", "lasso", "huber"])
def test_every_quantity_is_a_number_or_undefined(formula, method):
    document = examples.first_screen()
    model = document.model.with_formula(formula, document.table()).by(Method(method))
    now = Situation.of(Study.of(replace(document, model=model, guess={"x": 1.0})))
    assert not any(math.isinf(value_of(name, now)) for name in QUANTITIES)
    assert now.fit is None or value_of("n", now) == 15


HEAD = 'format = "linexplorer lesson"\nversion = 1\ntitle = "A"\n'
SCENE = '[[scene]]\ndata = "d0"\nmodel.formula = "y ~ x"\n'


def generated(count, n):
    return "".join(f'[data.d{k}]\nname = "D"\ngenerator.n = {n}\n' for k in range(count))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "no scenes"),
        (generated(5, 10_000_000) + SCENE, "too much data"),
        (generated(1, 5) + (SCENE + "added_rows = 10_000_000\n") * 100, "too much data"),
        (generated(1, 5) + SCENE * 501, "at most 500"),
        (generated(1, 5) + SCENE + "screen = 3", "damaged"),
        ("a" + ".a" * 50_000 + " = 1", "far more parts"),
        ("a" + " . 'a'" * 50_000 + " = 1", "far more parts"),
        ("a = [" + "[]," * 600_000 + "]", "far more parts"),
        ("a = " + "[" * 5000 + "]" * 5000, "damaged"),
    ],
    ids=range(9),
)
def test_a_file_that_asks_too_much_is_refused(tmp_path, body, message):
    (path := tmp_path / "a.lesson").write_text(HEAD + body)
    with pytest.raises(lx.InputError, match=message):
        files.load(path)


def test_text_can_only_ask_for_so_much_work():
    now = Situation.of(Study.of(examples.first_screen()))
    assert filled("{{n}} " * 10_000, now).count("15") == MOST_QUOTED
    refits = "".join(f"{{{{n @ y ~ I(x + {k})}}}}" for k in range(100, 130))
    assert filled(refits, now).count("@") == 30 - MOST_REFITS
