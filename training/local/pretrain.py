"""Pretraining the reader on natives: name each residue's amino acid from its surroundings."""

from collections.abc import Sequence

import keras
import numpy as np

from decoygui.arrays import Floats
from decoygui.residues import Residues
from decoygui.scoring.local.surroundings import Surroundings, sequence_codes, surroundings
from training.local.batches import TRACE_SHARE, packed, padded, trace_only
from training.local.examples import Structure
from training.local.networks import reader

ROOM = 1536  # residues in a batch
_NOISE = 0.05, 0.45  # angstroms. Exact bond angles give the amino acid away, and models lack them.


def pretrain(natives: Sequence[Structure], epochs: int = 36, rate: float = 4e-3) -> keras.Model:
    """Every twentieth native is held out, to report on."""
    keras.utils.set_random_seed(0)
    random = np.random.default_rng(0)
    natives = [native for native in natives if 30 <= len(native[0]) <= ROOM]
    watched, learned = natives[::20], [each for at, each in enumerate(natives) if at % 20]
    steps = epochs * sum(len(residues) for residues, _ in learned) // int(0.95 * ROOM)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps, 0.01, warmup_target=rate, warmup_steps=100
    )
    network = reader()
    trainer = keras.Model(network.input, [network.output[name] for name in ("blind", "informed")])
    trainer.compile(
        keras.optimizers.AdamW(schedule, weight_decay=0.05, beta_2=0.98, global_clipnorm=1.0),
        [keras.losses.SparseCategoricalCrossentropy(True, reduction="mean_with_sample_weight")] * 2,
        jit_compile=False,
    )
    held_out = [_batch([_seen(*each) for each in batch]) for batch in _packed(watched)]
    for epoch in range(epochs):
        for batch in _packed([learned[at] for at in random.permutation(len(learned))]):
            parts = [_seen(residues, _blurred(atoms, random)) for residues, atoms in batch]
            trainer.train_on_batch(*_batch(parts))
        loss = np.mean([trainer.test_on_batch(*batch)[2] for batch in held_out])
        print(f"Reader, epoch {epoch + 1}: held-out loss {loss:.3f}")
    return network


def _packed(natives: Sequence[Structure]) -> list[list[Structure]]:
    return list(packed(natives, lambda native: len(native[0]), ROOM))


def _seen(residues: Residues, atoms: Floats) -> Surroundings:
    return surroundings(atoms, *sequence_codes(residues))


def _blurred(atoms: Floats, random: np.random.Generator) -> Floats:
    atoms = trace_only(atoms) if random.random() < TRACE_SHARE else atoms
    return atoms + random.normal(size=atoms.shape) * random.uniform(*_NOISE)


def _batch(parts: list[Surroundings]) -> tuple[object, object, object]:
    seen = Surroundings.joined(parts)
    inputs = {name: padded(values, ROOM) for name, values in seen._asdict().items()}
    weights = padded((seen.letters < 20).astype(np.float32), ROOM)
    return inputs, [np.minimum(inputs["letters"], 19)] * 2, [weights] * 2
