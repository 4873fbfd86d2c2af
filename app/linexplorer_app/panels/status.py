"""The status bar: which rows are used, how they were changed, and what is being worked on."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from linexplorer.wording import count
from linexplorer_app.controls.basic import button, label
from linexplorer_app.controls.progress import WorkIndicator
from linexplorer_app.state import commands
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace


class Status(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFixedHeight(30)
        self.setContentsMargins(10, 0, 0, 0)
        self._followed: object = None
        self.rows, self.changes, self.aside = label(), label(role="changes"), label(role="aside")
        self.aside.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.revert = button("Revert", partial(commands.revert, workspace))
        self.remark = label(role="remark")
        self._fade = QTimer(self, singleShot=True, interval=5000)
        self._fade.timeout.connect(self.remark.clear)
        workspace.remarked.connect(self._remark)
        self.work = WorkIndicator(workspace.worker, workspace.cancel)
        for widget in (self.rows, self.changes, self.revert, self.aside, self.remark, self.work):
            self.addPermanentWidget(widget, int(widget is self.aside))
        for text in (self.rows, self.changes, self.remark):
            text.setMinimumWidth(1)  # or a long one would widen the window
        workspace.changed.connect(self._follow)

    def _remark(self, text: str) -> None:
        self.remark.setText(text[:120] + "  ")
        self._fade.start()

    def _follow(self, snapshot: Snapshot) -> None:
        study = snapshot.study
        if self._followed == (followed := (study, len(snapshot.selection), snapshot.is_locked)):
            return
        self._followed = followed
        used = study.fit.n if study.fit else 0
        parts = [f"{count(used, 'row')} used"]
        if study.document.split:
            parts.append(f"□ {len(study.held_out):,} held out")
        if study.fit and study.fit.dropped:
            parts.append(f"{study.fit.dropped:,} left out")
        if filtered := study.document.filtered_from(study.table):
            parts.append(f"{filtered:,} filtered out")
        if weights := study.document.model.weights:
            parts.append(f"weighted by {weights.label[:40]}")
        self.rows.setText("  ·  ".join(parts))
        changes = study.document.changes
        self.changes.setText("".join(f"·  {change}  " for change in changes))
        self.revert.setVisible(bool(changes))
        asides = [f"{len(snapshot.selection):,} selected"] * bool(len(snapshot.selection))
        asides += ["locked"] * snapshot.is_locked
        self.aside.setText("".join(f"·  {aside}  " for aside in asides))
