"""Rebuild the networks of `local`, and then the weights of `auto`.

python -m training.local

Each network is kept under build/local/ as it is finished. Delete one to train it again.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import keras
import numpy as np

from decoygui.pool import Pool
from decoygui.scoring.evaluation.folds import Folds
from decoygui.scoring.local.network import NETWORK
from training import auto
from training.data import natives, training_pools
from training.local import networks
from training.local.batches import TRACE_SHARE, trace_only
from training.local.examples import Example, real_examples
from training.local.fine_tune import Recipe, fine_tune, judged, read
from training.local.misfolding import misfolded_targets
from training.local.pretrain import pretrain


def _kept(name: str, blank: keras.Model, train: Callable[[], keras.Model]) -> keras.Model:
    path = auto.HELD_OUT.with_name(f"{name}.weights.h5")
    if not path.exists():
        print(f"Training the {name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        train().save_weights(path)
    blank.load_weights(path)
    return blank


def _with_traces(target: list[Example], random: np.random.Generator) -> list[Example]:
    chosen = [each for each in target if random.random() < TRACE_SHARE]
    return target + [replace(each, atoms=trace_only(each.atoms)) for each in chosen]


def _held_out(judge: keras.Model, pool: Pool, examples: Sequence[Example]) -> dict[str, np.ndarray]:
    """What `network.judge` would give for the pool."""
    whole, local = np.empty((len(pool), 3)), np.full(pool.mask.shape, np.nan)
    for row, (residues, means) in enumerate(judged(judge, examples)):
        fit = examples[row].reading[:, networks.INFORMED_FIT].mean(dtype=float)
        whole[row] = np.array([*means, fit]) * examples[row].coverage
        local[row, pool.mask[row]] = residues[:, 0]
    return {f"{pool.name} whole": whole, f"{pool.name} local": local}


def main() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    library = [(residues, atoms) for _, residues, atoms in natives()]
    reader = _kept("reader", networks.reader(), partial(pretrain, library))

    pools, random = training_pools(), np.random.default_rng(0)
    real = [_with_traces(real_examples(pool), random) for pool in pools]
    generated = [_with_traces(target, random) for target in misfolded_targets(library)]
    read(reader, [example for target in real + generated for example in target])

    # Each judge leaves out a fold of the real targets. `auto` is fitted on what it says of them.
    judges, held_out = [], {}
    for fold, (training, unseen) in enumerate(Folds.of(pools, auto.FOLDS, 0)):
        train = partial(fine_tune, [real[at] for at in training], generated, Recipe(), fold)
        judges.append(_kept(f"judge{fold}", networks.judge(), train))
        for at in unseen:
            held_out |= _held_out(judges[-1], pools[at], real[at][: len(pools[at])])
    np.savez(auto.HELD_OUT, **held_out)

    shipped, seen = networks.ensemble(reader, judges), real[0][0].seen()
    shipped(seen._asdict() | {"members": np.ones((1, len(seen.nodes)), np.float32)})
    shipped.export(NETWORK, format="onnx", verbose=False)
    print(f"Wrote {NETWORK}")
    auto.main()


if __name__ == "__main__":
    main()
