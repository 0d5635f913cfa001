"""Loading real decoys, against gemmi, Biopython, and only reading the bytes.

Files are in the page cache for every contender, and the kernels are already compiled. Nothing else
is kept between loads. Pass the names of some parts to run only those.
"""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import gemmi
import numpy as np
from Bio.PDB import PDBParser

from benchmarks.timing import REAL_DATA, report, seconds
from decoygui.io import atom_table
from decoygui.io.loading import read_pools
from decoygui.jobs.job import Job

FILES = 2000
MANY = 60_000
ROSETTA = REAL_DATA / "formats" / "rosetta"
FULL_ATOM_SILENT = ROSETTA / "binary_abinitio_100" / "AbRelax.out"


def copies(texts: list[bytes], folder: Path, count: int, ending: str) -> list[Path]:
    folder.mkdir()
    paths = [folder / f"model_{index:06}{ending}" for index in range(count)]
    for index, path in enumerate(paths):
        if index < FILES:
            path.write_bytes(texts[index % len(texts)])
        else:
            os.link(paths[index % FILES], path)  # spares the disk several gigabytes
    return paths


def members(pool: str) -> list[bytes]:
    with tarfile.open(REAL_DATA / "pools" / pool / "models.tar.xz") as archive:
        return [archive.extractfile(member).read() for member in archive]


def load(path: Path, count: int) -> None:
    atom_table._known_layouts.clear()
    loaded = read_pools([path], Job())
    assert [len(pool) for pool in loaded.pools] == [count] and not loaded.skipped


def gemmi_loop(paths: list[Path]) -> None:
    for path in paths:
        model = gemmi.read_structure(str(path))[0]
        np.array([residue["CA"][0].pos.tolist() for chain in model for residue in chain])


def biopython_loop(paths: list[Path]) -> None:
    parser = PDBParser(QUIET=True)
    for path in paths:
        np.array([residue["CA"].coord for residue in parser.get_structure("", path).get_residues()])


def pdb_folders(scratch: Path) -> None:
    kinds = {
        "CASP models of 166 residues": members("test/casp/T0644"),
        "Rosetta models with hydrogens and energies": [
            (ROSETTA / "pdb" / "1qys_centroid_0001.pdb").read_bytes()
        ],
    }
    for number, (kind, texts) in enumerate(kinds.items()):
        paths = copies(texts, scratch / f"pdb{number}", FILES, ".pdb")
        ours = seconds(lambda paths=paths: load(paths[0].parent, FILES), 5)
        report(f"{FILES} {kind}", ours, "gemmi", seconds(lambda paths=paths: gemmi_loop(paths), 2))
        tenth = seconds(lambda paths=paths: biopython_loop(paths[::10]), 1)
        report(f"{FILES} {kind}", ours, "Biopython, from a tenth of them", 10 * tenth)


def mmcif_folder(scratch: Path) -> None:
    texts = [path.read_bytes() for path in sorted(REAL_DATA.glob("formats/alphafold3/*/*/*.cif"))]
    paths = copies(texts, scratch / "mmcif", FILES // 2, ".cif")
    ours = seconds(lambda: load(paths[0].parent, len(paths)))
    report(f"{len(paths)} mmCIF files", ours, "gemmi", seconds(lambda: gemmi_loop(paths), 2))


def repeated(source: Path, path: Path, times: int) -> Path:
    text = source.read_bytes()
    with path.open("wb") as file:
        file.writelines(text for _ in range(times))
    return path


def silent_file(scratch: Path) -> None:
    path = repeated(FULL_ATOM_SILENT, scratch / "decoys.out", 100)

    def read_in_pieces() -> None:
        with path.open("rb", buffering=0) as file:
            while file.read(2**20):
                pass

    ours = seconds(lambda: load(path, 10_000), 5)
    for peer, read in (("read_bytes", path.read_bytes), ("1 MB reads", read_in_pieces)):
        theirs = seconds(read, 5)
        print(
            f"10000 binary silent records: {ours:.4g} s; {peer}: {theirs:.4g} s; "
            f"{ours / theirs:.2f}x the time"
        )


def memory(scratch: Path) -> None:
    """The peak of a whole process, Python and its libraries included."""
    text = (ROSETTA / "torsion_centroid" / "S_00000001.pdb").read_bytes()
    inputs = {
        "PDB files": copies([text], scratch / "many", MANY, ".pdb")[0].parent,
        "silent records": repeated(FULL_ATOM_SILENT, scratch / "many.out", MANY // 100),
    }
    program = (
        "import sys, time, decoygui; start = time.perf_counter(); decoygui.load(sys.argv[1]); "
        "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]; "
        "print(f'{int(peak) * 1024 / 1e6:.0f} MB, {time.perf_counter() - start:.2f} s')"
    )
    for kind, path in inputs.items():
        result = subprocess.check_output([sys.executable, "-c", program, path], text=True)
        print(f"{MANY} {kind} of 107 residues: {result}", end="")


def designs(scratch: Path) -> None:
    """A pool for each model: ten times the designs should take ten times as long."""
    text = (ROSETTA / "binary_mixed_lengths" / "in.silent").read_text()
    header, _, rest = text.partition("ANNOTATED_SEQUENCE: ")
    start = header.rindex("SCORE:")
    annotated, _, lines = rest[: rest.index("\nSCORE:") + 1].partition(" ")
    target = re.sub(r"\[.*?\]", "", annotated)[72:]
    random = np.random.default_rng(0)
    for count in (300, 3000):
        binders = ("".join(random.choice(list("ADEFIKLQRSTV"), 72)) for _ in range(count))
        records = (f"{header[start:]}ANNOTATED_SEQUENCE: {b}{target} {lines}" for b in binders)
        path = scratch / f"designs{count}.out"
        path.write_text(header[:start] + "".join(records))
        took = seconds(lambda path=path: read_pools([path], Job()), 1 + (count < 1000))
        print(f"{count} designs of 222 residues, each a pool: {took:.3g} s")


PARTS = {
    "designs": designs,
    "pdb": pdb_folders,
    "mmcif": mmcif_folder,
    "silent": silent_file,
    "memory": memory,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder))
