"""What a user does to the main window, and small inputs to do it with."""

import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from decoygui.columns import Better, Column, Role
from decoygui.gui.dialogs import SettingsDialog
from decoygui.io.loading import read_structure
from decoygui.io.pdb_writing import write_pdb
from tests.pools import noisy_pool
from tests.ubiquitin import PATH as NATIVE

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def made_up_pool(count=20, name="target"):
    """The last row is the best. In its embedding, row r lies at (r % 5, r // 5)."""
    rows = np.arange(count)
    pool = noisy_pool(count, 12).with_columns(
        Column("rank", count - rows, Role.DETAIL, Better.LOWER),
        Column("score", rows / count, Role.SCORE, Better.HIGHER),
        Column("energy", np.where(rows == 2, np.nan, rows % 7 - 3.0), Role.SCORE, Better.LOWER),
        Column("cluster", rows % 3 + 1, Role.DETAIL),
    )
    codes = np.stack([rows % 5, rows // 5], axis=1).astype(np.float32)
    return replace(pool, name=name).with_embedding("pca", codes)


def write_models(folder, numbers, seed=0):
    residues, atoms = read_structure(NATIVE)
    for number in numbers:
        noise = np.random.default_rng(seed + number).normal(size=(len(residues), 1, 3))
        write_pdb(
            folder / f"model_{number}.pdb", residues, (atoms + noise * (number + 1) / 4)[None]
        )


def settle():
    """Until the panels have drawn, and without waiting for jobs."""
    QApplication.processEvents()
    for widget in QApplication.topLevelWidgets():
        if hasattr(widget, "bench"):
            widget.bench.settle()


def wait_until(condition):
    """With no limit but the test's own, so that a slow machine only takes longer."""
    while not condition():
        QApplication.processEvents()
        time.sleep(0.002)
    settle()


def press(window, *shortcuts):
    for each in shortcuts:
        window.activateWindow()  # as a window manager does when a dialog closes
        settle()
        QTest.keySequence(QApplication.focusWidget() or window, each)
    settle()


def drop(window, *paths):
    """Returns whether the window took them."""
    data = QMimeData()
    data.setUrls([each if isinstance(each, QUrl) else QUrl.fromLocalFile(each) for each in paths])
    offered = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    entering = QDragEnterEvent(QPoint(600, 300), offered, data, LEFT, NO_KEYS)
    QApplication.sendEvent(window, entering)
    if entering.isAccepted():
        QApplication.sendEvent(window, QDropEvent(QPointF(600, 300), offered, data, LEFT, NO_KEYS))
    return entering.isAccepted()


def panel(window, title):
    found = window.workspace.bring_forward(title)
    settle()
    return found


def pick(choice, text):
    """Open a drop-down list and choose from it."""
    index = choice.findText(text)
    assert index >= 0, text
    choice.showPopup()
    view = choice.view()
    view.setCurrentIndex(view.model().index(index, 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    settle()


def click_cell(table, row, column=1, keys=NO_KEYS):
    centre = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), LEFT, keys, centre)
    settle()


def cells(table, heading):
    model = table.model()
    headings = [
        model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())
    ]
    column = headings.index(heading)
    return [model.index(row, column).data() for row in range(model.rowCount())]


def shown_columns(table):
    return [name for at, name in enumerate(table.rows.sheet.names) if not table.isColumnHidden(at)]


@contextmanager
def answering(*answers):
    """Answer the dialogs that open, in order: a path, a first field's text or a button's name."""
    left, timer = list(answers), QTimer(interval=5)

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            dialog.button(QMessageBox.StandardButton[left.pop(0) if left else "Cancel"]).click()
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(left.pop(0)))
            dialog.accept()
        elif isinstance(dialog, SettingsDialog):
            dialog.findChild(QLineEdit).setText(str(left.pop(0)))
            dialog.accept()

    timer.timeout.connect(answer)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
    assert not left
