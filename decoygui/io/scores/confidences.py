"""The confidences of AlphaFold and its kin, as columns."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from decoygui.arrays import Bools, Floats
from decoygui.columns import Better, Column, Role
from decoygui.io.scores.evidence import Sources
from decoygui.io.scores.predictors import Prediction, recognise
from decoygui.io.scores.remarks import PLDDT_IN_B
from decoygui.io.scores.side_files import DAMAGE, SideFiles, report_damage
from decoygui.io.scores.tokens import read_token_plddt
from decoygui.io.scores.vocabulary import meaning_of
from decoygui.jobs.job import Job

# Each predictor ranks by its own formula, so those scores have a column each.
_COLUMNS = {
    "ptm": ("ptm", "Predicted TM-score."),
    "iptm": ("iptm", "Predicted TM-score of the interfaces."),
    "ranking_score": ("af3_ranking_score", "AlphaFold 3's ranking score, which can pass 1."),
    "confidence_score": ("boltz_confidence_score", "Boltz's ranking score."),
    "aggregate_score": ("chai_aggregate_score", "Chai's ranking score."),
    "has_clash": ("has_clash", "1 where AlphaFold 3 found many clashing atoms."),
    "ligand_iptm": ("ligand_iptm", "Boltz's ipTM between ligands and the rest."),
    "protein_iptm": ("protein_iptm", "Boltz's ipTM between protein chains."),
}
_ORIGINS = dict(_COLUMNS.values()) | {
    "af2_ranking_plddt": "The mean pLDDT by which AlphaFold 2 ranks monomers.",
    "af2_ranking_score": "0.8 ipTM + 0.2 pTM, by which AlphaFold 2 ranks complexes.",
    "predictor_model": "Which of the predictor's sets of weights made the model.",
    "seed": "The predictor's random seed.",
    "sample": "The model's number among those of one seed or set of weights.",
}
_PAE = re.compile(rb'"pae": *\[\[')
_LEAST_PLDDT = 20  # a model with no residue above this has something else in its B column


def confidence_columns(
    sources: Sources, headers: Sequence[bytes], b_values: Floats | None, job: Job
) -> list[Column]:
    by_path = {path: recognise(path, sources.side_files, job) for path in set(sources.paths)}
    predictions = {row: each for row, path in enumerate(sources.paths) if (each := by_path[path])}
    writers = {
        header: header.removeprefix(PLDDT_IN_B).strip().decode()
        for header in set(headers)
        if header.startswith(PLDDT_IN_B)
    }
    if not predictions and not writers:
        return []

    known = np.array([header in writers for header in headers])
    known[list(predictions)] = True
    plddt = _plddt_in_b(b_values, known, len(sources.residues))
    numbers = _read_side_files(sources, predictions, plddt, job)
    columns = _plddt_columns(plddt)
    for name in sorted(numbers, key=list(_ORIGINS).index):
        meaning, values = meaning_of(name), numbers[name]
        if meaning.role == Role.DETAIL and (np.abs(values) < 2**53).all():
            values = values.astype(np.int64)
        columns.append(Column(name, values, meaning.role, meaning.better, origin=_ORIGINS[name]))

    predictors = np.array([writers.get(header, "") for header in headers], object)
    predictors[list(predictions)] = [each.predictor for each in predictions.values()]
    if predictors.any():
        origin = "The program whose file names or header the model has."
        columns.append(Column("predictor", predictors, Role.DETAIL, origin=origin))
    return columns


def _read_side_files(
    sources: Sources, predictions: dict[int, Prediction], plddt: Floats, job: Job
) -> dict[str, Floats]:
    """Each number by its column's name. Also fills the rows of `plddt` that B did not give."""
    files, damaged = sources.side_files, []
    numbers: dict[str, Floats] = defaultdict(lambda: np.full(len(plddt), np.nan))
    for row, prediction in predictions.items():
        job.check()
        found, path = {}, files.first_of(prediction.scores)
        try:
            found = _read_scores(files, path) if path else {}
            path = prediction.token_plddt
            if path in files and np.isnan(plddt[row]).all():
                plddt[row] = read_token_plddt(sources, row, path)
        except DAMAGE:
            damaged.append(path)
        for name, value in (found | prediction.numbers).items():
            numbers[name][row] = value if np.isfinite(value) else np.nan
    if damaged:
        report_damage(damaged, job)
    return numbers


def _read_scores(files: SideFiles, path: str) -> dict[str, float]:
    content = _without_pae(files.read(path)) if path.endswith(".json") else files.arrays(path)
    if nested := content.get("ptm_scores"):  # Chai's JSON
        content |= {"ptm": nested["complex_ptm"], "iptm": nested["interface_ptm"]}
    return {
        name: float(np.ravel(content[key])[0])
        for key, (name, _) in _COLUMNS.items()
        if content.get(key) is not None
    }


def _without_pae(data: bytes) -> Any:
    """ColabFold keeps the PAE with the scores, and parsing it would be most of the load."""
    if (start := _PAE.search(data)) and (end := data.find(b"]]", start.end())) > 0:
        data = data[: start.end()] + data[end:]
    return json.loads(data)


def _plddt_in_b(b_values: Floats | None, known: Bools, residue_count: int) -> Floats:
    """(models, residues) on 0-100. NaN for a model whose B values cannot be pLDDT after all."""
    if b_values is None:
        return np.full((len(known), residue_count), np.nan, np.float32)
    low, high = np.fmin.reduce(b_values, axis=1), np.fmax.reduce(b_values, axis=1)
    varies = known & (low >= 0) & (low < high)
    scales = [high <= 1, (high >= _LEAST_PLDDT) & (high <= 100)]
    scale = np.where(varies, np.select(scales, [100, 1], np.nan), np.nan)
    return b_values * scale[:, None].astype(np.float32)


def _plddt_columns(plddt: Floats) -> list[Column]:
    counts = (~np.isnan(plddt)).sum(axis=1)
    if not counts.any():
        return []
    mean = np.nansum(plddt, axis=1, dtype=float) / np.where(counts, counts, np.nan)
    origin = "The predictor's own estimate of lDDT, on 0-100"
    return [
        Column("plddt", mean.round(4), Role.SCORE, Better.HIGHER, origin=f"{origin}: the mean."),
        Column("plddt", plddt, Role.SCORE, Better.HIGHER, origin=f"{origin}."),
    ]
