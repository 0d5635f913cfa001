"""Isomap: classical scaling of the shortest paths through a graph of neighbouring decoys."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.landmarks import LandmarkMap
from decoygui.embedding.map_settings import ISOMAP_LANDMARKS, MOST_ISOMAP_LANDMARKS, IsomapSettings
from decoygui.jobs.job import Job
from decoygui.settings import BadSetting

_SHORTEST_EDGE = 1e-6  # angstroms; a sparse graph would take zero for no edge
_SOURCES = 32  # SciPy holds the interpreter while it finds paths, so it gets a few at a time


@dataclass
class Isomap(IsomapSettings, LandmarkMap):
    """Codes are in angstroms, on the scale of principal components.

    Axes beyond those that the paths span are zero.
    """

    title = "Isomap"
    inputs = 50
    default_landmarks = ISOMAP_LANDMARKS

    def check(self) -> None:
        super().check()
        if (self.landmarks or 0) > MOST_ISOMAP_LANDMARKS:
            raise BadSetting(
                f"Isomap keeps a path for every pair of landmarks, so it takes at most "
                f"{MOST_ISOMAP_LANDMARKS:,}. The other decoys are placed among them."
            )

    def _lay_out(self, job: Job) -> None:
        from scipy.sparse.csgraph import dijkstra

        graph, size = self._graph(job), len(self.landmarks_)
        self.paths_ = np.empty((size, size), np.float32)
        job.stage("Finding shortest paths", size)
        for sources in np.array_split(np.arange(size), -(-size // _SOURCES)):
            self.paths_[sources] = dijkstra(graph, indices=sources)
            job.advance(len(sources))
        self._scale()

    def _graph(self, job: Job) -> Any:
        """Neighbours are joined, and then each separate basin to the nearest other."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components
        from sklearn.metrics import pairwise_distances_argmin_min

        points, (distances, nearest) = self.landmarks_, self._links(self.neighbours, job)
        starts = np.repeat(np.arange(len(points)), nearest.shape[1])
        edges = dict(zip(zip(starts, nearest.flat, strict=True), distances.flat, strict=True))
        while True:
            lengths = np.maximum(list(edges.values()), _SHORTEST_EDGE)
            graph = csr_array((lengths, np.array(list(edges), np.int32).T), (len(points),) * 2)
            count, basins = connected_components(graph, directed=False)
            if count == 1:
                return graph.maximum(graph.T)
            for basin in range(count):
                job.check()
                inside, outside = np.flatnonzero(basins == basin), np.flatnonzero(basins != basin)
                across, gaps = pairwise_distances_argmin_min(points[inside], points[outside])
                edges[inside[gaps.argmin()], outside[across[gaps.argmin()]]] = gaps.min()

    def _scale(self) -> None:
        from scipy.sparse.linalg import eigsh

        products = np.square(self.paths_, dtype=np.float64)
        self.mean_squares_ = products.mean(axis=0)
        products -= self.mean_squares_
        products -= products.mean(axis=1, keepdims=True)
        products *= -0.5
        start = np.random.default_rng(self.seed).normal(size=len(products))
        sizes, axes = eigsh(products, min(self.latent, len(products) - 1), which="LA", v0=start)
        kept = np.flatnonzero(sizes > 1e-6 * sizes.max())[::-1]
        self.projection_ = np.zeros((len(products), self.latent))
        self.projection_[:, : len(kept)] = axes[:, kept] / np.sqrt(sizes[kept])

    def _place(self, inputs: Floats) -> Floats:
        """Triangulation from the paths to all landmarks, each by way of a near one."""
        distances, nearest = self._nearest(inputs, self.neighbours)
        paths = np.full((len(inputs), len(self.paths_)), np.inf, np.float32)
        for step, landmark in zip(distances.T.astype(np.float32), nearest.T, strict=True):
            np.minimum(paths, self.paths_[landmark] + step[:, None], out=paths)
        squares = np.square(paths, dtype=np.float64)
        codes: Floats = 0.5 * (self.mean_squares_ - squares) @ self.projection_
        return codes
