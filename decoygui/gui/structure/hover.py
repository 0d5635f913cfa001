"""One pointer for a strip and its viewers: the residue under it is marked in all of them."""

from collections.abc import Sequence

from decoygui.gui.controls import ShortLabel
from decoygui.gui.structure.strip import ResidueStrip
from decoygui.gui.structure.viewer import StructureViewer


class Readout(ShortLabel):
    """Says what is under the pointer, and `hint` while nothing is."""

    def __init__(self, strip: ResidueStrip, viewers: Sequence[StructureViewer], hint: str) -> None:
        super().__init__(hint, "muted")
        self._strip, self._viewers, self._hint = strip, viewers, hint
        strip.hovered.connect(self.point)
        for viewer in viewers:
            viewer.hovered.connect(self._point_in_viewer)

    def point(self, positions: list[int], text: str) -> None:
        self._strip.mark(positions)
        for viewer in self._viewers:
            viewer.mark(positions)
        self.setText(text or self._hint)

    def _point_in_viewer(self, position: int) -> None:
        self.point(*(([position], self._strip.describe(position)) if position >= 0 else ([], "")))
