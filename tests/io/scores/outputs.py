"""Small files in the producers' formats, and loading them."""

import json

import numpy as np

from decoygui.amino_acids import RESIDUE_NAMES
from decoygui.io.loading import read_pools
from decoygui.jobs.job import Job, Notice
from tests.pools import random_chain, random_sequence

LENGTH = 12
SEQUENCE = random_sequence(LENGTH)
PLDDT = np.linspace(40, 95, LENGTH)


def pdb(seed=0, b=PLDDT, head="", tail="", first=0):
    lines = [
        f"ATOM  {n + 1:5}  CA  {RESIDUE_NAMES[letter]} A{n + 1:4}    "
        f"{x:8.3f}{y:8.3f}{z:8.3f}  1.00{b[n]:6.2f}\n"
        for n, (letter, (x, y, z)) in enumerate(
            zip(SEQUENCE, random_chain(LENGTH, seed), strict=True)
        )
    ]
    return head + "".join(lines[first:]) + "TER\n" + tail


def cif(seed=0, b=PLDDT, ligand_atoms=0):
    """The ligand comes first, so the protein's tokens do not start at 0."""
    items = "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id"
    items += " label_seq_id auth_seq_id auth_asym_id Cartn_x Cartn_y Cartn_z occupancy"
    lines = ["data_model", "loop_"]
    lines += [f"_atom_site.{item}" for item in [*items.split(), "B_iso_or_equiv"]]
    lines += [f"HETATM {n} C C{n} . LIG L . 1 L {n} 0 0 1 50" for n in range(ligand_atoms)]
    for n, (letter, (x, y, z)) in enumerate(zip(SEQUENCE, random_chain(LENGTH, seed), strict=True)):
        for atom, shift in ("N", -1), ("CA", 0), ("C", 1):
            place = f"{RESIDUE_NAMES[letter]} A {n + 1} {n + 1} A {x + shift:.3f} {y:.3f} {z:.3f}"
            lines.append(f"ATOM {len(lines)} {atom[0]} {atom} . {place} 1 {b[n]:.2f}")
    return "\n".join(lines) + "\n"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".npz"):
            np.savez(path, **content)
        else:
            path.write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def listening():
    notices = []
    return Job(lambda event: isinstance(event, Notice) and notices.append(event)), notices


def load(folder, files=None, job=None):
    return read_pools([write(folder, files or {})], job or Job()).pools[0]


def by_model(pool, column):
    """The values that are not empty."""
    pairs = zip(pool.models, pool[column].tolist(), strict=True)
    return {model: value for model, value in pairs if value == value and value != ""}
