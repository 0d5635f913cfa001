"""The ranking report: the answer first, and then the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from matplotlib import style

from decoygui.arrays import Ints
from decoygui.io.loading import Loaded
from decoygui.io.sources import Skipped
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.reports import figures
from decoygui.reports.answer import GENERATED, ONLY_AN_ORDER, answer
from decoygui.reports.codes import main_embedding
from decoygui.reports.document import MOST_ROWS, Block, Document, Figure, Heading, Table, Text
from decoygui.reports.methods import MAPS, methods_of_all, methods_paragraph
from decoygui.reports.order import best_first, top_rows
from decoygui.reports.rows import table_of
from decoygui.scoring.verdicts import TopFewAlike, UnlikeTraining, verdicts
from decoygui.wording import counted

MOST_DESCRIBED = 24  # pools that get a section; the overview lists the others too

# Paper has room for few columns, so these come first.
_TELLING = (
    *("rank", "model", "score", "near_native", "flag", "near_native_probability", "gdt_ts", "rmsd"),
    *("cluster", "consensus", "local_gdt_ts", "plddt", "reconstruction_error", "note"),
)
_IN_BRIEF = {TopFewAlike: "top few alike", UnlikeTraining: "unlike the training data"}
_MOST_CLUSTERS = 100
_AXIS_NAMES = {"autoencoder": "Latent axis", "pca": "Principal component"}


@style.context("default")  # whatever the user has set for plots of their own
def ranking_report(loaded: Loaded, clusters: Sequence[pd.DataFrame], job: Job) -> Document:
    """`clusters` has the table of clusters of each of the first `MOST_DESCRIBED` pools."""
    pools = loaded.pools
    described, is_alone = pools[:MOST_DESCRIBED], len(pools) == 1
    blocks: list[Block] = [] if is_alone else list(_overview(pools))
    job.stage("Drawing the report", len(described))
    for pool, own_clusters in zip(described, clusters, strict=True):
        picks = top_rows(pool, 5 if len(pools) <= 2 else 3 if len(pools) <= 6 else 1)
        blocks.append(Heading("Top picks" if is_alone else pool.name))
        blocks += answer(pool, picks, loaded.natives.get(pool.name))
        for block in _evidence(pool, picks, own_clusters, max(100, MOST_ROWS // len(described))):
            blocks.append(Heading(block.text) if is_alone and isinstance(block, Heading) else block)
        job.advance()
    blocks += [*_skipped(loaded.skipped), Heading("Methods")]
    blocks += [] if is_alone else [Text(methods_of_all(pools))]
    blocks += [Text(methods_paragraph(pool)) for pool in described]

    first, kind = pools[0], "generated model" if all(p.generated for p in pools) else "model"
    size = counted(sum(map(len, pools)), kind)
    size += f" of {counted(len(first.residues), 'residue')}" if is_alone else ""
    title = first.name if is_alone else counted(len(pools), "pool")
    return Document(title, f"Ranking report · {size} · {date.today()}", blocks)


def _overview(pools: Sequence[Pool]) -> Iterator[Block]:
    yield Heading("Top picks")
    if generated := sum(pool.generated for pool in pools):
        yield Text(f"Generated pools: {generated:,} of {len(pools):,}. {GENERATED}", "warning")
    table = _filled(pd.DataFrame(map(_top_pick, pools[:MOST_ROWS])))
    if "near_native" not in table:
        yield Text(ONLY_AN_ORDER, "warning")
    yield Table.of(table, "pool", len(pools), printed=200)
    if len(pools) > MOST_DESCRIBED:
        yield Text(f"Only the first {MOST_DESCRIBED} pools are described below.", "note")


def _top_pick(pool: Pool) -> dict[str, object]:
    best = best_first(pool)[0]
    names = ("score", "near_native", "gdt_ts")
    kinds = {type(verdict) for verdict in verdicts(pool)}
    cautions = [words for kind, words in _IN_BRIEF.items() if kind in kinds]
    return {
        "pool": pool.name,
        "models": len(pool),
        **{name: pool[name][best] if name in pool.columns else np.nan for name in names},
        "top_pick": "" if np.isnan(pool["score"][best]) else pool.models[best],
        "cautions": "; ".join(["generated"] * pool.generated + cautions),
    }


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that are empty."""
    return table.loc[:, (table.notna() & (table.astype("string") != "")).any()]


def _evidence(pool: Pool, picks: Ints, clusters: pd.DataFrame, most_rows: int) -> Iterator[Block]:
    yield Heading("Ranking", 2)
    yield _ranking(pool, most_rows)
    ranks, scores = pool["rank"][picks], pool["score"]
    if name := main_embedding(pool):
        yield Heading("Landscape", 2)
        axis = _AXIS_NAMES.get(name, "Axis")
        sampled = len(pool) > figures.MOST_POINTS
        yield Figure(
            figures.landscape(pool.embeddings[name], scores, picks, ranks, axis),
            f"Each dot is a model, placed by {MAPS.get(name, name)}: similar structures lie close "
            "together. The top picks are numbered by rank."
            + (f" A random {figures.MOST_POINTS:,} are drawn." if sampled else ""),
        )
    yield from _errors(pool, picks)
    if len(clusters):
        yield Heading("Clusters", 2)
        share = clusters["size"].iloc[0] / len(pool)
        text = f"{counted(len(clusters), 'cluster')}. The largest holds {share:.0%} of the models."
        if len(picks):
            text += f" The top pick is in cluster {pool['cluster'][picks[0]]}."
        yield Text(text)
        shown = clusters.drop(columns="pool").head(_MOST_CLUSTERS)
        yield Table.of(shown, "cluster", len(clusters), printed=8)
    if pool.native is not None and "gdt_ts" in pool.columns and len(picks):
        truth = pool["gdt_ts"]
        best = np.argmax(np.nan_to_num(truth))
        place = pool["rank"][best]
        yield Heading("Against the native", 2)
        yield Figure(
            figures.against_truth(scores, truth, picks, ranks),
            f"The top pick has a GDT_TS of {truth[picks[0]]:.2f} to {pool.native.name}. The pool's "
            f"best, {pool.models[best]}, has {truth[best]:.2f} and is ranked {place:,}.",
        )


def _ranking(pool: Pool, most_rows: int) -> Table:
    """The best models, where those with a flag or a note are never crowded out."""
    order, marked = best_first(pool), np.zeros(len(pool), bool)
    for name in {"flag", "note"} & pool.columns.keys():
        marked |= pool[name] != ""
    is_kept = marked[order] | (np.arange(len(pool)) < most_rows // 2)
    rows = order[np.argsort(~is_kept, kind="stable")[:most_rows]]
    table = _filled(table_of(replace(pool, residue_columns={}).take(rows)).drop(columns="pool"))
    names = [
        name
        for name in dict.fromkeys([*_TELLING, *table.columns])
        if name in table and not name.startswith("from_")  # the picks' bars show those
    ]
    return Table.of(table[names], "model", len(pool), printed=20)


def _errors(pool: Pool, picks: Ints) -> Iterator[Block]:
    name = "reconstruction_error"
    if name not in pool.columns or name not in pool.residue_columns:
        return
    present = np.maximum(pool.mask.sum(axis=0), 1)
    by_residue = np.nansum(pool.residue_columns[name].values, axis=0) / present
    yield Heading("Errors", 2)
    yield Figure(
        figures.errors(pool[name], picks, by_residue, pool.residues),
        "How well the autoencoder rebuilds each model (left; orange lines are the top picks) and "
        "each residue (right), as the mean squared error per coordinate. A large error says that "
        "something is unusual within the pool, and not that it is wrong.",
    )


def _skipped(skipped: Sequence[Skipped]) -> Iterator[Block]:
    if skipped:
        yield Heading("Skipped files")
        rows = [(each.source, each.reason) for each in skipped[:MOST_ROWS]]
        yield Table.of(pd.DataFrame(rows, columns=["file", "reason"]), "file", len(skipped))
