import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressDialog

from linexplorer.data.frames import as_table
from linexplorer.document.document import Document
from linexplorer.document.source import Source
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.progress import Cancelled
from linexplorer_app import theme
from linexplorer_app.cli import main
from linexplorer_app.figures import formats
from linexplorer_app.figures.figure import WHOLE, Figure
from linexplorer_app.figures.offstage import pictures_of
from linexplorer_app.figures.size import Size
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.state.worker import Worker
from linexplorer_app.views import VIEWS
from tests.app.driving import (
    CONTROL,
    SHIFT,
    choose,
    click,
    drag,
    hover,
    key,
    pixels,
    plane_data,
    settle,
    trace,
)
from tests.app.rendering import SVG, as_array, mismatch, rendered, text_of
from tests.app.test_cli import run
from tests.samples import sample_path

DATA = plane_data()
CARS = sample_path("cars")
SIZE = Size(640, 440, "px")
ALIKE = 0.05  # digits are narrower in print, which shifts the text after them
ADVICE = r"(?i)\b(drag|click|hover|mouse|scroll|press|point at|pointed at|working|catching)\b"


def figure(view):
    return Figure({view: WHOLE})


def study_of(data, formula):
    return Study.of(Document.of(Source(as_table(data), "Data"), formula))


def assert_plot_matches_screen(view):
    view.workspace.set(is_figure=True)  # the screen too then goes without handles
    figure(view)
    screen, paint = pixels(view.canvas), view.canvas.paint_figure
    size = Size(*view.canvas.size().toTuple(), "px")
    assert mismatch(screen, rendered(formats.as_svg(paint, size, "", ""), "svg")) < ALIKE
    assert mismatch(screen, rendered(formats.as_pdf(paint, size, ""), "pdf")) < ALIKE


@pytest.mark.parametrize("name", [view.name for view in VIEWS])
def test_every_view_comes_out_as_on_screen(open_window, name):
    window = open_window(DATA, "y ~ a + b", [name])
    window.resize(900, 560)
    view = window.view(name)
    ready, before = figure(view), view.settings()
    drawn = {kind: ready.content(kind, SIZE) for kind in ("png", "svg", "pdf")}
    assert view.settings() == before
    for kind in ("svg", "pdf"):
        assert not re.findall(ADVICE, text := text_of(drawn[kind], kind))
        assert re.search(r"\d", text)
    if isinstance(view, PlotView):
        assert_plot_matches_screen(view)
    else:
        for kind in ("svg", "pdf"):
            assert mismatch(rendered(drawn["png"], "png"), rendered(drawn[kind], kind)) < ALIKE


@pytest.mark.parametrize(
    "a", [DATA["a"] + 1.7e9, np.datetime64("2023-11-14T22:00") + np.arange(30) * 7]
)
def test_timestamps_keep_their_line(open_window, a):
    view = open_window(DATA | {"a": a}, "y ~ a", ["scatter"]).view("scatter")
    view.remembered["confidence"].trigger()
    assert_plot_matches_screen(view)


def test_the_comparison_sees_a_missing_line(open_window):
    view = open_window(DATA, "y ~ a", ["scatter"]).view("scatter")
    whole = figure(view).content("svg", SIZE)
    without = whole.replace(f'stroke="{theme.LIGHT.fit}"'.encode(), b'stroke="none"')
    assert mismatch(rendered(whole, "svg"), rendered(without, "svg")) > 3 * ALIKE


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_names_stay_text(qapp, kind):
    names = ["<b>x</b>", "a & b", "50%_\\", '"); quit()', "=1+1", "clipPath1"]
    rng = np.random.default_rng(0)
    study = study_of({"y": DATA["y"]} | {name: rng.normal(size=30) for name in names}, "y ~ .")
    pictures = pictures_of(study, ["summary", "data", "predictors"], kind, Size(900, 600, "px"))
    for view, picture in pictures.items():
        text = text_of(picture.content, kind)
        assert [
            name for name in names[: 4 if view == "predictors" else 6] if name not in text
        ] == []


def test_characters_that_xml_forbids_do_not_spoil_an_svg(qapp):
    study = study_of({"y": DATA["y"], "a\x01b": DATA["a"]}, "y ~ .")
    assert "a\ufffdb" in text_of(pictures_of(study, ["scatter"])["scatter"].content, "svg")


def test_numbers_can_be_copied_from_a_pdf(qapp):
    study = study_of(DATA, "y ~ a + b")
    text = text_of(pictures_of(study, ["summary"], "pdf")["summary"].content, "pdf")
    assert f"{study.fit.coef[0]:.2f}" in text


def test_few_points_are_shapes_and_many_are_an_image_of_every_row(qapp):
    def picture(data):
        return pictures_of(study_of(data, "y ~ a"), ["predictors"], "svg", SIZE)[
            "predictors"
        ].content

    few = ElementTree.fromstring(picture(DATA))
    assert (len(few.findall(f".//{SVG}circle")), few.find(f".//{SVG}image")) == (30, None)

    # Twelve lone rows high above the rest, where no sample would have them all.
    many = plane_data(400_000)
    lone = np.arange(12) * 33_331 + 7
    many["a"][lone], many["y"][lone] = np.linspace(1, 5, 12), 90
    content = picture(many)
    assert len(content) < 400_000
    top = rendered(content, "svg")[30:70, 70:].astype(int)
    is_blue = (top[..., 2] - top[..., 0] > 40).any(axis=0)
    assert np.count_nonzero(np.diff(is_blue.astype(int)) == 1) == 12


def test_results_from_the_background_are_waited_for(qapp):
    study = study_of(plane_data(50_000), "y ~ a + b")
    assert "Normal errors keep" in text_of(pictures_of(study, ["qq"])["qq"].content, "svg")


def test_views_that_cannot_apply_are_left_out(qapp):
    assert list(pictures_of(study_of(DATA, "y ~ a"), ["plane", "qq"])) == ["qq"]
    assert QApplication.allWidgets() == []


def test_cancelling_leaves_nothing_behind(qapp):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        pictures_of(study_of(plane_data(50_000), "y ~ a"), ["qq"], progress=cancel)
    assert QApplication.allWidgets() == []


def test_a_figure_keeps_the_camera_and_drops_theme_hover_and_large_type(open_window):
    window = open_window(DATA, "y ~ a + b", ["plane"])
    view = window.view("plane")
    at_first = figure(view).image(SIZE)
    trace(view, [QPoint(x, view.height() - 12) for x in (12, 90)])
    turned = figure(view).image(SIZE)
    assert turned != at_first
    window.workspace.set(theme=theme.DARK, zoom=1.5)
    hover(view, view.position_of(3))
    assert window.workspace.snapshot.hover == 3
    screen = pixels(view)
    assert figure(view).image(SIZE) == turned
    assert np.array_equal(pixels(view), screen)


@pytest.mark.parametrize(("data", "is_real"), [(DATA, True), (None, False)])
def test_altered_real_data_says_so(open_window, data, is_real):
    view = open_window(data, views=["scatter"]).view("scatter")
    assert "Altered" not in text_of(figure(view).content("svg", SIZE), "svg")
    drag(view, 3, 0, -30)
    text = text_of(figure(view).content("svg", SIZE), "svg")
    assert ("Altered data: 1 point moved." in text) == is_real


def test_a_table_says_what_did_not_fit(qapp):
    wide = {f"column number {k}": DATA["a"] ** k for k in range(20)}
    content = pictures_of(study_of(plane_data() | wide, "y ~ a"), ["data"], size=SIZE)[
        "data"
    ].content
    assert re.search(r"Showing \d+ of 30 rows and \d+ of 24 columns", text_of(content, "svg"))


def test_saving_the_layout_from_the_menu(open_window, tmp_path, monkeypatch):
    window = open_window(DATA, "y ~ a", ["scatter", "plane", "summary"])
    target = tmp_path / "all.svg"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    key(window, Qt.Key.Key_E, CONTROL | SHIFT)
    dialog = QApplication.activeModalWidget()
    choose(dialog.subject, "The whole layout")
    choose(dialog.unit, "px")
    assert dialog.sides[0].value() == window.docks.width()
    dialog.sides[1].setValue(10)
    assert not dialog.save.isEnabled()
    dialog.sides[1].setValue(500)
    click(dialog.save)
    window.session.writer.wait()
    assert ElementTree.parse(target).getroot().get("height") == "500px"
    text = text_of(target.read_bytes(), "svg")
    assert all(part in text for part in ("Scatter", "A plane needs two", "Std. error"))


def test_copying_takes_the_view_in_use(open_window):
    window = open_window(DATA, "y ~ a", ["scatter", "residuals"])
    view = window.view("residuals")
    view.setFocus()
    key(window, Qt.Key.Key_C, CONTROL | SHIFT)
    image = QApplication.clipboard().image()
    assert image.size() == view.size() * 2
    assert mismatch(as_array(image.scaled(view.size())), pixels(view)) < ALIKE


def test_a_long_wait_can_be_cancelled(open_window, tmp_path):
    window = open_window(DATA, "y ~ a", ["scatter"])

    def endless(progress):
        while True:
            progress(0.5)

    (worker := Worker(window.view("scatter"))).run(endless, print, print)
    QTimer.singleShot(50, lambda: window.findChild(QProgressDialog).cancel())
    window.figures.save("Scatter", SIZE, tmp_path / "a.png")
    worker.cancel()
    settle()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("size", "dots"), [("801x333", (801, 333)), ("4 x 3 in", (1200, 900)), ("10x8cm", (1181, 945))]
)
def test_plot_has_the_size_asked_for(qapp, tmp_path, size, dots):
    for name in ("a.png", "a.pdf"):
        arguments = ["--view", "scatter", "--size", size, "-o", str(tmp_path / name)]
        assert main(["plot", CARS, "dist ~ speed", *arguments]) == 0
    assert QImage(tmp_path / "a.png").size().toTuple() == dots
    page = rendered((tmp_path / "a.pdf").read_bytes(), "pdf").shape[1::-1]
    assert page == pytest.approx(Size.read(size).pixels, abs=1.5)


@pytest.mark.parametrize("text", ["", "800", "0x0", "9x9", "1e9x5", "99999x99999", "5x5 feet"])
def test_sizes_that_make_no_sense(text):
    with pytest.raises(InputError):
        Size.read(text)


@pytest.mark.parametrize(("terms", "heights"), [("x0", (120, 200)), (".", (800, 960))])
def test_a_table_on_its_own_is_as_high_as_its_rows(qapp, tmp_path, terms, heights):
    names, values = [f"x{k}" for k in range(36)], np.random.default_rng(0).normal(size=(90, 37))
    data, target = tmp_path / "a.csv", tmp_path / "a.svg"
    np.savetxt(data, values, delimiter=",", header=",".join(["y", *names]), comments="")
    assert main(["plot", str(data), f"y ~ {terms}", "--view", "summary", "-o", str(target)]) == 0
    assert heights[0] < len(rendered(target.read_bytes(), "svg")) < heights[1]
    assert "Showing" not in text_of(target.read_bytes(), "svg")


def test_plot_needs_no_display(tmp_path):
    target = tmp_path / "a.png"
    arguments = "plot", CARS, "dist ~ speed", "--layout", "diagnose", "-o", str(target)
    result = run(*arguments, QT_QPA_PLATFORM="xcb")
    assert (result.returncode, result.stderr) == (0, "")
    assert rendered(target.read_bytes(), "png").std() > 10


def test_plot_draws_a_document_as_it_was_saved(open_window, tmp_path):
    window = open_window(DATA, "y ~ a", ["scatter", "qq"])
    window.view("scatter").remembered["confidence"].trigger()
    window.save(tmp_path / "a.linx")
    assert main(["plot", str(tmp_path / "a.linx"), "-o", str(tmp_path / "a.svg")]) == 0
    text = text_of((tmp_path / "a.svg").read_bytes(), "svg")
    assert "shaded for the mean" in text
    assert "Normal quantile" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--view scatter --view plane -o a.png", "A plane needs two numeric predictors."),
        ("--view scater -o a.png", "Did you mean scatter?"),
        ("--view qq -o a.jpg", ".png, .svg or .pdf"),
        ("--view qq -o nowhere/a.png", "could not be written"),
        ("--view qq -o a.png --zoom nan", "The zoom must"),
        ("--view qq -o link.svg", "holds the data"),
        ("-o a.png", "Say what to draw"),
    ],
)
def test_plot_names_the_cause(qapp, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (data := tmp_path / "data.csv").write_text(text := "x,y\n1,2\n2,3\n3,5\n4,4\n")
    (tmp_path / "link.svg").symlink_to(data)
    assert main(["plot", "data.csv", "y ~ x", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert (data.read_text(), len(list(tmp_path.iterdir()))) == (text, 2)
