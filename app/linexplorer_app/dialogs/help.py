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
    "Shift+X": "Exclude it with a reason",
    "Delete": "Delete the selection",
    "Drag the background": "Pan, or orbit in three dimensions",
    "Drag with the right or middle button": "Pan",
    "Wheel": "Zoom",
    "M, A, S, L": "The Move, Add, Select and Lasso tools",
    "N": "Draw a new sample of generated data",
}
DOCUMENT = {
    "Ctrl+O, or drop a file": "Open a table or a document",
    "Ctrl+S": "Save the document; with Shift, under another name",
    "Ctrl+E": "Export the table, with fitted values and diagnostics",
    "Ctrl+V, outside the sheet": "Paste a table as new data",
    "Ctrl+Z": "Undo; with Shift, redo",
}
SHEET = {
    "Ctrl+1, Ctrl+2, …": "Choose a layout; Data has the sheet",
    "Type, or double-click": "Edit a cell",
    "Ctrl+C, Ctrl+V": "Copy or paste a block of cells",
    "Delete": "Empty the cells, or delete rows that are selected whole",
    "Click a column's name": "Sort by it",
    "Right-click": "Change rows or columns",
}


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mouse and keys")
        form = QFormLayout(self, horizontalSpacing=24)
        form.setVerticalSpacing(3)
        for heading, gestures in {"Plots": GESTURES, "Sheet": SHEET, "Document": DOCUMENT}.items():
            form.addRow(label(heading.upper(), "heading"))
            for gesture, effect in gestures.items():
                form.addRow(label(gesture, "title"), label(effect))
