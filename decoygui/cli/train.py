"""``decoygui train``."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from decoygui.cli import options
from decoygui.cli.inputs import load_inputs
from decoygui.cli.output import deliver_pools
from decoygui.cli.terminal import terminal_job
from decoygui.embedding.settings import TrainSettings
from decoygui.reports.formats import ENCODER, PROJECT


@click.command("train")
@options.paths
@options.from_settings(TrainSettings)
@options.residues
@click.option(
    "-o",
    "--output",
    metavar="MODEL",
    type=options.Output(or_project=True),
    help="Save the model here, for rank --embedding. NAME.keras gets the encoder, for Keras, and "
    "NAME.decoyproj a project with the model in it.",
)
@options.as_json
def command(
    paths: tuple[Path, ...], residues: str | None, output: Path | None, as_json: bool, **chosen: Any
) -> None:
    """Train an autoencoder on one target's models, and compare its error with PCA's."""
    from decoygui.embedding.saving import save_model
    from decoygui.workflows.load import only_pool
    from decoygui.workflows.train import train

    settings = TrainSettings(**chosen)
    settings.check()
    with terminal_job() as job:
        loaded = load_inputs(paths, job, None, (), residues)
        training = train(only_pool(loaded), settings, job)
    if output is not None and output.suffix.lower() == PROJECT:
        deliver_pools(replace(loaded, pools=[training.pool]), [output])
    elif output is not None:
        from decoygui.reports.inputs import refuse_inputs
        from decoygui.workflows.export import export_encoder

        refuse_inputs(output, [training.pool])
        (export_encoder if output.suffix == ENCODER else save_model)(training.model, output)
        click.echo(f"Wrote {output}", err=True)

    pool, layout = training.pool, training.model.learned_.layout
    if as_json:
        errors = ("test_mse", "test_rmsd", "pca_test_mse", "pca_test_rmsd")
        facts = {
            "pool": pool.name,
            "models": len(pool),
            "generated": pool.generated,
            **{name: getattr(training, name) for name in errors},
            "epochs": len(training.history),
            "widths": layout.widths,
            "weights": layout.weight_count,
            "settings": settings.get_params(),
        }
        click.echo(json.dumps(facts, indent=2))
        return
    kind = "generated models" if pool.generated else "models"
    click.echo(
        f"{pool.name}: {len(pool):,} {kind}, {len(training.history)} epochs\n"
        f"Network {'-'.join(map(str, layout.widths))}, {layout.weight_count:,} weights\n"
        "Test error per coordinate, in square angstroms:\n"
        f"  autoencoder  {training.test_mse:8.3f}  (RMSD {training.test_rmsd:.2f})\n"
        f"  PCA          {training.pca_test_mse:8.3f}  (RMSD {training.pca_test_rmsd:.2f})"
    )
