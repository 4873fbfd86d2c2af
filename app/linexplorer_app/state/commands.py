"""What the user can do to the document. Each is one undo step."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from linexplorer.analysis.influence import diagnostic_columns
from linexplorer.arrays import Rows, Vector, contains
from linexplorer.data.generator import Recipe
from linexplorer.document import cells, columns, replacing
from linexplorer.document.document import Document
from linexplorer.document.edits import Edits
from linexplorer.errors import InputError, Question
from linexplorer.model.formula import Model
from linexplorer.progress import Progress
from linexplorer.regression import Regression
from linexplorer.theory.response import move_response
from linexplorer_app.state.snapshot import Drag
from linexplorer_app.state.workspace import INSTANT_CELLS, Refused, Workspace

INSTANT_TEXTS = 50_000


def can_edit(workspace: Workspace) -> bool:
    return _can_change_data(workspace) and not workspace.snapshot.is_moving


def change(
    workspace: Workspace, label: str, edit: Callable[[Document], Document], texts: int = 0
) -> None:
    """An edit of the data, which the lock prevents. If it raises, a banner says why.

    `texts` is how many cells it has to read or write as text, which is slow.
    """
    if can_edit(workspace):
        document = workspace.document
        is_slow = document.cells > INSTANT_CELLS or texts > INSTANT_TEXTS
        workspace.load(label, lambda _: edit(document), is_slow)


def change_cell(workspace: Workspace, edit: Callable[[Document], Document]) -> None:
    """Like `change`, but it can follow edits that are still being fitted, so no typing is lost."""
    snapshot, document = workspace.snapshot, workspace.document
    shown = snapshot.study.document
    is_ahead = (
        document is not shown and document.source is shown.source and document.sheet == shown.sheet
    )
    if (is_ahead and not (snapshot.is_locked or snapshot.is_moving)) or can_edit(workspace):
        try:
            workspace.commit("edit", edit(document))
        except InputError as error:
            workspace.refused.emit(error)


def add_point(workspace: Workspace, values: Mapping[str, float] | None) -> None:
    table = workspace.snapshot.study.table
    if values is None:
        workspace.remarked.emit("Points are added in the scatter and plane views.")
    elif not np.isfinite(list(values.values())).all():
        workspace.remarked.emit("The model is undefined there, so no point was added.")
    elif workspace.document.sheet.filters:
        workspace.remarked.emit("Clear the filter first, or it could hide the new point.")
    else:
        change(workspace, "add", lambda document: cells.with_point(document, table, values))


def delete_selection(workspace: Workspace) -> None:
    if len(ids := selected_ids(workspace)):
        _edit(workspace, "delete", workspace.document.edits.deleting(ids))


def toggle_exclusion(workspace: Workspace) -> None:
    """Excludes the selected rows, or includes them if they all are excluded."""
    edits, ids = workspace.document.edits, selected_ids(workspace)
    if len(fresh := ids[~contains(edits.excluded, ids)]):
        _edit(workspace, "exclude", edits.excluding(fresh))
    elif len(ids):
        _edit(workspace, "include", edits.including(ids))


def exclude_selection(workspace: Workspace, reason: str) -> None:
    if len(ids := selected_ids(workspace)):
        _edit(workspace, "exclude", workspace.document.edits.excluding(ids, reason.strip()))


def put_back(workspace: Workspace, names: list[str] | None = None) -> None:
    """The selected rows as they were loaded, in some columns or in all."""
    document, ids = workspace.document, selected_ids(workspace)
    if contains(document.edits.altered, ids := ids[ids < len(document.source.table)]).any():
        _edit(workspace, "put back", document.edits.restoring(ids, names))


def stack(workspace: Workspace, name: str) -> None:
    """Moves the selected rows, or else all that are fitted, to their mean of one predictor."""
    snapshot = workspace.snapshot
    study, selection = snapshot.study, snapshot.selection
    if study.observations:
        rows = selection if len(selection) > 1 else study.observations.rows
        x = study.table.column(name).values[rows]
        if (is_there := np.isfinite(x)).any():
            ids, mean = study.table.ids_of(rows[is_there]), x[is_there].mean(keepdims=True)
            change(
                workspace, "stack", lambda document: cells.with_cells(document, ids, {name: mean})
            )


def revert(workspace: Workspace) -> None:
    document = workspace.document
    _edit(workspace, "revert", document.edits.reverted(len(document.source.table)))


def select_all(workspace: Workspace) -> None:
    if not workspace.snapshot.is_moving:
        workspace.set(selection=np.arange(len(workspace.snapshot.study.table)))


def selected_ids(workspace: Workspace) -> Rows:
    return workspace.snapshot.study.table.ids_of(workspace.snapshot.selection)


def add_diagnostics(workspace: Workspace, measures: list[str]) -> None:
    study, document = workspace.snapshot.study, workspace.document
    if (fit := study.fit) is None:
        return

    def make(progress: Progress) -> Document:
        computed = diagnostic_columns(fit, measures, progress)
        named = {study.table.unused_name(name): values for name, values in computed.items()}
        return columns.with_derived(document, study.table.ids_of(fit.observations.rows), named)

    workspace.load("add columns", make, is_slow=document.cells > INSTANT_CELLS / 10)


def change_model(
    workspace: Workspace, edit: Callable[[Model], Model], refused: Refused | None = None
) -> None:
    """If the new model cannot be fitted, the last good fit stays and `refused` is told why."""
    refused = refused or workspace.refused.emit
    document = workspace.document
    try:
        model = edit(document.model)
    except InputError as error:
        refused(error)
        return
    if model != document.model or workspace.snapshot.is_sliding:
        workspace.commit("model change", document.with_model(model), must_fit=refused)


def change_formula(
    workspace: Workspace, write: Callable[[Model], str], refused: Refused | None = None
) -> None:
    table = workspace.snapshot.study.table
    change_model(workspace, lambda model: model.with_formula(write(model), table), refused)


def set_guess(workspace: Workspace, coef: Vector | None) -> None:
    """The user's own line, with a coefficient for each column of the fit on screen."""
    fit, guess = workspace.snapshot.study.fit, None
    if not _is_up_to_date(workspace):
        return
    if fit and coef is not None:
        if not np.isfinite(coef).all():
            return
        guess = dict(zip(fit.terms, coef.tolist(), strict=True))
    if guess != workspace.document.guess or workspace.snapshot.is_sliding:
        workspace.commit("your line", replace(workspace.document, guess=guess))


def drag_response(workspace: Workspace, step: Vector, stretch: float) -> None:
    """Shows the whole of y moved, as `move_response` has it, until the workspace drops it."""
    if _can_change_data(workspace) and (fit := workspace.snapshot.study.fit):
        move, moved = move_response(fit, step, stretch)
        workspace.set(drag=Drag(move, move, Regression.of(moved), is_whole=True))


def change_recipe(workspace: Workspace, edit: Callable[[Recipe], Recipe]) -> None:
    document = workspace.document
    try:
        recipe = edit(document.source.recipe or Recipe())
    except InputError as error:
        workspace.refused.emit(error)
        return
    is_slow = recipe.n * len(recipe.coefficients) > INSTANT_CELLS / 10
    workspace.load(
        "generate", lambda progress: replacing.regenerated(document, recipe, progress), is_slow
    )


def new_sample(workspace: Workspace) -> None:
    change_recipe(workspace, lambda recipe: replace(recipe, seed=recipe.seed + 1))


def read_again(workspace: Workspace, options: Mapping[str, Any]) -> None:
    document = workspace.document
    if origin := document.source.origin:
        workspace.load(
            "import", lambda progress: replacing.reread(document, origin.read(options, progress))
        )


def answer(workspace: Workspace, question: Question, value: str) -> None:
    document = workspace.document
    workspace.load(
        "answer", lambda _: replace(document, source=document.source.answered(question, value))
    )


def _can_change_data(workspace: Workspace) -> bool:
    """If not, it says why."""
    if workspace.snapshot.is_locked:
        workspace.remarked.emit("The data is locked. Unlock it in the toolbar to edit.")
        return False
    return _is_up_to_date(workspace)


def _is_up_to_date(workspace: Workspace) -> bool:
    if workspace.worker.is_busy:
        workspace.remarked.emit("The last change is still being worked out.")
    return not workspace.worker.is_busy


def _edit(workspace: Workspace, label: str, edits: Edits) -> None:
    if can_edit(workspace):
        workspace.commit(label, workspace.document.with_edits(edits))
