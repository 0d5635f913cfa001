"""Arrays with one entry a token. A ligand has a token for each atom, and DNA one for each base."""

from typing import Any

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.io.scores.evidence import Sources
from decoygui.io.scores.predictors import recognise
from decoygui.io.scores.side_files import DAMAGE
from decoygui.jobs.job import Job


def read_pae(sources: Sources, row: int) -> Floats | None:
    """(residues, residues) predicted aligned error in angstroms; NaN where the model lacks one."""
    files = sources.side_files
    prediction = recognise(sources.paths[row], files, Job())
    if prediction is None or not (path := files.first_of(prediction.pae)):
        return None
    try:
        matrix = np.asarray(_pae_in(files.arrays(path)), np.float32)
        matrix = matrix.reshape(matrix.shape[-1], matrix.shape[-1])
        tokens, places = _residue_tokens(sources, row, len(matrix))
    except DAMAGE:
        return None
    pae = np.full((len(sources.residues),) * 2, np.nan, np.float32)
    pae[np.ix_(places, places)] = matrix[np.ix_(tokens, tokens)]
    return pae


def read_token_plddt(sources: Sources, row: int, path: str) -> Floats:
    """(residues,) on 0-100, from Boltz's array on 0-1."""
    values = np.asarray(sources.side_files.arrays(path)["plddt"], np.float32).ravel()
    tokens, places = _residue_tokens(sources, row, len(values))
    plddt = np.full(len(sources.residues), np.nan, np.float32)
    plddt[places] = values[tokens] * 100
    return plddt


def _pae_in(content: Any) -> Any:
    if isinstance(content, list):
        content = content[0]
    if isinstance(content, dict):
        return content["pae" if "pae" in content else "predicted_aligned_error"]
    return content


def _residue_tokens(sources: Sources, row: int, count: int) -> tuple[Ints, Ints]:
    """The tokens that are protein residues, and the place of each in the pool."""
    places = np.asarray(sources.positions(row))
    tokens: Ints = np.arange(count)
    if count != len(places):
        tokens = _tokens_in_file(sources.side_files.read(sources.paths[row]), count)
    if len(tokens) != len(places):
        raise ValueError("The tokens do not fit the model.")
    return tokens[places >= 0], places[places >= 0]


def _tokens_in_file(data: bytes, count: int) -> Ints:
    import gemmi

    structure = gemmi.read_structure_string(data, merge_chain_parts=False)
    residues = [residue for chain in structure[0] for residue in chain]
    # Boltz-2 gives a modified residue one token. The others give it one for each atom.
    for modified_is_whole in (False, True):
        tokens, total = [], 0
        for residue in residues:
            atoms = [atom.name for atom in residue if not atom.is_hydrogen()]
            in_chain = residue.label_seq is not None
            kind = gemmi.find_tabulated_residue(residue.name)
            whole = (kind.is_standard() and not kind.is_water()) or (in_chain and modified_is_whole)
            if {"N", "CA", "C"} <= set(atoms) and (in_chain or kind.is_amino_acid()):
                tokens.append(total + (0 if whole else atoms.index("CA")))
            total += 1 if whole else len(atoms)
        if total == count:
            return np.array(tokens, int)
    raise ValueError("The tokens do not fit the model.")
