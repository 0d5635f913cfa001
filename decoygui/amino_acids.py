"""The twenty amino acids and the order of their heavy atoms."""

_SIDE_CHAINS = {
    "A": ("ALA", "CB"),
    "C": ("CYS", "CB SG"),
    "D": ("ASP", "CB CG OD1 OD2"),
    "E": ("GLU", "CB CG CD OE1 OE2"),
    "F": ("PHE", "CB CG CD1 CD2 CE1 CE2 CZ"),
    "G": ("GLY", ""),
    "H": ("HIS", "CB CG ND1 CD2 CE1 NE2"),
    "I": ("ILE", "CB CG1 CG2 CD1"),
    "K": ("LYS", "CB CG CD CE NZ"),
    "L": ("LEU", "CB CG CD1 CD2"),
    "M": ("MET", "CB CG SD CE"),
    "N": ("ASN", "CB CG OD1 ND2"),
    "P": ("PRO", "CB CG CD"),
    "Q": ("GLN", "CB CG CD OE1 NE2"),
    "R": ("ARG", "CB CG CD NE CZ NH1 NH2"),
    "S": ("SER", "CB OG"),
    "T": ("THR", "CB OG1 CG2"),
    "V": ("VAL", "CB CG1 CG2"),
    "W": ("TRP", "CB CG CD1 CD2 NE1 CE2 CE3 CZ2 CZ3 CH2"),
    "Y": ("TYR", "CB CG CD1 CD2 CE1 CE2 CZ OH"),
    "X": ("UNK", ""),
}

RESIDUE_NAMES = {letter: name for letter, (name, _) in _SIDE_CHAINS.items()}

# An array of heavy atoms has ATOM_SLOTS places for each residue, filled in this order.
HEAVY_ATOMS = {
    letter: ("N", "CA", "C", "O", *atoms.split()) for letter, (_, atoms) in _SIDE_CHAINS.items()
}
ATOM_SLOTS = 14
N, CA, C, O, CB = range(5)  # noqa: E741
