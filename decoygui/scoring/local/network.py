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
from decoygui.scoring.local.surroundings import FEWEST_RESIDUES, sequence_codes, surroundings

NETWORK = Path(__file__).parents[2] / "resources" / "local.onnx"

_CHUNK_RESIDUES = 2000


@dataclass(frozen=True, eq=False)
class Judgement:
    """NaN for an absent residue, and for a model that is too short."""

    whole: Floats  # (models, 3) `signals`, scaled by the share of the pool's residues in the model
    residue_lddt: Floats  # (models, residues)

    @property
    def signals(self) -> dict[str, Floats]:
        """Predicted lDDT and GDT_TS, and the sequence's log-odds per residue in this structure."""
        return dict(zip(("lddt", "gdt_ts", "fit"), self.whole.T, strict=True))


def judge(pool: Pool, rows: Ints, job: Job) -> Judgement:
    """Each model is judged alone, so its result does not depend on the others."""
    session, (letters, places) = _session(), sequence_codes(pool.residues)
    whole = np.full((len(rows), 3), np.nan)
    local = np.full((len(rows), len(letters)), np.nan, np.float32)

    def judge_some(part: slice) -> None:
        for at, atoms in enumerate(pool.atoms(rows[part]), part.start):
            has = pool.mask[rows[at]]
            if (count := int(has.sum())) >= FEWEST_RESIDUES:
                inputs = surroundings(atoms[has], letters[has], places[has])._asdict()
                inputs["members"] = np.full((1, count), 1 / count, np.float32)
                local[at, has], means = session.run(None, inputs)
                whole[at] = means[0] * count / len(letters)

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
