"""Identical chains in another order are the same structure."""

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.geometry.superposition import best_motions, superpose
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.residues import Residues

_UNMATCHED = 1e5  # square angstroms: the cost of two chains with no residues in common
_WORTH_MOVING = 1e-4  # square angstroms a residue; a symmetric model keeps the order it came in


def identical_chains(residues: Residues) -> list[Ints]:
    """For each sequence that several chains have, their (chains, length) positions."""
    by_sequence: dict[str, list[Ints]] = {}
    for span in residues.chain_spans():
        by_sequence.setdefault(residues.sequence[span], []).append(np.arange(span.start, span.stop))
    return [np.stack(chains) for chains in by_sequence.values() if len(chains) > 1]


def order_chains(ca: Floats, mask: Bools, residues: Residues, job: Job) -> Ints | None:
    """(models, residues) positions to gather by, so that all models agree with the most complete.

    None if every model already does.
    """
    if not identical_chains(residues):
        return None
    fullest = int(np.argmax(mask.sum(axis=1)))

    def order(part: slice) -> Ints:
        return best_order(ca[part], mask[part], residues, ca[fullest], mask[fullest])

    job.stage("Ordering identical chains", len(ca))
    chunk = 1 + 400_000 // (len(residues) * len(residues.chain_spans()))
    positions = np.concatenate(spread(order, len(ca), chunk, job))
    return None if (positions == np.arange(len(residues))).all() else positions


def best_order(
    ca: Floats, mask: Bools, residues: Residues, reference: Floats, reference_mask: Bools
) -> Ints:
    """(models, residues) positions to gather by, for the least RMSD to a reference.

    Each chain in turn is laid on one of the reference's, which shows where the others belong.
    """
    families = identical_chains(residues)
    best = np.tile(np.arange(len(residues), dtype=np.int32), (len(ca), 1))
    if not families:
        return best
    fit = _Fit(ca, mask, families, reference, reference_mask)
    lowest = fit.cost(best)
    for number, family in enumerate(families):
        anchor = int(np.argmax(reference_mask[family].sum(axis=1)))
        target = reference[family[anchor]], reference_mask[family[anchor]]
        for chain, span in enumerate(family):
            moved = best_motions(ca[:, span], mask[:, span], *target).apply(ca)
            guess = fit.assigned(moved, (number, anchor, chain))
            motions = best_motions(*gathered(ca, mask, guess), reference, reference_mask)
            positions = fit.assigned(motions.apply(ca))
            cost = fit.cost(positions)
            is_better = cost < lowest - _WORTH_MOVING * len(residues)
            best[is_better], lowest[is_better] = positions[is_better], cost[is_better]
    return best


def gathered(ca: Floats, mask: Bools, positions: Ints) -> tuple[Floats, Bools]:
    rows = np.arange(len(ca))[:, None]
    return ca[rows, positions], mask[rows, positions]


class _Fit:
    """Some models, and the reference that their chains are assigned to."""

    def __init__(
        self, ca: Floats, mask: Bools, families: list[Ints], reference: Floats, present: Bools
    ) -> None:
        self._ca, self._mask, self._families = ca, mask, families
        self._reference, self._present = reference, present

    def assigned(self, moved: Floats, forced: tuple[int, int, int] | None = None) -> Ints:
        """The positions that give each of the reference's chains the nearest one of a model.

        `forced` is a family, a chain of the reference in it, and the model's chain that it gets.
        """
        from scipy.optimize import linear_sum_assignment

        positions = np.tile(np.arange(moved.shape[1], dtype=np.int32), (len(moved), 1))
        for number, family in enumerate(self._families):
            points, mask = moved[:, family], self._mask[:, family]
            costs = np.stack([self._gaps(points, mask, chain) for chain in family], axis=1)
            if forced is not None and forced[0] == number:
                costs[:, forced[1], forced[2]] = -_UNMATCHED * family.size
            positions[:, family] = family[[linear_sum_assignment(each)[1] for each in costs], :]
        return positions

    def cost(self, positions: Ints) -> Floats:
        """(models,) summed squared distances after superposing in this order."""
        ca, mask = gathered(self._ca, self._mask, positions)
        moved = superpose(ca, mask, self._reference, self._present)
        unique = np.setdiff1d(np.arange(ca.shape[1]), np.concatenate(self._families, axis=None))
        cost = self._gaps(moved[:, unique], mask[:, unique], unique)
        for family in self._families:
            cost += self._gaps(moved[:, family], mask[:, family], family).sum(axis=1)
        return cost

    def _gaps(self, points: Floats, mask: Bools, chain: Ints) -> Floats:
        """Summed squared distances to the reference's chain, as if no residue were missing."""
        shared, gaps = mask & self._present[chain], points - self._reference[chain]
        total = (np.einsum("...x,...x->...", gaps, gaps) * shared).sum(axis=-1, dtype=float)
        counts = shared.sum(axis=-1)
        mean: Floats = np.where(counts > 0, total / np.maximum(counts, 1), _UNMATCHED)
        return mean * int(chain.shape[-1])
