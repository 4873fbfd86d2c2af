"""Which rows are held out of the fit: a share drawn by a seed, or those that a column marks."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from linexplorer.data.table import Column
from linexplorer.document.split import Split
from linexplorer.document.study import Study
from linexplorer.errors import InputError
from linexplorer_app.controls.basic import Choice, Form
from linexplorer_app.controls.slider import Slider, percent, read_percent
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

NONE, RANDOM, BY = "(none)", "at random", "by "
MOST_VALUES = 20
TESTING = re.compile(r"test|valid|held|hold", re.IGNORECASE)


class SplitPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._study: Study | None = None
        self.kind = Choice("Test rows, which are held out of the fit", self._choose)
        self.value = Choice("The value that marks a test row", lambda text: self._set(value=text))
        shares = (np.arange(1, 19) / 20).tolist()
        self.share = Slider(
            "Share", shares, lambda share: self._set(share=share), workspace, percent, read_percent
        )
        self.share.setToolTip("The share of the rows that is held out")
        self.seed = Slider(
            "Seed", range(50), lambda seed: self._set(seed=round(seed)), workspace, "{:.0f}".format
        )
        self.seed.setToolTip("Another seed draws other test rows")
        self._form = Form(self)
        self._form.add("Hold out", self.kind)
        self._form.add("Where it is", self.value)
        self._form.addRow(self.share)
        self._form.addRow(self.seed)
        workspace.changed.connect(self._follow)

    def _follow(self, snapshot: Snapshot) -> None:
        if snapshot.study is not self._study and not snapshot.is_sliding:
            self._study = snapshot.study
            self._show()

    def _show(self) -> None:
        study = self._workspace.snapshot.study
        table, split = study.table, study.document.split
        name = split.column if split else None
        marking = [BY + each for each in table.columns if _values(table.column(each), 1000)]
        self.kind.offer([NONE, RANDOM, *marking], BY + name if name else RANDOM if split else NONE)
        for field in (self.share, self.seed):
            self._form.setRowVisible(field, bool(split and not name))
        self._form.setRowVisible(self.value, bool(name))
        if split and name:
            self.value.offer(_values(table.column(name)), split.value)
        elif split:
            self.share.show_value(split.share)
            self.seed.show_value(split.seed)

    def _choose(self, text: str) -> None:
        if text == NONE:
            self._commit(lambda: None)
        elif text == RANDOM:
            self._set(column=None, value="")
        elif (name := text.removeprefix(BY)) != (self._workspace.document.split or Split()).column:
            column = self._workspace.snapshot.study.table.column(name)
            self._set(column=name, value=_likely_test_value(column))

    def _set(self, **changes: Any) -> None:
        self._commit(lambda: replace(self._workspace.document.split or Split(), **changes))

    def _commit(self, make: Callable[[], Split | None]) -> None:
        workspace, document = self._workspace, self._workspace.document
        try:
            split = make()
        except InputError as error:
            workspace.refused.emit(error)
            return
        if split != document.split or workspace.snapshot.is_sliding:
            workspace.commit("split", replace(document, split=split))


def _values(column: Column, glance: int | None = None) -> list[str]:
    """As they are written, if they are few enough to mark rows; with `glance`, in so many rows."""
    if column.doubt or len(column.levels) > MOST_VALUES:
        return []
    if column.levels:
        return list(column.levels)
    values = column.values[:: len(column.values) // glance + 1 if glance else 1]
    found = np.unique(values[np.isfinite(values)])
    is_marking = len(found) <= min(MOST_VALUES, len(values) / 2) and not (found % 1).any()
    return list(map(column.spell, found)) if is_marking else []


def _likely_test_value(column: Column) -> str:
    """One that says so, or else the rarest."""
    values = _values(column) or _values(column, 1000)
    counts = {v: np.count_nonzero(column.values == column.code(v)) or np.inf for v in values}
    return min(values, key=lambda value: (not TESTING.search(value), counts[value]))
