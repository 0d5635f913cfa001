"""The empty window, which says what to do."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QVBoxLayout

from decoygui.gui import inputs
from decoygui.gui.controls import Label, menu_text, row_of, tool_button
from decoygui.gui.panel import Panel
from decoygui.gui.theme import colours
from decoygui.gui.workbench import Workbench

_CENTRE = Qt.AlignmentFlag.AlignHCenter


class StartPage(Panel):
    def __init__(self, bench: Workbench, actions: list[QAction]) -> None:
        super().__init__(bench)
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(88))
        self.heading = Label()
        font = self.heading.font()
        font.setPointSizeF(font.pointSizeF() * 2.1)
        self.heading.setFont(font)
        self.detail = Label(tone="muted")
        self.detail.setAlignment(_CENTRE)
        self.buttons = [QPushButton(each.icon(), f" {each.text()}") for each in actions]
        for button, action in zip(self.buttons, actions, strict=True):
            button.setMinimumSize(150, 36)
            button.setToolTip(action.toolTip())
            button.clicked.connect(action.trigger)
        self._recent_title = Label(tone="muted")
        self.recent = QVBoxLayout()

        self.body.addStretch(3)
        for widget in (logo, self.heading, self.detail):
            self.body.addWidget(widget, alignment=_CENTRE)
            self.body.addSpacing(6)
        self.body.addSpacing(16)
        buttons = row_of(None, *self.buttons, None)
        buttons.setSpacing(10)
        self.body.addLayout(buttons)
        self.body.addSpacing(24)
        self.body.addWidget(self._recent_title, alignment=_CENTRE)
        self.body.addLayout(self.recent)
        self.body.addStretch(4)
        self.refresh_on(bench.jobs.started, bench.jobs.ended)
        self.refresh()

    def refresh(self) -> None:
        request = self.bench.jobs.find("open", None)
        self.heading.setText(f"{request.title}…" if request else "Drop a folder of decoys here")
        self.detail.setText(
            "PDB, CASP and mmCIF models, Rosetta silent files, AlphaFold output, trajectories, "
            "or an archive of any of them.\nThey are ranked, clustered and mapped with no "
            "setting to choose. Your files are never changed."
        )
        while (item := self.recent.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        recent = inputs.recent_inputs(self.bench)
        self._recent_title.say("Recent" if recent else "")
        for paths in recent:
            opener = partial(inputs.open_paths, self.bench, paths)
            text = menu_text(inputs.short_name(paths))
            self.recent.addWidget(tool_button("history", str(paths[0]), opener, text), 0, _CENTRE)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().line), 2, Qt.PenStyle.DashLine))
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(self.rect().adjusted(24, 24, -24, -24), 14, 14)
