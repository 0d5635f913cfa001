"""The shipped DL-Pro's accuracy on the test pools, and its speed against VoroMQA.

    python -m benchmarks.dl_pro [accuracy] [natives] [speed]

VoroMQA is in Debian's voronota.
"""

import sys

import pandas as pd

import decoygui
from benchmarks.timing import REAL_DATA
from benchmarks.voromqa import against_voromqa
from decoygui.scoring.classifiers.dl_pro import shipped_dl_pro
from training.data import native_pools

TEST = REAL_DATA / "pools" / "test"
FAMILIES = {
    "CASP pools and domains": ["casp", "casp12-domains"],
    "The rest": ["alphafold", "membrane-hires", "membrane-lowres", "rosetta"],
}


def accuracy() -> None:
    for family, folders in FAMILIES.items():
        pools = decoygui.load_targets([TEST / folder for folder in folders]).pools
        evaluation = decoygui.evaluate(pools, ["dl-pro"])
        print(f"\n{family}", *(notice.text for notice in evaluation.notices), sep="\n")
        cells = {
            each.method: {
                name: "{:.3f} ({:.2f} to {:.2f})".format(*estimate)
                for name, estimate in each.estimates.items()
            }
            | each.confusion._asdict()
            for each in evaluation.methods
        }
        print(pd.DataFrame(cells).to_string())
        print(pd.DataFrame(evaluation["dl-pro"].pools).round(3).to_string(index=False))


def natives() -> None:
    """How often it accepts an experimental structure. It has seen these, but with no labels."""
    scorer = shipped_dl_pro()
    pools = native_pools()
    scores = [scorer.predict(pool) for pool in pools]
    table = pd.DataFrame(
        {
            "flagged": [each.near_native[0] for each in scores],
            "taken for a mirror image": [each.score[0] == 0 for each in scores],
        }
    )
    lengths = pd.cut([len(pool.residues) for pool in pools], [0, 60, 100, 10_000])
    print(table.groupby(lengths).agg(["size", "sum", "mean"]).round(3).to_string())


def speed() -> None:
    against_voromqa("dl-pro")


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "natives": natives, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
