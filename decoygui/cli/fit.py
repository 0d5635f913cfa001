"""``decoygui fit``."""

from dataclasses import make_dataclass
from pathlib import Path
from typing import Any

import click

from decoygui.cli import options, targets
from decoygui.cli.methods import in_lower_case
from decoygui.cli.terminal import tell, terminal_job
from decoygui.scoring.trainable import NAMES, TRAINABLE, is_trainable
from decoygui.settings import Settings

# A class has to come before those it derives from.
_KINDS = sorted((each.settings for each in TRAINABLE.values()), key=lambda kind: -len(kind.__mro__))
_EVERY_SETTING: type[Settings] = make_dataclass("EverySetting", [], bases=tuple(_KINDS))
_WHO_TAKES_WHAT = "\n\n".join(
    f"{name} takes: {', '.join(each.settings().get_params()).replace('_', '-')}."
    for name, each in TRAINABLE.items()
)


@click.command("fit", epilog=_WHO_TAKES_WHAT)
@targets.argument
@click.option("--method", metavar="NAME", default="dl-pro", show_default=True, help=f"{NAMES}.")
@options.output("SCORER", "Where it is saved. rank and evaluate take this path as a method.")
@targets.natives
@options.from_settings(_EVERY_SETTING)
def command(
    paths: tuple[Path, ...], method: str, output: Path, natives: tuple[Path, ...], **values: Any
) -> None:
    """A TARGET is a folder with decoys and a native or a table of labels, or a folder of those."""
    if not is_trainable(method := in_lower_case(method)):
        raise click.BadParameter(f"choose from {NAMES}", param_hint="--method")
    given = {name: value for name, value in values.items() if options.is_given(name)}
    settings = TRAINABLE[method.partition(":")[0]].settings()
    if foreign := sorted(given.keys() - settings.get_params().keys()):
        raise click.UsageError(f"{method} does not take --{foreign[0].replace('_', '-')}.")
    settings.set_params(**given).check()

    from decoygui.scoring.fitted import save_scorer
    from decoygui.workflows.fit import fit

    with terminal_job() as job:
        scorer = fit(targets.pools_of(paths, job), method, settings, natives, job)
    save_scorer(scorer, output)
    tell(f"Wrote {output}")
