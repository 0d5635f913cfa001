"""What goes to the training process, and what comes back. Both are plain arrays."""

from dataclasses import dataclass

from decoygui.arrays import Floats, Ints
from decoygui.embedding.examples import Examples, Features
from decoygui.embedding.layout import Layout
from decoygui.embedding.recipes import Recipe


@dataclass(frozen=True, eq=False)
class Learned:
    layout: Layout
    features: Features
    weights: Floats  # flat, in the order of `Layout.shapes`
    landmarks: Floats | None  # codes from which refinement can start; None where there is none


@dataclass(frozen=True, eq=False)
class Lesson:
    """Everything that one training needs."""

    layout: Layout
    features: Features
    recipe: Recipe
    weights: Floats  # to start from
    dropout: float
    refines: bool
    seed: int
    train: Examples
    validation: Examples
    pca_mse: float  # on the validation examples
    watched_rows: Ints  # of the pool, whose codes are published as they move
    watched: Examples | None  # None where no one follows the training
