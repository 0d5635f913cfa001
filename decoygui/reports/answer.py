"""The opening of a pool's report: which models to take, why, and how far to trust them."""

import numpy as np

from decoygui.arrays import Ints
from decoygui.pool import Pool
from decoygui.reports import figures
from decoygui.reports.document import Block, Pick, Text
from decoygui.reports.methods import title_of
from decoygui.reports.order import NO_CONSENSUS, is_ranked_by_itself, method_of
from decoygui.reports.pictures import pictures
from decoygui.reports.quality import Quality, quality_of
from decoygui.scoring.explanation import (
    DOUBTFUL_LDDT,
    Explanation,
    doubtful_stretches,
    explain,
    is_ranked_by_auto,
)
from decoygui.scoring.verdicts import verdicts
from decoygui.wording import number

GENERATED = (
    "These decoys were generated from a known structure. They show the program at work, and are "
    "no evidence of how well it selects among real predictions."
)
ONLY_AN_ORDER = (
    "This method only puts the models in order. It cannot say whether any of them is near-native, "
    "so the best may still be wrong."
)
_MOST_STRETCHES = 8


def answer(pool: Pool, picks: Ints, possible_native: str | None) -> list[Block]:
    method = title_of(method_of(pool))
    if not len(picks):
        if np.isfinite(pool["score"]).any():
            return [Text("Every model that has a score is rejected.", "warning")]
        return [Text(f"No model could be scored by {method}. Rank by another method.", "warning")]
    blocks: list[Block] = [Text(f"The top pick by {method} is {pool.models[picks[0]]}.", "answer")]
    blocks += [Text(text, "warning") for text in cautions(pool)]
    if possible_native and pool.native is None and possible_native in pool.models:
        text = f"{possible_native} looks like the experimental structure, but is ranked as a decoy."
        blocks.append(Text(text, "warning"))
    flags = pool["near_native"]
    if count := int(np.sum(flags == 1)):
        blocks.append(Text(f"Models that look near-native: {count:,} of {len(pool):,}."))

    qualities = [quality_of(pool, row) for row in picks]
    reasons = [explain(pool, row) for row in picks]
    effects = [abs(effect) for each in reasons if each for effect in each.effects.values()]
    drawn = pictures(pool, picks, [each.values if each else None for each in qualities])
    for row, picture, quality, why in zip(picks, drawn, qualities, reasons, strict=True):
        blocks.append(
            Pick(
                int(pool["rank"][row]),
                pool.models[row],
                picture,
                figures.profile(quality.values, pool.residues) if quality else None,
                _lines(pool, row, quality, why),
                why.effects if why else {},
                max([*effects, 0.01]),
            )
        )
    return [*blocks, Text(_legend(qualities, bool(effects)), "note")]


def cautions(pool: Pool) -> list[str]:
    """The plain statements that a reader must not miss."""
    texts = [GENERATED] if pool.generated else []
    if is_ranked_by_auto(pool):
        return texts + [verdict.text for verdict in verdicts(pool)]
    flags = pool["near_native"]
    if is_ranked_by_itself(pool):
        return [*texts, NO_CONSENSUS]
    if np.isnan(flags).all():
        texts.append(ONLY_AN_ORDER)
    elif not (flags == 1).any():
        texts.append("No model looks near-native.")
    if (tied := int(np.sum(pool["score"][pool.distinct] == np.nanmax(pool["score"])))) > 1:
        texts.append(f"The top {tied:,} models have the same score, so their order means nothing.")
    return texts


def _lines(pool: Pool, row: int, quality: Quality | None, why: Explanation | None) -> list[str]:
    lines = [why.summary if why else _standing(pool, row)]
    if quality is not None:
        stretches = doubtful_stretches(pool.residues, quality.values)
        more = len(stretches) - _MOST_STRETCHES
        where = ", ".join(stretches[:_MOST_STRETCHES]) + (f" and {more} more" if more > 0 else "")
        lines.append(
            f"Probably wrong at {where}, where {quality.title} is under {DOUBTFUL_LDDT:.0%}."
            if where
            else f"No stretch of the chain looks wrong by {quality.title}."
        )
    if (absent := int(np.sum(~pool.mask[row]))) > 0:
        lines.append(f"It lacks {absent:,} of the pool's {len(pool.residues):,} residues.")
    measures = {"gdt_ts": "GDT_TS {:.2f}", "tm_score": "TM-score {:.2f}", "rmsd": "RMSD {:.1f} Å"}
    if pool.native is not None and measures.keys() <= pool.columns.keys():
        truth = ", ".join(text.format(pool[name][row]) for name, text in measures.items())
        lines.append(f"Measured against the native: {truth}.")
    if "note" in pool.columns and pool["note"][row]:
        lines.append(f"Note: {pool['note'][row]}")
    return lines


def _standing(pool: Pool, row: int) -> str:
    score, median = pool["score"][row], np.nanmedian(pool["score"])
    text = f"Score {number(score)}, where the pool's median is {number(median)}."
    flag = {1: " It looks near-native.", 0: " It does not look near-native."}
    return text + flag.get(pool["near_native"][row], "")


def _legend(qualities: list[Quality | None], has_effects: bool) -> str:
    titles = " or ".join(dict.fromkeys(each.title for each in qualities if each))
    parts = [
        "The structures are laid on the top pick." if len(qualities) > 1 else "",
        f"Colours and the plots along the chain show {titles}, from red (0) to blue (1)."
        if titles
        else "Colours run from blue at the N-terminus to red at the C-terminus.",
        "Bars show the GDT_TS that each signal adds to the pool's mean." if has_effects else "",
    ]
    return " ".join(filter(None, parts))
