"""From the names that programs give residues and chains to those of a pool."""

import string
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from decoygui.amino_acids import HEAVY_ATOMS, RESIDUE_NAMES
from decoygui.arrays import Ints
from decoygui.io import limits
from decoygui.residues import Residues

STANDARD = {name: letter for letter, name in RESIDUE_NAMES.items()}

# Protonation and bonding states in Amber, CHARMM and GROMACS, and selenomethionine.
_VARIANTS = {
    "C": "CYX CYM CYN CYS2",
    "D": "ASH ASPH ASPP",
    "E": "GLH GLUH GLUP",
    "H": "HID HIE HIP HSD HSE HSP",
    "K": "LYN LSN",
    "M": "MSE",
    "R": "ARN",
}
_LETTERS = STANDARD | {
    name: letter for letter, names in _VARIANTS.items() for name in names.split()
}
CHAIN_NAMES = string.ascii_uppercase + string.ascii_lowercase + string.digits


@lru_cache(maxsize=4096)
def parent_letter(name: str) -> str:
    """The amino acid that a residue is or derives from: X if it has no parent, "" if it is none."""
    # Four letters are a state after the name (HISE), or a terminus before it (NALA).
    for stem in (name, name[:3], name[1:]):
        if stem in _LETTERS:
            return _LETTERS[stem]

    import gemmi

    known = gemmi.find_tabulated_residue(name)
    if known is None or not known.is_amino_acid():
        return ""
    letter = known.one_letter_code.upper()
    return letter if letter in RESIDUE_NAMES else "X"


def chain_name(index: int) -> str:
    return CHAIN_NAMES[index] if index < len(CHAIN_NAMES) else str(index)


def arranged(
    letters: Sequence[str], chains: Sequence[str], numbers: Sequence[int], insertions: Sequence[str]
) -> tuple[Residues, Ints]:
    """Residues with each chain in one piece, and the order in which they were taken.

    A number that comes up again in a chain starts a new chain: simulations often name none.
    """
    if len(letters) > limits.MAX_RESIDUES:
        raise limits.TooLarge(limits.TOO_MANY_RESIDUES)
    taken = set(chains)
    spare = (name for name in map(chain_name, range(2 * len(letters))) if name not in taken)
    current = {chain: chain for chain in taken}
    members: dict[str, dict[tuple[int, str], int]] = {}
    for index, key in enumerate(zip(numbers, insertions, strict=True)):
        if key in members.get(current[chains[index]], ()):
            current[chains[index]] = next(spare)
        members.setdefault(current[chains[index]], {})[key] = index
    order = np.array([index for chain in members.values() for index in chain.values()], int)
    residues = Residues(
        "".join([letters[index] for index in order.tolist()]),
        np.array([name for name, chain in members.items() for _ in chain], object),
        np.array(numbers, int)[order],
        np.array(insertions, object)[order],
    )
    return residues, order


@lru_cache(maxsize=1024)
def atom_counts(sequence: str) -> Ints:
    """How many heavy atoms each residue has when it is whole."""
    return np.array([len(HEAVY_ATOMS[letter]) for letter in sequence])
