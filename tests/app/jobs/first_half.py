"""The analysis up to the crash. It runs as a process of its own, which waits to be killed."""

import sys

from PySide6.QtWidgets import QApplication

from linexplorer_app import explore
from tests.app.driving import choose, click
from tests.app.jobs import hands
from tests.app.jobs.hands import command, naming, rest

REASON = "Area mistyped"


def analyse(path):
    window = explore(block=False)
    with naming(path):
        command(window, "File", "Open…")
    hands.come_back(window)
    command(window, "View", "Data")
    grid = window.view("data").grid
    line = list(window.table["status"]).index("completed")
    grid.scrollTo(cell := grid.sheet.index(line, grid.sheet.names.index("status")))
    hands.right_click(grid.viewport(), grid.visualRect(cell).center())
    hands.pick("Keep rows where", 'status == "completed"')
    rest(window)

    panel = window.sidebar.model
    choose(panel.response, "price")
    choose(panel.transform, "log")
    tick(panel.predictors.list, "area")
    choose(panel.predictors.kind, "log")
    tick(panel.predictors.list, "region")
    hands.pick_from(panel.interactions, "area × region")
    choose(panel.errors, "HC3")

    command(window, "Model", "Most influential rows")
    lit = [k for k in range(grid.rowAt(grid.viewport().height() - 1)) if grid.sheet.is_selected(k)]
    print(*grid.sheet.names[:3], *(grid.sheet.index(k, 0).data() for k in lit), flush=True)
    command(window, "Edit", "Exclude with a reason")
    hands.answer(window, REASON)


def tick(names, name):
    item = next(names.item(k) for k in range(names.count()) if names.item(k).text() == name)
    names.scrollToItem(item)
    click(names.viewport(), names.visualItemRect(item).center())


if __name__ == "__main__":
    analyse(sys.argv[1])
    QApplication.exec()
