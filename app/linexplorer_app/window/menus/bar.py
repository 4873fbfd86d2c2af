"""The commands of the menus and the toolbar, and their keys."""

from collections.abc import Callable, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from linexplorer.analysis.influence import MEASURES
from linexplorer.arrays import common
from linexplorer_app import theme
from linexplorer_app.controls.basic import Choice, action, fill_menu, menu_button
from linexplorer_app.figures.catalogue import VIEW_TYPES
from linexplorer_app.panels.sidebar import Sidebar
from linexplorer_app.state import commands, home
from linexplorer_app.state.snapshot import Snapshot, Tool
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.views import GROUPS
from linexplorer_app.window.docks import Docks
from linexplorer_app.window.layouts import CHOOSING, EVERYDAY, LAYOUTS, PURPOSES, THEORY
from linexplorer_app.window.menus.file import FileMenu
from linexplorer_app.window.menus.finding import Finding
from linexplorer_app.window.menus.toolbar import Toolbar

Key = QKeySequence.StandardKey
DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
GUESSING = "Guess the line"
LAYOUT_MENUS = {"Theory": THEORY, "Choose": CHOOSING}
TOOLS = {
    Tool.MOVE: ("arrows-out-cardinal", "M", "Drag points, or the background to look around"),
    Tool.ADD: ("plus-circle", "A", "Click to add a point"),
    Tool.SELECT: ("selection", "S", "Select with a rectangle"),
    Tool.LASSO: ("scribble-loop", "L", "Select by drawing around points"),
}


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        docks: Docks,
        file: FileMenu,
        sharing: Sequence[QAction | None],
        presenting: Sequence[QAction | None],
        lessons: QMenu,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._docks = window, workspace, docks
        self.file, self._lessons = file, lessons
        self._dialogs: dict[str, QWidget] = {}
        self._followed: object = None
        self._make_edit_actions()
        self._make_view_actions()
        self.for_points = fill_menu(
            QMenu(window), [*self._on_selection, None, self.select_all, self.stack]
        )
        self._fill_menu_bar(sharing, presenting)
        self._fill_toolbar()
        workspace.changed.connect(self._follow)
        docks.rearranged.connect(self._follow_docks)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def _follow_system_theme(self) -> None:
        if self.themes["System"].isChecked():
            self._workspace.set(theme=theme.named("System"))

    def _choose_theme(self, name: str) -> None:
        home.choose_theme(name)
        self._workspace.set(theme=theme.named(name))

    def _make_edit_actions(self) -> None:
        workspace = self._workspace

        def command(text: str, run: Callable[[Workspace], None], *keys: Any) -> QAction:
            return action(self, text, partial(run, workspace), keys=keys)

        self.undo = action(self, "Undo", workspace.undo, "arrow-u-up-left", ["Ctrl+Z"])
        self.redo = action(
            self, "Redo", workspace.redo, "arrow-u-up-right", ["Ctrl+Shift+Z", "Ctrl+Y"]
        )
        self.exclude = command("E&xclude", commands.toggle_exclusion, "X")
        self.delete = command("&Delete", commands.delete_selection, "Del", "Backspace")
        self.put_back = command("&Put back", commands.put_back)
        self.explain = action(self, "Exclude with a &reason…", self._ask_why, keys=["Shift+X"])
        self.finding = Finding(self, workspace, self._docks)
        changing = [self.exclude, self.explain, self.delete, self.put_back]
        self._on_selection = [self.finding.in_sheet, *changing]
        self.select_all = command("Select &all", commands.select_all, Key.SelectAll)
        self.stack = action(self, "Stac&k the points on one x", self._stack)
        self.revert = command("Re&vert all changes", commands.revert)
        self.lock = action(
            self,
            "&Lock",
            self._lock,
            "lock-simple",
            ["Ctrl+L"],
            False,
            "Lock the data against edits",
        )
        group = QActionGroup(self)
        self.tools = {
            tool: group.addAction(
                action(self, tool.value, partial(workspace.set, tool=tool), icon, [key], False, tip)
            )
            for tool, (icon, key, tip) in TOOLS.items()
        }

    def _make_view_actions(self) -> None:
        docks = self._docks
        self.layouts = {
            name: action(
                self,
                name,
                partial(docks.prepare_layout, name, partial(self._use_layout, name)),
                keys=[f"Ctrl+{k}"] * (name in EVERYDAY),
                checked=False,
                tip=PURPOSES.get(name, f"The {name} layout"),
            )
            for k, name in enumerate(LAYOUTS, 1)
        }
        layouts = QActionGroup(self)
        layouts.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for each in self.layouts.values():
            layouts.addAction(each)
        self.views = {
            name: action(self, view.title, partial(docks.toggle, name), checked=False)
            for name, view in VIEW_TYPES.items()
        }
        group, chosen = QActionGroup(self), home.chosen_theme()
        self.themes = {
            name: action(group, name, partial(self._choose_theme, name), checked=name == chosen)
            for name in theme.THEMES
        }

    def _fill_menu_bar(
        self, sharing: Sequence[QAction | None], presenting: Sequence[QAction | None]
    ) -> None:
        bar = self._window.menuBar()
        bar.addMenu(self.file)
        edit = [self.undo, self.redo, None, *self.tools.values(), None, self.select_all, self.stack]
        edit += [*self._on_selection, None, self.finding.filter, self.finding.compute]
        fill_menu(bar.addMenu("&Edit"), [*edit, None, self.revert, self.lock])

        self.score = self._dialog("&Predict other rows…", "scoring:ScoringDialog")
        self.score.setToolTip("Score another file, or the rows that lack a response")
        self.calibrate = self._dialog(
            "Read off unknowns (&inverse prediction)…", "calibration:CalibrationDialog"
        )
        self.calibrate.setToolTip("Use the fit as a calibration curve")
        by_hand = action(self, "Predict by &hand", partial(self._docks.open, "profiler"))
        model = fill_menu(bar.addMenu("&Model"), [by_hand, self.score, self.calibrate, None])
        model.addAction(self.finding.influential)
        self.diagnostics = {
            name: action(self, name, partial(commands.add_diagnostics, self._workspace, measures))
            for name, measures in [
                *((v, [k]) for k, v in MEASURES.items()),
                ("All of these", list(MEASURES)),
            ]
        }
        fill_menu(model.addMenu("&Add to the table"), list(self.diagnostics.values()))

        view = fill_menu(bar.addMenu("&View"), [self.layouts[name] for name in EVERYDAY])
        for title, names in LAYOUT_MENUS.items():
            fill_menu(view.addMenu(title), [self.layouts[name] for name in names])
        view.addSeparator()
        for title, group in GROUPS.items():
            fill_menu(view.addMenu(f"{title} views"), [self.views[each.name] for each in group])
        onward = action(self, "&Next view", partial(self._focus_next, 1), keys=["F6"])
        back = action(self, "Previous view", partial(self._focus_next, -1), keys=["Shift+F6"])
        fill_menu(view, [None, onward, back, None, *presenting])
        fill_menu(view.addMenu("&Theme"), list(self.themes.values()))
        bar.addMenu(self._lessons)
        fill_menu(bar.addMenu("&Share"), sharing)
        keys = self._dialog("&Mouse and keys", "help:HelpDialog", "F1")
        self.find = action(
            self, "Find a &command…", self._list_commands, keys=["Ctrl+K", "Ctrl+Shift+P"]
        )
        fill_menu(bar.addMenu("&Help"), [self.find, keys])

    def _fill_toolbar(self) -> None:
        self.toolbar = bar = Toolbar()
        self._window.addToolBar(bar)
        bar.add_icons(self.file.open, self.file.save)
        bar.addWidget(menu_button("Samples", self.file.samples))
        bar.addWidget(menu_button("Generate", self.file.presets))
        bar.addWidget(menu_button("Lessons", self._lessons.actions()))
        bar.addSeparator()
        bar.add_icons(self.undo, self.redo)
        bar.addSeparator()
        bar.add_tools(*self.tools.values())
        bar.add_icons(self.lock)
        bar.add_gap()
        bar.add_foldable("Layouts", [self.layouts[name] for name in EVERYDAY])
        for title, names in LAYOUT_MENUS.items():
            bar.add_choices(title, [self.layouts[name] for name in names])
        grouped = ([None, *(self.views[each.name] for each in group)] for group in GROUPS.values())
        bar.addWidget(menu_button("Views", [each for group in grouped for each in group][1:]))

    def _list_commands(self) -> None:
        """Those of the menus, and the switches and drop-downs that are on screen."""
        from linexplorer_app.dialogs.palette import Palette, commands_in

        found = list(commands_in(self._window.menuBar().actions()))
        choices: list[tuple[str, Choice]] = []
        for view in self._docks.on_screen:
            found += commands_in(view.findChildren(QAction, options=DIRECT), view.title)
            choices += [(view.title, each) for each in view.controls if isinstance(each, Choice)]
        if (sidebar := self._window.findChild(Sidebar)) and sidebar.isVisible():
            sidebar.model.list_interactions()
            found += commands_in(
                sidebar.model.interactions.menu().actions(), "Model › Interactions"
            )
            choices += [("Model", each) for each in sidebar.findChildren(Choice)]
        Palette(self._window, found, choices)

    def _focus_next(self, step: int) -> None:
        views, current = list(self._docks.on_screen), self._docks.current
        if current is None:
            return
        focused = self._window.focusWidget() or self._window
        has_focus = current.hasFocus() or current.isAncestorOf(focused)
        view = views[(views.index(current) + step) % len(views) if has_focus else 0]
        view.take_focus()
        self._workspace.remarked.emit(view.title)

    def _dialog(self, text: str, name: str, *keys: str) -> QAction:
        """The command that opens one of `dialogs`, which is made once and then kept."""

        def show() -> None:
            if name not in self._dialogs:
                kind = resolve_name(f"linexplorer_app.dialogs.{name}")
                self._dialogs[name] = kind(self._window, self._workspace)
            self._dialogs[name].show()
            self._dialogs[name].activateWindow()

        return action(self, text, show, keys=keys)

    def _ask_why(self) -> None:
        from linexplorer_app.sheet.menus import ask_for_reason

        ask_for_reason(self._window, self._workspace)

    def _stack(self) -> None:
        observations = self._workspace.snapshot.study.observations
        for name in observations.design.numeric_predictors[:1] if observations else ():
            commands.stack(self._workspace, name)

    def _use_layout(self, name: str) -> None:
        """A guess belongs with `loss`. Elsewhere it would crowd the plot, or leave views blank."""
        workspace, before = self._workspace, self._docks.layout_name
        if before == GUESSING != name:
            workspace.set(hides_fit=False)
        is_left_behind = "loss" in LAYOUTS.get(before or "", ()) and "loss" not in LAYOUTS[name]
        if is_left_behind and workspace.document.guess and not workspace.snapshot.is_moving:
            self._press("guess")
        self._docks.use_layout(name)
        if name == GUESSING and not workspace.snapshot.hides_fit:
            self._press("hide the fit")
        if view := self._docks.current:  # or the keys would go to some button of the toolbar
            view.setFocus()

    def _press(self, name: str) -> None:
        found = (view.findChild(QAction, name) for view in self._docks.on_screen)
        if switch := next(filter(None, found), None):
            switch.trigger()

    def _lock(self) -> None:
        self._workspace.set(is_locked=self.lock.isChecked())

    def _follow(self, snapshot: Snapshot) -> None:
        history, study, selection = self._workspace.history, snapshot.study, snapshot.selection
        self.tools[snapshot.tool].setChecked(True)
        self.lock.setChecked(snapshot.is_locked)
        if self._followed == (followed := (id(history), study, id(selection))):
            return
        self._followed = followed
        for each, verb, label in (
            (self.undo, "Undo", history.undo_label),
            (self.redo, "Redo", history.redo_label),
        ):
            each.setEnabled(label is not None)
            each.setText(f"{verb} {label or ''}".strip())
            each.setToolTip(each.text())
        for each in self._on_selection:
            each.setEnabled(bool(len(selection)))
        is_all_excluded = len(common(selection, study.excluded)) == len(selection) > 0
        self.exclude.setText("&Include again" if is_all_excluded else "E&xclude")
        self.put_back.setEnabled(bool(len(common(selection, study.altered))))
        self.revert.setEnabled(bool(study.document.changes))
        for each in (self.score, self.calibrate, *self.diagnostics.values()):
            each.setEnabled(study.fit is not None)

    def _follow_docks(self) -> None:
        for name, each in self.layouts.items():
            each.setChecked(name == self._docks.layout_name)
        for name, each in self.views.items():
            each.setChecked(name in self._docks.open_names)
