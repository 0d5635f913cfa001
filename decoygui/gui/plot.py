"""A plot that follows the theme and saves itself."""

import html
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QPainter, QPaintEvent

from decoygui.gui.controls import paint_hint
from decoygui.gui.pictures import Canvas, ask_to_save_picture, picture_menu, save_picture
from decoygui.gui.theme import colours

_PNG_SCALE = 3  # about 300 dots an inch at the size on screen

pg.setConfigOption("mouseRateLimit", 0)  # or a quick lasso would lose its corners


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """`name` is offered as the file's name. Its menu, and the File menu, save it."""

    def __init__(self, name: str, x: str = "", y: str = "", view_box: Any = None) -> None:
        super().__init__(viewBox=view_box, enableMenu=False)
        self.name = name
        self.empty_text = ""
        self.setAccessibleName(name)
        self.setMinimumSize(120, 80)
        self.plotItem.layout.setContentsMargins(4, 8, 10, 4)
        self.plotItem.hideButtons()
        if self.plotItem.ctrlMenu is not None:  # never shown, and would outlive the plot
            self.plotItem.ctrlMenu.setParent(self, Qt.WindowType.Popup)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
            self.plotItem.getAxis(side).setStyle(maxTickLevel=1)
        self.label_axes(x, y)
        self.restyle()

    def label_axes(self, x: str, y: str) -> None:
        for side, text in (("bottom", x), ("left", y)):
            axis = self.plotItem.getAxis(side)
            if axis.labelText != html.escape(text):
                axis.setLabel(html.escape(text), color=colours().muted)

    def say(self, text: str) -> None:
        """Put a sentence in place of the plot, while there is nothing to show. "" ends that."""
        self.empty_text = text
        self.plotItem.setVisible(not text)
        self.viewport().update()

    def restyle(self) -> None:
        theme = colours()
        self.setBackground(theme.base)
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
        if self.plotItem.legend is not None:
            self.plotItem.legend.setLabelTextColor(theme.text)
            for _, label in self.plotItem.legend.items:
                label.setText(label.text, color=theme.text)

    def fit(self) -> None:
        self.plotItem.enableAutoRange()

    def save(self, path: Path) -> None:
        save_picture(path, self.viewport(), _PNG_SCALE, self._draw_on)

    def _draw_on(self, device: Canvas) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            whole = QRectF(0, 0, device.width(), device.height())
            scale = device.width() / self.viewport().width()
            painter.fillRect(whole, colours().base)
            # Symbols are otherwise stamped from small pictures, which would come out blurred.
            items = [each for each in self.scene().items() if hasattr(each, "setExportMode")]
            for each in items:
                each.setExportMode(True, {"antialias": True, "resolutionScale": scale})
            self.scene().prepareForPaint()
            self.scene().render(painter, whole, self.mapToScene(self.rect()).boundingRect())
            for each in items:
                each.setExportMode(False)

    def ask_to_save(self) -> None:
        ask_to_save_picture(self, self.name, self.save)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        picture_menu(self, self.fit, self.ask_to_save).popup(event.globalPos())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "name" in vars(self):
            self.restyle()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.empty_text:
            paint_hint(self.viewport(), self.empty_text)
