"""The lines above a plot that say what the fit is."""

import math

from linexplorer.analysis.goodness import r_squared
from linexplorer.analysis.truth import coefficient_error
from linexplorer.export.equation import changes, equation
from linexplorer.export.tables import r_squared_name
from linexplorer.wording import number, share
from linexplorer_app.plot.drawing.words import Words
from linexplorer_app.plot.plot_view import Caption
from linexplorer_app.state.snapshot import Snapshot


def fit_caption(snapshot: Snapshot, hint: str) -> Caption:
    """The equation; and under it the change so far during a drag, or else `hint`."""
    fit, ghost, theme = snapshot.fit, snapshot.ghost, snapshot.theme
    if fit is None:
        return []
    if snapshot.guess and snapshot.hides_fit:
        yours = f"Yours:  {equation(fit, fit, snapshot.guess.coef)}"
        return [[Words(yours, theme.guess, 15, bold=True)], [Words(hint, theme.muted)]]
    if snapshot.hides_fit:
        return [[Words("The fit is hidden", theme.muted, 15, bold=True)]]
    measures = f"{r_squared_name(fit)} = {share(r_squared(fit), r_squared(ghost or fit))}     "
    if fit.estimate:
        measures = f"{fit.method.label}     " + measures * (not fit.method.is_robust)
    measures += "Updating…     " * fit.is_updating
    error = coefficient_error(snapshot.study.document.source.recipe, fit)
    if snapshot.shows_truth and not math.isnan(error):
        truth = [Words(f"‖β̂ − β‖ = {number(error, 3)}     ", theme.truth, 12, bold=True)]
    else:
        truth = []
    weights = f"Weighted by {fit.model.weights.label}.  " if fit.model.weights else ""
    below = changes(fit, ghost) if ghost else weights + hint
    first = [Words(equation(fit, ghost or fit), theme.fit, 15, bold=True)]
    if snapshot.guess:
        yours = f"     Yours:  {equation(fit, ghost or fit, snapshot.guess.coef)}"
        first.append(Words(yours, theme.guess, 13, bold=True))
    return [
        first,
        [Words(measures, theme.ink, 12, bold=True), *truth, Words(below, theme.muted)],
    ]
