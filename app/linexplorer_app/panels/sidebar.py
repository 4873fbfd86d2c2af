"""The panel beside the views: what the data is, the model, the split and the generator."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QScrollArea, QToolButton, QVBoxLayout, QWidget

from linexplorer_app.controls.basic import Form, configured, label
from linexplorer_app.panels.generator import GeneratorPanel
from linexplorer_app.panels.model import ModelPanel
from linexplorer_app.panels.split import SplitPanel
from linexplorer_app.state.snapshot import Snapshot
from linexplorer_app.state.workspace import Workspace

WIDTH = 258


class Sidebar(QScrollArea):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("sidebar")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.source, self.credit = label(role="source", wrap=True), label(role="aside", wrap=True)
        self.replace = configured(QToolButton(), objectName="link")
        self.model, self.generator = ModelPanel(workspace), GeneratorPanel(workspace)
        self.split = SplitPanel(workspace)
        column = QVBoxLayout(page := configured(QWidget(), objectName="side"))
        column.setContentsMargins(12, 8, 2, 6)
        column.setSpacing(4)
        for widget in (
            self.source,
            self.credit,
            self.replace,
            self.model,
            self.split,
            self.generator,
        ):
            column.addWidget(widget)
        column.addStretch(1)
        self.setWidget(page)
        self._page = page
        self.magnify(1)
        workspace.changed.connect(self._follow)

    def magnify(self, factor: float) -> None:
        """Makes room for type that is so much larger."""
        self.setFixedWidth(width := round(factor * WIDTH))
        self._page.setFixedWidth(width - 10)  # room for the scroll bar, so that nothing shifts
        for title in self.findChildren(QLabel, "name"):
            title.setFixedWidth(round(factor * Form.LABEL_WIDTH))
        self.model.level.setFixedWidth(round(factor * 64))
        self.model.predictors.fit_height()

    def _follow(self, snapshot: Snapshot) -> None:
        source = snapshot.study.document.source
        self.source.setText(source.name)
        self.credit.setText(source.credit)
        self.credit.setVisible(bool(source.credit))
        self.replace.setVisible(not (source.recipe or source.credit))
        self.generator.setVisible(source.recipe is not None)
