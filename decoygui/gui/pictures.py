"""Saving what a plot or a viewer shows."""

import html
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMessageBox, QWidget

from decoygui.gui.files import ask_to_save
from decoygui.io.output import CannotWrite, replacing

Canvas = QImage | QSvgGenerator


def save_picture(path: Path, area: QWidget, scale: float, draw: Callable[[Canvas], None]) -> None:
    """As an SVG of the area's size if the name ends so, or else as a PNG `scale` times as large."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setFileName(str(draft))
            drawing.setResolution(area.logicalDpiX())
            drawing.setSize(area.size())
            drawing.setViewBox(area.rect())
            draw(drawing)
        else:
            image = QImage(area.size() * scale, QImage.Format.Format_RGB32)
            draw(image)
            image.save(str(draft), "PNG")  # type: ignore[call-overload]


def ask_to_save_picture(parent: QWidget, name: str, save: Callable[[Path], None]) -> None:
    if path := ask_to_save(parent, "Save Picture", name, "PNG image (*.png);;SVG drawing (*.svg)"):
        try:
            save(path)
        except CannotWrite as problem:
            QMessageBox.warning(parent, "Save Picture", f"<p>{html.escape(str(problem))}</p>")
