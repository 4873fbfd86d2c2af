"""Random things that a user can do. Controls are found in the widgets, so new ones join in."""

import random
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from linexplorer.data.frames import as_table
from linexplorer.document.document import Document
from linexplorer.document.source import Source
from linexplorer_app.controls.formula_field import FormulaField
from linexplorer_app.controls.slider import Slider
from linexplorer_app.plot.plot_view import PlotView
from linexplorer_app.views import VIEWS
from linexplorer_app.window.main_window import MainWindow
from tests.app.driving import CONTROL, SHIFT, plane_data
from tests.app.sturdiness.hands import Mouse, pause, strike, write
from tests.app.test_views import AWKWARD
from tests.mouse import LEFT, PLAIN

Key, Button = Qt.Key, Qt.MouseButton
ARROWS = Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down
KEY_NAMES = """Escape Return Space Tab Home End Delete Comma Period Greater Less Plus Minus
    H H H M M A S L X N F2 F6 F9 F11 PageUp PageDown Menu 1 7"""
KEYS = [*ARROWS, *(Key[f"Key_{name}"] for name in KEY_NAMES.split())]
NUMBERS = (
    "0",
    "1",
    "2",
    "-3",
    "0.5",
    "0.999",
    "12",
    "40%",
    "1e-9",
    "1e12",
    "-1e300",
    "1e-320",
    "nan",
)
WORDS = "", " ", "red", "a<b & c", "é∑", "2020-01-01", "{r2} $x^2$", "x" * 300
TERMS = """{a} {a} {a} {b} {a}+{b} {a}*{b} {a}:{b} log({a}) sqrt({a}) exp({a}) I(1/{a}) {a}^2
    poly({a},3) ns({a},3) scale({a}) factor({a}) I(2*{a}) 0 1 ."""
CONTROLS = (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)
TABLES = [*AWKWARD.values(), *[(plane_data(n), "y ~ a + b") for n in (12, 60, 3000)]]
MOST_CELLS = 100_000  # more would only make the run slow

DEEDS = {}


def deed(weight):
    return lambda method: DEEDS.setdefault(method, weight) and method


class Monkey:
    def __init__(self, window, seed):
        self.window, self.random = window, random.Random(seed)
        self.diary = []
        self.visited = set()
        """The names of the views that it has worked in."""

    def act(self):
        """Whatever has popped up comes first."""
        if len(self.diary) % 100 == 0:  # changing habits lead to states that even odds never would
            self._habits = [weight * self.pick([0.2, 1, 1, 4]) for weight in DEEDS.values()]
        for other in QApplication.topLevelWidgets():
            if isinstance(other, MainWindow) and other is not self.window:
                other.shut_down()
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        if popup := QApplication.activePopupWidget():
            act = partial(self.answer_popup, popup)
        elif dialogs:
            act = partial(self.answer_dialog, QApplication.activeModalWidget() or dialogs[-1])
        elif self.window.workspace.document.cells > MOST_CELLS and self.chance(0.5):
            act = self.open_table
        else:
            self.window.activateWindow()
            act = partial(self.random.choices(list(DEEDS), self._habits)[0], self)
        self.diary.append(getattr(act, "func", act).__name__)
        pause()
        act()
        pause(self.pick([0] * 8 + [10, 40]))

    def pick(self, things):
        return self.random.choice(list(things))

    def chance(self, share):
        return self.random.random() < share

    def note(self, detail):
        self.diary[-1] += f" · {detail}"

    @deed(22)
    def drag(self):
        if view := self._plot():
            button = self.pick([LEFT] * 8 + [Button.RightButton, Button.MiddleButton])
            self._drag(Mouse(view, self._target(view), self._modifier()), button)

    @deed(8)
    def click(self):
        if view := self._plot():
            mouse = Mouse(view, self._target(view), self._modifier())
            right = partial(mouse.click, Button.RightButton)
            self.pick([mouse.click] * 4 + [mouse.double_click, right])()

    @deed(4)
    def point(self):
        if view := self._plot():
            at = self._target(view)
            QApplication.sendEvent(view, QHelpEvent(QHelpEvent.Type.ToolTip, at, at))
            Mouse(view, at)

    @deed(3)
    def wheel(self):
        if view := self._plot():
            mouse, angle = Mouse(view, self._target(view)), self.pick([120, -120, 4000, -4000])
            for _ in range(self.pick([1, 2, 8])):
                mouse.wheel(angle)

    @deed(8)
    def press_keys(self):
        if view := self._view():
            view.take_focus()
        for _ in range(3):
            self._press_key()

    @deed(3)
    def nudge(self):
        if view := self._plot():
            view.setFocus()
            for _ in range(self.pick([1, 2, 5])):
                strike(self.pick([Key.Key_H, Key.Key_Period]))
            strike(arrow := self.pick(ARROWS), self._modifier(), QTest.keyPress)
            self._interrupt()
            strike(arrow, how=QTest.keyRelease)

    @deed(22)
    def work_a_view(self):
        if view := self._view():
            self._work_in(view.parentWidget())

    @deed(12)
    def work_the_side_panel(self):
        if not self.window.sidebar.isVisible():
            strike(Key.Key_F9)
        self._work_in(self.window.sidebar)

    @deed(3)
    def change_the_model(self):
        if choices := [c for c in self.window.sidebar.findChildren(QComboBox) if c.isVisible()]:
            self._work(self.pick(choices))

    @deed(2)
    def type_a_number(self):
        if fields := [s.field for s in self.window.findChildren(Slider) if s.isVisible()]:
            self.note((field := self.pick(fields)).accessibleName())
            self._write(field, self.pick(NUMBERS))

    @deed(2)
    def work_anything(self):
        window = self.window
        self._work_in(self.pick([window, window.banner, window.status, window.teaching.band]))

    @deed(7)
    def use_the_menus(self):
        self._choose_from(self.window.menuBar())

    @deed(4)
    def undo_and_redo(self):
        for _ in range(self.pick([1, 1, 4])):
            strike(Key.Key_Z, self.pick([CONTROL, CONTROL, CONTROL | SHIFT]))

    @deed(4)
    def change_layout(self):
        self._trigger(self.pick(self.window.menus.layouts.values()))

    @deed(4)
    def open_view(self):
        """One that it has yet to work in, while there are any."""
        names = [view.name for view in VIEWS]
        name = self.pick([name for name in names if name not in self.visited] or names)
        if len(self.window.docks.open_names) > 4:
            self.change_layout()
        if name not in self.window.docks.open_names:
            self._trigger(self.window.menus.views[name])
        self.visited.add(name)
        self._work_in(self.window.view(name).parentWidget())

    @deed(2)
    def change_the_window(self):
        presenting = self.window.presenting
        if self.chance(0.5):
            self._trigger(self.pick(presenting.actions))
        else:
            self.window.resize(self.random.randint(500, 1500), self.random.randint(350, 900))

    @deed(3)
    def write_formula(self):
        if (field := self.window.sidebar.findChild(FormulaField)).isVisible():
            terms = [self._term() for _ in range(self.pick([1, 1, 2, 3]))]
            response = self.pick(["{}"] * 5 + ["log({})"]).format(self._column())
            self._write(field, f"{response} ~ {' + '.join(terms)}")

    @deed(3)
    def open_example(self):
        self._trigger(self.pick([*self.window.files.samples, *self.window.files.presets]))

    @deed(2)
    def open_table(self):
        data, formula = self.pick(TABLES)
        self.note(formula)
        document = Document.of(Source(as_table(data), "Data"), formula)
        self.window.session.begin(lambda _: (document, None))

    @deed(2)
    def take_a_lesson(self):
        teaching = self.window.teaching
        if teaching.course.lesson and self.chance(0.8):
            self._trigger(self.pick([teaching.next] * 5 + [teaching.back, teaching.reset]))
        else:  # by way of an example, or it would open in another window
            self._trigger(self.window.files.samples[0])
            self.discard()
            self._trigger(self.pick(teaching.bundled))

    def answer_popup(self, popup):
        if isinstance(popup, QMenu) and self.chance(0.8):
            popup.close()
            self._choose_from(popup)
        else:
            strike(self.pick([Key.Key_Down, Key.Key_Return, Key.Key_Escape]))
            if popup is QApplication.activePopupWidget() and self.chance(0.5):
                popup.close()

    def answer_dialog(self, dialog):
        self.note(type(dialog).__name__)
        dialog.activateWindow()
        if isinstance(dialog, QMessageBox) and self.chance(0.8):
            self.discard()
        elif self.chance(0.7):
            self._work_in(dialog)
        else:
            dialog.close()

    def discard(self):
        while isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            box.button(QMessageBox.StandardButton.Discard).click()
            pause()

    def _view(self, kind=QWidget):
        views = [view for view in self.window.docks.on_screen if isinstance(view, kind)]
        if not views:
            return self.change_layout()
        view = self.pick([view for view in views if not view.obstacle] * 3 + views)
        self.note(view.name)
        return view

    def _plot(self):
        return self._view(PlotView)

    def _modifier(self):
        return self.pick([PLAIN] * 6 + [SHIFT, CONTROL])

    def _spot(self, widget):
        sides = widget.width(), widget.height()
        return QPoint(*(self.random.randrange(max(side, 1)) for side in sides))

    def _target(self, view):
        """A handle, a row or the background."""
        panels, rows = view.canvas.panels, len(self.window.workspace.snapshot.study.table)
        if self.chance(0.5) and (handles := [h for panel in panels for h in panel.handles()]):
            self.note((handle := self.pick(handles)).name)
            at = handle.at
        elif panels and rows and self.chance(0.7):
            self.note(f"row {(row := self.random.randrange(rows))}")
            at = self.pick(panels).position_of(row)
        else:
            at = None
        is_there = at is not None and np.isfinite(at).all() and view.canvas.room.contains(*at)
        return view.canvas.to_widget(view, at) if is_there else self._spot(view)

    def _drag(self, mouse, button=LEFT):
        reach = self.pick([6, 40, 40, 400])
        mouse.press(button)
        for _ in range(self.pick([1, 2, 3])):
            mouse.move(QPoint(*(self.random.randint(-reach, reach) for _ in "xy")))
            self._interrupt()
        mouse.release(button)

    def _interrupt(self):
        """What can happen while one hand is busy."""
        if self.chance(0.15):
            escape, wait = partial(strike, Key.Key_Escape), partial(pause, 30)
            others = [self._press_key, self._press_shortcut, self.undo_and_redo, self._lose_focus]
            self.note(getattr(act := self.pick([escape, wait, *others]), "__name__", "Esc or wait"))
            act()

    def _lose_focus(self):
        if focused := QApplication.focusWidget():
            focused.clearFocus()

    def _press_key(self):
        self.note((key := self.pick(KEYS)).name)
        strike(key, self._modifier())

    def _press_shortcut(self):
        self.note((key := Key[f"Key_{self.pick('12345ALR')}"]).name)
        strike(key, CONTROL)

    def _trigger(self, action):
        self.note(action.text())
        if action.isEnabled() and "Quit" not in action.text():
            action.trigger()
            pause()

    def _choose_from(self, menu):
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        if actions := [a for a in menu.actions() if a.isVisible() and not a.isSeparator()]:
            action = self.pick(actions)
            inner = [m for m in self.window.findChildren(QMenu) if m.menuAction() is action]
            self._choose_from(inner[0]) if inner else self._trigger(action)

    def _work_in(self, parent):
        controls = [
            each
            for each in parent.findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
        ]
        frame = ("Close", "Maximise")  # every view has these, so they would crowd out the others
        rarer = [c for c in controls if not (isinstance(c, QToolButton) and c.text() in frame)]
        if controls := rarer if self.chance(0.9) else controls:
            self._work(self.pick(controls))

    def _work(self, control):
        self.note(f"{type(control).__name__} {control.accessibleName() or control.toolTip()}"[:70])
        if isinstance(control, QToolButton) and control.menu():
            self._choose_from(control.menu())  # a click would not return until it was closed
        elif isinstance(control, QAbstractButton):
            self.note(control.text())
            control.click() if control.visibleRegion().isEmpty() else Mouse(control).click()
        elif isinstance(control, QComboBox):
            self._choose(control)
        elif isinstance(control, QLineEdit | QPlainTextEdit | QAbstractSpinBox):
            texts = [*NUMBERS, *NUMBERS, *WORDS, self._term(), f"{self._column()} > 2"]
            self._write(control, self.pick(texts))
        elif isinstance(control, QAbstractItemView):
            self._work_cells(control)
        elif not control.visibleRegion().isEmpty():
            self._drag(Mouse(control, self._spot(control)))

    def _choose(self, choice):
        if choice.count():
            choice.showPopup()
            choice.view().setCurrentIndex(choice.model().index(self.pick(range(choice.count())), 0))
            self.note(choice.view().currentIndex().data())
            QTest.keyClick(choice.view(), Key.Key_Return)

    def _work_cells(self, grid):
        if grid.visibleRegion().isEmpty():
            return
        mouse = Mouse(cells := grid.viewport(), at := self._spot(cells), self._modifier())
        if not isValid(grid):  # a scene arrived, with views of its own
            return
        ask = partial(grid.customContextMenuRequested.emit, at)
        self.pick([mouse.click, mouse.double_click, partial(self._drag, mouse), ask])()
        if isinstance(editor := QApplication.focusWidget(), QLineEdit):
            self._write(editor, self.pick([*NUMBERS, *WORDS]))
        elif not isinstance(grid, QHeaderView):
            strike(self.pick([Key.Key_C, Key.Key_V, Key.Key_A]), CONTROL)
            self._press_key()

    def _write(self, field, text):
        self.note(repr(text[:60]))
        write(field, text)
        strike(self.pick([Key.Key_Return] * 6 + [Key.Key_Tab, Key.Key_Escape]))

    def _column(self):
        return f"`{self.pick(self.window.workspace.snapshot.study.table.columns or ['x'])}`"

    def _term(self):
        return self.pick(TERMS.split()).format(a=self._column(), b=self._column())
