"""The formulas of least squares, with the current numbers in them."""

from collections.abc import Sequence

from PySide6.QtGui import QGuiApplication

from linexplorer.export.equation import equation
from linexplorer.theory import formulas
from linexplorer.wording import listing
from linexplorer_app.controls.basic import action, tool_button
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.formulas.page import Page
from linexplorer_app.plot.panel import Panel
from linexplorer_app.plot.plot_view import CATCHING_UP, Caption, PlotView
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import Obstacle

ALL = "All formulas"


class Formulas(PlotView):
    name, title = "formulas", "Formulas"
    needs_least_squares = True
    hint = "Drag a point and the numbers follow; point at a symbol to light it in the plots"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.page = Page(workspace)
        self.topic = self.choice("Which formulas to show")
        self.topic.offer([ALL, *formulas.TOPICS], ALL)
        self.copy = action(self, "Copy as LaTeX", self._copy, tip="Copy these formulas as LaTeX")
        self.controls[:0] = [self.topic, tool_button(self.copy)]
        self.remembered = {"topic": self.topic}

    def find_obstacle(self, snapshot: Snapshot) -> Obstacle | None:
        if snapshot.fit and not snapshot.fit.rank:
            return self.lack_of_predictors("The model has no coefficient to work out.")
        return super().find_obstacle(snapshot)

    def panels(self, snapshot: Snapshot) -> Sequence[Panel]:
        self.page.sections = self._formulas.sections(self._topics)
        return [self.page]

    def caption(self) -> Caption:
        snapshot, fit = self.snapshot, self.snapshot.fit
        assert fit
        redundant = [fit.design.columns[j].label for j in fit.solution.redundant]
        if snapshot.errors_lag:
            text = f"Variance: {CATCHING_UP[True].lower()}"
        elif redundant:
            text = f"X leaves out what is redundant: {listing(redundant, most=3)}"
        else:
            text = snapshot.tip(self.hint) or fit.formula
        return [[Words(text, snapshot.theme.muted)]]

    def describe(self) -> str:
        fit = self.snapshot.fit
        assert fit
        return f"Formulas for {equation(fit, fit)}: {listing(self._topics).lower()}."

    @property
    def _topics(self) -> Sequence[str]:
        chosen = self.topic.currentText()
        return [chosen] if chosen in formulas.TOPICS else formulas.TOPICS

    @property
    def _formulas(self) -> formulas.Formulas:
        snapshot = self.snapshot
        assert snapshot.fit
        return formulas.Formulas(snapshot.fit, snapshot.inference, snapshot.ghost)

    def _copy(self) -> None:
        if not self.obstacle:
            QGuiApplication.clipboard().setText(self._formulas.latex(self._topics))
