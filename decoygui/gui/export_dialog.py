"""Choosing what to export."""

from dataclasses import dataclass, replace

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from decoygui.gui import exporting
from decoygui.gui.controls import Choice, Label, allow
from decoygui.gui.dialogs import without_icons
from decoygui.gui.files import ask_to_save
from decoygui.gui.form import SettingsForm
from decoygui.gui.state import State
from decoygui.gui.workbench import Workbench
from decoygui.reports.formats import ExportSettings

# What the list of models offers, and the setting behind each.
_WHICH = {
    "The top models": "top",
    "The best models that differ": "distinct",
    "The flagged models": "flagged",
    "The selected models": "all",
    "The models in view": "all",
    "All the models": "all",
}


@dataclass(frozen=True)
class Kind:
    help: str
    name: str  # follows the pool's in the suggested file name
    files: str = ""  # as a file dialog takes them; none for a folder
    chooses: bool = False  # it holds chosen models
    of_current: bool = False  # it holds the current pool, even when the table shows them all


KINDS = {
    "Report": Kind(
        "The top picks with pictures, why they were picked and how far to trust them; then the "
        "landscape, errors, clusters, skipped files and a methods paragraph.",
        "report",
        "Web page (*.html);;PDF (*.pdf)",
    ),
    "Table": Kind(
        "Every model and column, with flags and notes.", "ranking", exporting.TABLE_KINDS
    ),
    "Residue values": Kind(
        "A row for each residue of each model in view: pLDDT, predicted lDDT, errors and so on.",
        "residues",
        exporting.TABLE_KINDS,
    ),
    "Original files": Kind(
        "A new folder of the models as their makers wrote them, with PyMOL and ChimeraX scripts.",
        "models",
        chooses=True,
    ),
    "Superposed PDB files": Kind(
        "A new folder of the models laid on the best one, with predicted quality in the B column, "
        "and PyMOL and ChimeraX scripts.",
        "superposed",
        chooses=True,
    ),
    "Silent file": Kind(
        "The models' records, copied from their silent files.",
        "models",
        "Silent file (*.silent *.out)",
        chooses=True,
    ),
    "List of tags": Kind("One tag or name a line.", "models", "Tags (*.tags)", chooses=True),
    "CASP QA": Kind(
        "A score for each model, and in mode 2 an error for each residue.",
        "estimates",
        "CASP QA (*.qa)",
        of_current=True,
    ),
    "Latent codes": Kind(
        "Where each model lies in a map.",
        "codes",
        "CSV table (*.csv);;NumPy array (*.npy);;NumPy arrays with the names (*.npz)",
        of_current=True,
    ),
    "Encoder": Kind(
        "The trained encoder, for Keras alone: C-alphas in, latent codes out.",
        "encoder",
        "Keras model (*.keras)",
        of_current=True,
    ),
}


def _likely_choice(state: State) -> str:
    """The models that the user has singled out, if any."""
    if exporting.flagged_rows(state.listed):
        return "The flagged models"
    if state.joined("selected").sum() > 1:
        return "The selected models"
    return "The top models" if state.joined("visible").all() else "The models in view"


class ExportDialog(QDialog):
    def __init__(
        self, bench: Workbench, parent: QWidget | None = None, kind: str = "Report"
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._bench = bench
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("What to export")
        self.kinds.addItems(list(KINDS))
        self.kinds.setSpacing(2)
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 32)
        self.help, self.obstacle = Label(wrap=True), Label(tone="warning", wrap=True)
        self.which, self.embedding = Choice(characters=22), Choice()
        self.which.offer(_WHICH, _likely_choice(bench.state))
        self.count = QSpinBox(minimum=1, maximum=1_000_000, value=ExportSettings.count)
        self.casp = SettingsForm(ExportSettings(), ("choose", "count", "superpose", "records"))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)

        self._form = QFormLayout()
        self._form.addRow(self.help)
        self._form.addRow("Which", self.which)
        self._form.addRow("How many", self.count)
        self._form.addRow("Map", self.embedding)
        self._form.addRow(self.casp)
        self._form.addRow(self.obstacle)
        sides, layout = QHBoxLayout(), QVBoxLayout(self)
        sides.setSpacing(14)
        sides.addWidget(self.kinds)
        sides.addLayout(self._form, 1)
        layout.addLayout(sides)
        layout.addWidget(buttons)
        without_icons(buttons)
        self.resize(600, 300)

        self.kinds.setCurrentRow(list(KINDS).index(kind))
        self.kinds.currentRowChanged.connect(self._refresh)
        self.which.currentIndexChanged.connect(self._refresh)
        bench.state.pools_changed.connect(self._refresh)  # results arrive while it is open
        buttons.accepted.connect(self._export)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self._refresh()

    @property
    def _title(self) -> str:
        return self.kinds.currentItem().text()

    def _refresh(self) -> None:
        kind, pool = KINDS[self._title], self._bench.state.pool
        self.help.setText(kind.help)
        names = pool.embeddings if pool else []
        self.embedding.offer(names, self.embedding.currentText(), "autoencoder")
        self._form.setRowVisible(self.which, kind.chooses)
        self._form.setRowVisible(self.count, kind.chooses and self._takes_the_best())
        self._form.setRowVisible(self.embedding, self._title == "Latent codes" and bool(names))
        self._form.setRowVisible(self.casp, self._title == "CASP QA")
        self.obstacle.say(why_not := self._why_not())
        allow(self.go, why_not)

    def _takes_the_best(self) -> bool:
        return _WHICH[self.which.currentText()] in ("top", "distinct")

    def _why_not(self) -> str:
        state, kind, which = self._bench.state, KINDS[self._title], self.which.currentText()
        if state.current is None:
            return "No pool is open."
        needs_ranks = self._title in ("Report", "CASP QA") or (
            kind.chooses and self._takes_the_best()
        )
        entries = [state.current] if kind.of_current else state.listed
        if needs_ranks and any("rank" not in entry.pool.columns for entry in entries):
            return "The models are not ranked yet."
        if kind.chooses and which == "The selected models" and not state.selections:
            return "No model is selected."
        takes_the_view = which == "The models in view" if kind.chooses else kind.name == "residues"
        if takes_the_view and not state.in_view:
            return "No model is in view."
        if kind.chooses and _WHICH[which] == "flagged" and not exporting.flagged_rows(entries):
            return "No model is flagged."
        if self._title == "Latent codes" and not state.current.pool.embeddings:
            return "There is no map yet."
        if self._title == "Encoder" and state.current.training is None:
            return "No autoencoder has been trained yet."
        return ""

    def _export(self) -> None:
        bench, kind, current = self._bench, KINDS[self._title], self._bench.state.current
        assert current is not None
        entries = [current] if kind.of_current else bench.state.listed
        name = f"{'pools' if entries[1:] else entries[0].pool.name} {kind.name}"
        title = "Export" if kind.files else "Name the New Folder"
        self.hide()  # when two dialogs close at once, the window may not get the keyboard back
        if (path := ask_to_save(self.parentWidget(), title, name, kind.files)) is None:
            self.show()
            return
        if self._title == "Encoder":
            exporting.export_encoder(bench, current, path)
        elif self._title == "Residue values":
            exporting.export_residues(bench, bench.state.in_view, path)
        elif self._title == "Latent codes":
            exporting.export_codes(bench, current, self.embedding.currentText(), path)
        else:
            which = self.which.currentText() if kind.chooses else "The top models"
            state = bench.state
            rows = {"The selected models": state.selections, "The models in view": state.in_view}
            settings = replace(
                self.casp.settings,
                choose=_WHICH[which],
                count=self.count.value(),
                superpose=self._title == "Superposed PDB files",
            )
            target = path if kind.files else f"{path}/"
            exporting.export(
                bench, rows.get(which) or exporting.every_row(entries), target, settings
            )
        self.accept()
