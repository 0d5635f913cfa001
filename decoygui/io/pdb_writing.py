"""Writing atoms in PDB form."""

import os
from dataclasses import replace
from itertools import cycle

import numpy as np

from decoygui.amino_acids import HEAVY_ATOMS, RESIDUE_NAMES
from decoygui.arrays import Bools, Floats
from decoygui.io.output import replacing
from decoygui.io.residue_names import CHAIN_NAMES, atom_counts
from decoygui.residues import Residues


def within_pdb_columns(residues: Residues) -> Residues:
    """mmCIF allows longer chain names and numbers. Those are counted afresh."""
    spans, chains, numbers = residues.chain_spans(), residues.chains.copy(), residues.numbers.copy()
    is_renamed = any(len(chains[span.start]) > 1 for span in spans)
    for span, letter in zip(spans, cycle(CHAIN_NAMES)):
        if is_renamed:
            chains[span] = letter
        if not -1000 < numbers[span].min() <= numbers[span].max() < 10_000:
            numbers[span] = np.arange(1, span.stop - span.start + 1) % 10_000
    return replace(residues, chains=chains, numbers=numbers)


def pdb_template(residues: Residues, present: Bools, b_values: Floats | None = None) -> str:
    """One model's lines, with ``%8.3f`` for each coordinate of the atoms present.

    `present` is (residues, ATOM_SLOTS), and `b_values` (residues,).
    """
    lines: list[str] = []
    residues = within_pdb_columns(residues)
    for chain in residues.chain_spans():
        for position in range(chain.start, chain.stop):
            letter = residues.sequence[position]
            residue = (
                f"{RESIDUE_NAMES[letter]}{residues.chains[position]:>2}"
                f"{residues.numbers[position]:4d}{residues.insertions[position]:1.1}"
            ).replace("%", "%%")
            b_value = 0 if b_values is None else b_values[position]
            for is_present, atom in zip(present[position], HEAVY_ATOMS[letter], strict=False):
                if is_present:
                    serial = (len(lines) + 1) % 100_000
                    lines.append(
                        f"ATOM  {serial:5d}  {atom:<3} {residue}   %8.3f%8.3f%8.3f"
                        f"  1.00{b_value:6.2f}           {atom[0]}\n"
                    )
        lines.append("TER\n")
    return "".join(lines)


def write_pdb(
    path: str | os.PathLike[str],
    residues: Residues,
    atoms: Floats,
    remark: str = "",
    b_values: Floats | None = None,
) -> None:
    """Write (models, residues, ATOM_SLOTS, 3) atoms, leaving out those that are NaN."""
    exists = np.arange(atoms.shape[2]) < atom_counts(residues.sequence)[:, None]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"REMARK {line}\n" for line in remark.splitlines())
        for ordinal, model in enumerate(atoms, 1):
            present = exists & ~np.isnan(model).any(axis=-1)
            lines = pdb_template(residues, present, b_values) % tuple(
                model[present].ravel().tolist()
            )
            file.write(f"MODEL {ordinal:8d}\n{lines}ENDMDL\n" if len(atoms) > 1 else lines)
        file.write("END\n")
