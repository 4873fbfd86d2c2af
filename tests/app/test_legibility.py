"""What is drawn is neither covered, cut off nor beside the point."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication, QToolButton

from linexplorer_app.figures.parts import parts_of
from linexplorer_app.plot.drawing.memo import Memo
from linexplorer_app.plot.drawing.sketch import Sketch, text_box
from tests.app.driving import CONTROL, choose, click, finish_work, key, pixels, plane_data, settle


def use(menu_item):
    menu_item.trigger()
    settle()


def test_leaving_the_layout_for_guessing_reveals_the_fit(open_window):
    window = open_window()
    use(window.menus.layouts["Guess the line"])
    assert window.workspace.snapshot.hides_fit
    use(window.menus.layouts["Likelihood"])
    assert not window.view("likelihood").obstacle
    assert not window.workspace.snapshot.guess


def test_a_guess_and_its_squares_go_only_where_the_loss_does(open_window):
    window = open_window()
    for layout in ("Guess the line", "Loss"):
        use(window.menus.layouts[layout])
    guess = window.workspace.document.guess
    assert guess
    key(window, Qt.Key.Key_1, CONTROL)
    assert not window.workspace.document.guess
    assert not window.view("scatter").shows.squares.isChecked()
    key(window, Qt.Key.Key_Z, CONTROL)
    assert window.workspace.document.guess == guess


def texts_in(view, monkeypatch):
    """What it writes, and where."""
    written, write = [], Sketch.text

    def note(sketch, at, words, anchor=(0, 0.5), backed=False):
        written.append((words.text, text_box(at, words, anchor).adjusted(1, 2, -1, -2)))
        write(sketch, at, words, anchor, backed)

    settle()
    with monkeypatch.context() as patch:
        patch.setattr(Sketch, "text", note)
        view.canvas.grab()
    return written


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a + b", "y ~ a + b + g"])
def test_no_words_overlap_in_a_small_projection(open_window, monkeypatch, formula):
    view = open_window(plane_data(), formula, ["projection"]).view("projection")
    for size in ((217, 225), (295, 235), (450, 300)):
        view.setFixedSize(*size)
        texts = [(text, box) for text, box in texts_in(view, monkeypatch) if text.strip()]
        assert len(texts) > 12
        assert [text for text, box in texts if not view.canvas.room.contains(box)] == []
        assert [(a, b) for (a, p), (b, q) in combinations(texts, 2) if p.intersects(q)] == []


def test_a_long_equation_leaves_room_for_the_guess(open_window, monkeypatch):
    view = open_window(plane_data(), "y ~ a * b * g", ["scatter"]).view("scatter")
    view.setFixedSize(450, 400)
    use(view.guessing.switch)
    assert any(text.startswith("Yours:  ŷ =") for text, _ in texts_in(view, monkeypatch))


@pytest.mark.parametrize("name", ["scatter", "plane"])
def test_what_is_redundant_is_said_above_the_plot(open_window, monkeypatch, name):
    data = plane_data()
    view = open_window(data | {"b": 2 * data["a"]}, "y ~ a + b", [name]).view(name)
    (box,) = (box for text, box in texts_in(view, monkeypatch) if "redundant" in text)
    assert box.bottom() <= view.panel.room.top()


@pytest.mark.parametrize("shown", ["Coefficients", "Analysis of variance"])
def test_a_narrow_summary_cuts_no_number_and_says_what_it_lacks(open_window, shown):
    data = plane_data() | {"the temperature of the water at the inlet": np.arange(30.0) ** 2}
    view = open_window(data, "y ~ .", ["summary"]).view("summary")
    choose(view.shown, shown)
    table = view.table
    for width in (260, 350, 450, 900):
        view.setFixedWidth(width)
        settle()
        assert table.horizontalScrollBar().maximum() == 0
        hidden = [j for j in range(table.columnCount()) if table.isColumnHidden(j)]
        assert view.lacking.isVisible() == bool(hidden) == (width < 900)
        for j in set(range(1, table.columnCount())) - set(hidden):
            assert table.columnWidth(j) >= table.sizeHintForColumn(j) - 1
        key(table, Qt.Key.Key_C, CONTROL)
        assert QApplication.clipboard().text().split("\n")[0].count("\t") == table.columnCount() - 1


def test_neither_a_refusal_nor_a_long_remark_shifts_the_views(open_window, tmp_path):
    window = open_window()
    window.resize(1024, 768)
    settle()
    before = window.docks.geometry()
    window.workspace.remarked.emit("WIDE " * 30)
    window.open(tmp_path / "missing.csv")
    finish_work(window)
    assert window.childAt(window.banner.mapTo(window, QPoint(30, 12))) is window.banner.message
    assert window.docks.geometry() == before


def test_notes_on_a_file_cover_nothing(open_window, tmp_path):
    (path := tmp_path / "a.csv").write_text("Title\n\nx;y\n1,5;2\n2,5;3\n3;7\n")
    window = open_window(path)
    settle()
    assert window.banner.isVisible()
    assert window.banner.geometry().bottom() < (top := window.docks.y())
    click(window.banner.findChild(QToolButton))
    assert window.docks.y() < top


def test_a_fit_hidden_by_hand_stays_hidden_in_another_layout(open_window):
    window = open_window()
    use(window.view("scatter").guessing.hide)
    use(window.menus.layouts["Loss"])
    assert window.workspace.snapshot.hides_fit


def test_the_menu_that_holds_the_layout_is_lit(open_window):
    window = open_window()
    buttons = {each.text(): each for each in window.menus.toolbar.findChildren(QToolButton)}
    for layout, menu in (("Loss", "Theory"), ("Compare", "Choose"), ("Explore", "Layouts")):
        use(window.menus.layouts[layout])
        assert [n for n in ("Layouts", "Theory", "Choose") if buttons[n].isChecked()] == [menu]


def test_the_legend_keeps_off_the_points(open_window):
    x = np.linspace(0, 1, 40)
    data = {"x": x, "y": np.where(x == x[1], 0.97, x), "g": ["a", "b"] * 20}
    view = open_window(data, "y ~ x + g", ["scatter"]).view("scatter")
    pixels(view)
    points = view.panel.frame.pixels(np.array([x, data["y"]]))
    assert not view.panel.legend.box.isEmpty()
    assert not any(view.panel.legend.box.contains(QPointF(*at)) for at in points.T)


def test_the_axes_grow_to_hold_a_band(open_window):
    x, y = np.arange(8.0), np.array([0, 3, 1, 4, 3, 7, 5, 7.0])
    window = open_window({"x": x, "y": y}, "y ~ x", ["scatter"])
    use((view := window.view("scatter")).shows.prediction)
    pixels(view)
    line = np.polyval(np.polyfit(x, y, 1), x)
    reach = 2.447 * np.sqrt(np.sum((y - line) ** 2) / 6 * (1 + 1 / 8 + 3.5**2 / 42))
    low, high = view.panel.frame.box[1]
    assert low < line[0] - reach < line[-1] + reach < high


def test_a_figure_states_the_step_size_only_beside_a_descent(open_window):
    window = open_window(plane_data(), "y ~ a", ["loss"])
    without = len(parts_of(view := window.view("loss"), 600, settle))
    use(view.walk.is_shown)
    settle()
    assert len(parts_of(view, 600, settle)) == without + 1


def test_drop_downs_stay_in_order_in_a_narrow_title_bar(open_window):
    window = open_window(plane_data() | {"c": np.arange(30.0)}, "y ~ a + b + c", ["plane"])
    first, second = (view := window.view("plane")).floor
    for width in range(220, 520, 20):
        view.parentWidget().setFixedWidth(width)
        settle()
        assert (first.y(), first.x()) < (second.y(), second.x())


def test_the_summary_explains_itself_once_the_mouse_is_there(open_window):
    view = open_window().view("summary")
    for widget in (view.headline, view.table):
        QApplication.sendEvent(widget, QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert "R²" in view.headline.toolTip()
    assert "standard error" in view.table.horizontalHeaderItem(2).toolTip().lower()


def test_the_legend_keeps_off_a_lone_outlier_of_a_large_cloud(open_window):
    random = np.random.default_rng(3)
    x = random.random(50_000)
    y = x + random.normal(0, 0.02, len(x))
    x[777], y[777] = 0.0, 1.05
    data = {"x": x, "y": y, "g": random.choice(["first", "second"], len(x))}
    view = open_window(data, "y ~ x + g", ["scatter"]).view("scatter")
    view.setFixedSize(500, 400)
    finish_work(view.window())
    pixels(view)
    assert not view.panel.legend.box.contains(QPointF(*view.panel.position_of(777)))


def test_the_name_of_an_influential_row_covers_no_other(open_window, monkeypatch):
    x = np.r_[np.linspace(0, 1, 40), 2.0, 2.01, 2.06]
    y = np.r_[np.sin(np.arange(40) * 7) / 4, 3, 3, 3.1]
    view = open_window({"x": x, "y": y}, "y ~ x", ["influence"]).view("influence")
    view.setFixedSize(700, 500)
    names = [box for text, box in texts_in(view, monkeypatch) if text.endswith(("41", "42", "43"))]
    points = [QPointF(*view.panel.position_of(row)) for row in (40, 41, 42)]
    assert len(names) == 3
    assert not any(box.adjusted(-4, -4, 4, 4).contains(at) for box in names for at in points)


def test_long_ticks_of_the_plane_do_not_collide(open_window, monkeypatch):
    a, b, y = np.random.default_rng(1).uniform(1e6, 1.4e6, (3, 60))
    monkeypatch.setattr(Memo, "get", lambda memo, key, make: make())  # the cage is drawn each time
    view = open_window({"a": a, "b": b, "y": y}, "y ~ a + b", ["plane"]).view("plane")
    for size in ((500, 400), (800, 600), (1100, 700)):
        view.setFixedSize(*size)
        ticks = [box for text, box in texts_in(view, monkeypatch) if text.endswith(",000")]
        assert len(ticks) > 4
        assert not any(p.intersects(q) for p, q in combinations(ticks, 2))
