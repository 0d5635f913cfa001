"""Rebuild the counts behind the statistical potentials: ``python -m training.potentials``."""

from collections.abc import Iterable

import numpy as np

from decoygui.amino_acids import CA
from decoygui.arrays import Floats
from decoygui.residues import Residues
from decoygui.scoring.potentials import atom_pairs, trace
from decoygui.scoring.potentials.atom_pairs import LEAST_ATOMS, share_of_atoms
from decoygui.scoring.potentials.counts import COUNTS_FILE, Counts
from training.data import SHORTEST, natives


def count(structures: Iterable[tuple[str, Residues, Floats]]) -> Counts:
    pairs, cells = atom_pairs.pair_table(), np.zeros(trace.STARTS[-1])
    sequences, radii, totals = [], [], [0.0]
    for _, residues, atoms in structures:
        types = atom_pairs.atom_types(residues.sequence)
        if len(residues) < SHORTEST or share_of_atoms(atoms, types) < LEAST_ATOMS:
            continue
        atom_pairs.count_pairs(atoms, types, pairs)
        trace.count_trace(atoms[:, CA], trace.residue_types(residues.sequence), cells)
        sequences.append(residues.sequence)
        radii.append(np.sqrt(np.nanvar(atoms.reshape(-1, 3), axis=0).sum()))
        totals.append(float(pairs[:, :, :-1].sum(dtype=float)))
    ordered = pairs[:, :, :-1].astype(np.int64)
    return Counts(
        atom_pairs=ordered + ordered.transpose(1, 0, 2),
        trace_cells=cells.astype(np.int32),
        sequences=sequences,
        lengths=np.array(list(map(len, sequences))),
        gyration_radii=np.round(radii, 2),
        pair_totals=np.diff(totals).astype(np.int64),
    )


if __name__ == "__main__":
    counts = count(natives())
    counts.write(COUNTS_FILE)
    print(f"{len(counts.lengths):,} natives, {counts.pair_totals.sum():,} atom pairs")
