"""The shape of a network, worked out without Keras."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod
from typing import Self

from decoygui.embedding.settings import TrainSettings

TUNED_INPUTS = 64  # principal components that the tuned recipe keeps, at the least
TUNED_WIDTHS = (128, 128)


@dataclass(frozen=True)
class Layout:
    """The decoder mirrors the encoder, and their layers are numbered from the outside in."""

    sizes: tuple[int, ...]  # of the encoder: its inputs, its hidden layers, the code
    encoder: str  # activations
    decoder: str
    tied: bool
    orthogonal: bool
    variational: bool
    bypass: bool  # a linear path beside each half; the code is then linear too

    @property
    def widths(self) -> tuple[int, ...]:
        """Every layer, from the input through the code to the output."""
        return self.sizes + self.sizes[-2::-1]

    @property
    def depth(self) -> int:
        """How many layers of weights each half has."""
        return len(self.sizes) - 1

    @property
    def weight_count(self) -> int:
        """How many numbers are learned, with biases and PReLU's slopes."""
        return sum(prod(shape) for name, shape in self.shapes().items() if self.learns(name))

    def learns(self, name: str) -> bool:
        """Identity and leaky ReLU are PReLU with a fixed slope."""
        half, _, part = name.split("/")
        return getattr(self, half) == "prelu" if part == "slope" else part != "reach"

    def graph(self) -> Self:
        """The layout that stands for all those that differ only in their slopes."""
        kinds = {
            half: "sigmoid" if getattr(self, half) == "sigmoid" else "prelu"
            for half in ("encoder", "decoder")
        }
        return replace(self, encoder=kinds["encoder"], decoder=kinds["decoder"])

    def activates(self, half: str, layer: int) -> bool:
        """The output is linear, unless it is the only place for the decoder's activation."""
        if half == "decoder":
            return layer > 0 or self.depth == 1
        return layer < self.depth - 1 or not self.bypass

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The arrays of weights, by ``half/layer/part``. A kernel is (inputs, outputs)."""
        shapes: dict[str, tuple[int, ...]] = {}
        for layer, (outer, inner) in enumerate(pairwise(self.sizes)):
            for half, shape in (("encoder", (outer, inner)), ("decoder", (inner, outer))):
                if half == "encoder" or not self.tied:
                    shapes[f"{half}/{layer}/kernel"] = shape
                shapes[f"{half}/{layer}/bias"] = shape[1:]
                if self.activates(half, layer) and getattr(self, half) != "sigmoid":
                    shapes[f"{half}/{layer}/slope"] = shape[1:]
        if self.decoder == "sigmoid" and self.depth == 1:
            # Deviations are unbounded, so a last sigmoid is stretched over the training decoys'.
            shapes["decoder/0/reach"] = self.sizes[:1]
        if self.bypass:
            shapes["encoder/bypass/kernel"] = (self.sizes[0], self.sizes[-1])
            if not self.tied:
                shapes["decoder/bypass/kernel"] = (self.sizes[-1], self.sizes[0])
        if self.variational:
            shapes["encoder/spread/kernel"] = self.sizes[-2:]
            shapes["encoder/spread/bias"] = self.sizes[-1:]
        return shapes


def layout_of(settings: TrainSettings, residues: int) -> Layout:
    """The network that these settings give for a protein of this length."""
    inputs = 3 * residues
    if settings.recipe == "paper":
        hidden = (250 if inputs < 250 else inputs + 30, 125)
    else:
        inputs = min(inputs, max(TUNED_INPUTS, 3 * settings.latent))
        hidden = TUNED_WIDTHS
    widths = () if settings.architecture == "vanilla" else settings.widths or hidden
    orthogonal = settings.architecture == "orthogonal"
    ties = settings.recipe == "paper" and not orthogonal
    return Layout(
        sizes=(inputs, *widths, settings.latent),
        encoder=settings.encoder,
        decoder=settings.decoder,
        tied=ties if settings.tying == "auto" else settings.tying == "tied",
        orthogonal=orthogonal,
        variational=settings.architecture == "variational",
        bypass=settings.recipe == "tuned" and bool(widths),
    )
