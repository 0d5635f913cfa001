"""Writing generated decoys, always with the remark that says what they are."""

import string

import numpy as np

from decoygui.amino_acids import CB
from decoygui.arrays import Bools, Floats
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS
from decoygui.io.models import GENERATED_REMARK
from decoygui.io.pdb_writing import pdb_template, within_pdb_columns
from decoygui.residues import Residues

_REMARK = GENERATED_REMARK.decode() + "\n"
_DIGITS = np.frombuffer(
    (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode(), np.uint8
)


def _present(residues: Residues) -> Bools:
    present = np.ones((len(residues), BACKBONE_ATOMS), bool)
    present[:, CB] = [letter not in "GX" for letter in residues.sequence]
    return present


class PdbText:
    def __init__(self, residues: Residues) -> None:
        self._present = _present(residues)
        self._template = f"{_REMARK}{pdb_template(residues, self._present)}END\n"

    def of(self, backbone: Floats) -> str:
        """The file of one (residues, 5, 3) decoy."""
        return self._template % tuple(backbone[self._present].ravel().tolist())


class SilentText:
    """The binary kind of silent file, with backbone and CB atoms only."""

    def __init__(self, residues: Residues) -> None:
        self._sizes = _present(residues).sum(axis=1).tolist()
        # An X would be a virtual residue.
        sequence = residues.sequence.replace("X", "G")
        self.header = (
            f"SEQUENCE: {sequence}\nSCORE: description\nREMARK BINARY SILENTFILE\n{_REMARK}"
        )
        self._layout = [f"RES_NUM {' '.join(_number_ranges(within_pdb_columns(residues)))}"]
        if endings := [str(chain.stop) for chain in residues.chain_spans()[:-1]]:
            self._layout.append(f"CHAIN_ENDINGS {' '.join(endings)}")
        if any(residues.insertions):  # which RES_NUM cannot say
            del self._layout[0]

    def of(self, backbone: Floats, tag: str) -> str:
        """The record of one (residues, 5, 3) decoy."""
        triples = backbone.astype("<f4").view(np.uint8).reshape(len(backbone), -1, 3)
        numbers = triples @ np.array([1, 1 << 8, 1 << 16])
        digits = _DIGITS[numbers[..., None] >> np.array([0, 6, 12, 18]) & 63]
        rows = [
            "L" + row.tobytes()[: 16 * size].decode()
            for row, size in zip(digits, self._sizes, strict=True)
        ]
        return "".join(f"{line} {tag}\n" for line in ["SCORE:", *self._layout, *rows])


def _number_ranges(residues: Residues) -> list[str]:
    ranges = []
    for chain in residues.chain_spans():
        numbers = residues.numbers[chain]
        for run in np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1):
            ranges.append(f"{residues.chains[chain.start] or 'A'}:{run[0]}-{run[-1]}")
    return ranges
