"""Making a map of a pool, and placing other structures in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from decoygui.arrays import Floats
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.embedder import Embedder
from decoygui.embedding.isomap import Isomap
from decoygui.embedding.map_settings import MapSettings
from decoygui.embedding.pca import PCA
from decoygui.embedding.tsne import TSNE
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.settings import BadSetting

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Map:
    pool: Pool  # with the codes as its embedding of this name
    name: str
    model: Embedder

    @property
    def codes(self) -> Floats:
        return self.pool.embeddings[self.name]

    def place(self, pool: Pool, job: Job | None = None) -> "Map":
        """Other decoys of the same protein, in this space as it is."""
        pool = pool.with_embedding(self.name, self.model.transform(pool, job))
        return replace(self, pool=pool.with_makers({self.name: self.model}))


def make_map(
    pool: Pool,
    settings: MapSettings | None = None,
    autoencoder: Embedder | None = None,
    job: Job | None = None,
) -> Map:
    """A map that needs an autoencoder trains one, unless it is given one."""
    settings, job = settings or MapSettings(), job or Job()
    settings.check()
    name = settings.map
    if autoencoder is not None and "autoencoder" not in name:
        raise BadSetting(
            f"The {name} map does not use an autoencoder. "
            "Leave the model out, or choose autoencoder or tsne-autoencoder."
        )
    if name == "autoencoder" and autoencoder is not None:
        return Map(pool, name, autoencoder).place(pool, job)
    model = _embedder(name, settings)
    if name == "tsne-autoencoder" and isinstance(model, TSNE):
        model.check()
        if autoencoder is None:
            wide = replace(settings, latent=TSNE.inputs)
            autoencoder = _embedder("autoencoder", wide).fit(pool, job)
        deviations = autoencoder.frame.deviations(pool, job)
        codes = model.fit_over(autoencoder, deviations, job).encode(deviations, job)
    else:
        codes = model.fit_transform(pool, job)
    return Map(pool.with_embedding(name, codes).with_makers({name: model}), name, model)


def _embedder(name: str, settings: MapSettings) -> Embedder:
    kinds: dict[str, type[Embedder]] = {"autoencoder": Autoencoder, "pca": PCA, "isomap": Isomap}
    model = kinds.get(name, TSNE)()
    shared = settings.get_params().keys() & model.get_params().keys()
    return model.set_params(**{key: getattr(settings, key) for key in shared})


def code_table(made: Map, others: Sequence[Pool] = (), job: Job | None = None) -> "pd.DataFrame":
    """A row for each decoy, each of the `others` once it is placed, and the native if any."""
    import pandas as pd

    from decoygui.reports.rows import rows_of

    parts = [(rows_of(made.pool).assign(kind="decoy"), made.codes)]
    parts += [(rows_of(each).assign(kind="placed"), made.place(each, job).codes) for each in others]
    if (native := made.pool.native) is not None:
        row = pd.DataFrame({"pool": [made.pool.name], "model": native.name, "kind": "native"})
        parts.append((row, made.model.place_native(made.pool, job)[None]))
    table = pd.concat([rows for rows, _ in parts], ignore_index=True)
    codes = np.concatenate([codes for _, codes in parts])
    axes = {f"{made.name}_{axis + 1}": values for axis, values in enumerate(codes.T)}
    first = ["pool", "model", "kind", *axes]
    table = table.assign(**axes, **({"generated": True} if made.pool.generated else {}))
    return table[first + [name for name in table.columns if name not in first]]
