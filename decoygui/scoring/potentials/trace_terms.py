"""Energies for what is counted in a trace of C-alphas, after OPUS-Ca (Wu and others 2007)."""

import numpy as np

from decoygui.arrays import Floats
from decoygui.scoring.potentials.counts import Counts
from decoygui.scoring.potentials.references import DFIRE_EXPONENT
from decoygui.scoring.potentials.trace import split_terms

# A residue has dozens of contacts and one burial, so the terms need weights. These are round
# figures near a regression of GDT_TS on the terms, within the training pools.
_PAIRING, _SEQUENCE_SHAPE, _BURIAL = 2, 10, 25
_PSEUDOCOUNT = 5


def trace_energies(counts: Counts) -> Floats:
    """A flat table, laid out as `trace.TERMS`."""
    contact, pairing, shape, burial = split_terms(counts.trace_cells.astype(float)).values()
    contact = contact + contact.transpose(1, 0, 3, 2, 4)
    distances = np.arange(contact.shape[-1]) + 0.5
    ideal_gas = contact[..., -1:] * (distances / distances[-1]) ** DFIRE_EXPONENT
    terms = [
        _energy(contact, ideal_gas),
        _PAIRING * _energy(pairing, pairing.mean(axis=(2, 3, 4), keepdims=True)),
        _energy(shape, shape.mean(axis=(2, 3), keepdims=True))
        + _SEQUENCE_SHAPE * np.stack([_preference(each) for each in shape]),
        _BURIAL * _preference(burial),
    ]
    return np.concatenate([term.ravel() for term in terms])


def _preference(observed: Floats) -> Floats:
    """Against a protein in which every amino acid, on the first axis, behaves alike."""
    totals = observed.sum(axis=tuple(range(1, observed.ndim)), keepdims=True)
    return _energy(observed, totals * observed.sum(axis=0) / observed.sum())


def _energy(observed: Floats, expected: Floats) -> Floats:
    return np.log((expected + _PSEUDOCOUNT) / (observed + _PSEUDOCOUNT))
