"""The four potentials as ranking methods."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.jobs.job import Job, Notice
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.potentials import atom_pairs, references, trace
from decoygui.scoring.potentials.atom_pairs import LEAST_ATOMS, share_of_atoms
from decoygui.scoring.potentials.counts import Counts, shipped_counts
from decoygui.scoring.potentials.trace_terms import trace_energies
from decoygui.scoring.scorer import Scorer, Scores

_RESIDUES_A_CHUNK = 10_000


class UnscoredModels(Notice):
    pass


@dataclass
class Potential(Scorer):
    """The score is minus the energy. It needs no other model, and has no calibration."""

    column: ClassVar[str]
    title: ClassVar[str]

    @property
    def trained_on_(self) -> list[str]:
        """The sequences of the natives that were counted."""
        return shipped_counts().sequences

    def _predict(self, pool: Pool, job: Job) -> Scores:
        job.stage(f"Scoring with the {self.title}-style potential", len(pool))
        measure = self._measure(pool)
        chunk = max(1, _RESIDUES_A_CHUNK // len(pool.residues))
        rows = np.arange(len(pool))
        parts = spread(lambda part: measure(rows[part]), len(pool), chunk, job)
        results = [result for part in parts for result in part]
        reasons = np.array([each if isinstance(each, str) else "" for each in results], object)
        energy = np.array([np.nan if isinstance(each, str) else each for each in results])
        energy += _cost_of_gaps(energy, pool.mask.sum(axis=1), len(pool.residues))

        origin = f"Our own {self.title}-style potential, which is not that program's value."
        columns = [Column(self.column, energy, Role.SCORE, Better.LOWER, "kT", origin)]
        if len(unscored := np.flatnonzero(reasons != "")):
            origin = f"Why a model has no {self.title}-style energy."
            columns.append(Column(f"{self.column}_reason", reasons, Role.DETAIL, origin=origin))
            text = f"{len(unscored)} of {len(pool)} models get no {self.title}-style energy."
            first = unscored[0]
            job.publish(UnscoredModels(f"{text} {pool.models[first]} {reasons[first]}."))
        return Scores(-energy, columns)

    @abstractmethod
    def _measure(self, pool: Pool) -> Callable[[Ints], list[float | str]]:
        """A function that gives each of some rows its energy, or the reason why it has none."""


class AllAtomPotential(Potential):
    reference: ClassVar[Callable[[Counts], Floats]]

    def _measure(self, pool: Pool) -> Callable[[Ints], list[float | str]]:
        table = _pair_table(type(self).reference)
        types = atom_pairs.atom_types(pool.residues.sequence)

        def energy(atoms: Floats) -> float | str:
            if (share := share_of_atoms(atoms, types)) < LEAST_ATOMS:
                return (
                    f"has {int(share * 100)}% of its heavy atoms and needs {LEAST_ATOMS:.0%}; "
                    "opus-ca needs only C-alphas"
                )
            return atom_pairs.pair_energy(atoms, types, table)

        return lambda rows: [energy(atoms) for atoms in pool.atoms(rows)]


class Dfire(AllAtomPotential):
    column, title, reference = "dfire_style", "DFIRE", references.dfire_energies


class Dope(AllAtomPotential):
    column, title, reference = "dope_style", "DOPE", references.dope_energies


class Rw(AllAtomPotential):
    column, title, reference = "rw_style", "RW", references.rw_energies


class OpusCa(Potential):
    column, title = "opus_ca_style", "OPUS-Ca"

    def _measure(self, pool: Pool) -> Callable[[Ints], list[float | str]]:
        table, types = _trace_table(), trace.residue_types(pool.residues.sequence)

        def energy(row: int) -> float | str:
            if not (pool.mask[row] & (types >= 0)).any():
                return "has no known amino acids; load its sequence with it"
            ca = np.where(pool.mask[row, :, None], pool.ca[row], np.nan)
            if trace.bonded_share(ca) < 0.5:
                return "is not a chain: most of its C-alphas are too near or too far from the next"
            return trace.trace_energy(ca, types, table)

        return lambda rows: [energy(row) for row in rows]


def _cost_of_gaps(energy: Floats, sizes: Ints, length: int) -> Floats:
    """A residue normally lowers the energy, so a partial model is behind as it is.

    In a pool of clashing models it raises it, and leaving residues out would pay. There a missing
    residue costs what its pairs would in the worst tenth of the pool: twice the energy per
    residue, because each pair has two.
    """
    each = (energy / np.maximum(sizes, 1))[~np.isnan(energy)]
    cost = max(0, 2 * np.quantile(each, 0.9, method="higher")) if len(each) else 0
    return np.asarray(cost * (length - sizes))


@cache
def _pair_table(reference: Callable[[Counts], Floats]) -> Floats:
    return atom_pairs.pair_table(reference(shipped_counts()))


@cache
def _trace_table() -> Floats:
    return trace_energies(shipped_counts())
