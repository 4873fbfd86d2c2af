"""Pinned models beside the current one: criteria, tests and coefficients."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QScrollBar

from linexplorer.choosing.comparison import text
from linexplorer.choosing.comparison.fitting import compare_models
from linexplorer.choosing.comparison.results import RANKED, Comparison
from linexplorer.document import pins
from linexplorer.export.markup import as_cells, table_as_cells
from linexplorer.model.formula import Model
from linexplorer.wording import listing
from linexplorer_app.controls.basic import action, configured, tool_button
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import Caption
from linexplorer_app.plot.working_view import WorkingView
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.views.compare.page import PagePanel

QUICK_CELLS = 100_000


class Compare(WorkingView[Comparison]):
    name, title = "compare", "Compare"
    caption_lines = 2
    hint = "The best by each criterion is underlined"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.pin = action(
            self,
            "Pin this model",
            lambda: self._toggle_pin(workspace.document.model),
            checked=False,
            tip="Keep the current model here, to compare others with it",
        )
        self.copy = action(self, "Copy the tables", self._copy, "copy")
        self.controls[-1:] = map(tool_button, (self.pin, self.copy))
        bar = configured(QScrollBar(Qt.Orientation.Vertical), accessibleName="Scroll the models")
        bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        bar.valueChanged.connect(self.canvas.update)
        self.beside.addWidget(bar)
        self.panel = PagePanel(bar, self._make_current, self._toggle_pin)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        study, document = snapshot.study, snapshot.study.document
        models = pins.compared(document)
        self.pin.setChecked(pins.is_pinned(document, document.model))
        cells = sum(document.with_model(model).cells for model in models)
        width = cells / max(len(document.source.table), 1)
        is_plain = all(model.method.is_least_squares for model in models)
        self.ask(
            models,
            lambda progress: compare_models(
                models, study.table, study.excluded, study.held_out, progress
            ),
            is_quick=is_plain and cells <= QUICK_CELLS and width <= 80,
        )
        self.panel.comparison = None if self.running.problem else self.running.latest
        self.panel.is_stale = self.is_stale
        self.copy.setEnabled(not self.is_stale)
        return [self.panel]

    def caption(self) -> Caption:
        theme, comparison, tip = self.snapshot.theme, self.panel.comparison, self.snapshot.tip
        if len(pins.compared(self.snapshot.study.document)) > 1:
            hint = self.hint + tip(". Click a model to use it")
        elif self.pin.isChecked():
            hint = tip("Now change the model, and it appears here beside the pinned one")
        else:
            hint = tip("Pin this model and then change it, to see the two side by side")
        rows = text.rows_sentence(comparison) if comparison else ""
        return [
            [Words(rows, theme.muted if self.is_stale else theme.ink, 13, True)],
            [Words(self.state_of_work or hint, theme.muted)],
        ]

    def describe(self) -> str:
        if not (comparison := self.panel.comparison):
            return super().describe()
        parts = [text.rows_sentence(comparison)]
        parts += [
            f"{text.letter(i)} is {e.model.formula}" for i, e in enumerate(comparison.entries)
        ]
        for key in ("aic", "cv_error"):
            if best := [text.letter(i) for i in comparison.best(key)]:
                parts.append(f"The least {text.HEADINGS[key]}: {listing(best)}")
        return " ".join([". ".join(parts) + ".", *text.notes(comparison)])

    def readings(self) -> Mapping[str, float]:
        """By each criterion, whether the current model is the best."""
        if self.is_stale or not (comparison := self.panel.comparison):
            return {}
        model = self.snapshot.study.document.model
        own = {i for i, each in enumerate(comparison.entries) if pins.is_same(each.model, model)}
        return {f"wins_{key}": not own.isdisjoint(comparison.best(key)) for key in RANKED}

    def _make_current(self, model: Model) -> None:
        if not pins.is_same(model, self.workspace.document.model):
            commands.change_model(self.workspace, lambda _: model)

    def _toggle_pin(self, model: Model) -> None:
        document = self.workspace.document
        label = "unpin" if pins.is_pinned(document, model) else "pin"
        self.workspace.commit(label, pins.with_pin_toggled(document, model))

    def _copy(self) -> None:
        if comparison := self.panel.comparison:
            remarks = [text.rows_sentence(comparison), *text.notes(comparison)]
            blocks = [
                as_cells([each] for each in remarks),
                *map(table_as_cells, text.tables(comparison)),
            ]
            QGuiApplication.clipboard().setText("\n\n".join(blocks))
