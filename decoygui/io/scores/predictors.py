"""Telling which structure predictor wrote a model, and where its confidences lie, from names."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from decoygui.io.scores.cells import read_number
from decoygui.io.scores.names import without_ending
from decoygui.io.scores.sheets import read_sheets
from decoygui.io.scores.side_files import RANKING_TABLE, SideFiles, folder_of
from decoygui.jobs.job import Job

_COLABFOLD = re.compile(
    r"(?P<job>.+)_(un)?relaxed_(?P<run>(rank_\d+_|alphafold2|deepfold).*model_(?P<model>\d+)"
    r"(_seed_(?P<seed>\d+))?)"
)
_ALPHAFOLD2 = re.compile(r"(ranked_\d+_)?(un)?relaxed_(?P<run>model_\d.*)|ranked_(?P<rank>\d+)")
_ALPHAFOLD2_RUN = re.compile(r"model_(?P<model>\d+)(.*_pred_(?P<sample>\d+))?")
_ALPHAFOLD3_SAMPLE = re.compile(r"seed-(?P<seed>\d+)_sample-(?P<sample>\d+)(/.*|_)model$")
_NUMBERED = re.compile(r"(?P<job>.+)_model_(?P<sample>\d+)")
_CHAI = re.compile(r"pred\.(?P<run>model_idx_(?P<sample>\d+)|rank_\d+)")


@dataclass(frozen=True)
class Prediction:
    """The paths are where the predictor would put its files. Any of them can be missing."""

    predictor: str
    numbers: dict[str, float]  # what the names and the run's shared files tell, by column
    scores: tuple[str, ...] = ()  # of which the first that exists is read
    pae: tuple[str, ...] = ()
    token_plddt: str = ""


def recognise(path: str, files: SideFiles, job: Job) -> Prediction | None:
    folder = folder_of(path)
    name = path[len(folder) :]
    if "model" not in name and "rank" not in name:
        return None
    stem = without_ending(name)
    guesses = (guess(folder, stem, files, job) for guess in _PREDICTORS)
    return next((prediction for prediction in guesses if prediction), None)


def _colabfold(folder: str, stem: str, files: SideFiles, job: Job) -> Prediction | None:
    if not (name := _COLABFOLD.fullmatch(stem)):
        return None
    start, run = folder + name["job"], name["run"]
    scores = f"{start}_scores_{run}.json", f"{start}_unrelaxed_{run}_scores.json"
    return Prediction("ColabFold", _run_numbers(name), scores, pae=scores)


def _alphafold2(folder: str, stem: str, files: SideFiles, job: Job) -> Prediction | None:
    if not (name := _ALPHAFOLD2.fullmatch(stem)):
        return None
    order, ranking = files.parsed(folder + "ranking_debug.json", _read_ranking, job) or ([], {})
    run = name["run"]
    if run is None:
        if int(name["rank"]) >= len(order):
            return None
        run = order[int(name["rank"])]
    extras = files.parsed(folder + "iptm_ptm.json", _read_iptm_ptm, job) or {}
    numbers = _run_numbers(_ALPHAFOLD2_RUN.match(run)) | ranking.get(run, {}) | extras.get(run, {})
    return Prediction("AlphaFold 2", numbers, pae=(f"{folder}pae_{run}.json",))


def _alphafold3(folder: str, stem: str, files: SideFiles, job: Job) -> Prediction | None:
    if not stem.endswith("model"):
        return None
    start = folder + stem.removesuffix("model")
    summary = f"{start}summary_confidences.json"
    sample = _ALPHAFOLD3_SAMPLE.search(f"{folder.rsplit('/', 2)[-2] if folder else ''}/{stem}")
    if not sample and summary not in files:
        return None
    numbers = _run_numbers(sample)
    run_folders = (folder, folder_of(folder[:-1])) if sample else (folder,)
    job_name = stem.partition("seed-")[0].removesuffix("model")
    tables = (each + prefix + RANKING_TABLE for each in run_folders for prefix in (job_name, ""))
    if ranking := files.parsed(files.first_of(tables), _read_samples, job):
        # The model outside the samples' folders is a copy of the best one.
        own = sample and (int(sample["seed"]), int(sample["sample"]))
        key = own or max(ranking, key=ranking.__getitem__)
        if key in ranking:
            numbers = {"seed": key[0], "sample": key[1], "af3_ranking_score": ranking[key]}
    return Prediction("AlphaFold 3", numbers, (summary,), pae=(f"{start}confidences.json",))


def _alphafold_server(folder: str, stem: str, files: SideFiles, job: Job) -> Prediction | None:
    if not (name := _NUMBERED.fullmatch(stem)):
        return None
    start, end = folder + name["job"], f"{name['sample']}.json"
    summary, full = f"{start}_summary_confidences_{end}", f"{start}_full_data_{end}"
    if summary not in files and full not in files:
        return None
    return Prediction("AlphaFold 3", _run_numbers(name), (summary,), pae=(full,))


def _boltz(folder: str, stem: str, files: SideFiles, job: Job) -> Prediction | None:
    scores, plddt = f"{folder}confidence_{stem}.json", f"{folder}plddt_{stem}.npz"
    if not (name := _NUMBERED.fullmatch(stem)) or (scores not in files and plddt not in files):
        return None
    return Prediction("Boltz", _run_numbers(name), (scores,), (f"{folder}pae_{stem}.npz",), plddt)


def _chai(folder: str, stem: str, files: SideFiles, job: Job) -> Prediction | None:
    if not (name := _CHAI.fullmatch(stem)):
        return None
    run = name["run"]
    scores = f"scores.{run}.npz", f"scores.{run}.json", f"ranking_{run}.json"
    paths = tuple(folder + each for each in scores)
    return Prediction("Chai", _run_numbers(name), paths, pae=(f"{folder}pae.{run}.npy",))


_PREDICTORS = (_colabfold, _alphafold2, _alphafold3, _alphafold_server, _boltz, _chai)


def _run_numbers(name: re.Match[str] | None) -> dict[str, float]:
    found = name.groupdict() if name else {}
    columns = {"model": "predictor_model", "seed": "seed", "sample": "sample"}
    return {column: float(found[key]) for key, column in columns.items() if found.get(key)}


def _read_ranking(data: bytes) -> tuple[list[str], dict[str, dict[str, float]]]:
    """Monomers are ranked by mean pLDDT and complexes by 0.8 ipTM + 0.2 pTM."""
    content = json.loads(data)
    columns = {"plddts": "af2_ranking_plddt", "iptm+ptm": "af2_ranking_score"}
    ranking = {
        run: {column: float(value)}
        for key, column in columns.items()
        for run, value in content.get(key, {}).items()
    }
    return [str(run) for run in content["order"]], ranking


def _read_iptm_ptm(data: bytes) -> dict[str, dict[str, float]]:
    runs = json.loads(data).items()
    return {run: {key: float(each[key]) for key in ("ptm", "iptm")} for run, each in runs}


def _read_samples(data: bytes) -> dict[tuple[int, int], float]:
    """As AlphaFold 3 wrote it, or as a spreadsheet saved it again."""
    rows = next(read_sheets(Path(RANKING_TABLE), data)).rows
    headings = [[cell.casefold().replace(" ", "_") for cell in row] for row in rows]
    start = ["ranking_score" in row for row in headings].index(True)
    places = [headings[start].index(name) for name in ("seed", "sample", "ranking_score")]
    cells = [[row[place] for place in places] for row in rows[start + 1 :]]
    # No value here is grouped in thousands, so a comma is a decimal mark.
    numbers = [[read_number(cell.replace(",", "."), ".") for cell in row] for row in cells]
    if not np.isfinite(numbers).all():
        raise ValueError("a cell is not a number")
    return {(int(seed), int(sample)): score for seed, sample, score in numbers}
