"""The numbers: estimates and their uncertainty, and the tables behind them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from linexplorer.analysis.notes import fit_notes, held_out_notes, row_notes
from linexplorer.arrays import NO_ROWS
from linexplorer.export import tables
from linexplorer.export.equation import signed
from linexplorer.export.tables import DIGITS_TO_READ, TextTable
from linexplorer.model.method import Method
from linexplorer.regression import Regression
from linexplorer.wording import UNDEFINED, listing, number, p_value, stated
from linexplorer_app.controls.basic import configured, label
from linexplorer_app.controls.table import Headline, TableView
from linexplorer_app.state.lagging import Lagging
from linexplorer_app.state.snapshot import Snapshot, is_small
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.view import View

COEFFICIENTS = "Coefficients"
OTHER_TABLES: dict[str, Callable[[Regression], TextTable]] = {
    "Analysis of variance": lambda fit: tables.anova_table(fit, DIGITS_TO_READ),
    "Checks and criteria": lambda fit: tables.checks_table(fit, DIGITS_TO_READ),
    "Standardised and VIF": lambda fit: tables.collinearity_table(fit, DIGITS_TO_READ),
    "Covariance of the estimates": lambda fit: tables.matrix_table(fit, fit.covariance, number),
    "Correlation of the estimates": lambda fit: tables.matrix_table(
        fit, fit.correlation, lambda r: number(r, DIGITS_TO_READ, like=1)
    ),
}
NEEDS_EVERY_ROW = "Checks and criteria"
LARGE_TYPE = "QWidget {{ font-size: {}px; }} #headline, #notes {{ font-size: {}px; }}"
LAGGING = "These numbers need every row, so they catch up when the mouse is released."


class Summary(View):
    name, title = "summary", "Summary"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shown = self.choice("Which table to show")
        self.shown.offer([COEFFICIENTS, *OTHER_TABLES], COEFFICIENTS)
        self.controls.append(self.shown)
        self.remembered = {"table": self.shown}
        self.headline, self.table = Headline(), TableView()
        self.table.setAccessibleName("The table of results")
        self.notes = label(role="notes", wrap=True)
        self.lag = label(LAGGING, "notes", wrap=True)
        self.lacking = label(role="notes", wrap=True)
        self.lacking.hide()
        self.table.shed.connect(self._say_what_is_lacking)
        self._row_notes = Lagging(self, self._notes_on_rows, self.redraw)
        self._checks = Lagging(self, OTHER_TABLES[NEEDS_EVERY_ROW], self.redraw)
        self._drawn: object = None
        column = QVBoxLayout(page := configured(QWidget(), objectName="view"))
        column.setContentsMargins(10, 2, 6, 2)
        self._page = page
        column.setSpacing(2)
        for widget in (self.headline, self.notes, self.table, self.lacking, self.lag):
            column.addWidget(widget)
        column.addStretch()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(page)
        layout = QVBoxLayout(self.content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(scroller)

    def describe(self) -> str:
        return " ".join(f"{self.headline.text()}. {self.notes.text()}".split())

    def redraw(self) -> None:
        self._drawn = None
        super().redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_type()

    def draw(self, snapshot: Snapshot) -> None:
        self._size_type()
        fit, inference, resting = snapshot.fit, snapshot.inference, snapshot.study.fit
        if not (fit and inference and resting):
            return
        if self._drawn == (drawn := (fit, snapshot.is_moving)):
            return
        self._drawn = drawn
        _ = inference.quantile  # it imports scipy, which must not happen in the middle of a drag
        lags = snapshot.errors_lag
        offered = [name for name in OTHER_TABLES if _has_table(fit.method, name)]
        shown = self.shown.pick([COEFFICIENTS, *offered])
        if shown == COEFFICIENTS:
            table = _with_changes(
                tables.coefficient_table(inference, DIGITS_TO_READ, resting.inference), snapshot
            )
        elif shown == NEEDS_EVERY_ROW:
            table = self._checks.get(snapshot) or TextTable(["Working…"], [])
            lags = not self._checks.is_current
        else:
            table = OTHER_TABLES[shown](resting if lags else fit)
        self.table.dispensable = _dispensable(shown, table)
        self.table.present(table, steady=snapshot.is_moving)
        figures = tables.headline(inference, DIGITS_TO_READ) + _lack_of_fit(fit, resting)
        figures += [f"Weighted by {weights.label}" for weights in [fit.model.weights] if weights]
        figures += ["Updating…"] * fit.is_updating
        self.headline.present(figures, steady=snapshot.is_moving)
        # Notes about single rows would come and go during a drag, and make the table jump.
        at_rest = replace(snapshot, drag=None)
        notes = [*fit_notes(fit), *(self._row_notes.get(at_rest) or [])]
        self.lag.setVisible(lags)
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))

    def _size_type(self) -> None:
        """For a projector it grows only as far as a small table still fits."""
        size = min(round(11 * self.snapshot.zoom), self.width() // 31, self.height() // 9)
        sizes = max(size, 12), max(round(0.88 * size), 12)
        style = LARGE_TYPE.format(*sizes) if self.snapshot.zoom > 1 else ""
        if style != self._page.styleSheet():
            self._page.setStyleSheet(style)

    def _say_what_is_lacking(self, headings: list[str]) -> None:
        if not self.snapshot.drag:  # then it is only the column of changes that crowds them out
            self.lacking.setText(f"Widen to see {listing(headings, most=4)}")
            self.lacking.setVisible(bool(headings))

    def _notes_on_rows(self, fit: Regression) -> list[str]:
        study = self.snapshot.study
        is_shown = study.observations is fit.observations
        return [*held_out_notes(fit, study.held_out if is_shown else NO_ROWS), *row_notes(fit)]


def _lack_of_fit(fit: Regression, resting: Regression) -> list[str]:
    """Where the rows are replicated as if by design, it is the first thing to check."""
    if not (is_small(fit) and resting.lack_of_fit and resting.lack_of_fit.df[1] >= fit.n / 3):
        return []
    p = p_value(fit.lack_of_fit.p) if fit.lack_of_fit else UNDEFINED
    return [stated("Lack of fit p", p)]


def _dispensable(name: str, table: TextTable) -> list[list[int]]:
    """The columns that make way in a narrow view, first to last."""
    if name == "Analysis of variance":
        return [[2, 3, 4], [6]]  # the sequential test, and the partial F
    endings = [heading.rpartition(" ")[2] for heading in table.header]
    groups = (["t"], ["low", "high"], ["error"]) if name == COEFFICIENTS else ()
    return [[j for j, ending in enumerate(endings) if ending in group] for group in groups]


def _has_table(method: Method, name: str) -> bool:
    if method.is_least_squares or name == "Standardised and VIF":
        return True
    return method.is_robust and name.endswith("of the estimates")


def _with_changes(table: TextTable, snapshot: Snapshot) -> TextTable:
    """A column for how far a drag has moved each estimate."""
    fit, ghost = snapshot.fit, snapshot.ghost
    if not (fit and ghost):
        return table
    moved = [
        signed(now - old, old, DIGITS_TO_READ)
        for now, old in zip(fit.coef, ghost.coef, strict=True)
    ]
    rows = [[*row[:2], change, *row[2:]] for row, change in zip(table.rows, moved, strict=True)]
    return TextTable([*table.header[:2], "Change", *table.header[2:]], rows)
