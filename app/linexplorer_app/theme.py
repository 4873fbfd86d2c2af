"""Colours and type. One thing has one colour in every view, from Okabe and Ito's safe palette."""

from dataclasses import dataclass
from functools import cache
from importlib import resources
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette


@dataclass(frozen=True)
class Theme:
    paper: str
    chrome: str
    rule: str
    grid: str
    ink: str
    muted: str
    faint: str
    data: str
    dense: str
    """What the data's colour deepens to where points pile up."""
    fit: str
    residual: str
    truth: str
    guess: str
    held_out: str
    selection: str
    problem: str
    groups: tuple[str, ...]


LIGHT = Theme(
    paper="#ffffff",
    chrome="#f3f4f7",
    rule="#d9dce3",
    grid="#eceef2",
    ink="#1c2330",
    muted="#636c7c",
    faint="#a9b0bd",
    data="#0072b2",
    dense="#04213f",
    fit="#d55e00",
    residual="#b04a8c",
    truth="#00875f",
    guess="#6a3fc8",
    held_out="#9a6a00",
    selection="#ffd21f",
    problem="#b3261e",
    groups=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#7a5c00"),
)
DARK = Theme(
    paper="#171a21",
    chrome="#20242d",
    rule="#363c49",
    grid="#242934",
    ink="#e8ebf1",
    muted="#9aa3b4",
    faint="#5d6676",
    data="#56b4e9",
    dense="#e6f6ff",
    fit="#ff8f40",
    residual="#e592c3",
    truth="#35c99a",
    guess="#b79cff",
    held_out="#e6b84f",
    selection="#f0e442",
    problem="#ff9a90",
    groups=("#56b4e9", "#e69f00", "#35c99a", "#e592c3", "#8f9dff", "#d8d0b0"),
)


THEMES = "System", "Light", "Dark"


def named(name: str) -> Theme:
    is_system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if name == "Dark" or (name == "System" and is_system_dark) else LIGHT


def colour(name: str, alpha: float = 1.0) -> QColor:
    result = QColor(name)
    result.setAlphaF(alpha)
    return result


@cache
def mixed(first: str, second: str, share: float) -> str:
    """With that share of the second colour."""
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


@cache
def font(size: int = 13, bold: bool = False) -> QFont:
    result = QFont(_family())
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result.setFeature(QFont.Tag("tnum"), 1)  # digits of equal width, so numbers do not jitter
    result.setFeature(QFont.Tag("calt"), 0)  # or "2*x" and "->" would be set as other signs
    return result


@cache
def print_font(size: int, bold: bool = False) -> QFont:
    """Without digits of equal width, which could not be searched for or copied in a PDF."""
    result = QFont(font(size, bold))
    result.unsetFeature(QFont.Tag("tnum"))
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@cache
def _family() -> str:
    for weight in ("Regular", "SemiBold"):
        file = resources.files("linexplorer_resources") / "fonts" / f"Inter-{weight}.otf"
        QFontDatabase.addApplicationFontFromData(file.read_bytes())
    return "Inter"


def palette(theme: Theme) -> QPalette:
    result = QPalette(QColor(theme.chrome), QColor(theme.chrome))
    role = QPalette.ColorRole
    for name, roles in (
        (theme.paper, [role.Base, role.ToolTipBase, role.HighlightedText]),
        (theme.ink, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (theme.muted, [role.PlaceholderText]),
        (theme.data, [role.Highlight, role.Accent, role.Link]),
    ):
        for each in roles:
            result.setColor(each, QColor(name))
    for each in (role.Text, role.WindowText, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return result


def style_sheet(theme: Theme) -> str:
    template = (resources.files("linexplorer_resources") / "style.qss").read_text(encoding="utf-8")
    names = {**vars(theme), "tint": colour(theme.data, 0.16).name(QColor.NameFormat.HexArgb)}
    return Template(template).substitute(names, icons=icon_path(""))


def icon_path(name: str) -> str:
    return str(resources.files("linexplorer_resources") / "icons" / name).replace("\\", "/")
