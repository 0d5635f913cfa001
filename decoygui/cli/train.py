"""``decoygui train``."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import decoygui
from decoygui.cli import options
from decoygui.cli.files import Output, destination
from decoygui.cli.inputs import load_inputs
from decoygui.cli.terminal import tell, terminal_job
from decoygui.embedding.settings import TrainSettings
from decoygui.reports.formats import ENCODER, PROJECT

if TYPE_CHECKING:
    from decoygui.io.loading import Loaded
    from decoygui.jobs.job import Job
    from decoygui.workflows.train import Training


@click.command("train")
@options.paths
@options.from_settings(TrainSettings)
@options.residues
@click.option(
    "-o",
    "--output",
    metavar="MODEL",
    type=Output(or_project=True),
    help="Save the model here, for rank --embedding. NAME.keras also opens in Keras, as the "
    "encoder. NAME.decoyproj is a project with the model in it.",
)
@options.as_json
def command(
    paths: tuple[Path, ...], residues: str | None, output: Path | None, as_json: bool, **chosen: Any
) -> None:
    from decoygui.workflows.load import only_pool

    settings = TrainSettings(**chosen)
    settings.check()
    with terminal_job(keeps_model=True) as job:
        job.prepare_to_train()
        loaded = load_inputs(paths, job, residues=residues)
        training = decoygui.train(only_pool(loaded), settings, job)
        if output is not None:
            output = destination(output)
            _save(training, loaded, output, job)
    if output is not None:
        tell(f"Wrote {output}")
    click.echo(json.dumps(_facts(training, settings), indent=2) if as_json else _summary(training))


def _save(training: "Training", loaded: "Loaded", output: Path, job: "Job") -> None:
    if output.suffix.lower() == PROJECT:
        decoygui.save_project(replace(loaded, pools=[training.pool]), output, job=job)
    elif output.suffix == ENCODER:
        decoygui.export_encoder(training.model, output, job)
    else:
        decoygui.save_model(training.model, output)


def _facts(training: "Training", settings: TrainSettings) -> dict[str, Any]:
    pool, layout = training.pool, training.model.learned_.layout
    errors = ("test_mse", "test_rmsd", "pca_test_mse", "pca_test_rmsd")
    return {
        "pool": pool.name,
        "models": len(pool),
        "generated": pool.generated,
        **{name: getattr(training, name) for name in errors},
        "epochs": len(training.history),
        "widths": layout.widths,
        "weights": layout.weight_count,
        "settings": settings.get_params(),
    }


def _summary(training: "Training") -> str:
    pool, layout = training.pool, training.model.learned_.layout
    kind = "generated models" if pool.generated else "models"
    return (
        f"{pool.name}: {len(pool):,} {kind}, {len(training.history)} epochs\n"
        f"Network {'-'.join(map(str, layout.widths))}, {layout.weight_count:,} weights\n"
        "Test error per coordinate, in square angstroms:\n"
        f"  autoencoder  {training.test_mse:8.3f}  (RMSD {training.test_rmsd:.2f})\n"
        f"  PCA          {training.pca_test_mse:8.3f}  (RMSD {training.pca_test_rmsd:.2f})"
    )
