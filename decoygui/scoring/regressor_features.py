"""What a regressor knows about each decoy: where it lies in a map of its pool."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.embedder import Embedder, Reconstructor
from decoygui.embedding.isomap import Isomap
from decoygui.embedding.landmarks import all_training, sample_rows
from decoygui.embedding.pca import PCA
from decoygui.embedding.preparation import Deviations, Prepared, frame_of
from decoygui.jobs.job import Job
from decoygui.jobs.quiet import Silent
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.regressor_settings import RegressorSettings

_RADII = (1.0, 2.0, 4.0, 8.0)  # angstroms, as in GDT_TS
_MOST_NEIGHBOURS = 500  # enough to tell a density
_SAME = 0.01  # angstroms; a decoy is not its own neighbour


@dataclass(frozen=True, eq=False)
class Features:
    codes: Floats  # (decoys, latent), which mean nothing outside this map
    peer_codes: Floats  # (peers, latent)
    shared: Floats  # (decoys, features); NaN where a lone model has no neighbours to tell by
    completeness: Floats  # (decoys,) from 0 to 1, where 1 is as long as the median peer

    def turned_to(self, peer_codes: Floats) -> Self:
        """In the axes that the peers once had; another machine may train a map to other axes."""
        middle, former_middle = self.peer_codes.mean(axis=0), peer_codes.mean(axis=0)
        turn = np.linalg.lstsq(self.peer_codes - middle, peer_codes - former_middle, rcond=1e-4)[0]
        codes = (self.codes - middle) @ turn + former_middle
        return replace(self, codes=codes, peer_codes=peer_codes)


def peers_of(pool: Pool, settings: RegressorSettings) -> Pool:
    """The decoys that the map is learned from, and that each decoy is compared with."""
    rows = pool.distinct
    return pool.take(rows[sample_rows(len(rows), settings.sample, settings.seed)])


def features_of(pool: Pool, peers: Pool, settings: RegressorSettings, job: Job) -> Features:
    job = Silent(job)
    model = _map_of(peers, settings, job)
    theirs = model.frame.deviations(peers, job)
    their_codes = model.encode(theirs, job)
    deviations = model.frame.deviations(pool, job)
    codes = model.encode(deviations, job)

    # An autoencoder's axes have no unit. The peers' spread as an RMSD gives every map the same.
    scale = _spread(theirs) / max(np.sqrt(their_codes.var(axis=0).sum()), 1e-6)
    neighbours = their_codes[sample_rows(len(peers), _MOST_NEIGHBOURS, settings.seed)]
    parts = spread(
        lambda rows: _crowding(scale * codes[rows], scale * neighbours), len(pool), 2000, job
    )
    lengths = pool.mask.sum(axis=1)
    errors = np.zeros(len(pool))
    if isinstance(model, Reconstructor):
        errors = np.sqrt(model.squares(deviations, codes, job).sum(axis=1) / lengths)
    own = np.column_stack([np.concatenate(parts), np.log1p(errors), _looseness(pool)])
    # With the pool's means beside them, a regressor can weigh a decoy's standing in its pool
    # apart from what that kind of pool is worth.
    context = [*own[pool.distinct].mean(axis=0), np.log(np.median(lengths))]
    shared = np.column_stack([own, np.tile(context, (len(pool), 1))])
    completeness = np.minimum(lengths / np.median(peers.mask.sum(axis=1)), 1)
    # An axis's direction is an accident, so its longer tail is made to point up.
    signs = np.where(((their_codes - their_codes.mean(axis=0)) ** 3).sum(axis=0) < 0, -1, 1)
    return Features(codes * signs, their_codes * signs, shared, completeness)


def _map_of(peers: Pool, settings: RegressorSettings, job: Job) -> Embedder:
    latent, seed = settings.latent, settings.seed
    if settings.space == "autoencoder" and len(peers) >= Autoencoder.fewest_decoys:
        return Autoencoder(latent, seed, recipe=settings.recipe).fit(peers, job)
    if settings.space == "isomap" and len(peers) >= Isomap.fewest_decoys:
        return Isomap(latent, seed).fit(peers, job)
    # Also for pools too small for the others: so few decoys lie in a flat space anyway.
    frame = frame_of(peers)
    prepared = Prepared(frame, frame.deviations(peers, job), all_training(len(peers)))
    return PCA(latent, seed).fit_prepared(prepared, job)


def _spread(deviations: Deviations) -> float:
    """The RMSD of decoys from their mean."""
    mean = deviations.values.sum(axis=0) / np.maximum(deviations.present.sum(axis=0), 1)
    return float(np.sqrt(3 * deviations.mse(deviations.squares(mean))))


def _crowding(codes: Floats, neighbours: Floats) -> Floats:
    """(codes, features): the density at each radius, and the mean logarithm of the distances."""
    from scipy.spatial.distance import cdist

    squares = cdist(codes, neighbours, "sqeuclidean").astype(np.float32)
    others = squares > _SAME**2
    terms = [1 / (1 + squares / radius**2) for radius in _RADII] + [np.log1p(squares) / 2]
    with np.errstate(invalid="ignore"):
        return np.column_stack([(term * others).sum(axis=1) / others.sum(axis=1) for term in terms])


def _looseness(pool: Pool) -> Floats:
    """The logarithm of the radius of gyration over a globular protein's, 2.2 n^0.38 angstroms."""
    lengths = pool.mask.sum(axis=1)
    centres = pool.ca.sum(axis=1, dtype=np.float64) / lengths[:, None]
    squares = np.einsum("drx,drx->d", pool.ca, pool.ca, dtype=np.float64) / lengths
    radii = np.sqrt(np.maximum(squares - (centres**2).sum(axis=1), 1))
    looseness: Floats = np.log(radii / (2.2 * lengths**0.38))
    return looseness
