"""The two networks of `local`, in Keras.

The reader is pretrained on natives to name each residue's amino acid from its surroundings. The
judge takes what the reader made of a model, and predicts how right each residue is.
"""

import keras
import numpy as np
from keras import layers, ops

from decoygui.scoring.local.surroundings import EDGE_FEATURES, LETTERS, NEIGHBOURS, NODE_FEATURES

READER_WIDTH = 96
READER_EDGE_WIDTH = 64
JUDGE_EDGE_WIDTH = 16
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


class Exchange(layers.Layer):
    """Each residue hears from its neighbours, and then thinks it over."""

    def __init__(self, width: int, edge_width: int, dropout: float) -> None:
        super().__init__()
        self.edge = layers.Dense(edge_width, use_bias=False)
        self.own = layers.Dense(edge_width)
        self.other = layers.Dense(edge_width, use_bias=False)
        self.heard = layers.Dense(width)
        self.wide = layers.Dense(2 * width, "relu")
        self.narrow = layers.Dense(width)
        self.drop = layers.Dropout(dropout)
        self.first, self.second = layers.LayerNormalization(), layers.LayerNormalization()

    def call(self, state, spoken, edges, neighbours, training=False):
        """`edges` is flat, (residues * NEIGHBOURS, width), so that it takes one matrix product."""
        messages = self.edge(edges) + ops.take(self.other(spoken), neighbours, axis=0)
        messages = ops.reshape(messages, (-1, NEIGHBOURS, self.edge.units))
        messages = ops.relu(messages + ops.expand_dims(self.own(state), 1))
        state = self.first(state + self.heard(ops.sum(messages, axis=1) / 8))
        return self.second(state + self.drop(self.narrow(self.wide(state)), training=training))


def flat_edges(inputs: dict[str, keras.KerasTensor], width: int) -> tuple[keras.KerasTensor, ...]:
    edges = layers.Dense(width, "relu")(ops.reshape(inputs["edges"], (-1, EDGE_FEATURES)))
    return edges, ops.reshape(inputs["neighbours"], (-1,))


def reader() -> keras.Model:
    """Gives log-probabilities of the twenty amino acids twice: blind, and knowing the neighbours'.

    The sequence enters only the last exchange, so a residue's own letter cannot come back to it.
    """
    inputs = surroundings_inputs()
    graph = flat_edges(inputs, READER_EDGE_WIDTH)
    state = layers.Dense(READER_WIDTH)(inputs["nodes"])
    for _ in range(2):
        state = Exchange(READER_WIDTH, READER_EDGE_WIDTH, 0.0)(state, state, *graph)
    spoken = ops.concatenate([state, 3 * ops.one_hot(inputs["letters"], len(LETTERS))], axis=1)
    informed = Exchange(READER_WIDTH, READER_EDGE_WIDTH, 0.0)(state, spoken, *graph)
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


def judge(width: int = 48, rounds: int = 3, dropout: float = 0.1) -> keras.Model:
    """Gives `local` and `whole`.

    `local` is each residue's lDDT, the share of GDT_TS's cutoffs that it meets, and the chance that
    the native has it. `whole` is each model's mean of the first two, weighted by the third.
    `members` is (models, residues), and each of its rows averages over one model's residues.
    """
    inputs = surroundings_inputs()
    inputs["reading"] = keras.Input((FITS + READER_WIDTH,), name="reading")
    inputs["members"] = keras.Input((None,), name="members")
    inputs["generated"] = keras.Input((1,), name="generated")
    members, fits = inputs["members"], inputs["reading"][:, :FITS]

    def model_means(values: keras.KerasTensor) -> keras.KerasTensor:
        return ops.matmul(ops.transpose(ops.sign(members)), ops.matmul(members, values))

    own = [inputs["nodes"], fits, 4 * model_means(fits), inputs["generated"]]
    own.append(ops.one_hot(inputs["letters"], len(LETTERS)))
    own.append(layers.Dense(16)(layers.Dropout(2 * dropout)(inputs["reading"][:, FITS:])))
    state = layers.Dense(width)(layers.Dense(2 * width, "relu")(ops.concatenate(own, axis=1)))
    graph = flat_edges(inputs, JUDGE_EDGE_WIDTH)
    for _ in range(rounds):
        state = Exchange(width, JUDGE_EDGE_WIDTH, dropout)(state, state, *graph)
    state = ops.concatenate([state, model_means(layers.Dense(8)(state))], axis=1)
    local = layers.Dense(3, "sigmoid")(layers.Dense(width, "relu")(state))
    ordered = local[:, 2:]
    whole = ops.matmul(members, local[:, :2] * ordered) / (ops.matmul(members, ordered) + 1e-6)
    return keras.Model(inputs, {"local": local, "whole": whole})


def ensemble(network: keras.Model, judges: list[keras.Model]) -> keras.Model:
    """What ships: a reader and the mean of several judges. `whole` also gets the sequence's fit."""
    members, read = keras.Input((None,), name="members"), reading(network)
    inputs = network.input | {"members": members}
    more = {"reading": read, "generated": ops.zeros_like(read[:, :1])}
    opinions = [each(inputs | more) for each in judges]
    local, whole = (
        sum(each[name] for each in opinions) / len(judges) for name in ("local", "whole")
    )
    fit = ops.matmul(members, read[:, INFORMED_FIT : INFORMED_FIT + 1])
    return keras.Model(inputs, [local[:, 0], ops.concatenate([whole, fit], axis=1)])
