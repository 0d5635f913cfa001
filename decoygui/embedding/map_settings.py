"""What can be chosen about maps and walks."""

from dataclasses import dataclass

from decoygui.embedding.settings import SpaceSettings
from decoygui.settings import Settings, setting

MAPS = ("autoencoder", "pca", "isomap", "tsne", "tsne-autoencoder")
WALKS = ("hop", "decode", "deform")
NATIVE = "native"  # stands for a model's name where a walk passes through the native

ISOMAP_LANDMARKS, MOST_ISOMAP_LANDMARKS = 1500, 10_000
TSNE_LANDMARKS, TSNE_INPUTS = 5000, 15


@dataclass
class LandmarkSettings(SpaceSettings):
    landmarks: int | None = setting(
        None,
        f"Fit on at most this many decoys, and place the rest. By default {ISOMAP_LANDMARKS:,} "
        f"for Isomap and {TSNE_LANDMARKS:,} for t-SNE.",
        kind=int,
        minimum=4,
        maximum=100_000,
    )


@dataclass
class IsomapSettings(LandmarkSettings):
    neighbours: int = setting(
        10, "Isomap joins each decoy to this many others.", minimum=1, maximum=200
    )


@dataclass
class TSNESettings(LandmarkSettings):
    perplexity: float = setting(
        30.0,
        "About how many neighbours t-SNE keeps each decoy close to.",
        minimum=1,
        maximum=200,
    )


@dataclass
class MapSettings(IsomapSettings, TSNESettings):
    map: str = setting(
        "autoencoder",
        "The kind of map. tsne works on 15 principal components, and tsne-autoencoder on the code "
        "of an autoencoder with 15 axes.",
        choices=MAPS,
    )


@dataclass
class WalkSettings(Settings):
    kind: str = setting(
        "hop",
        "hop visits real decoys, decode rebuilds points of the space, and deform pushes one "
        "structure along a principal component.",
        choices=WALKS,
    )
    axis: int = setting(1, "The axis to follow, counted from 1.", minimum=1, maximum=256)
    steps: int = setting(20, "How many structures, at most.", minimum=2, maximum=500)
    reach: float = setting(
        2.0,
        "How far deform goes each way.",
        unit="standard deviations of the pool",
        minimum=0.01,
        maximum=100,
    )


def point_of(text: str) -> tuple[float, ...]:
    """Such as ``1.5, -2``."""
    try:
        return tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise ValueError(f"{text!r} is not a point. Give numbers, such as 1.5,-2.") from None
