"""The model, by clicking or by typing. Each way always shows what the other says."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer.model import building
from linexplorer.model.building import Shape, columns_of
from linexplorer.model.expression import FormulaError, Name
from linexplorer.model.formula import ROBUST_KINDS, Model
from linexplorer.model.method import METHODS, Method
from linexplorer_app.controls.basic import (
    Choice,
    Form,
    action,
    configured,
    label,
    menu_button,
    menu_text,
    reason_of,
    row,
)
from linexplorer_app.controls.formula_field import FormulaField
from linexplorer_app.panels.predictors import PredictorList
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

NO_WEIGHTS, CLASSICAL, TYPED = "(none)", "classical", "typed"
LEVELS = ("80%", "90%", "95%", "99%", "99.9%")
VALIDATED, QUANTILES = "cross-validated", ("0.05", "0.1", "0.25", "0.5", "0.75", "0.9", "0.95")
MOST_IN_MENU = 40


class ModelPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._study: Study | None = None
        self.response = Choice("Response", self._choose_response)
        self.transform = Choice("Transform of the response", self._choose_transform)
        self.predictors = PredictorList(workspace, self._write_from_list)
        self.intercept = QCheckBox("Intercept")
        self.intercept.clicked.connect(
            lambda on: self._write(lambda m: building.with_intercept(m, on))
        )
        self.interactions = menu_button("Interactions")
        self.interactions.menu().aboutToShow.connect(self.list_interactions)
        self.weights = Choice("Weights", self._choose_weights)
        self.method = Choice("Method: what the coefficients minimise", self._choose_method)
        self.setting = Choice("Penalty λ", self._choose_setting)
        self.setting.allow_typing()
        self.errors = Choice(
            "Standard errors; HC0 to HC3 are robust to unequal spread",
            lambda kind: self._set(se=None if kind == CLASSICAL else kind),
        )
        self.level = Choice("Level of the intervals; any other can be typed", self._choose_level)
        self.level.allow_typing()
        self.formula = FormulaField()
        self.formula.entered.connect(self._typed)
        self.formula.abandoned.connect(self._show_formula)
        self.problem = label(role="problem", wrap=True)

        form = Form(self, "Model")
        form.addRow(self.formula)
        form.addRow(self.problem)
        form.add("Response", self.response)
        form.add("Transform", self.transform)
        form.addRow(self.predictors)
        form.addRow(row(self.intercept, self.interactions, stretch=0))
        form.add("Weights", self.weights)
        form.add("Method", self.method)
        self._setting_title = form.add("Penalty λ", self.setting)
        self._errors_title = form.add("Std. errors", row(self.errors, self.level, stretch=0))
        self._form = form
        workspace.changed.connect(self._follow)

    def _follow(self, snapshot: Snapshot) -> None:
        before = self._study
        # Growing this panel would push a generator's slider away from under the mouse.
        is_waiting = (
            snapshot.is_sliding and before and before.table.columns != snapshot.study.table.columns
        )
        if snapshot.study is before or is_waiting:
            return
        self._study = snapshot.study
        if before and before.can_become(snapshot.study.document):
            if before.document.model != snapshot.study.document.model:
                self.problem.hide()
                self._show_method()
            return
        if (
            before is None
            or before.document.model != snapshot.study.document.model
            or not self.formula.is_edited
        ):
            self._show_formula()
        self._show_controls()

    def _show_formula(self) -> None:
        self.formula.present(self._workspace.snapshot.study.document.model.formula)
        self.problem.hide()

    def _show_controls(self) -> None:
        study = self._workspace.snapshot.study
        table, model = study.table, study.document.model
        numeric = [name for name in table.columns if table.column(name).is_numeric]
        response = model.response.inputs[0]
        self.response.offer(numeric, response)
        shape = building.shape_of([model.response], response)
        self.transform.offer(building.TRANSFORMS, shape.kind if shape else TYPED)
        self.predictors.present(study)
        others = [Name(name).text for name in table.columns[:MOST_IN_MENU] if name != response]
        self.formula.keep_room_for(f"{model.response.text} ~ {' + '.join(others)}")
        self.intercept.setChecked(model.intercept)
        self.interactions.setEnabled(len(model.predictors) > 1)
        inverses = [
            f"1/{Name(x)}{power}"
            for x in [*model.predictors[:4], response]
            if x in numeric
            for power in ("", "^2")
        ]
        columns = [Name(name).text for name in numeric if name in table.measurements]
        self.weights.offer(
            [NO_WEIGHTS, *inverses, *columns], model.weights.text if model.weights else NO_WEIGHTS
        )
        self.errors.offer([CLASSICAL, *ROBUST_KINDS], model.se or CLASSICAL)
        self.level.offer(LEVELS, model.level_label)
        self._show_method()

    def _show_method(self) -> None:
        method = self._workspace.snapshot.study.document.model.method
        self.method.offer(list(METHODS.values()), METHODS[method.name])
        if method.is_penalised:
            title, tip = "Penalty λ", "The penalty λ; any can be typed"
            penalty = VALIDATED if method.penalty is None else f"{method.penalty:g}"
            self.setting.offer([VALIDATED], penalty)
        else:
            title, tip = "Quantile", "The share of rows below the fit; any can be typed"
            self.setting.offer(QUANTILES, f"{method.quantile:g}")
        self._setting_title.setText(title)
        configured(self.setting, accessibleName=tip, toolTip=tip)
        self._form.setRowVisible(self.setting, method.is_penalised or method.name == "quantile")
        self._form.setRowVisible(self._errors_title, not method.is_penalised)
        self._errors_title.setText("Intervals" if method.is_robust else "Std. errors")
        self.errors.setVisible(method.is_least_squares)

    def _choose_method(self, title: str) -> None:
        name = next(name for name in METHODS if METHODS[name] == title)
        if name != self._workspace.document.model.method.name:
            self._set(method=Method(name))

    def _choose_setting(self, text: str) -> None:
        try:
            value = None if text == VALIDATED else float(text.replace("−", "-"))
        except ValueError:
            self._refuse(InputError(f"“{text}” is not a number, such as 0.1."))
            return
        method = self._workspace.document.model.method
        if method.is_penalised:
            self._change(lambda model: model.by(Method(method.name, value)))
        elif value is not None:
            self._change(lambda model: model.by(Method(method.name, quantile=value)))

    def _write(self, write: Callable[[Model], str]) -> None:
        commands.change_formula(self._workspace, write, self._refuse)

    def _write_from_list(self, write: Callable[[Model], str]) -> None:
        """A refusal goes to the banner. Here it would push the list from under the mouse."""

        def refuse(error: InputError) -> None:
            self._workspace.refused.emit(error)
            self._show_controls()

        commands.change_formula(self._workspace, write, refuse)

    def _change(self, change: Callable[[Model], Model]) -> None:
        commands.change_model(self._workspace, change, self._refuse)

    def _set(self, **changes: Any) -> None:
        self._change(lambda model: replace(model, **changes))

    def _refuse(self, error: InputError) -> None:
        self.problem.setText(reason_of(error))
        self.problem.show()
        self._show_controls()

    def _typed(self, text: str) -> None:
        def refuse(error: InputError) -> None:
            self._refuse(error)
            position = error.position if isinstance(error, FormulaError) else len(text)
            self.formula.point_at(text, position)

        self._show_formula()
        commands.change_formula(self._workspace, lambda _: text, refuse)

    def _choose_response(self, name: str) -> None:
        if name != self._workspace.document.model.response.inputs[0]:
            self._write(lambda model: building.with_response(model, name, Shape()))

    def _choose_transform(self, kind: str) -> None:
        if kind != TYPED:
            self._write(lambda m: building.with_response(m, m.response.inputs[0], Shape(kind)))

    def _choose_weights(self, text: str) -> None:
        table = self._workspace.snapshot.study.table
        self._change(lambda model: model.with_weights(None if text == NO_WEIGHTS else text, table))

    def _choose_level(self, text: str) -> None:
        try:
            level = float(text.strip("% "))
        except ValueError:
            self._refuse(InputError(f"“{text}” is not a level, such as 95%."))
        else:
            self._set(level=level / 100 if level >= 1 or "%" in text else level)

    def list_interactions(self) -> None:
        """Those in the model, and those that one more predictor would make of any term."""
        menu, model = self.interactions.menu(), self._workspace.document.model
        present = list(dict.fromkeys(map(columns_of, model.terms)))
        wider = [names | {name} for names in present[:MOST_IN_MENU] for name in model.predictors]
        offered = [names for names in dict.fromkeys([*present, *wider]) if len(names) > 1]
        menu.clear()
        for names in sorted(offered[: 8 * MOST_IN_MENU], key=len):
            text = menu_text(" × ".join(name for name in model.predictors if name in names))
            toggle = partial(building.with_interaction, names=names, is_wanted=names not in present)
            menu.addAction(
                action(menu, text, partial(self._write, toggle), checked=names in present)
            )
