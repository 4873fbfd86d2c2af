from PySide6.QtGui import QAction, QIcon

from linexplorer_app.views import VIEWS


def test_every_action_that_names_an_icon_draws_its_own(open_window):
    window = open_window(None, None, [view.name for view in VIEWS])
    window.docks.maximise("scatter")
    icons = {each.property("glyph"): each.icon() for each in window.findChildren(QAction)}
    drawn = {name: picture(icon) for name, icon in icons.items() if name}
    assert len(set(drawn.values())) == len(drawn) > 10
    assert all(map(any, drawn.values()))
    assert picture(icons["x"], QIcon.Mode.Disabled) != drawn["x"]


def picture(icon, mode=QIcon.Mode.Normal):
    image = icon.pixmap(32, 32, mode).toImage()
    return bytes(image.constBits())
