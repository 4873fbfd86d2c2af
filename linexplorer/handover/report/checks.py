"""Whether the assumptions behind the fit hold."""

import math
from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.notes import row_notes
from linexplorer.document.study import Study
from linexplorer.export.tables import TextTable
from linexplorer.handover.report.blocks import Block, Plots, Section, Sentences, Tabled
from linexplorer.regression import Regression
from linexplorer.wording import number, p_value, stated

ALARMING_P = 0.05
ALARMING_INFLATION = 10
PLOTS = "residuals", "qq", "spread", "influence"


def checks(study: Study, fit: Regression) -> Section:
    if fit.is_exact:
        return Section("Checks", [])
    if not fit.method.is_least_squares:  # the tests and the other plots assume it
        return Section("Checks", [Plots(["residuals"], is_wide=True)])
    table = TextTable(["Question", "Test", "Finding"], list(_tests(fit)))
    blocks: list[Block] = [Tabled("", table, is_prose=True)]
    if notes := row_notes(fit):
        blocks.append(Sentences(notes))
    return Section("Checks", [*blocks, Plots(PLOTS)])


def _tests(fit: Regression) -> Iterator[tuple[str, str, str]]:
    if test := fit.lack_of_fit:
        finding = "No sign that it is wrong."
        if test.p < ALARMING_P:
            finding = "Doubtful: rows with the same predictors miss the fit together."
        statistic = f"Lack of fit F({test.df[0]:,}, {test.df[1]:,})"
        yield "Is the shape right?", _outcome(statistic, test.statistic, test.p), finding
    if test := fit.breusch_pagan:
        finding = "No sign that it changes."
        if test.p < ALARMING_P:
            remedy = "allow for that" if fit.model.se else "would be safer"
            finding = f"Doubtful: it changes with the predictors. Robust errors {remedy}."
        statistic = f"Breusch–Pagan χ²({test.df[0]:,})"
        yield "Is the spread constant?", _outcome(statistic, test.statistic, test.p), finding
    if math.isfinite(d := fit.durbin_watson):
        finding = "No sign of a link between neighbouring rows."
        if abs(d - 2) > max(4 / math.sqrt(fit.n), 0.1):  # its standard error is about 2/√n
            finding = "Doubtful: neighbouring rows have related errors, if their order has meaning."
        yield "Are the errors independent?", f"Durbin–Watson = {number(d, 3)}", finding
    if len(fit.model.predictors) > 1 and np.isfinite(fit.vif).any():
        worst = int(np.nanargmax(fit.vif))
        finding = "They can be told apart well enough."
        if fit.vif[worst] > ALARMING_INFLATION:
            label = fit.design.columns[worst].label
            finding = f"Doubtful: {label} nearly follows from the other columns."
        yield "Are the predictors distinct?", f"Largest VIF = {number(fit.vif[worst], 3)}", finding


def _outcome(name: str, statistic: float, p: float) -> str:
    return f"{name} = {number(statistic, 3)}, {stated('p', p_value(p))}"
