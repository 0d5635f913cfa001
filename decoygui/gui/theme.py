"""Light and dark colours, and icons that follow them."""

from dataclasses import dataclass
from typing import cast

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    base: str  # behind plots, tables and structures
    stripe: str
    button: str
    text: str
    muted: str  # hints, axes, whatever is left out
    line: str
    accent: str  # the first series of a plot, and the main action
    second: str  # the second series
    selection: str
    native: str
    flagged: str
    warning: str
    problem: str


LIGHT = Colours(
    window="#f1f2f5", base="#ffffff", stripe="#f6f7f9", button="#fafbfc", text="#1d2129",
    muted="#667080", line="#d3d7de", accent="#1b6ac9", second="#d97b00", selection="#e0218a",
    native="#d92b1c", flagged="#d97b00", warning="#9a6200", problem="#c2271d",
)  # fmt: skip
DARK = Colours(
    window="#262a31", base="#1a1d22", stripe="#20242a", button="#292e36", text="#e4e7ec",
    muted="#98a1b0", line="#3e4450", accent="#5aa4f5", second="#f5a93c", selection="#ff6fc0",
    native="#ff5a4d", flagged="#f5a93c", warning="#f0b849", problem="#ff8178",
)  # fmt: skip

THEMES = ("system", "light", "dark")

# Every plain icon is drawn with these two objects, so changing them recolours them all.
_INK, _FADED_INK = QColor(LIGHT.text), QColor(LIGHT.line)


def colours() -> Colours:
    """Those in force. `Panel` and `Plot` draw again when they change."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def icon(name: str, colour: str | None = None) -> QIcon:
    """A Material Design icon. With no colour, it follows the theme by itself."""
    made = qtawesome.icon(f"mdi6.{name}", color=colour or _INK, color_disabled=_FADED_INK)
    return cast(QIcon, made)


def apply_theme(theme: str) -> None:
    hints = QApplication.styleHints()
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(theme, Qt.ColorScheme.Unknown))
    dark = schemes.get(theme, hints.colorScheme()) == Qt.ColorScheme.Dark
    palette = _palette(DARK if dark else LIGHT)
    _INK.setRgba(palette.text().color().rgba())
    _FADED_INK.setRgba(palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text).rgba())
    QApplication.setPalette(palette)
    if dark:
        # Fusion outlines a tick box with the window's colour, darkened. These never paint that.
        palette.setColor(QPalette.ColorRole.Window, QColor(DARK.muted))
        for kind in ("QCheckBox", "QRadioButton", "QTreeWidget"):
            QApplication.setPalette(palette, kind)  # type: ignore[arg-type]


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.button), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in [
        (texts, chosen.text),
        ((role.Base, role.ToolTipBase, role.HighlightedText), chosen.base),
        ((role.AlternateBase,), chosen.stripe),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Mid,), chosen.line),
        ((role.Highlight, role.Accent, role.Link), chosen.accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(chosen.muted)
    faded.setAlpha(170)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette
