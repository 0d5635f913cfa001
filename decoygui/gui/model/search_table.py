"""The rows of a search, which can be sorted by any column while they come in."""

from collections.abc import Sequence
from math import nan
from typing import TYPE_CHECKING

from decoygui.embedding.settings import TrainSettings
from decoygui.gui.records import Record, RecordTable

if TYPE_CHECKING:
    from decoygui.embedding.search import Row

_SETTINGS = TrainSettings.declared()
_ALWAYS_SHOWN = ("architecture", "latent")
HEADINGS = {each.name.replace("_", " "): each.help for each in _SETTINGS} | {
    "validation": "The mean validation error, in Å² per coordinate. Choose by this.",
    "test": "The mean test error of the repeats, in Å² per coordinate.",
    "variance": "Of the test error, between the repeats.",
    "PCA": "PCA's test error with as many axes.",
    "÷ PCA": "Under 1 is better than PCA.",
    "status": "A model is dropped if it trails its rivals after a short training.",
}


def _record(row: "Row") -> Record:
    values = row.settings.get_params().values()
    return [
        *(nan if each is None else str(each) if type(each) is tuple else each for each in values),
        *(row.validation_mean, row.mean, row.variance, row.pca_test_mse),
        row.mean / (row.pca_test_mse or nan),
        f"{row.status}: {row.note}" if row.note else row.status,
        row,
    ]


class SearchTable(RecordTable):
    def __init__(self) -> None:
        super().__init__(HEADINGS, "status")
        self.setAccessibleName("Search results")
        self.horizontalHeader().sectionClicked.emit(list(HEADINGS).index("validation"))

    @property
    def rows(self) -> list["Row"]:
        """In the order shown."""
        return [record[-1] for record in self.records]

    @property
    def row(self) -> "Row | None":
        return next((self.rows[each.row()] for each in self.selectionModel().selectedRows()), None)

    def show_rows(self, rows: Sequence["Row"]) -> None:
        """Settings get a column if they differ. The chosen model stays chosen as it moves."""
        chosen, scrolled = self.row and self.row.settings, self.verticalScrollBar().value()
        for column, each in enumerate(_SETTINGS):
            values = {getattr(row.settings, each.name) for row in rows}
            self.setColumnHidden(column, len(values) < 2 and each.name not in _ALWAYS_SHOWN)
        self.fill([_record(row) for row in rows], lambda record: record[-1].settings == chosen)
        self.verticalScrollBar().setValue(scrolled)
