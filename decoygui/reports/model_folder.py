"""The chosen models as files in a folder, with a table of them and scripts that open them."""

import re
from pathlib import Path

import numpy as np

from decoygui.arrays import Bools, Floats, Ints
from decoygui.columns import Column, Role
from decoygui.geometry.overlay import overlay
from decoygui.geometry.superposition import Motions, best_motions
from decoygui.io.models import GENERATED_REMARK
from decoygui.io.output import filling
from decoygui.io.pdb_writing import write_pdb
from decoygui.jobs.job import Job
from decoygui.pool import Pool
from decoygui.reports.formats import require_empty
from decoygui.reports.quality import quality_of
from decoygui.reports.records import Chosen, original_of
from decoygui.reports.rows import table_of
from decoygui.reports.scripts import NATIVE, chimerax_script, pymol_script
from decoygui.reports.tables import write_table

_VIEWABLE = (".pdb", ".cif")
_MOST_OPENED = 100  # by a script
_LONGEST_NAME = 80


def write_models(chosen: Chosen, folder: Path, superpose: bool, job: Job) -> None:
    """Several pools get a folder each. The files appear only once all of them are written."""
    require_empty(folder)
    with filling(folder) as draft:
        for place, (pool, rows) in enumerate(chosen, 1):
            own = draft / _safe("pool", place, len(chosen), pool.name) if chosen[1:] else draft
            own.mkdir(exist_ok=True)
            _fill(own, pool, rows, superpose, job)


def _fill(folder: Path, pool: Pool, rows: Ints, superpose: bool, job: Job) -> None:
    files, viewable, has_quality = [], [], False
    for place, row in enumerate(rows.tolist(), 1):
        name = re.sub(r"(?i)\.(pdb|ent|cif|out|silent|gz)\b", "", pool.models[row])
        stem = _safe("m", place, len(rows), name)
        original = None if superpose else original_of(pool, row)
        if original is not None:
            (folder / f"{stem}{original.ending}").write_bytes(original.header + original.body)
        shown = original.ending if original and original.ending in _VIEWABLE else ".pdb"
        if original is None or original.ending != shown:
            best = int(rows[0]) if superpose else None
            has_quality |= _write_rebuilt(folder / f"{stem}.pdb", pool, row, best)
        files.append(stem + (original.ending if original else shown))
        viewable.append(stem + shown)
        job.advance()

    viewable = viewable[:_MOST_OPENED]
    if superpose and (native := pool.native) is not None and native.mask.any():
        motion = _onto(pool, int(rows[0]), native.ca, native.mask)
        write_pdb(folder / NATIVE, native.residues, motion.apply(native.atoms[None]))
        viewable.append(NATIVE)
    for name, script in ("open.pml", pymol_script), ("open.cxc", chimerax_script):
        text = script(viewable, has_quality and superpose, superpose)
        (folder / name).write_text(text, encoding="ascii")
    listed = pool.take(rows).with_columns(Column("file", np.array(files, object), Role.DETAIL))
    write_table(table_of(listed), folder / "models.csv")


def _write_rebuilt(path: Path, pool: Pool, row: int, best: int | None) -> bool:
    """Write a model's heavy atoms, laid on `best` if given. Says whether B holds a quality."""
    atoms, quality = pool.atoms(np.array([row])), quality_of(pool, row)
    if best is not None:
        atoms = _onto(pool, best, pool.ca[row], pool.mask[row]).apply(atoms)
    remarks = [f"B is {quality.title}, from 0 to 100." if quality else "B holds nothing."]
    if pool.generated:
        remarks.append(GENERATED_REMARK.decode().removeprefix("REMARK "))
    b_values = None if quality is None else np.nan_to_num(100 * quality.values)
    write_pdb(path, pool.residues, atoms, "\n".join(remarks), b_values)
    return quality is not None


def _onto(pool: Pool, best: int, ca: Floats, mask: Bools) -> Motions:
    """The motion that lays the well-fitting core of these C-alphas on the best model."""
    laid = overlay(ca[None], mask[None], pool.ca[best], pool.mask[best])
    return best_motions(ca[None], mask[None], laid[0], mask)


def _safe(kind: str, place: int, count: int, name: str) -> str:
    """A name that is unique by its place, and means nothing to a shell, a viewer or a path."""
    plain = re.sub(r"[^A-Za-z0-9]+", "_", name)[-_LONGEST_NAME:].strip("_")
    return f"{kind}{place:0{len(str(count))}}_{plain}".rstrip("_")
