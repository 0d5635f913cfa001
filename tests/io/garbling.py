"""Loads cut and garbled files of every kind. test_garbling runs it with bounds checks on."""

import bz2
import gzip
import lzma
import random
import sys
from pathlib import Path

import numpy as np

from tests.io import samples

MODELS = np.array([samples.chain(seed) for seed in range(3)])
FOREIGN = b"\0\1\xff*!~"  # never part of a number, in text or in Rosetta's encoding


def cut(data, choose):
    return data[: choose.randrange(len(data))]


def blot(data, choose):
    at, size = choose.randrange(len(data)), choose.choice([1, 1, 1, 5, 300])
    return data[:at] + bytes(choose.choices(FOREIGN, k=size)) + data[at + size :]


def scramble(data, choose):
    """This can turn a digit into another, which no reader of a plain file can see."""
    for _ in range(choose.choice([1, 3, 30])):
        at = choose.randrange(min(len(data), choose.choice([120, len(data)])) + 1)
        start = choose.randrange(len(data) + 1)
        piece = choose.choice([b"", b"\n", choose.randbytes(2), data[start : start + 90]])
        data = data[:at] + piece + data[at + choose.choice([0, len(piece), 1, 70]) :]
    return data


def kinds(folder):
    """Each file, and the damage after which all that loads must still be right."""
    text = {
        "one.pdb": samples.pdb_text(MODELS[0]),
        "many.pdb": samples.ensemble_text(MODELS),
        "many.cif": samples.mmcif_text(MODELS),
        "binary.out": samples.silent_text(MODELS),
        "torsion.out": samples.silent_text(MODELS, binary=False),
        "rep1.tra": samples.spicker_text(MODELS),
    }
    for name, content in text.items():
        yield name, content.encode(), (cut, blot)
    yield "a.tar", samples.tar_bytes(text), (cut, blot)
    yield "a.zip", samples.zip_bytes(text), (cut, blot, scramble)
    yield "a.gz", gzip.compress(text["many.pdb"].encode(), mtime=0), (cut, blot)
    yield "a.bz2", bz2.compress(text["binary.out"].encode()), (cut, blot, scramble)
    yield "a.xz", lzma.compress(samples.tar_bytes(text)), (cut, blot)
    for name in ("run.xtc", "run.dcd"):
        samples.write_trajectory(
            folder / name, [np.vstack(samples.backbone(m)) for m in MODELS], 99
        )
        yield name, (folder / name).read_bytes(), (cut,)


def check(path, must_be_right):
    loaded = samples.read_pools([path], samples.Job())
    assert loaded.pools or loaded.skipped
    for pool in loaded.pools:
        points = pool.ca[pool.mask]
        assert np.isfinite(points).all()
        assert np.array_equal(pool.atoms(np.arange(len(pool)))[:, :, 1][pool.mask], points)
        errors = np.abs(points[:, None] - MODELS.reshape(-1, 3)).max(axis=2).min(axis=1)
        assert not must_be_right or errors.max() < (0.006 if path.suffix == ".xtc" else 1e-4)


def main(folder, rounds):
    samples.write(folder, {"seq.dat": samples.seq_dat(), "a_top.pdb": samples.pdb_text(MODELS[0])})
    count = 0
    for name, data, harmless in list(kinds(folder)):
        for damage in (cut, blot, scramble):
            for seed in range(rounds):
                (folder / name).write_bytes(damage(data, random.Random(seed)))
                try:
                    check(folder / name, damage in harmless)
                except Exception as error:
                    error.add_note(f"{name}, {damage.__name__}, seed {seed}")
                    raise
                count += 1
        (folder / name).unlink()
    print(count)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
