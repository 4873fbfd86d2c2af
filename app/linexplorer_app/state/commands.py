"""What the user can do to the document. Each is one undo step."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from linexplorer.analysis.influence import diagnostic_columns
from linexplorer.arrays import Rows, contains
from linexplorer.data.edits import Edits
from linexplorer.data.generator import Recipe
from linexplorer.document.document import Document, read_source
from linexplorer.document.examples import Example
from linexplorer.errors import InputError
from linexplorer.model.formula import Model, Settings
from linexplorer.progress import Progress
from linexplorer_app.state.snapshot import Tool
from linexplorer_app.state.workspace import INSTANT_CELLS, Refused, Workspace

LOCKED = "The data is locked. Unlock it in the toolbar to edit."


def can_edit(workspace: Workspace) -> bool:
    if workspace.snapshot.is_locked:
        workspace.remarked.emit(LOCKED)
    return not (
        workspace.snapshot.is_locked or workspace.snapshot.is_moving or workspace.worker.is_busy
    )


def add_point(workspace: Workspace, values: Mapping[str, float] | None) -> None:
    if values is None:
        workspace.remarked.emit("Points are added in the scatter and plane views.")
    elif np.isfinite(list(values.values())).all():
        _edit(
            workspace,
            "add",
            workspace.document.edits.adding(workspace.document.source.table, values),
        )
    else:
        workspace.remarked.emit("The model is undefined there, so no point was added.")


def delete_selection(workspace: Workspace) -> None:
    if len(ids := _selected_ids(workspace)):
        _edit(workspace, "delete", workspace.document.edits.deleting(ids))


def toggle_exclusion(workspace: Workspace) -> None:
    """Excludes the selected rows, or includes them if they all are excluded."""
    edits, ids = workspace.document.edits, _selected_ids(workspace)
    if not contains(edits.excluded, ids).all():
        _edit(workspace, "exclude", edits.excluding(ids))
    elif len(ids):
        _edit(workspace, "include", edits.including(ids))


def put_back_selection(workspace: Workspace) -> None:
    document = workspace.document
    if contains(document.edits.altered, ids := _selected_ids(workspace)).any():
        _edit(workspace, "put back", document.edits.restoring(document.source.table, ids))


def revert(workspace: Workspace) -> None:
    document = workspace.document
    _edit(workspace, "revert", document.edits.reverted(document.source.table))


def select_all(workspace: Workspace) -> None:
    if not workspace.snapshot.is_moving:
        workspace.set(selection=np.arange(len(workspace.snapshot.study.table)))


def add_diagnostics(workspace: Workspace, measures: list[str]) -> None:
    study, document = workspace.snapshot.study, workspace.document
    if (fit := study.fit) is None:
        return

    def make(progress: Progress) -> Document:
        computed = diagnostic_columns(fit, measures, progress)
        columns = {study.table.unused_name(name): values for name, values in computed.items()}
        ids = study.table.ids_of(fit.observations.rows)
        return document.with_edits(document.edits.deriving(ids, columns))

    workspace.load("add columns", make, is_slow=document.cells > INSTANT_CELLS / 10)


def change_model(
    workspace: Workspace, change: Callable[[Model], Model], refused: Refused | None = None
) -> None:
    """If the new model cannot be fitted, the last good fit stays and `refused` is told why."""
    refused = refused or workspace.refused.emit
    document = workspace.document
    try:
        model = change(document.model)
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


def change_recipe(workspace: Workspace, change: Callable[[Recipe], Recipe]) -> None:
    document = workspace.document
    try:
        recipe = change(document.source.recipe or Recipe())
    except InputError as error:
        workspace.refused.emit(error)
        return
    is_slow = recipe.n * len(recipe.coefficients) > INSTANT_CELLS / 10
    workspace.load("generate", lambda progress: document.regenerated(recipe, progress), is_slow)


def new_sample(workspace: Workspace) -> None:
    change_recipe(workspace, lambda recipe: replace(recipe, seed=recipe.seed + 1))


def open_file(
    workspace: Workspace,
    path: Path,
    options: Mapping[str, Any],
    formula: str | None = None,
    settings: Settings | None = None,
) -> None:
    def make(progress: Progress) -> Document:
        return Document.of(read_source(path, options, progress), formula, settings)

    workspace.load("open", make)
    workspace.set(tool=Tool.MOVE)


def open_example(workspace: Workspace, example: Example) -> None:
    document = example.load()
    workspace.commit("open", document)
    workspace.set(tool=Tool.MOVE if len(document.source.table) else Tool.ADD)


def answer(workspace: Workspace, option: str, value: str) -> None:
    """Reads the file again with a question about it settled. The model and the edits stay."""
    document = workspace.document
    path, options = document.source.path, {**document.source.options, option: value}
    assert path
    workspace.load(
        "answer", lambda progress: replace(document, source=read_source(path, options, progress))
    )


def _selected_ids(workspace: Workspace) -> Rows:
    return workspace.snapshot.study.table.ids_of(workspace.snapshot.selection)


def _edit(workspace: Workspace, label: str, edits: Edits) -> None:
    if can_edit(workspace):
        workspace.commit(label, workspace.document.with_edits(edits))
