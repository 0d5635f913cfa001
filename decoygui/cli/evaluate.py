"""``decoygui evaluate``."""

from pathlib import Path
from typing import Any

import click

from decoygui.cli import options, targets
from decoygui.cli.methods import Method
from decoygui.cli.output import deliver
from decoygui.cli.terminal import terminal_job
from decoygui.jobs.settings import TaskSettings
from decoygui.scoring.evaluation.settings import EvaluationSettings


@click.command("evaluate")
@targets.argument
@click.option(
    "--method",
    "methods",
    type=Method(or_trainable=True),
    multiple=True,
    required=True,
    help="Anything that rank or fit takes, such as dl-pro, svm, ec:dfire, column:VoroMQA or the "
    "path of a saved scorer. Can be repeated.",
)
@options.outputs
@options.tables("--per-pool", help="Also write each pool's figures here.")
@options.tables("--roc", help="Also write the points of the ROC curves here.")
@targets.natives
@options.from_settings(EvaluationSettings)
@options.from_settings(TaskSettings)
def command(
    paths: tuple[Path, ...],
    methods: tuple[str, ...],
    outputs: tuple[Path, ...],
    per_pool: tuple[Path, ...],
    roc: tuple[Path, ...],
    natives: tuple[Path, ...],
    scheduler: str,
    processes: int | None,
    **settings: Any,
) -> None:
    """A TARGET is a folder with decoys and a native or a table of labels, or a folder of those.

    Rows for consensus, one answer per pool and random picks stand beside the methods.
    """
    from decoygui.workflows.evaluate import evaluate

    with terminal_job(TaskSettings(scheduler, processes)) as job:
        pools = targets.pools_of(paths, job)
        evaluation = evaluate(pools, methods, EvaluationSettings(**settings), natives, job)
    others = {path: evaluation.pool_table() for path in per_pool}
    others |= {path: evaluation.roc_table() for path in roc}
    deliver(evaluation.table(), outputs, others=others)
