"""A list of things to tick, whose entries change while the ticks stay."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from decoygui.gui.controls import paint_hint, tooltip
from decoygui.gui.theme import colours


@dataclass(frozen=True)
class Entry:
    key: Hashable
    name: str
    detail: str = ""
    tip: str = ""
    usable: bool = True


class TickList(QTreeWidget):
    toggled = Signal(object, bool)  # an entry's key, and whether it is ticked now

    def __init__(self, name: str, empty_text: str = "") -> None:
        super().__init__(columnCount=2)
        self.setRootIsDecorated(False)
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.entries: list[Entry] = []
        self._empty_text = empty_text
        self._shown: object = None  # a running job asks many times a second
        self.itemChanged.connect(self._announce)

    def show_entries(self, entries: Sequence[Entry], ticked: Collection[Hashable]) -> None:
        shown = (list(entries), [entry.key in ticked for entry in entries], colours())
        if shown == self._shown:
            return
        self._shown = shown
        with QSignalBlocker(self):
            if entries != self.entries:
                self.entries = list(entries)
                self.clear()
                self.addTopLevelItems([QTreeWidgetItem([e.name, e.detail]) for e in entries])
            for entry, item in zip(entries, self.rows(), strict=True):
                is_ticked = entry.usable and entry.key in ticked
                item.setCheckState(
                    0, Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
                )
                item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 6))
                item.setDisabled(not entry.usable)
                item.setForeground(1, QColor(colours().muted))
                for column in (0, 1):
                    item.setToolTip(column, tooltip(f"{entry.name}\n{entry.tip}".strip()))

    def rows(self) -> list[QTreeWidgetItem]:
        return self.findItems("", Qt.MatchFlag.MatchContains)

    def _announce(self, item: QTreeWidgetItem) -> None:
        self._shown = None
        key = self.entries[self.indexOfTopLevelItem(item)].key
        self.toggled.emit(key, item.checkState(0) == Qt.CheckState.Checked)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click anywhere on a row ticks it, and not only one on its box."""
        item = self.itemAt(event.position().toPoint())
        if item is not None and not item.isDisabled():
            self.setCurrentItem(item)
            ticked = item.checkState(0) == Qt.CheckState.Checked
            item.setCheckState(0, Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)

    mouseDoubleClickEvent = mousePressEvent

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The box would otherwise be toggled a second time."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.entries:
            paint_hint(self.viewport(), self._empty_text)
