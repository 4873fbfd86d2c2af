"""A card of the gestures."""

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from linexplorer_app.controls.basic import label
from linexplorer_app.state.workspace import Workspace

GESTURES = {
    "Drag a point": "Move it, and the rest of the selection with it",
    "… with Shift": "Along one axis only",
    "… with Ctrl or Alt, in the plane": "Along the floor",
    "Escape": "Cancel the drag, or clear the selection",
    "Click a point": "Select it; with Shift or Ctrl, add it to the selection",
    "Shift and drag the background": "Select with a rectangle",
    "Arrow keys": "Nudge the selection; with Shift, further",
    "X": "Exclude the selection from the fit, or include it again",
    "Delete": "Delete the selection",
    "Drag the background": "Pan, or orbit in three dimensions",
    "Drag with the right or middle button": "Pan",
    "Wheel": "Zoom",
    "M, A, S, L": "The Move, Add, Select and Lasso tools",
    "N": "Draw a new sample of generated data",
}


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mouse and keys")
        form = QFormLayout(self, horizontalSpacing=24)
        for gesture, effect in GESTURES.items():
            form.addRow(label(gesture, "title"), label(effect))
