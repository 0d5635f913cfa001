"""The methods paragraph. Each sentence rests on a column or a field that the pools really have."""

import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import numpy as np

from decoygui.pool import Pool
from decoygui.reports.codes import main_embedding
from decoygui.reports.order import method_of
from decoygui.scoring.explanation import SIGNALS, is_ranked_by_auto
from decoygui.scoring.methods import METHODS
from decoygui.wording import counted

MAPS = {
    "autoencoder": "an autoencoder",
    "pca": "principal component analysis",
    "isomap": "Isomap",
    "tsne": "t-SNE",
    "tsne-autoencoder": "t-SNE of an autoencoder's codes",
}


def title_of(method: str) -> str:
    if method.startswith("column:"):
        return f"the column {method.removeprefix('column:')}"
    return METHODS[method].title if method in METHODS else method


def methods_paragraph(pool: Pool) -> str:
    parts = (_inputs, _ranking, _space, _clusters, _truth)
    return " ".join(sentence for part in parts for sentence in part(pool))


def methods_of_all(pools: Sequence[Pool]) -> str:
    """What holds for every pool, including those that get no section of their own."""
    titles = " or ".join(dict.fromkeys(title_of(method_of(pool)) for pool in pools))
    return (
        f"{counted(sum(map(len, pools)), 'model')} were grouped by sequence into "
        f"{len(pools):,} pools with {_program()}. Each pool was ranked on its "
        f"own by {titles}."
    )


def _inputs(pool: Pool) -> Iterator[str]:
    chains = len(pool.residues.chain_spans())
    size = counted(len(pool.residues), "residue") + (f" in {chains} chains" if chains > 1 else "")
    models = counted(len(pool), "generated model" if pool.generated else "model")
    yield f"A pool of {models} of {pool.name} ({size}) was analysed with {_program()}."
    if pool.selection:
        yield f"Only the residues selected by “{pool.selection}” were used."
    if copies := len(pool) - len(pool.distinct):
        yield f"It held {counted(copies, 'duplicate')}, with the same C-alphas as another model."


def _ranking(pool: Pool) -> Iterator[str]:
    method = method_of(pool)
    if is_ranked_by_auto(pool):
        used = [
            _clause(title)
            for name, title in SIGNALS.items()
            if (column := _column_behind(name)) in pool.columns and not np.isnan(pool[column]).all()
        ]
        signals = f", from these signals: {'; '.join(used)}" if used else ""
        yield f"Models were ranked by predicted GDT_TS with the default method{signals}."
        if (scored := int(np.sum(~np.isnan(pool["local_gdt_ts"])))) < len(pool):
            yield f"The local structure was scored for {scored:,} of the models."
    elif method in METHODS and method not in ("auto", "consensus"):
        yield f"Models were ranked by {title_of(method)} ({_clause(METHODS[method].help)})."
    else:
        yield f"Models were ranked by {title_of(method)}."
    if method in ("auto", "consensus") and "consensus" in pool.columns:
        yield f"A model's consensus is its {_clause(pool.column('consensus').origin)}."
    if unscored := int(np.isnan(pool["score"]).sum()):
        yield f"{counted(unscored, 'model')} could not be scored and came last."


def _column_behind(signal: str) -> str:
    """A signal has an effect only where it tells models apart, and a lone model has a score too."""
    return "local_gdt_ts" if signal == "local" else f"from_{signal}"


def _space(pool: Pool) -> Iterator[str]:
    if "autoencoder" in pool.embeddings:
        axes = pool.embeddings["autoencoder"].shape[1]
        text = f"Superposed C-alpha coordinates were encoded in {counted(axes, 'dimension')}"
        if "split" in pool.columns:
            train, watched, test = (
                int(np.sum(pool["split"] == part)) for part in ("train", "validation", "test")
            )
            yield (
                f"{text} by an autoencoder trained without labels on {train:,} of the models, "
                f"with {watched:,} held out for validation and {test:,} for testing."
            )
        else:
            yield f"{text} by an autoencoder that had been trained before."
        if model := pool.makers.get("autoencoder"):
            yield (
                f"The network was {model.architecture}, and followed the {model.recipe} recipe "
                f"with seed {model.seed}."
            )
        if errors := pool.makers.get("test errors"):
            yield (
                f"Its mean squared error per coordinate on the test models was {errors[0]:.3g} Å², "
                f"against {errors[1]:.3g} Å² for principal component analysis."
            )
    elif name := main_embedding(pool):
        yield f"The pool was mapped by {MAPS.get(name, name)}, from superposed C-alpha coordinates."


def _clusters(pool: Pool) -> Iterator[str]:
    origin = pool.column("cluster").origin if "cluster" in pool.columns else ""
    if found := re.match(r"Clusters in (\S+) with a radius of (\S+),", origin):
        space, radius = found.groups()
        within = f"{radius} Å of C-alpha RMSD" if space == "rmsd" else f"{radius} in {space} space"
        yield (
            f"Models were clustered by the method of Daura et al. (1999) within {within}, which "
            f"gave {counted(int(pool['cluster'].max()), 'cluster')}."
        )


def _truth(pool: Pool) -> Iterator[str]:
    if pool.native is not None and "gdt_ts" in pool.columns:
        yield (
            f"GDT_TS, GDT_HA, TM-score, lDDT and RMSD to {pool.native.name} were computed on "
            "C-alphas matched by sequence, and played no part in the ranking."
        )


def _program() -> str:
    return f"decoygui {version('decoygui')}"


def _clause(sentence: str) -> str:
    first = sentence[:1] if sentence[1:2].isupper() else sentence[:1].lower()
    return first + sentence[1:].rstrip(".")
