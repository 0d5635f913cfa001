"""Saving what a plot or a viewer shows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from decoygui.gui.dialogs import ask
from decoygui.gui.files import ask_to_save
from decoygui.io.output import CannotWrite, replacing

Canvas = QImage | QSvgGenerator


def save_picture(path: Path, area: QWidget, scale: float, draw: Callable[[Canvas], None]) -> None:
    """As an SVG of the area's size if the name ends so, or else as a PNG `scale` times as large."""
    content = QBuffer()  # Qt would not say that the disk is full
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(content)
        drawing.setResolution(area.logicalDpiX())
        drawing.setSize(area.size())
        drawing.setViewBox(area.rect())
        draw(drawing)
    else:
        image = QImage(area.size() * scale, QImage.Format.Format_RGB32)
        draw(image)
        image.save(content, "PNG")  # type: ignore[call-overload]
    with replacing(path) as draft:
        draft.write_bytes(content.data().data())


def ask_to_save_picture(parent: QWidget, name: str, save: Callable[[Path], None]) -> None:
    if path := ask_to_save(parent, "Save Picture", name, "PNG image (*.png);;SVG drawing (*.svg)"):
        try:
            save(path)
        except CannotWrite as problem:
            ask(parent, str(problem), QMessageBox.StandardButton.Ok)


def picture_menu(parent: QWidget, fit: Callable[[], None], save: Callable[[], None]) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Fit to View", fit)
    menu.addAction("Save as PNG or SVG…", save)
    return menu
