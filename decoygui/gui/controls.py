"""Small widgets that every panel uses. Whatever text they are given stays text."""

import html
import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QColor, QEnterEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from decoygui.columns import Column
from decoygui.gui.theme import colours, icon

NO_POOL = "Open models first."  # why most controls are disabled at the start


def tooltip(text: str) -> str:
    """Qt would read a tooltip that looks like markup as markup."""
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


def menu_text(text: str) -> str:
    """Qt would take an ampersand for a keyboard accelerator."""
    return text.replace("&", "&&")


def titled(column: Column) -> str:
    return f"{column.name} ({column.unit})" if column.unit else column.name


def allow(control: QWidget | QAction, why_not: str, tip: str = "") -> None:
    """Enable a control, or disable it and say why in its tooltip."""
    control.setEnabled(not why_not)
    control.setToolTip(tooltip(why_not or tip))
    if isinstance(control, QAction):
        control.setStatusTip(why_not or tip)


def paint_hint(widget: QWidget, text: str) -> None:
    """For the paint event of an empty view: a sentence in its middle, which says why."""
    with QPainter(widget) as painter:
        painter.setPen(colours().muted)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(widget.rect().adjusted(12, 0, -12, 0), flags, text)


def read_number(text: str, empty: float) -> float | None:
    """None if it is not a number. A decimal comma will do."""
    try:
        value = float(text.replace(",", ".")) if text.strip() else empty
    except ValueError:
        return None
    return None if math.isnan(value) else value


class Label(QLabel):
    """`tone` names one of the theme's colours: text, muted, warning or problem."""

    def __init__(self, text: str = "", tone: str = "text", wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.set_tone(tone)

    def set_tone(self, tone: str) -> None:
        self._tone = tone
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.WindowText, QColor(getattr(colours(), tone)))
        self.setPalette(palette)

    def say(self, text: str, tone: str | None = None) -> None:
        """Show a message, or take no room if there is none."""
        self.set_tone(tone or self._tone)
        self.setText(text)
        self.setVisible(bool(text))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.set_tone(self._tone)


class ShortLabel(Label):
    """Takes whatever room there is, and shortens its text to fit."""

    def __init__(self, text: str = "", tone: str = "text") -> None:
        super().__init__(text, tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)

    def enterEvent(self, event: QEnterEvent) -> None:
        shortened = self.fontMetrics().horizontalAdvance(self.text()) > self.contentsRect().width()
        self.setToolTip(tooltip(self.text()) if shortened else "")


class Choice(QComboBox):
    """A drop-down list whose entries change with the pool."""

    def __init__(self, tip: str = "", characters: int = 10) -> None:
        super().__init__(minimumContentsLength=characters, maxVisibleItems=24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setToolTip(tooltip(tip))

    def offer(self, names: Iterable[str], *preferred: str) -> str:
        """List `names` silently and choose the first of `preferred` among them. Returns it."""
        names = list(names)
        with QSignalBlocker(self):
            if names != [self.itemText(index) for index in range(self.count())]:
                self.clear()
                self.addItems(names)
            self.setCurrentIndex(next((names.index(p) for p in preferred if p in names), 0))
        return self.currentText()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 32)
        super().showPopup()


class LastingChoice(Choice):
    """What the user chose outlasts the pools that do not have it."""

    chosen = Signal()

    def __init__(self, tip: str, characters: int) -> None:
        super().__init__(tip, characters)
        self.wishes: list[str] = []  # the latest first
        self.textActivated.connect(self.choose)

    def choose(self, name: str) -> None:
        self.wishes = list(dict.fromkeys([name, *self.wishes]))
        self.chosen.emit()

    def offer(self, names: Iterable[str], *preferred: str) -> str:
        return super().offer(names, *self.wishes, *preferred)


def tool_button(
    icon_name: str, tip: str, clicked: Callable[[], object] | None = None, text: str = ""
) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(icon(icon_name))
    button.setText(text)
    button.setToolTip(tooltip(tip))
    button.setAccessibleName(text or tip)
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if clicked is not None:
        button.clicked.connect(lambda: clicked())
    return button


def menu_button(icon_name: str, tip: str, text: str = "") -> QToolButton:
    """Its ``menu()`` starts empty."""
    button = tool_button(icon_name, tip, text=text)
    button.setMenu(QMenu(button, toolTipsVisible=True))
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def popup_button(icon_name: str, tip: str, *parts: QWidget) -> QToolButton:
    """It drops a small form down, where there is no room to keep that in view."""
    button, page = menu_button(icon_name, tip), QWidget(autoFillBackground=True)
    layout = QVBoxLayout(page)
    for part in parts:
        layout.addWidget(part)
    action = QWidgetAction(button.menu())
    action.setDefaultWidget(page)
    button.menu().addAction(action)
    return button


def row_of(*parts: QWidget | str | None) -> QHBoxLayout:
    """Controls side by side. Text becomes a label, and None takes up the spare room."""
    layout = QHBoxLayout()
    layout.setSpacing(4)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, ShortLabel):
            layout.addWidget(part, 1)
        else:
            layout.addWidget(Label(part, "muted") if isinstance(part, str) else part)
    return layout
