"""A card of the gestures."""

from PySide6.QtCore import QMargins
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from linexplorer_app.controls.basic import configured, label
from linexplorer_app.state.workspace import Workspace

GESTURES = {
    "Drag a point": "Move it, and the rest of the selection with it",
    "… with Shift": "Along one axis only",
    "… with Ctrl or Alt, in the plane": "Along the floor",
    "Escape": "Cancel the drag, or clear the selection",
    "Click a point": "Select it; with Shift or Ctrl, add it to the selection",
    "Shift and drag the background": "Select with a rectangle",
    "X": "Exclude the selection from the fit, or include it again",
    "Shift+X": "Exclude it with a reason",
    "Delete": "Delete the selection",
    "Drag the background": "Pan, or orbit in three dimensions",
    "Drag with the right or middle button": "Pan",
    "Wheel": "Zoom",
    "M, A, S, L": "The Move, Add, Select and Lasso tools",
    "N": "Draw a new sample of generated data",
}
KEYS = {
    "F6": "Go to the next view; Tab goes through the controls",
    ". and ,": "Select the next or the previous point; > and < add it",
    "H": "Go to the next handle, such as an end of your own line",
    "Arrow keys": "Move the handle or the selection; with Shift, further",
    "Enter": "Click the handle; with the Add tool, add a point",
    "Ctrl and arrows, + and −": "Pan or orbit, and zoom; Home fits the data",
    "Ctrl+D": "Show the selected rows at the top of the sheet",
    "Ctrl+K": "Find any command by typing",
}
TEACHING = {
    "F5": "Present: full screen, with large type",
    "F11, or double-click a title": "Maximise a view",
    "Ctrl+plus, Ctrl+minus": "Larger or smaller type",
    "Page Down, Page Up": "The next or the previous scene of a lesson",
    "Ctrl+Shift+A": "Add what is on screen as a scene",
}
DOCUMENT = {
    "Ctrl+O, or drop a file": "Open a table or a document",
    "Ctrl+S": "Save the document or the lesson; with Shift, under another name",
    "Ctrl+E": "Export the table, with fitted values and diagnostics",
    "Ctrl+Shift+E, Ctrl+Shift+C": "Save a figure, or copy the view",
    "Ctrl+Shift+R": "Write a report",
    "Ctrl+C, in a table": "Copy it; Ctrl+Shift+M as Markdown, Ctrl+Shift+L as LaTeX",
    "Ctrl+V, outside the sheet": "Paste a table as new data",
    "Ctrl+Z": "Undo; with Shift, redo",
}
SHEET = {
    "Ctrl+1, Ctrl+2, …": "Choose a layout; Data has the sheet",
    "Ctrl+F": "Filter the rows",
    "Type, or double-click": "Edit a cell",
    "Ctrl+C, Ctrl+V": "Copy or paste a block of cells",
    "Delete": "Empty the cells, or delete rows that are selected whole",
    "Click a column's name": "Sort by it",
    "Click the arrow beside it": "Rename, retype or delete the column",
    "Right-click": "Change rows, or filter by a cell",
}
COLUMNS = (
    {"Plots": GESTURES, "Plots by keyboard": KEYS},
    {"Sheet": SHEET, "Document": DOCUMENT, "Teaching": TEACHING},
)


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mouse and keys")
        columns = QHBoxLayout(page := configured(QWidget(), objectName="side"))
        columns.setSpacing(28)
        for sections in COLUMNS:
            columns.addLayout(form := QFormLayout(horizontalSpacing=16, verticalSpacing=3))
            for heading, gestures in sections.items():
                form.addRow(label(heading.upper(), "heading"))
                for gesture, effect in gestures.items():
                    form.addRow(label(gesture, "aside"), label(effect))
        QVBoxLayout(self).addWidget(scroller := QScrollArea(widgetResizable=True))
        scroller.setWidget(page)
        wanted = page.sizeHint().grownBy(QMargins(16, 16, 16, 16))
        if wanted.width() > parent.width():  # scrolling down is easier than sideways
            columns.setDirection(QHBoxLayout.Direction.TopToBottom)
            wanted = page.sizeHint().grownBy(QMargins(24, 16, 24, 16))
        self.resize(wanted.boundedTo(parent.size().shrunkBy(QMargins(0, 20, 0, 20))))
