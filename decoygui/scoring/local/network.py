"""Running the shipped networks. They are exported from Keras to ONNX, which starts faster."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.jobs.job import Job
from decoygui.jobs.threads import spread
from decoygui.pool import Pool
from decoygui.scoring.local.packing import PACKING, packing
from decoygui.scoring.local.surroundings import FEWEST_RESIDUES, sequence_codes, surroundings

NETWORK = Path(__file__).parents[2] / "resources" / "local.onnx"
# Predicted lDDT and GDT_TS, the share of residues that a native would show, and the sequence's
# log-odds in this structure.
OUTPUTS = "lddt", "gdt_ts", "ordered", "fit", *PACKING

_CHUNK_RESIDUES = 2000


@dataclass(frozen=True, eq=False)
class Judgement:
    """NaN for an absent residue, and for a model that is too short."""

    whole: Floats  # (models, OUTPUTS) means over a model's residues
    residue_lddt: Floats  # (models, residues)

    @property
    def signals(self) -> dict[str, Floats]:
        """`OUTPUTS` by name, scaled by the share of the pool's residues that each model has."""
        coverage = np.isfinite(self.residue_lddt).mean(axis=1)
        return dict(zip(OUTPUTS, self.whole.T * coverage, strict=True))


def judge(pool: Pool, rows: Ints, job: Job) -> Judgement:
    """Each model is judged alone, so its result does not depend on the others."""
    session, (letters, places) = _session(), sequence_codes(pool.residues)
    whole = np.full((len(rows), len(OUTPUTS)), np.nan)
    local = np.full((len(rows), len(letters)), np.nan, np.float32)

    def judge_some(part: slice) -> None:
        for at, atoms in enumerate(pool.atoms(rows[part]), part.start):
            has = pool.mask[rows[at]]
            if (count := int(has.sum())) >= FEWEST_RESIDUES:
                model = atoms[has], letters[has], places[has]
                seen, members = surroundings(*model), np.full((1, count), 1 / count, np.float32)
                more = {"packing": packing(*model, seen.neighbours), "members": members}
                local[at, has], (whole[at],) = session.run(None, seen._asdict() | more)

    job.stage("Judging each residue's surroundings", len(rows))
    spread(judge_some, len(rows), 1 + _CHUNK_RESIDUES // len(letters), job)
    return Judgement(whole, local)


@cache
def _session() -> Any:
    # ONNX Runtime reports to its makers unless this is set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the threads take a model each instead
    return onnxruntime.InferenceSession(NETWORK, options, ["CPUExecutionProvider"])
