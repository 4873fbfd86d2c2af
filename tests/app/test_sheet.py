import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linexplorer_app.controls.prompt import Prompt
from linexplorer_app.sheet.painting import caption
from linexplorer_app.state import workspace
from linexplorer_app.theme import LIGHT
from tests.app import driving
from tests.app.driving import CONTROL, SHIFT, click, has_colour, key, plane_data, settle

Key = Qt.Key
DATA = plane_data(12)
A, B, G, Y = range(4)


class Hands:
    """Works the sheet with the mouse and the keys."""

    def __init__(self, window):
        self.window, self.view = window, window.view("data")
        self.grid = self.view.grid
        settle()

    @property
    def selection(self):
        return self.window.workspace.snapshot.selection.tolist()

    def box(self, line, at):
        return self.grid.visualRect(self.grid.sheet.index(line, at))

    def shown(self, at):
        sheet = self.grid.sheet
        return [sheet.index(line, at).data() for line in range(sheet.rowCount())]

    def tip(self, line, at):
        return self.grid.sheet.index(line, at).data(Qt.ItemDataRole.ToolTipRole)

    def select(self, first, last=None):
        click(self.grid.viewport(), self.box(*first).center())
        if last:
            click(self.grid.viewport(), self.box(*last).center(), SHIFT)

    def type(self, text):
        for character in text:
            named = {"\n": Key.Key_Return, "\t": Key.Key_Tab}
            key(QApplication.focusWidget(), named.get(character, character))

    def enter(self, line, at, text):
        self.select((line, at))
        self.type(text + "\n")

    def copy(self):
        key(self.grid, Key.Key_C, CONTROL)
        return QApplication.clipboard().text()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        key(self.grid, Key.Key_V, CONTROL)

    def undo(self):
        self.window.activateWindow()
        settle()
        key(self.grid, Key.Key_Z, CONTROL)

    def head(self, at):
        return QPoint(self.box(0, at).center().x(), 12)

    def sort(self, at):
        click(self.grid.horizontalHeader().viewport(), self.head(at))

    def pick(self, widget, at, *path):
        QTest.mouseClick(widget, Qt.MouseButton.RightButton, pos=at)
        wish = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        QApplication.sendEvent(widget, wish)
        settle()
        for text in path:
            menu = QApplication.activePopupWidget()
            entry = next(each for each in menu.actions() if each.text().startswith(text))
            menu.setActiveAction(entry)
            if QApplication.activePopupWidget() is menu:
                key(menu, Key.Key_Return)

    def column_menu(self, at, *path):
        self.pick(self.grid.horizontalHeader().viewport(), self.head(at), *path)

    def cell_menu(self, line, at, text):
        self.pick(self.grid.viewport(), self.box(line, at).center(), text)

    def add(self, text):
        next(each for each in self.view.menus.adding if each.text().startswith(text)).trigger()
        settle()

    def answer(self, *texts):
        """Returns the complaint, if the prompt stays open."""
        prompt = next(each for each in self.window.findChildren(Prompt) if each.isVisible())
        for field, text in zip(prompt.fields, texts, strict=True):
            field.selectAll()
            QTest.keyClicks(field, text)
        QTest.keyClick(prompt.fields[-1], Key.Key_Return)
        said = prompt.problem.text() if prompt.isVisible() else None
        settle()
        return said

    def holds(self, data):
        table = self.window.table
        assert table.columns == list(data)
        for name, values in data.items():
            np.testing.assert_array_equal(table[name], values)

    def fits(self, data, rows=slice(None)):
        x, y = data["a"][rows], data["y"][rows]
        expected = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x]), y)[0]
        np.testing.assert_allclose(self.window.fit.coef, expected)

    def undoes(self, steps=1):
        for _ in range(steps):
            self.undo()
        self.holds(DATA)
        self.fits(DATA)
        assert self.shown(G) == DATA["g"].tolist() or self.grid.sheet.sorting
        assert self.window.workspace.history.undo_label is None


@pytest.fixture
def hands(open_window):
    window = open_window(DATA, "y ~ a", views=["data", "scatter"])
    window.resize(1600, 800)
    return Hands(window)


def changed(**cells):
    data = {name: values.astype(object if name == "g" else float) for name, values in DATA.items()}
    for name, new in cells.items():
        data[name][list(new)] = list(new.values())
    return data


def test_typing_runs_down_and_across_and_the_fit_follows(hands):
    hands.select((2, A))
    hands.type("1.234\n-7\t1e3\n")
    hands.holds(data := changed(a={2: 1.234, 3: -7}, b={3: 1000}))
    hands.fits(data)
    hands.undoes(3)


def test_opening_a_cell_and_leaving_it_changes_nothing(hands):
    hands.select((2, A))
    key(hands.grid, Key.Key_F2)
    assert float(QApplication.focusWidget().text()) == DATA["a"][2]
    hands.type("\n5")
    key(QApplication.focusWidget(), Key.Key_Escape)
    hands.undoes(0)


@pytest.mark.parametrize("text", ["max", "1,234", "1..2"])
def test_bad_text_is_refused(hands, text):
    hands.enter(1, Y, text)
    assert hands.window.banner.isVisible()
    hands.undoes(0)


def test_locked_data_stays(hands):
    hands.window.menus.lock.trigger()
    hands.enter(1, Y, "3")
    hands.paste("4")
    key(hands.grid, Key.Key_Delete)
    hands.undoes(0)


def test_an_edited_cell_is_marked_and_reverts_alone(hands):
    def is_marked(at):
        corner = hands.box(1, at).topLeft() + QPoint(2, 2)
        return has_colour(hands.grid.viewport(), corner, LIGHT.fit, 1)

    hands.enter(1, G, "mauve")
    hands.enter(1, Y, "3")
    assert [is_marked(at) for at in range(4)] == [False, False, True, True]
    assert "it was green" in hands.tip(1, G)
    hands.cell_menu(1, Y, "Revert")
    assert [is_marked(at) for at in range(4)] == [False, False, True, False]
    hands.holds(changed(g={1: "mauve"}))
    hands.undoes(3)


def test_a_block_is_copied_and_pasted_exactly(hands):
    hands.select((0, B), (1, Y))
    text = hands.copy()
    hands.select((6, B))
    hands.paste(text)
    hands.holds(changed(**{n: {6: DATA[n][0], 7: DATA[n][1]} for n in "bgy"}))
    hands.undoes()


def test_one_value_fills_a_block_and_delete_empties_it(hands):
    hands.select((1, A), (2, B))
    hands.paste("5\r\n")
    hands.holds(changed(a={1: 5, 2: 5}, b={1: 5, 2: 5}))
    key(hands.grid, Key.Key_Delete)
    hands.fits(DATA, np.r_[0, 3:12])
    assert [caption(hands.grid.sheet, at) for at in (B, G)] == ["2 missing · number", "text"]
    hands.undoes(2)


def test_pasting_past_the_end_adds_rows_but_no_columns(hands):
    hands.select((11, G))
    hands.paste("red\t1\t2")
    assert hands.window.banner.isVisible()
    hands.select((11, A))
    hands.paste("1\t2\tred\t3\n4\t5\tpink\t6\n")
    new = {"a": [1, 4], "b": [2, 5], "g": ["red", "pink"], "y": [3, 6]}
    hands.holds(data := {name: np.r_[DATA[name][:11], new[name]] for name in DATA})
    hands.fits(data)
    hands.paste("9")  # the cursor has stayed where it was
    assert hands.window.table["a"][11:].tolist() == [9, 4]
    hands.undoes(2)


def test_awkward_text_stays_text(hands):
    texts = ["<b>x</b>", "a&b", 'say "hi"', "=1+1", "007", '"open']
    for line, text in enumerate(texts):
        hands.enter(line, G, text)
    hands.select((0, G), (5, G))
    copied = hands.copy()
    assert "\n'=1+1\n" in copied
    hands.select((6, G))
    hands.paste(copied)
    assert hands.shown(G) == texts * 2
    hands.select((0, G))
    hands.paste('"one\ttwo"\t1\n"a ""b"""\t2')
    assert [text.split() for text in hands.shown(G)[:2]] == [["one", "two"], ["a", '"b"']]
    assert hands.shown(Y)[:2] == ["1", "2"]
    hands.paste('"open\t3\nshut\t4\n')
    assert (hands.shown(G)[:2], hands.shown(Y)[:2]) == (['"open', "shut"], ["3", "4"])


def test_sorting_changes_only_the_order_on_screen(hands):
    order = np.argsort(DATA["y"])
    for expected in (order, order[::-1], np.arange(12)):
        hands.sort(Y)
        np.testing.assert_allclose(np.array(hands.shown(A), float), DATA["a"][expected], 1e-5)
    hands.undoes(0)


def test_editing_while_sorted_reaches_the_rows_on_screen(hands):
    order = np.argsort(DATA["y"])
    hands.sort(Y)
    hands.select((0, Y))
    hands.paste("99\n98")
    hands.enter(2, A, "7")
    hands.holds(changed(y={order[0]: 99, order[1]: 98}, a={order[2]: 7}))
    assert hands.shown(Y)[:2] == ["99", "98"]
    hands.undoes(2)


def test_the_selection_is_linked_both_ways(hands):
    order, scatter = np.argsort(DATA["y"]).tolist(), hands.window.view("scatter")
    hands.sort(Y)
    hands.select((1, A), (3, A))
    assert hands.selection == sorted(order[1:4])
    before = driving.pixels(hands.grid.viewport())
    click(scatter, scatter.position_of(order[8]))
    click(scatter, scatter.position_of(order[6]), SHIFT)
    after = driving.pixels(hands.grid.viewport())
    spots = [hands.box(line, G).center() + QPoint(30, 0) for line in range(12)]
    for image, lit in ((before, [1, 2, 3]), (after, [6, 8])):
        assert [k for k, at in enumerate(spots) if image[at.y(), at.x(), 2] < 230] == lit
    copied = [float(line.split("\t")[Y]) for line in hands.copy().splitlines()]
    assert copied == DATA["y"][[order[6], order[8]]].tolist()
    hands.cell_menu(8, B, "Delete")  # a right click on one of them keeps them all
    hands.fits(DATA, np.delete(order, [6, 8]))
    hands.undoes()


def test_select_all_then_copy_and_escape(hands):
    hands.select((0, A))
    key(hands.grid, Key.Key_A, CONTROL)
    assert [line.split("\t")[G] for line in hands.copy().splitlines()] == DATA["g"].tolist()
    key(hands.grid, Key.Key_Escape)
    assert hands.selection == []


def test_the_menu_of_a_row_number_is_for_that_row(hands):
    hands.select((0, A))
    side = hands.grid.verticalHeader().viewport()
    hands.pick(side, QPoint(8, hands.box(5, A).center().y()), "Exclude or")
    hands.fits(DATA, np.r_[0:5, 6:12])


def test_a_sheet_with_no_rows_left_takes_a_paste(hands):
    hands.select((0, A), (11, Y))
    text = hands.copy()
    key(hands.grid, Key.Key_Delete)
    assert hands.shown(A) == []
    hands.sort(A)
    hands.paste(text)
    hands.holds(DATA)


def test_adding_and_deleting_rows(hands):
    hands.add("Row")
    hands.type("2\t3\tred\t30\n")
    click(hands.grid.verticalHeader().viewport(), QPoint(8, hands.box(4, A).center().y()))
    key(hands.grid, Key.Key_Delete)
    new = {"a": 2, "b": 3, "g": "red", "y": 30}
    hands.holds(data := {name: np.append(np.delete(DATA[name], 4), new[name]) for name in DATA})
    hands.fits(data)
    assert hands.grid.sheet.headerData(4, Qt.Orientation.Vertical) == "6"
    hands.undoes(6)


def test_adding_and_deleting_columns(hands):
    hands.add("Empty")
    assert "already" in hands.answer("a")
    assert hands.answer("<b>x</b> & y") is None
    hands.column_menu(Y, "Delete")
    assert hands.window.banner.isVisible()
    hands.column_menu(B, "Delete")
    hands.holds({**{name: DATA[name] for name in "agy"}, "<b>x</b> & y": np.full(12, np.nan)})
    tip = hands.grid.sheet.headerData(3, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "&lt;b&gt;x&lt;/b&gt; &amp; y" in tip
    hands.undoes(2)


def test_renaming_keeps_the_model_and_the_order(hands):
    hands.sort(A)
    before = hands.shown(A)
    hands.column_menu(A, "Rename")
    hands.answer("dose")
    assert hands.window.fit.formula == "y ~ dose"
    assert hands.shown(A) == before
    hands.undoes()


def test_changing_the_type_and_the_label(hands):
    hands.column_menu(G, "Type", "number")
    assert hands.window.banner.isVisible()
    hands.column_menu(B, "Type", "text")
    assert hands.window.table.column("b").kind == "text"
    hands.column_menu(G, "Label")
    assert hands.window.table.name_of_row(1) == "Row 2 (green)"
    hands.undoes(2)


def test_a_computed_column_follows_its_inputs(hands):
    hands.add("Computed")
    assert "nothing" in hands.answer("c", "log(nothing)")
    hands.answer("c", "log(a) * b")
    hands.window.activateWindow()
    hands.enter(0, A, "9")
    a = changed(a={0: 9})["a"]
    np.testing.assert_allclose(hands.window.table["c"], np.log(a) * DATA["b"])
    hands.column_menu(4, "Change")
    hands.answer("d", "a + 1")
    np.testing.assert_allclose(hands.window.table["d"], a + 1)
    hands.undoes(3)


def test_filtering(hands):
    driving.type_into(hands.view.filter, "a +")
    assert hands.view.problem.isVisible()
    driving.type_into(hands.view.filter, 'a > 2 & g != "red"')
    kept = np.flatnonzero((DATA["a"] > 2) & (DATA["g"] != "red"))
    assert not hands.view.problem.isVisible()
    hands.fits(DATA, kept)
    hands.enter(1, Y, "50")
    hands.fits(changed(y={kept[1]: 50}), kept)
    hands.undoes(2)
    assert hands.view.filter.text() == ""


def test_excluding_with_a_reason(hands):
    hands.select((2, A), (3, A))
    hands.cell_menu(3, A, "Exclude with")
    hands.answer("<i>spilt</i>")
    hands.fits(DATA, np.r_[0:2, 4:12])
    assert "Excluded: &lt;i&gt;spilt" in hands.tip(2, Y)
    hands.undoes()


def test_a_dragged_point_shows_its_values_on_the_way(hands):
    end = driving.hold(scatter := hands.window.view("scatter"), 3, 20, -40)
    held = float(hands.shown(Y)[3])
    driving.release(scatter, end)
    assert DATA["y"][3] < held == pytest.approx(hands.window.table["y"][3], 1e-5)


def test_typing_is_not_lost_while_the_fit_catches_up(hands, monkeypatch):
    monkeypatch.setattr(workspace, "INSTANT_CELLS", 0)
    work = workspace._worked_out
    monkeypatch.setattr(workspace, "_worked_out", lambda *a: time.sleep(0.3) or work(*a))
    hands.enter(0, A, "1\n2\n3")
    hands.holds(changed(a={0: 1, 1: 2, 2: 3}))


def test_a_pasted_stray_is_kept_and_reported_as_in_a_file(hands, open_window, tmp_path):
    hands.select((0, Y))
    hands.paste("1\n<LOD\n3\nlost\n")
    hands.holds(changed(y={0: 1, 1: np.nan, 2: 3, 3: np.nan}))
    assert "“<LOD” and “lost” in 2 cells" in hands.window.status.remark.text()
    hands.enter(5, Y, ">ULOQ")
    hands.enter(3, Y, "4")
    hands.window.save(tmp_path / "a.linx")
    for each in (hands, Hands(open_window(tmp_path / "a.linx"))):
        assert [each.shown(Y)[line] for line in (1, 3, 5)] == ["<LOD", "4", ">ULOQ"]
        assert "y holds text (“<LOD” and “>ULOQ”)" in " ".join(each.window.fit.notes)
    hands.undoes(3)
    assert not hands.window.table.column("y").strays


def test_one_stray_fills_a_block_and_becomes_a_label_with_its_column(hands):
    hands.select((0, B), (2, B))
    hands.paste("<LOD")
    hands.column_menu(B, "Type", "text")
    assert hands.window.table["b"][:3].tolist() == ["<LOD"] * 3


def test_cells_suggest_filters_that_add_up(hands):
    for at, wanted in ((G, "g !="), (A, "a >=")):
        hands.pick(hands.grid.viewport(), hands.box(0, at).center(), "Keep rows where", wanted)
    hands.fits(DATA, (DATA["g"] != "red") & (DATA["a"] >= DATA["a"][1]))
    hands.undoes(2)


def test_the_menu_key_reaches_the_commands_of_a_column(hands):
    hands.select((0, B))
    wish = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(5, 5), QPoint(5, 5))
    QApplication.sendEvent(hands.grid, wish)
    for each in (Key.Key_Up, Key.Key_Right, Key.Key_Up, Key.Key_Return):
        key(QApplication.activePopupWidget(), each)
    assert hands.window.table.columns == ["a", "g", "y"]


def test_edits_find_their_cells_after_rows_and_columns_are_arranged(hands):
    hands.window.workspace.set(selection=np.array([4, 9]))
    settle()
    hands.view.model_first.trigger()
    key(hands.grid, Key.Key_D, CONTROL)
    hands.enter(1, 0, "7")
    hands.holds(changed(y={9: 7}))


def test_a_long_table_is_sorted_in_the_background(hands, monkeypatch, qtbot):
    monkeypatch.setattr("linexplorer_app.sheet.model.INSTANT_ROWS", 5)
    hands.sort(A)
    qtbot.waitUntil(lambda: hands.shown(A) == sorted(hands.shown(A), key=float))


def test_the_arrow_in_a_heading_opens_its_commands_and_does_not_sort(hands):
    click(hands.grid.horizontalHeader().viewport(), QPoint(hands.box(0, B).right() - 12, 10))
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(menu.actions()[-1])
    key(menu, Key.Key_Return)
    assert hands.window.table.columns == ["a", "g", "y"]
    assert hands.grid.sheet.sorting is None
