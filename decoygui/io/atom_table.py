"""From a list of atoms, as PDB and mmCIF files hold them, to protein residues."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128_digest

from decoygui.amino_acids import ATOM_SLOTS, HEAVY_ATOMS
from decoygui.arrays import Bools, Floats, Ints
from decoygui.io import limits
from decoygui.io.models import NO_PROTEIN
from decoygui.io.residue_names import STANDARD, arranged, parent_letter
from decoygui.io.scanning import is_sound, spelled, word
from decoygui.io.sources import BadFile
from decoygui.kernels import kernel
from decoygui.residues import Residues

# The columns of `AtomTable.labels`. Texts are packed into integers.
ATOM, RESIDUE, CHAIN, NUMBER, INSERTION, IS_HETERO = range(6)
ALPHA_CARBON = word("CA")
LONGEST_STEP = 4.3  # angstroms between the C-alphas of bonded residues

# Other programs' names for a heavy atom. A terminal oxygen stands in for O.
_ALIASES = {"O": ("OT1", "O1", "OC1"), "SD": ("SE",), "CD1": ("CD",)}


def _slot_names() -> Ints:
    """By letter, pairs of an atom's name and its slot, ended by a zero."""
    table = np.zeros((128, 2 * ATOM_SLOTS, 2), np.int64)
    for letter, atoms in HEAVY_ATOMS.items():
        names = list(enumerate(atoms))
        names += [(slot, alias) for slot, atom in names for alias in _ALIASES.get(atom, ())]
        table[ord(letter), : len(names)] = [(word(name), slot) for slot, name in names]
    return table


_SLOT_NAMES = _slot_names()


class AtomTable(NamedTuple):
    labels: Ints  # (atoms, 6)
    values: Floats  # (atoms, 4): x, y, z and B

    @classmethod
    def with_room(cls, rows: int, all_atoms: bool) -> "AtomTable":
        """For at most this many atoms. C-alphas need less, even with alternative locations."""
        rows = rows if all_atoms else min(rows, 4 * limits.MAX_RESIDUES)
        return cls(np.empty((rows, 6), np.int64), np.empty((rows, 4), np.float32))

    def first(self, count: int) -> "AtomTable":
        return AtomTable(self.labels[:count], self.values[:count])


class Protein(NamedTuple):
    residues: Residues
    rows: Ints  # for each residue, the row of its C-alpha among the table's C-alphas

    def alpha_carbons(self, values: Floats) -> tuple[Floats, Floats]:
        """Coordinates and B values, copied out of those of the table's C-alphas."""
        kept = values.take(self.rows, axis=0)
        return kept[:, :3], kept[:, 3]


# Nearly every file of a pool lists the same residues, so they are worked out once.
_known_layouts: dict[bytes, Protein] = {}
_LAYOUTS_KEPT = 1024


def alpha_carbons(
    alphas: AtomTable, all_atoms: Callable[[], AtomTable]
) -> tuple[Residues, Floats, Floats]:
    """The residues in a table of atoms named CA, with their C-alphas and B values.

    The other atoms are asked for only where names do not tell protein from ligand.
    """
    protein = protein_by_names(alphas.labels) or _by_bonds(all_atoms())
    return protein.residues, *protein.alpha_carbons(alphas.values)


def protein_by_names(labels: Ints) -> Protein | None:
    """The protein among atoms named CA, or None if their residues' names do not settle it."""
    key = xxh3_128_digest(labels.data)
    protein = _known_layouts.get(key)
    if protein is None:
        named, doubtful = _judge_names(labels)
        if doubtful.any():
            return None
        if len(_known_layouts) > _LAYOUTS_KEPT:
            _known_layouts.clear()
        protein = _known_layouts[key] = _protein(labels, named)
    return protein


def _judge_names(labels: Ints) -> tuple[Bools, Bools]:
    """Which residues are named as amino acids, and which could be either protein or ligand."""
    names = [spelled(code) for code in labels[:, RESIDUE].tolist()]
    named = np.array([bool(parent_letter(name)) for name in names], bool)
    may_be_free = np.array([name in STANDARD for name in names], bool) & (labels[:, IS_HETERO] > 0)
    is_calcium = np.array([name in ("CA", "CAL", "CA2", "CA2+") for name in names], bool)
    return named, (may_be_free | ~named) & ~is_calcium


def _by_bonds(atoms: AtomTable) -> Protein:
    """A doubtful residue counts if it is an amino acid, by name or by its N and C atoms, and lies
    a bond away from the residue before or after it.
    """
    rows = np.flatnonzero(atoms.labels[:, ATOM] == ALPHA_CARBON)
    labels = atoms.labels[rows]
    named, doubtful = _judge_names(labels)

    def has(atom: str) -> Bools:
        found = atoms.labels[atoms.labels[:, ATOM] == word(atom), RESIDUE:IS_HETERO]
        owners = set(map(tuple, found.tolist()))
        return np.array([tuple(each) in owners for each in labels[:, RESIDUE:IS_HETERO].tolist()])

    steps = np.linalg.norm(np.diff(atoms.values[rows, :3], axis=0), axis=1)
    moves_on = (labels[1:, CHAIN:IS_HETERO] != labels[:-1, CHAIN:IS_HETERO]).any(axis=1)
    position = np.concatenate([[0], np.cumsum(moves_on)])
    bonds = np.concatenate([[False], steps[moves_on] < LONGEST_STEP, [False]])
    bonded = bonds[position] | bonds[position + 1]
    kept = np.where(doubtful, bonded & (named | has("N") & has("C")), named)
    return _protein(labels, kept)


def _protein(labels: Ints, kept: Bools) -> Protein:
    rows = np.flatnonzero(kept)
    if not len(rows):
        raise BadFile(NO_PROTEIN)
    places = labels[rows, CHAIN:IS_HETERO]
    is_first_location = np.concatenate([[True], (places[1:] != places[:-1]).any(axis=1)])
    rows = rows[is_first_location]
    names, chains, numbers, insertions = labels[rows, RESIDUE:IS_HETERO].T.tolist()
    residues, order = arranged(
        [parent_letter(spelled(name)) or "X" for name in names],
        [spelled(chain) for chain in chains],
        numbers,
        [spelled(code) for code in insertions],
    )
    return Protein(residues, rows[order])


def heavy_atom_rows(atoms: AtomTable) -> tuple[Residues, Ints]:
    """The residues, and the (residues, ATOM_SLOTS) rows of their heavy atoms, -1 where absent."""
    alphas = np.flatnonzero(atoms.labels[:, ATOM] == ALPHA_CARBON)
    residues, kept = protein_by_names(atoms.labels[alphas]) or _by_bonds(atoms)
    order = np.argsort(kept)
    letters = np.frombuffer(residues.sequence.encode(), np.uint8)[order]
    rows = np.empty((len(kept), ATOM_SLOTS), np.int64)
    found = np.full_like(rows, -1)
    _find_slots(atoms.labels, alphas[kept[order]], letters, _SLOT_NAMES, found)
    rows[order] = found
    return residues, rows


def heavy_atoms(atoms: AtomTable) -> Floats:
    """(residues, ATOM_SLOTS, 3), NaN where absent."""
    rows = heavy_atom_rows(atoms)[1]
    heavy = np.full((*rows.shape, 3), np.nan, np.float32)
    _copy_sound(atoms.values, rows, heavy)
    return heavy


@kernel
def _copy_sound(values: Floats, rows: Ints, heavy: Floats) -> None:
    for residue in range(len(rows)):
        for slot in range(ATOM_SLOTS):
            row = rows[residue, slot]
            if row >= 0 and is_sound(values, row):
                for axis in range(3):
                    heavy[residue, slot, axis] = values[row, axis]


@kernel
def _find_slots(labels: Ints, alphas: Ints, letters: Ints, names: Ints, rows: Ints) -> None:
    """Give each atom to the nearest C-alpha in the file that has its residue's labels.

    Of alternative locations the first stays, as it does for the C-alpha.
    """
    following = 0
    for row in range(len(labels)):
        while following < len(alphas) and alphas[following] < row:
            following += 1
        before, after = following - 1, following
        while before >= 0 or after < len(alphas):
            if after == len(alphas) or (before >= 0 and row - alphas[before] < alphas[after] - row):
                residue, before = before, before - 1
            else:
                residue, after = after, after + 1
            alpha = alphas[residue]
            if (
                labels[row, NUMBER] == labels[alpha, NUMBER]
                and labels[row, RESIDUE] == labels[alpha, RESIDUE]
                and labels[row, CHAIN] == labels[alpha, CHAIN]
                and labels[row, INSERTION] == labels[alpha, INSERTION]
            ):
                letter, entry = letters[residue], 0
                while names[letter, entry, 0] and names[letter, entry, 0] != labels[row, ATOM]:
                    entry += 1
                slot = names[letter, entry, 1]
                if names[letter, entry, 0] and rows[residue, slot] < 0:
                    rows[residue, slot] = row
                break
    for residue in range(len(alphas)):
        rows[residue, 1] = alphas[residue]
