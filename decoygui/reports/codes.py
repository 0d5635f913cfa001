"""A pool's latent codes, for other programs."""

import os

import numpy as np
import pandas as pd

from decoygui.io.output import CannotWrite, replacing
from decoygui.pool import Pool
from decoygui.reports.formats import ARRAYS, TABLES, ending_of
from decoygui.reports.tables import write_table


def main_embedding(pool: Pool) -> str | None:
    """The autoencoder's if there is one, or else the first that was made."""
    return "autoencoder" if "autoencoder" in pool.embeddings else next(iter(pool.embeddings), None)


def write_codes(pool: Pool, path: str | os.PathLike[str], embedding: str | None = None) -> None:
    """In the order of the pool's rows."""
    name = embedding or main_embedding(pool)
    if name is None or name not in pool.embeddings:
        raise CannotWrite(
            f"{pool.name} has no {embedding or 'latent'} codes. Train an autoencoder or make a map."
        )
    codes = pool.embeddings[name]
    if (ending := ending_of(path, (*TABLES, *ARRAYS))) in ARRAYS:
        with replacing(path) as draft, draft.open("wb") as file:
            if ending == ".npy":
                np.save(file, codes)
            else:  # as text, which needs no pickle
                np.savez_compressed(file, codes=codes, models=pool.models.astype(str))
        return
    axes = {f"{name}_{axis}": values for axis, values in enumerate(codes.T, 1)}
    generated = {"generated": True} if pool.generated else {}
    write_table(pd.DataFrame({"pool": pool.name, "model": pool.models, **axes, **generated}), path)
