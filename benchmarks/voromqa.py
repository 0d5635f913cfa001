"""A scorer's time for each model of 136 residues, against VoroMQA from Debian's voronota."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

import decoygui
from benchmarks.timing import REAL_DATA, report, seconds


def against_voromqa(method: str, repeats: int = 3) -> None:
    """VoroMQA reads a file, so the method is also timed from files."""
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(REAL_DATA / "pools/test/alphafold/mpt53_1lu4A/models.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        pool = decoygui.load(folder)
        command = ["voronota-voromqa", "-i", str(Path(folder) / pool.models[0])]
        theirs = seconds(lambda: subprocess.run(command, check=True, capture_output=True), 2)
        scoring = seconds(lambda: decoygui.rank(pool, method), repeats)
        whole = seconds(lambda: decoygui.rank(decoygui.load(folder), method), repeats)
    report(f"{method}, a loaded model", scoring / len(pool), "VoroMQA", theirs)
    report(f"{method}, a model from its file", whole / len(pool), "VoroMQA", theirs)
