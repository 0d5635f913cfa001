"""Why `auto` put a model where it did, and where the model is probably wrong."""

from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats
from decoygui.pool import Pool
from decoygui.residues import Residues

# The column `from_NAME` holds what each of these adds to a model's predicted GDT_TS.
SIGNALS = {
    "local": "Local structure",
    "consensus": "Consensus",
    "weighted_consensus": "Likeness to the best-looking models",
}
DOUBTFUL_LDDT = 0.5

_SHORTEST_STRETCH = 3
_NOTICEABLE = 0.005


@dataclass(frozen=True)
class Explanation:
    summary: str
    effects: dict[str, float]  # GDT_TS gained or lost against the pool's mean, largest first
    doubtful: list[str]  # stretches such as A:M1-A:K6


def is_ranked_by_auto(pool: Pool) -> bool:
    """Its columns stay when the pool is ranked another way, but then they explain nothing."""
    if not {"score", "predicted_gdt_ts"} <= pool.columns.keys():
        return False
    return np.array_equal(pool["score"], pool["predicted_gdt_ts"], equal_nan=True)


def explain(pool: Pool, row: int) -> Explanation | None:
    """None unless the pool is ranked by `auto` and the model has a score."""
    if not is_ranked_by_auto(pool) or np.isnan(pool["score"][row]):
        return None
    found = {
        title: float(pool[f"from_{name}"][row])
        for name, title in SIGNALS.items()
        if f"from_{name}" in pool.columns and not np.isnan(pool[f"from_{name}"][row])
    }
    effects = dict(sorted(found.items(), key=lambda each: -abs(each[1])))
    low, high = pool["predicted_low"][row], pool["predicted_high"][row]
    sentences = [
        f"Predicted GDT_TS {pool['score'][row]:.2f} (90% interval {low:.2f} to {high:.2f}), with a "
        f"{pool['near_native_probability'][row]:.0%} chance of being near-native."
    ]
    for verb, sign in ("Raised", 1), ("Lowered", -1):
        if titles := [title for title, effect in effects.items() if sign * effect > _NOTICEABLE]:
            sentences.append(f"{verb} by: {'; '.join(titles)}.")
    if np.isnan(pool["local_gdt_ts"][row]):
        sentences.append("It was not on the shortlist, so its own structure was not judged.")
    lddt = pool.residue_columns["local_lddt"].values[row]
    return Explanation(" ".join(sentences), effects, doubtful_stretches(pool.residues, lddt))


def doubtful_stretches(residues: Residues, lddt: Floats) -> list[str]:
    stretches = []
    for chain in residues.chain_spans():
        edges = np.flatnonzero(np.diff(lddt[chain] < DOUBTFUL_LDDT, prepend=False, append=False))
        for start, stop in chain.start + edges.reshape(-1, 2):
            if stop - start >= _SHORTEST_STRETCH:
                stretches.append(f"{residues.label(start)}–{residues.label(stop - 1)}")
    return stretches
