"""The two networks of `local`, in Keras.

The reader is pretrained on natives to name each residue's amino acid from its surroundings. The
judge takes what the reader made of a model, and predicts how right each residue is.
"""

from collections.abc import Sequence

import keras
import numpy as np
from keras import layers, ops

from decoygui.scoring.local.packing import PACKING_FEATURES
from decoygui.scoring.local.surroundings import EDGE_FEATURES, LETTERS, NEIGHBOURS, NODE_FEATURES

READER_WIDTH = 96
READER_EDGE_WIDTH = 64
# How common each amino acid is in the natives, in the order of LETTERS.
BACKGROUND = (
    np.array([83, 14, 58, 68, 41, 74, 22, 58, 60, 92, 22, 43, 46, 38, 51, 57, 55, 71, 14, 35])
    / 1002
)
FITS = 4  # the first columns of a reading
INFORMED_FIT = 2


def surroundings_inputs() -> dict[str, keras.KerasTensor]:
    return {
        "nodes": keras.Input((NODE_FEATURES,), name="nodes"),
        "edges": keras.Input((NEIGHBOURS, EDGE_FEATURES), name="edges"),
        "neighbours": keras.Input((NEIGHBOURS,), dtype="int32", name="neighbours"),
        "letters": keras.Input((), dtype="int32", name="letters"),
    }


class Messages(layers.Layer):
    """What each residue hears from each neighbour: (residues, NEIGHBOURS, width)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.edge = layers.Dense(width, use_bias=False)
        self.own = layers.Dense(width)
        self.other = layers.Dense(width, use_bias=False)

    def call(self, state, spoken, edges, neighbours):
        """`edges` is flat, (residues * NEIGHBOURS, width), so that it takes one matrix product."""
        messages = self.edge(edges) + ops.take(self.other(spoken), neighbours, axis=0)
        messages = ops.reshape(messages, (-1, NEIGHBOURS, self.edge.units))
        return ops.relu(messages + ops.expand_dims(self.own(state), 1))


class Exchange(layers.Layer):
    """Each residue hears from its neighbours, and then thinks it over."""

    def __init__(self, width: int, edge_width: int, dropout: float) -> None:
        super().__init__()
        self.messages = Messages(edge_width)
        self.heard = layers.Dense(width)
        self.wide = layers.Dense(2 * width, "relu")
        self.narrow = layers.Dense(width)
        self.drop = layers.Dropout(dropout)
        self.first, self.second = layers.LayerNormalization(), layers.LayerNormalization()

    def call(self, state, spoken, edges, neighbours, training=False):
        messages = self.messages(state, spoken, edges, neighbours)
        state = self.first(state + self.heard(ops.sum(messages, axis=1) / 8))
        return self.second(state + self.drop(self.narrow(self.wide(state)), training=training))


def flat_edges(inputs: dict[str, keras.KerasTensor], width: int) -> tuple[keras.KerasTensor, ...]:
    edges = layers.Dense(width, "relu")(ops.reshape(inputs["edges"], (-1, EDGE_FEATURES)))
    return edges, ops.reshape(inputs["neighbours"], (-1,))


def reader(dropout: float = 0.1) -> keras.Model:
    """Gives log-probabilities of the twenty amino acids twice: blind, and knowing the neighbours'.

    The sequence enters only the last exchange, so a residue's own letter cannot come back to it.
    """
    inputs = surroundings_inputs()
    graph = flat_edges(inputs, READER_EDGE_WIDTH)
    state = layers.Dense(READER_WIDTH)(inputs["nodes"])
    for _ in range(2):
        state = Exchange(READER_WIDTH, READER_EDGE_WIDTH, dropout)(state, state, *graph)
    spoken = ops.concatenate([state, 3 * ops.one_hot(inputs["letters"], len(LETTERS))], axis=1)
    informed = Exchange(READER_WIDTH, READER_EDGE_WIDTH, dropout)(state, spoken, *graph)
    outputs = {
        "blind": ops.log_softmax(layers.Dense(20)(state)),
        "informed": ops.log_softmax(layers.Dense(20)(informed)),
        "state": informed,
    }
    return keras.Model(inputs, outputs)


def reading(network: keras.Model) -> keras.KerasTensor:
    """How much likelier than chance a reader finds each letter, how sure it is, and its state."""
    letters = ops.one_hot(network.input["letters"], len(LETTERS))[:, :20]
    fits = []
    for name in ("blind", "informed"):
        odds = network.output[name] - np.log(BACKGROUND, dtype=np.float32)
        fits.append(ops.maximum(ops.sum(odds * letters, axis=1, keepdims=True), -4.0))
        fits.append(ops.sum(odds * ops.exp(network.output[name]), axis=1, keepdims=True))
    return ops.concatenate([*fits, network.output["state"]], axis=1)


def _judge_inputs() -> dict[str, keras.KerasTensor]:
    return surroundings_inputs() | {
        "reading": keras.Input((FITS + READER_WIDTH,), name="reading"),
        "packing": keras.Input((PACKING_FEATURES,), name="packing"),
        "members": keras.Input((None,), name="members"),
        "real": keras.Input((1,), name="real"),
    }


def judge(width: int = 64, edge_width: int = 32, rounds: int = 4) -> keras.Model:
    """Gives `local`, `whole` and `pairs`.

    `local` is each residue's lDDT, the share of GDT_TS's cutoffs that it meets, and the chance that
    the native has it. `whole` is each model's mean of the first two, weighted by the third, and
    then the mean of the third. `pairs`, which is only for training, is the lDDT of the distance to
    each neighbour. Each row of `members` (models, residues) averages over one model's residues.
    """
    inputs = _judge_inputs()
    members, fits, packing = inputs["members"], inputs["reading"][:, :FITS], inputs["packing"]

    def model_means(values: keras.KerasTensor) -> keras.KerasTensor:
        return ops.matmul(ops.transpose(ops.sign(members)), ops.matmul(members, values))

    # Generated models have none of these, so they start with no say.
    late = ops.concatenate([inputs["real"], packing, 2 * model_means(packing[:, 1:])], axis=1)
    own = [inputs["nodes"], inputs["reading"], 4 * model_means(fits)]
    own.append(ops.one_hot(inputs["letters"], len(LETTERS)))
    state = layers.Dense(2 * width)(ops.concatenate(own, axis=1))
    state += layers.Dense(2 * width, kernel_initializer="zeros", use_bias=False)(late)
    state = layers.Dense(width)(ops.relu(state))
    graph = flat_edges(inputs, edge_width)
    for number in range(rounds):
        if number == rounds // 2:
            state += layers.Dense(width)(model_means(layers.Dense(16, "relu")(state)))
        state = Exchange(width, edge_width, 0.0)(state, state, *graph)
    pairs = layers.Dense(1, "sigmoid")(Messages(16)(state, state, *graph))[:, :, 0]

    state = ops.concatenate([state, model_means(layers.Dense(16)(state))], axis=1)
    state = layers.Dense(width)(state)
    state += layers.Dense(width, kernel_initializer="zeros", use_bias=False)(late)
    local = layers.Dense(3, "sigmoid")(ops.relu(state))
    ordered = ops.matmul(members, local[:, 2:]) + 1e-6
    whole = ops.matmul(members, local[:, :2] * local[:, 2:]) / ordered
    whole = ops.concatenate([whole, ordered], axis=1)
    return keras.Model(inputs, {"local": local, "whole": whole, "pairs": pairs})


def panel(judges: Sequence[keras.Model]) -> keras.Model:
    """The judges' mean: each residue's lDDT, and each model's `OUTPUTS`."""
    inputs = _judge_inputs()
    found = [each(inputs) for each in judges]
    local, whole = (layers.average([each[name] for each in found]) for name in ("local", "whole"))
    terms = [inputs["reading"][:, INFORMED_FIT : INFORMED_FIT + 1], inputs["packing"]]
    means = ops.matmul(inputs["members"], ops.concatenate(terms, axis=1))
    return keras.Model(inputs, [local[:, 0], ops.concatenate([whole, means], axis=1)])


def joined(network: keras.Model, judging: keras.Model) -> keras.Model:
    """What ships: a reader and a panel."""
    read, more = reading(network), _judge_inputs()
    inputs = network.input | {name: more[name] for name in ("packing", "members")}
    found = judging(inputs | {"reading": read, "real": ops.ones_like(read[:, :1])})
    return keras.Model(inputs, found)
