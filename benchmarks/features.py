"""Processor seconds for every feature on every shape of input, from Python or as a command.

A Python call starts from a loaded pool, with its libraries imported and its kernels compiled. A
command starts cold, and includes loading and writing. There is no peer: this shows where to look.
Run it on one core, as with ``taskset -c 0``, so that no idle thread counts.
"""

import argparse
import json
import os
import shlex
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import decoygui
from benchmarks.commands import DECOYGUI, run_command
from benchmarks.shapes import SHAPES, target_folder

GRID = {"latent": [2, 5], "epochs": [3]}
# Each takes many minutes, and runs only if it is asked for by name.
SLOW = {"many": {"local", "reconstruction", "search", "dfire"}, "long": {"generate"}}


class Target:
    """The files of a shape, and what features need beforehand."""

    def __init__(self, shape: str) -> None:
        self.folder = target_folder(SHAPES[shape])
        self.models, self.native = next(self.folder.glob("models*")), self.folder / "native.pdb"
        self.pool = decoygui.load(self.models)

    @cached_property
    def ranked(self) -> decoygui.Pool:
        return decoygui.rank(self.pool, "consensus")

    @cached_property
    def labelled(self) -> list[decoygui.Pool]:
        return [decoygui.compare(self.pool, self.native)]

    @cached_property
    def project(self) -> Path:
        path = Path(f"{self.folder.name}.decoyproj").absolute()
        decoygui.export(self.ranked, path)
        return path


class Feature(NamedTuple):
    command: str
    call: Callable[[Target], object]
    needs: str = "pool"  # the attribute of the target that is made before the clock starts


def ranking(method: str) -> Feature:
    return Feature(f"rank {{models}} --method {method}", lambda t: decoygui.rank(t.pool, method))


def mapping(name: str) -> Feature:
    settings = decoygui.MapSettings(map=name)
    return Feature(f"embed {{models}} --map {name}", lambda t: decoygui.make_map(t.pool, settings))


def writing(path: str) -> Feature:
    command = f"export {{project}} -o {path}"
    return Feature(command, lambda t: decoygui.export(t.ranked, path), "project")


FEATURES = {
    "inspect": Feature("inspect {models}", lambda t: decoygui.load(t.models)),
    "compare": Feature(
        "compare {models} --native {native}", lambda t: decoygui.compare(t.pool, t.native)
    ),
    "cluster": Feature("cluster {models} --method consensus", lambda t: decoygui.cluster(t.pool)),
    "best": Feature(
        "cluster {models} --method consensus --best 5",
        lambda t: decoygui.best_distinct(t.ranked),
        "ranked",
    ),
    **{name: ranking(name) for name in ("consensus", "local", "dl-pro", "regressor", "dfire")},
    **{name: ranking(name) for name in ("opus-ca", "reconstruction")},
    "auto": Feature("rank {models}", lambda t: decoygui.analyse(t.pool)),
    "train": Feature("train {models}", lambda t: decoygui.train(t.pool)),
    "search": Feature(
        "search {models} --grid grid.json",
        lambda t: decoygui.search(t.pool, decoygui.Grid(GRID)),
    ),
    **{name: mapping(name) for name in ("pca", "isomap", "tsne")},
    "walk": Feature(
        "walk {models} --map pca -o walk.pdb",
        lambda t: decoygui.export_walk(decoygui.walk(FEATURES["pca"].call(t)), "walk.pdb"),
    ),
    "fit": Feature(
        "fit {folder} --method regressor -o fitted.scorer",
        lambda t: decoygui.fit(t.labelled, "regressor"),
        "labelled",
    ),
    "evaluate": Feature(
        "evaluate {folder} --method consensus",
        lambda t: decoygui.evaluate(t.labelled, ["consensus"]),
        "labelled",
    ),
    **{kind: writing(f"out.{kind}") for kind in ("csv", "xlsx", "html", "pdf", "decoyproj")},
    "models": writing("best/"),
    "reopen": Feature("inspect {project}", lambda t: decoygui.load(t.project), "project"),
    "generate": Feature(
        "generate {native} -n 20 -o generated",
        lambda t: decoygui.generate(t.native, 20, "generated"),
    ),
}


def timed(feature: Feature, target: Target, as_command: bool) -> float:
    getattr(target, feature.needs)
    words = [word.format_map(vars(target)) for word in shlex.split(feature.command)]
    work = partial(run_command, DECOYGUI, *words) if as_command else partial(feature.call, target)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("grid.json").write_text(json.dumps(GRID))
        before = sum(os.times()[:4])
        work()
        return sum(os.times()[:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES)[:-1])
    parser.add_argument("--features", nargs="+", choices=FEATURES)
    parser.add_argument("--commands", action="store_true", help="time the command line")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        warm_up, targets = Target("few"), [Target(shape) for shape in chosen.shapes]
        print("Feature", *(SHAPES[shape] for shape in chosen.shapes), sep=" | ")
        for name in chosen.features or FEATURES:
            if not chosen.commands:
                timed(FEATURES[name], warm_up, as_command=False)
            cells = [
                f"{timed(FEATURES[name], target, chosen.commands):.2f}"
                if chosen.features or name not in SLOW.get(shape, ())
                else ""
                for shape, target in zip(chosen.shapes, targets, strict=True)
            ]
            print(name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
