"""Wrong models made from natives, to teach the judge more folds than the real pools have.

Most are built as a modeller would build them: pieces of a template, which may be the native itself,
joined by fragments. They look right everywhere, so only their fit to the sequence gives them away.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from decoygui.amino_acids import CA, CB
from decoygui.arrays import Floats, Ints
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS, internal_coordinates
from decoygui.geometry.generation.forces import RADII
from decoygui.geometry.generation.relax import Landscape, relax
from decoygui.geometry.generation.sampling import Sampler
from decoygui.jobs.job import Job
from training.data import SHORTEST
from training.local.batches import TRACE_SHARE
from training.local.examples import Example, Structure, generated_examples
from training.local.fragments import Fragments
from training.local.library import Protein, bonded, library
from training.local.templates import alignment, best_templates

_LONGEST = 500  # residues in a target
_LEAST_SHARE = 0.7  # of a native must be in one piece


def misfolded_targets(natives: Sequence[Structure], rounds: range) -> list[list[Example]]:
    """Each round makes new models of every native that is mostly in one piece."""
    proteins, targets = library(natives), []
    fragments = Fragments(proteins)
    for at, native in enumerate(proteins):
        target = native.longest_piece()
        if max(SHORTEST, _LEAST_SHARE * len(native)) <= len(target) <= _LONGEST:
            templates, examples = best_templates(proteins[:at] + proteins[at + 1 :], target), []
            for number in rounds:
                models = wrong_models(target, templates, fragments, at + number * len(proteins))
                examples += generated_examples((target.residues, target.atoms), models)
            cut = np.random.default_rng([at, *rounds]).random(len(examples)) < TRACE_SHARE
            targets.append([e.as_trace() if c else e for e, c in zip(examples, cut, strict=True)])
    return targets


def wrong_models(
    target: Protein, templates: Sequence[Protein], fragments: Fragments, seed: int
) -> Floats:
    """(16, residues, 4, 3)."""
    random = np.random.default_rng(seed)
    sampler = Sampler(target.residues.sequence, target.atoms, 2, seed, Job())
    models = [sampler.decoy(index)[:, :CB] for index in range(3)]
    for index in range(13):
        if index < 9:
            source = sampler.decoy(index)[:, :CB] if index == 8 else target.atoms
            places, harm = np.arange(len(target)), random.random() ** 0.6
        else:
            template = templates[min(random.geometric(0.5), len(templates)) - 1]
            source, places = template.atoms, alignment(target, template, random)
            harm = 0.3 * random.random() ** 2
        model = _pieces(target, source, places, harm, random)
        held = ~np.isnan(model[:, CA, 0])
        fragments.fill(model, target, random)
        models.append(_relaxed(target, model, held, random) if random.random() < 0.6 else model)
    # Rough geometry is a matter of a server's style, so it is given to good and bad models alike.
    roughness = 0.03 + random.exponential(0.06, (len(models), 1, 1, 1))
    return np.array(models) + roughness * random.normal(size=np.shape(models))


def _pieces(
    target: Protein, source: Floats, places: Ints, harm: float, random: np.random.Generator
) -> Floats:
    """The parts of a model that come from its template, and NaN between them."""
    count, loops = len(target), target.in_loop + 0.03
    cuts = (
        np.sort(random.choice(count - 6, count // 13, False, loops[3:-3] / loops[3:-3].sum())) + 3
    )
    pieces = [slice(*ends) for ends in pairwise([0, *cuts, count])]
    places = _misaligned(places, pieces, harm, random)
    model = np.where(
        ((places >= 0) & (places < len(source)))[:, None, None],
        source.take(places, 0, mode="clip"),
        np.nan,
    )
    looseness = harm * random.random()
    for piece in pieces:
        if not np.isnan(model[piece]).all():
            centre = np.nanmean(model[piece, CA], axis=0)
            model[piece] = _turned(model[piece], centre, 0.2 * looseness, random)
            model[piece] += random.normal(size=3) * 1.2 * looseness
    if random.random() < 0.5 * harm:
        _bend(model, random.choice(cuts), random)
    for cut in cuts[random.random(len(cuts)) < 0.2 + 0.6 * harm]:
        model[max(cut - random.geometric(0.4), 0) : cut + random.geometric(0.4)] = np.nan
    # Real backbones elsewhere too, so that the native's own fine detail is no sign of a good model.
    for start in random.integers(count, size=random.choice([0, count // 12])):
        model[start : start + random.integers(3, 7)] = np.nan
    for end in model, model[::-1]:
        if random.random() < 0.2 + 0.3 * harm:
            end[: int(min(random.exponential(0.25 * harm + 0.03), 0.45) * count)] = np.nan
    broken = np.flatnonzero(~bonded(model))
    model[broken] = model[broken + 1] = np.nan
    if np.isnan(model).all():
        model[count // 2] = source[len(source) // 2]
    return model


def _misaligned(
    places: Ints, pieces: Sequence[slice], harm: float, random: np.random.Generator
) -> Ints:
    """Slide some pieces out of register, and now and then let two change places."""
    moved, shift, slips = places.copy(), 0, harm * random.random()
    for piece in pieces:
        if random.random() < 0.6:
            shift = random.choice([-4, -3, -2, -2, -1, 1, 2, 2, 3, 4]) * (random.random() < slips)
        moved[piece] += shift
    if random.random() < 0.4 * harm:
        first, second = (pieces[at] for at in random.choice(len(pieces), 2, replace=False))
        shift = (second.start + second.stop - first.start - first.stop) // 2
        shorter = min(first, second, key=lambda piece: piece.stop - piece.start)
        ours = np.arange(shorter.start, shorter.stop)
        theirs = np.clip(ours + (shift if shorter is first else -shift), 0, len(moved) - 1)
        moved[ours], moved[theirs] = moved[theirs], moved[ours]
    once = np.isin(np.arange(len(moved)), np.unique(moved, return_index=True)[1])
    return np.where(once & (places >= 0), moved, -1)


def _turned(atoms: Floats, centre: Floats, radians: float, random: np.random.Generator) -> Floats:
    return (atoms - centre) @ Rotation.from_rotvec(
        random.normal(size=3) * radians
    ).as_matrix() + centre


def _bend(model: Floats, hinge: int, random: np.random.Generator) -> None:
    """Swing the chain beyond a hinge, to whichever of a few places clashes least."""
    if not np.isnan(model[hinge]).any():
        radians = random.uniform(0.2, 1.5)
        tried = [_turned(model[hinge:], model[hinge, CA], radians, random) for _ in range(8)]
        model[hinge:] = min(
            tried, key=lambda each: (cdist(each[:, CA], model[:hinge, CA]) < 4.5).sum()
        )


def _relaxed(target: Protein, model: Floats, held: Floats, random: np.random.Generator) -> Floats:
    """Compact, and with its clashes eased."""
    torsions, bonds = internal_coordinates(model)
    radii = np.tile(RADII, (len(model), 1))
    radii[np.array(list(target.residues.sequence)) == "G", CB] = 0
    radius = float(np.sqrt(target.atoms[:, CA].var(axis=0).sum())) * random.uniform(0.95, 1.15)
    guide = np.ascontiguousarray(model[:, CA].T, np.float32)
    freedom = np.where(target.in_loop, 1.0, 0.4)
    land = Landscape(bonds, radii, freedom, radius, guide, held.astype(np.float32), 0.05, 8.0)
    backbone = np.empty((len(model), BACKBONE_ATOMS, 3))
    relax(land, torsions, backbone, 40, 0.0)
    return backbone[:, :CB]
