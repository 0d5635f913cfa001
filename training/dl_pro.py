"""Rebuild the shipped DL-Pro, with its default settings.

python -m training.dl_pro
"""

from decoygui.cli.terminal import terminal_job
from decoygui.scoring.classifiers.dl_pro import SHIPPED, DLPro
from decoygui.scoring.fitted import save_scorer
from training.data import native_pools, training_pools


def main() -> None:
    with terminal_job() as job:
        save_scorer(DLPro().fit([*training_pools(), *native_pools()], job), SHIPPED)
    print(f"Wrote {SHIPPED}")


if __name__ == "__main__":
    main()
