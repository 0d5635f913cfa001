"""Targets of very different shapes and formats, put together from decoys of one small protein.

Each is a folder with native.pdb and the models. They serve for timing only.
"""

import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gemmi
import numpy as np

import decoygui
from benchmarks.generated import PAPER_NATIVES, bent, generated_pool, kept, multiplied_pool
from decoygui.amino_acids import CA
from decoygui.geometry.generation.backbone import BACKBONE_ATOMS
from decoygui.geometry.superposition import best_motions
from decoygui.io.generated import PdbText, SilentText
from decoygui.residues import Residues

_SPACING = 32  # angstroms between domains


@dataclass(frozen=True)
class Shape:
    models: int
    residues: int
    format: str  # pdb, cif, silent, or an archive of PDB files: gztar or zip
    chains: int = 1

    def __str__(self) -> str:
        chains = f", {self.chains} chains" if self.chains > 1 else ""
        return f"{self.models:,} x {self.residues:,}{chains}, {self.format}"


SHAPES = {
    "few": Shape(20, 99, "pdb"),
    "short": Shape(20_000, 30, "silent"),
    "long": Shape(300, 2000, "cif"),
    "complex": Shape(1000, 396, "gztar", chains=4),
    "zipped": Shape(3000, 99, "zip"),
    "many": Shape(600_000, 99, "pdb"),  # 25 GB
}


def target_folder(shape: Shape) -> Path:
    name = f"shape_{shape.models}_{shape.residues}_{shape.chains}_{shape.format}"
    return kept(name, lambda folder: _write(shape, folder))


@cache
def _domains() -> tuple[str, np.ndarray, np.ndarray]:
    """A sequence, its native's backbone, and those of decoys superposed on it."""
    pool = decoygui.load(generated_pool("1hhp", 3000, "silent"), PAPER_NATIVES / "1hhp.pdb")
    motions = best_motions(pool.ca, pool.mask, pool.native.ca, pool.native.mask)
    decoys = motions.apply(pool.atoms(np.arange(len(pool))))
    return (
        pool.residues.sequence,
        pool.native.atoms[:, :BACKBONE_ATOMS],
        decoys[:, :, :BACKBONE_ATOMS],
    )


def _write(shape: Shape, folder: Path) -> None:
    sequence, native, decoys = _domains()
    count, length = -(-shape.residues // len(sequence)), shape.residues // shape.chains
    places = _SPACING * np.array(list(np.ndindex(6, 2, 2)))[:count, None, None] - native[0, CA]
    residues = Residues(
        (sequence * count)[: shape.residues],
        np.repeat(np.array(list("ABCD"[: shape.chains]), object), length),
        np.tile(np.arange(1, length + 1), shape.chains),
        np.full(shape.residues, "", object),
    )

    def joined(domains: np.ndarray) -> np.ndarray:
        return np.concatenate(domains + places)[: shape.residues]

    random, pdb, models = np.random.default_rng(0), PdbText(residues), folder / "models"
    (folder / "native.pdb").write_text(pdb.of(joined(native)))
    if shape == SHAPES["many"]:
        models.symlink_to(multiplied_pool("1hhp", shape.models // 10, 10))
        return
    backbones = {
        f"model_{row:05}": bent(
            joined(decoys[random.integers(len(decoys), size=count)]), 1, random
        )[0]
        for row in range(shape.models)
    }
    if shape.format == "silent":
        silent = SilentText(residues)
        records = (silent.of(backbone, tag) for tag, backbone in backbones.items())
        models.with_suffix(".silent").write_text(silent.header + "".join(records))
        return
    models.mkdir()
    for tag, backbone in backbones.items():
        if shape.format == "cif":
            document = gemmi.read_pdb_string(pdb.of(backbone)).make_mmcif_document()
            document.write_file(str(models / f"{tag}.cif"))
        else:
            (models / f"{tag}.pdb").write_text(pdb.of(backbone))
    if shape.format in ("gztar", "zip"):
        shutil.make_archive(str(models), shape.format, models)
        shutil.rmtree(models)
