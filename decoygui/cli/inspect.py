"""``decoygui inspect``."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from decoygui.cli import options
from decoygui.cli.terminal import terminal_job

if TYPE_CHECKING:
    from decoygui.pool import Pool


@click.command("inspect")
@options.paths
@options.scores
@options.as_json
def command(paths: tuple[Path, ...], scores: tuple[Path, ...], as_json: bool) -> None:
    from decoygui.workflows.load import load_all, some_pools

    with terminal_job() as job:
        loaded = load_all(paths, scores=scores, job=job)
    pools = [_summary(pool, loaded.natives.get(pool.name)) for pool in loaded.pools]
    if as_json:
        skipped = [asdict(each) for each in loaded.skipped]
        click.echo(json.dumps({"pools": pools, "skipped": skipped}, indent=2))
    else:
        for pool in pools:
            click.echo(_description(pool))
        for each in loaded.skipped:
            click.echo(f"Skipped {each.source}: {each.reason}")
    some_pools(loaded)


def _summary(pool: "Pool", native: str | None) -> dict[str, Any]:
    residues = pool.residues
    return {
        "name": pool.name,
        "models": len(pool),
        "residues": len(residues),
        "chains": [
            {"name": residues.chains[span.start], "sequence": residues.sequence[span]}
            for span in residues.chain_spans()
        ],
        "partial": int((~pool.mask.all(axis=1)).sum()),
        "duplicates": len(pool) - len(pool.distinct),
        "possible_native": native,
        "generated": pool.generated,
        "columns": [
            {"name": column.name, "role": column.role, "better": column.better}
            for column in pool.columns.values()
        ],
    }


def _description(pool: dict[str, Any]) -> str:
    from decoygui.wording import counted

    models = counted(pool["models"], "generated model" if pool["generated"] else "model")
    chains = [f"{each['name'] or '-'} ({len(each['sequence'])})" for each in pool["chains"]]
    facts = {
        "chains": ", ".join(chains) if len(chains) > 1 else "",
        "partial models": pool["partial"],
        "duplicates": pool["duplicates"],
        "looks like the native": pool["possible_native"],
    }
    for role, title in (("score", "scores"), ("label", "labels"), ("unknown", "other columns")):
        facts[title] = ", ".join(each["name"] for each in pool["columns"] if each["role"] == role)
    lines = (f"  {title}: {fact}" for title, fact in facts.items() if fact)
    return "\n".join([f"{pool['name']}: {models} of {pool['residues']:,} residues", *lines])
