"""Commands that lead to the sheet, whether it is open or not."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from linexplorer.analysis.profiles import most_influential
from linexplorer.arrays import Rows
from linexplorer_app.controls.basic import action
from linexplorer_app.state.lagging import Lagging
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace
from linexplorer_app.window.docks import Docks

if TYPE_CHECKING:
    from linexplorer_app.views.data import Data


class Finding(QObject):
    def __init__(self, parent: QObject, workspace: Workspace, docks: Docks) -> None:
        super().__init__(parent)
        self._workspace, self._docks = workspace, docks
        self._worst: Lagging[Rows] = Lagging(self, most_influential, self._find_influential)
        self.in_sheet = action(self, "Show in the s&heet", self._show, keys=["Ctrl+D"])
        self.influential = action(
            self,
            "&Most influential rows",
            self._find_influential,
            tip="Find the outliers that move the fit most",
        )
        self.filter = action(self, "&Filter the rows…", self._filter, keys=["Ctrl+F"])
        self.compute = action(
            self, "Add a &computed column…", lambda: self._sheet().menus.compute()
        )
        workspace.changed.connect(self._follow)

    def _find_influential(self) -> None:
        """Those that the influence plot names."""
        snapshot = self._workspace.snapshot
        if snapshot.is_moving or not _has_influence(snapshot):
            return
        if (ids := self._worst.get(snapshot)) is not None and self._worst.is_current:
            self._worst.forget()  # or it would keep a large fit alive
            self._workspace.set(selection=snapshot.study.table.rows_of(ids))
            self._docks.side_by_side(["influence", "data"])
            self._show()

    def _show(self) -> None:
        self._sheet().gather_selection()

    def _filter(self) -> None:
        self._sheet().filter.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _sheet(self) -> "Data":
        from linexplorer_app.views.data import Data

        docks = self._docks
        if Data.name not in docks.open_names:
            docks.side_by_side([view.name for view in [docks.current] if view] + [Data.name])
        sheet = docks.open(Data.name)
        assert isinstance(sheet, Data)
        self._workspace.flush()
        return sheet

    def _follow(self, snapshot: Snapshot) -> None:
        self.influential.setEnabled(_has_influence(snapshot))


def _has_influence(snapshot: Snapshot) -> bool:
    fit = snapshot.study.fit
    return bool(fit and fit.method.is_least_squares and not fit.is_exact)
