"""Rebuild the odds and the networks of `local`, and then the weights of `auto`.

python -m training.local

Each pretrained network is kept under build/local/. Delete one to train it again.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import keras
import numpy as np

from decoygui.amino_acids import CB
from decoygui.pool import Pool
from decoygui.scoring.evaluation.folds import Folds
from decoygui.scoring.local.network import NETWORK, OUTPUTS
from training import auto
from training.data import families, natives, training_pools
from training.local import networks
from training.local.examples import Example, real_examples
from training.local.feeding import inputs_of
from training.local.judging import ON_GENERATED, ON_REAL, judged, read, train
from training.local.misfolding import misfolded_targets
from training.local.odds import pair_counts, write_odds
from training.local.pretrain import pretrain

_ROUNDS = 2  # of 16 wrong models for each native
_CUT_SHARE = 0.1  # of the real models are shown again as C-alphas, and as many as backbones
_TUNED_SHARE = 0.7  # of the way from a judge's pretrained weights to its fine-tuned ones


def _kept(name: str, blank: keras.Model, make: Callable[[], keras.Model]) -> keras.Model:
    path = auto.HELD_OUT.with_name(f"{name}.weights.h5")
    if not path.exists():
        print(f"Training the {name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        make().save_weights(path)
    blank.load_weights(path)
    return blank


def _with_cut_copies(target: list[Example], random: np.random.Generator) -> list[Example]:
    traces, backbones = ([e for e in target if random.random() < _CUT_SHARE] for _ in range(2))
    cut = [replace(each, atoms=each.atoms[:, :CB]) for each in backbones]
    return target + cut + [each.as_trace() for each in traces]


def _copy_of(*judges: keras.Model, shares: Sequence[float] | None = None) -> keras.Model:
    """Judges that were tuned from one start are close enough for their weights to be averaged."""
    copy, weights = networks.judge(), zip(*(each.get_weights() for each in judges), strict=True)
    copy.set_weights([np.average(layer, axis=0, weights=shares) for layer in weights])
    return copy


def _held_out(panel: keras.Model, pool: Pool, examples: Sequence[Example]) -> dict[str, np.ndarray]:
    """What the shipped network would give for the pool, had it never seen it."""
    whole, local = np.empty((len(pool), len(OUTPUTS))), np.full(pool.mask.shape, np.nan)
    for row, found in enumerate(judged(panel, examples[: len(pool)])):
        local[row, pool.mask[row]], whole[row] = found
    return {f"{pool.name} whole": whole, f"{pool.name} local": local}


def main() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    library = [(residues, atoms) for _, residues, atoms in natives()]
    write_odds(pair_counts(library))
    reader = _kept("reader", networks.reader(), partial(pretrain, library))

    print("Generating wrong models")
    pools, random = training_pools(), np.random.default_rng(0)
    real = [_with_cut_copies(real_examples(pool), random) for pool in pools]
    generated = misfolded_targets(library, range(_ROUNDS))
    read(reader, [example for target in real + generated for example in target])

    starts = []
    for number, recipe in enumerate(ON_GENERATED):
        keras.utils.set_random_seed(number)
        make = partial(train, networks.judge(), [], generated, recipe)
        starts.append(_kept(f"judge{number}", networks.judge(), make))

    # Each panel leaves out a fold of the real targets. `auto` is fitted on what it says of them.
    panels, held_out = [], {}
    times = [1 if kind == "cameo" else 2 for kind in families(pools)]  # most are CAMEO's
    for training, unseen in Folds.of(pools, auto.FOLDS, 0):
        print(f"Fine-tuning, fold {len(panels) + 1} of {auto.FOLDS}")
        seen = [real[at] for at in training for _ in range(times[at])]
        tuned = [(train(_copy_of(start), seen, generated, ON_REAL), start) for start in starts]
        panels.append([_copy_of(*both, shares=(_TUNED_SHARE, 1 - _TUNED_SHARE)) for both in tuned])
        panel = networks.panel(panels[-1])
        for at in unseen:
            held_out |= _held_out(panel, pools[at], real[at])
    np.savez(auto.HELD_OUT, **held_out)

    judges = [_copy_of(*folds) for folds in zip(*panels, strict=True)]
    shipped, inputs = networks.joined(reader, networks.panel(judges)), inputs_of(real[0][:1])
    shipped({name: inputs[name] for name in shipped.input})
    shipped.export(NETWORK, format="onnx", verbose=False)
    print(f"Wrote {NETWORK}")
    auto.main()


if __name__ == "__main__":
    main()
