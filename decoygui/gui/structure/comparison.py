"""The models on show, laid over their reference and coloured."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from decoygui.arrays import Bytes
from decoygui.columns import Better, Column, Role
from decoygui.geometry.chains import best_order
from decoygui.geometry.overlay import overlay
from decoygui.geometry.superposition import rmsd
from decoygui.gui.colouring import GREY, rgba
from decoygui.gui.structure import schemes
from decoygui.gui.structure.legend import Legend
from decoygui.gui.structure.scene import Shape
from decoygui.pool import Pool

AUTOMATIC, POSITION, CHAIN, MODEL = "automatic", "position", "chain", "model"
DEVIATION = "deviation"

_CONFIDENCES = (schemes.PLDDT, schemes.LOCAL_LDDT)  # shown unasked, the first that there is
_FARTHEST_DEVIATION = 8.0  # angstroms, the widest of GDT_TS's thresholds
_REFERENCE_ALPHA = 120


class Comparison:
    """The first of `rows` is the current model. `reference_row` is None for the native."""

    def __init__(self, pool: Pool, rows: Sequence[int], reference_row: int | None, name: str):
        self.pool, self.rows, self.reference_name = pool, list(rows), name
        if reference_row is None:
            assert pool.native is not None
            ca, mask = pool.native.ca, pool.native.mask
        else:
            ca, mask = pool.ca[reference_row], pool.mask[reference_row]
        self.view_key = (pool.residues, ca.tobytes())  # the same while the camera can stay
        self.is_reference = rows[0] == reference_row
        self.masks = pool.mask[self.rows]
        self.ca = pool.ca[self.rows]
        # The reference's identical chains are relabelled to suit each model.
        models = zip(self.ca, self.masks, strict=True)
        orders = np.array([best_order(ca[None], mask[None], pool.residues, *m)[0] for m in models])
        for order in {each.tobytes(): each for each in orders}.values():
            alike = (orders == order).all(axis=1)
            self.ca[alike] = overlay(self.ca[alike], self.masks[alike], ca[order], mask[order])
        away = np.linalg.norm(self.ca - ca[orders], axis=2)
        away[~(self.masks & mask[orders])] = np.nan
        grey = np.repeat(rgba([GREY], _REFERENCE_ALPHA), len(mask), axis=0)
        self.reference = Shape(pool.residues, ca[orders[0]], mask[orders[0]], grey)
        self.columns = {
            name: column.sliced(self.rows)
            for name, column in pool.residue_columns.items()
            if column.is_numeric
        }
        self.columns[DEVIATION] = Column(DEVIATION, away, Role.DETAIL, Better.LOWER, "Å")

    @property
    def schemes(self) -> list[str]:
        return [AUTOMATIC, POSITION, CHAIN, MODEL, *self.columns]

    def coloured(self, scheme: str) -> tuple[list[Shape], Legend]:
        colours, legend = self._colours(self._resolve(scheme))
        colours = np.broadcast_to(colours, (*self.masks.shape, 4))
        parts = zip(self.ca, self.masks, colours, strict=True)
        return [Shape(self.pool.residues, *each) for each in parts], legend

    def plotted(self, scheme: str) -> str:
        """The column for the strip: the one that colours the cartoon, or the most telling."""
        for name in (scheme, *_CONFIDENCES, *([] if self.is_reference else [DEVIATION])):
            if name in self.columns and (name == scheme or self._has_values(name)):
                return name
        return next(iter(self.columns))

    def span(self, name: str) -> tuple[float, float]:
        if name == DEVIATION:
            return 0, _FARTHEST_DEVIATION
        return schemes.span_of(self.pool.residue_columns[name])

    def summary(self) -> str:
        """How the current model compares with the reference."""
        if self.is_reference:
            return f"This is the {self.reference_name}"
        value = rmsd(self.ca[:1], self.masks[:1], self.reference.ca, self.reference.mask)[0]
        if np.isnan(value):
            return f"No residues in common with the {self.reference_name}"
        return f"RMSD {value:.1f} Å from the {self.reference_name}"

    def with_reference(self, shapes: list[Shape], legend: Legend) -> tuple[list[Shape], Legend]:
        swatches = (*legend.swatches, (self.reference_name, GREY))
        return [*shapes, self.reference], replace(legend, swatches=swatches)

    def _has_values(self, name: str) -> bool:
        return name in self.columns and bool(np.isfinite(self.columns[name].values[0]).any())

    def _resolve(self, scheme: str) -> str:
        if scheme != AUTOMATIC:
            return scheme
        if len(self.rows) > 1:
            return MODEL
        for name in _CONFIDENCES:
            if self._has_values(name):
                return name
        return CHAIN if len(self.pool.residues.chain_spans()) > 1 else POSITION

    def _colours(self, scheme: str) -> tuple[Bytes, Legend]:
        residues = self.pool.residues
        if scheme in self.columns:
            return schemes.by_value(self.columns[scheme], self.span(scheme))
        if scheme == MODEL:
            if "rank" in self.pool.columns:  # names are long, and often differ in few letters
                return schemes.by_model(residues, self.pool["rank"][self.rows], "Rank")
            return schemes.by_model(residues, self.pool.models[self.rows])
        return schemes.by_chain(residues) if scheme == CHAIN else schemes.by_position(residues)
