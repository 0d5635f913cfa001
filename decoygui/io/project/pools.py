"""A pool's arrays, columns, native and trained models in a project."""

from dataclasses import replace

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS
from decoygui.columns import Better, Column, Role
from decoygui.io.project.archive import Facts, Reader, Writer, require
from decoygui.io.saved import Saved
from decoygui.native import Native
from decoygui.pool import Pool
from decoygui.residues import Residues


def write_pool(writer: Writer, pool: Pool) -> Facts:
    """All but its originals. Its makers are `Saved`."""
    native, columns = pool.native, [*pool.columns.values(), *pool.residue_columns.values()]
    return {
        "name": pool.name,
        "generated": pool.generated,
        "selection": pool.selection,
        "residues": residue_facts(pool.residues),
        **{name: writer.shared(getattr(pool, name)) for name in ("models", "ca", "mask")},
        "columns": [vars(each) | {"values": writer.shared(each.values)} for each in columns],
        "embeddings": {name: writer.shared(codes) for name, codes in pool.embeddings.items()},
        "native": native
        and {
            "name": native.name,
            "residues": residue_facts(native.residues),
            "atoms": writer.shared(native.atoms),
            "match": writer.shared(native.match),
        },
        "makers": {
            name: vars(saved) | {"arrays": {k: writer.shared(v) for k, v in saved.arrays.items()}}
            for name, saved in pool.makers.items()
        },
    }


def read_pool(reader: Reader, facts: Facts) -> Pool:
    residues, models = residues_from(facts["residues"]), reader.array(facts["models"])
    shape = len(models), len(residues)
    ca, mask = reader.array(facts["ca"], *shape, 3), reader.array(facts["mask"], *shape)
    require(min(shape) > 0 and (ca.ndim, mask.ndim, mask.dtype.kind) == (3, 2, "b"))
    pool = Pool(
        facts["name"],
        residues,
        models,
        np.ascontiguousarray(ca, np.float32),
        np.ascontiguousarray(mask),
        embeddings={k: reader.array(name, len(models)) for k, name in facts["embeddings"].items()},
        native=facts["native"] and _native(reader, facts["native"], len(residues)),
        generated=facts["generated"],
        selection=facts["selection"],
    )
    pool = pool.with_columns(*(_column(reader, each, shape) for each in facts["columns"]))
    return replace(pool, makers={k: _saved(reader, each) for k, each in facts["makers"].items()})


def residue_facts(residues: Residues) -> Facts:
    lists = {name: getattr(residues, name).tolist() for name in ("chains", "numbers", "insertions")}
    return {"sequence": residues.sequence, **lists}


def residues_from(facts: Facts) -> Residues:
    chains, insertions = np.array(facts["chains"], object), np.array(facts["insertions"], object)
    residues = Residues(facts["sequence"], chains, np.array(facts["numbers"], int), insertions)
    require(chains.shape == insertions.shape == residues.numbers.shape == (len(residues),))
    return residues


def _column(reader: Reader, facts: Facts, shape: tuple[int, int]) -> Column:
    values = reader.array(facts["values"])
    require(values.shape in (shape[:1], shape))
    role, better = Role(facts["role"]), Better(facts["better"])
    return Column(facts["name"], values, role, better, facts["unit"], facts["origin"])


def _native(reader: Reader, facts: Facts, length: int) -> Native:
    residues, match = residues_from(facts["residues"]), reader.array(facts["match"], length)
    require(((match >= -1) & (match < len(residues))).all())
    atoms = reader.array(facts["atoms"], len(residues), ATOM_SLOTS, 3)
    return Native(facts["name"], residues, atoms, match)


def _saved(reader: Reader, facts: Facts) -> Saved:
    arrays = {key: reader.array(name) for key, name in facts["arrays"].items()}
    return Saved(facts["kind"], facts["facts"], arrays)
