"""The manual's examples run as they are written, and it names all that a user can ask for."""

import pkgutil
import re
import shlex
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import linexplorer as lx
from linexplorer.export import records
from linexplorer.lessons.files import bundled
from linexplorer.lessons.quantities import BY_COLUMN, QUANTITIES
from linexplorer_app import launch
from linexplorer_app.cli import SUBCOMMANDS, main
from linexplorer_app.views import VIEWS
from linexplorer_app.window.layouts import LAYOUTS
from scripts import pictures
from tests.app.driving import drag, drag_handle, settle
from tests.app.lessons.playing import finish
from tests.samples import sample, sample_path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def page_named(name):
    return ROOT / "docs" / f"{name}.md"


def text_of(page):
    return page.read_text(encoding="utf-8")


def tokens_of(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def inline(page, kind):
    return [part for token in tokens_of(page) for part in token.children or () if part.type == kind]


def blocks(page, *languages):
    return [t.content for t in tokens_of(page) if t.type == "fence" and t.info in languages]


def words_in_code(*pages):
    spans = (span.content for page in pages for span in inline(page, "code_inline"))
    return {word for span in spans for word in re.findall(r"[\w-]+", span)}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def run_python(page):
    def check(match):
        return f"assert repr({match[1]}) == {match[2]!r}, repr({match[1]})"

    names = {}
    for block in blocks(page, "python"):
        exec(re.sub(r"^(.*)  # → (.*)", check, block, flags=re.MULTILINE), names)
    return names


def run_command(line, capsys):
    """Gives what it prints. The project's scripts and benchmarks are only looked for."""
    program, *arguments = shlex.split(line.partition(" > ")[0], comments=True)
    if program == "linexplorer":
        capsys.readouterr()
        assert main(arguments) == 0, capsys.readouterr().err
        return "".join(capsys.readouterr())
    if program == "printf":
        subprocess.run(line, shell=True, check=True)
    elif "-m" in arguments:
        assert find_spec(arguments[arguments.index("-m") + 1])
    else:
        assert (ROOT / program).is_file()
    return ""


@pytest.fixture
def among_samples(tmp_path, monkeypatch, open_window):
    shutil.copytree(Path(sample_path("cars")).parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "_run_until_closed", lambda window: None)
    monkeypatch.setattr(launch.signal, "signal", lambda *_: None)
    open_window("cars.csv", "dist ~ speed", ["summary"]).save("cars.linx")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python", "sh", "console")], ids=lambda page: page.name
)
@pytest.mark.usefixtures("among_samples")
def test_examples_run(page, capsys):
    run_python(page)
    for block in blocks(page, "console"):
        for line, _, printed in (each.partition("\n") for each in block.split("$ ")[1:]):
            assert run_command(line, capsys) == printed
    for line in "".join(blocks(page, "sh")).splitlines():
        run_command(line, capsys)


def test_the_example_lesson_can_be_solved(open_window, tmp_path):
    (text,) = blocks(page_named("lessons"), "toml")
    (path := tmp_path / "example.lesson").write_text(text, encoding="utf-8")
    finish(window := open_window(path))
    assert not window.teaching.course.is_done
    scatter = window.view("scatter")
    drag(scatter, 4, 0, scatter.position_of(0).y() - scatter.position_of(4).y() + 10)
    finish(window)
    assert window.teaching.course.is_done


def test_the_example_view_draws_and_drags(open_window):
    window = open_window()
    view = run_python(page_named("architecture"))["Misses"](window.workspace)
    for widget in (view, *view.controls):
        widget.setParent(window)
    view.resize(500, 400)
    view.show()
    settle()
    drag_handle(view, "The tolerance", 150, 0)
    assert view.obstacle is None
    assert 0 < view.chart.tolerance < view.chart.misses[-1] == abs(window.fit.residuals).max()


@each_page
def test_links_and_pictures_resolve(page):
    links = [link.attrs["href"] for link in inline(page, "link_open")]
    for link in links + [image.attrs["src"] for image in inline(page, "image")]:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_and_picture_is_used():
    assert all(f"(docs/{page.name})" in text_of(PAGES[0]) for page in PAGES[1:])
    shown = {page.parent / image.attrs["src"] for page in PAGES for image in inline(page, "image")}
    assert shown == set(pictures.FOLDER.iterdir())


def test_every_view_layout_and_lesson_is_named():
    assert {view.name for view in VIEWS} <= words_in_code(page_named("views"))
    assert f"{len(VIEWS)} linked views" in text_of(PAGES[0])
    assert [name for name in LAYOUTS if name not in text_of(page_named("window"))] == []
    assert [title for title in bundled() if title not in text_of(page_named("lessons"))] == []


@pytest.mark.parametrize("command", ["", *SUBCOMMANDS])
def test_every_subcommand_and_option_is_named(command, capsys):
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    usage = capsys.readouterr().out
    assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", usage)) - {"-h"} <= words_in_code(*PAGES)
    assert f"linexplorer {command}" in text_of(page_named("command-line"))


def test_every_json_key_and_python_name_is_named():
    keys = {key for name, keys in vars(records).items() if name.endswith("_KEYS") for key in keys}
    assert keys <= words_in_code(page_named("command-line"))
    assert set(lx.__all__) <= words_in_code(page_named("python"))


def test_the_python_names_in_the_tables_exist():
    def names(start, end="\n\n"):
        part = text_of(page_named("python")).split(start)[1].split(end)[0]
        return re.findall(r"`([\w.]+)`", part)

    formula, cars = "dist ~ speed", sample("cars")
    for result, listed in (
        (lx.fit(formula, cars), names("| For | Attributes |")),
        (lx.best_subsets(formula, cars), names("\n| `Subsets` |", "\n")),
        (lx.penalty_path(formula, cars), names("\n| `PenaltyPath` |", "\n")),
        (lx.compare([formula], cars), names("\n| `Comparison` |", "`tests")),
    ):
        assert [name for name in listed if not hasattr(result, name)] == []
    for name in names("| In `linexplorer.theory` |"):
        pkgutil.resolve_name(f"linexplorer.theory.{name}")


def test_every_quantity_and_setting_for_lessons_is_named(open_window):
    window = open_window(sample_path("trees"), "Volume ~ .", [view.name for view in VIEWS])
    finish(window)
    views = [window.view(view.name) for view in VIEWS]
    of_views = {key for view in views for key in (*view.settings(), *view.readings())}
    assert {*QUANTITIES, *BY_COLUMN, *of_views} <= words_in_code(page_named("lessons"))
