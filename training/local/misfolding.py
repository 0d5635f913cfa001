"""Wrong models made from natives, to teach the judge more folds than the real pools have.

Besides the generator's decoys there are threadings: backbones that look right everywhere, with the
sequence out of register or laid on another protein's fold.
"""

from collections.abc import Sequence

import numpy as np

from decoygui.amino_acids import CA, CB
from decoygui.arrays import Floats
from decoygui.geometry.gdt import QUICK
from decoygui.geometry.generation.sampling import Sampler
from decoygui.jobs.job import Job
from decoygui.native import Native
from decoygui.pool import Pool
from training.local.examples import Example, Structure, labelled_examples

LENGTHS = range(45, 221)


def misfolded_targets(natives: Sequence[Structure]) -> list[list[Example]]:
    usable = [each for each in natives if len(each[0]) in LENGTHS and _is_whole(each[1])]
    usable.sort(key=lambda each: len(each[0]))
    random = np.random.default_rng(0)
    targets = []
    for at, (residues, atoms) in enumerate(usable[:-1]):
        count = len(residues)
        sampler = Sampler(residues.sequence, atoms, 2, at, Job())
        models = [sampler.decoy(index) for index in range(4)]
        models += [
            _out_of_register(each, random) for each in (atoms[:, : CB + 1], sampler.decoy(4))
        ]
        host = usable[random.integers(at + 1, min(at + 40, len(usable)))][1]
        start = random.integers(len(host) - count + 1)
        models.append(host[start : start + count, : CB + 1])
        models = np.array(models) + random.normal(size=(len(models), count, CB + 1, 3)) * 0.04
        mask = np.ones(models.shape[:2], bool)
        names = np.full(len(models), "", object)
        pool = Pool("", residues, names, models[:, :, CA], mask, generated=True)
        native = Native("", residues, atoms, np.arange(count))
        targets.append(labelled_examples(pool, models, mask, native, QUICK))
    return targets


def _is_whole(atoms: Floats) -> bool:
    steps = np.linalg.norm(np.diff(atoms[:, CA], axis=0), axis=1)
    return bool(np.isfinite(atoms[:, :CB]).all() and steps.max() < 4.3)


def _out_of_register(backbone: Floats, random: np.random.Generator) -> Floats:
    """Slide stretches of the sequence along the backbone, as a wrong alignment does."""
    count = len(backbone)
    cuts = np.sort(random.choice(count, random.integers(1, 2 + count // 25), replace=False))
    shifts = random.integers(-4, 5, len(cuts) + 1) * (random.random(len(cuts) + 1) < 0.6)
    offsets = np.pad(shifts[np.searchsorted(cuts, np.arange(count))], 5, "edge")
    places = np.arange(count) + np.convolve(offsets, np.ones(11) / 11, "valid")
    nearest = np.clip(np.round(places).astype(int), 0, count - 1)
    # Between two residues' places, and beyond the ends, a residue moves with the trace.
    trace = np.pad(backbone[:, CA], ((5, 5), (0, 0)), "reflect", reflect_type="odd")
    ca = np.stack([np.interp(places + 5, np.arange(count + 10), axis) for axis in trace.T], axis=1)
    return backbone[nearest] + (ca - backbone[nearest, CA])[:, None]
