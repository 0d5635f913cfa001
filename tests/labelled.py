"""Made-up targets with labels: pieces of ubiquitin, whose bad models are swollen and rough."""

from dataclasses import replace

import numpy as np

from decoygui.amino_acids import ATOM_SLOTS, CA
from decoygui.columns import Better, Column, Role
from decoygui.io.pdb_writing import write_pdb
from decoygui.residues import Residues
from tests.pools import pool_of, random_sequence
from tests.ubiquitin import ubiquitin


def with_gdt(pool, gdt_ts):
    return pool.with_columns(Column("gdt_ts", np.array(gdt_ts, float), Role.LABEL, Better.HIGHER))


def labelled_pool(seed, count=12, length=30):
    """GDT_TS falls from 0.95 to 0.1 down the rows, and `energy` rises."""
    random = np.random.default_rng(seed)
    start = random.integers(76 - length + 1)
    gdt_ts = np.linspace(0.95, 0.1, count)
    wrong = (1 - gdt_ts)[:, None, None]
    noise = 0.2 * wrong * random.normal(size=(count, length, 3))
    pool = pool_of(
        ubiquitin()[start : start + length] * (1 + 0.15 * wrong) + noise, name=f"T{seed}"
    )
    pool = replace(pool, residues=Residues.single_chain(random_sequence(length, seed)))
    energy = Column("energy", random.normal(-100 * gdt_ts, 5), Role.SCORE, Better.LOWER)
    return with_gdt(pool, gdt_ts).with_columns(energy)


def labelled_pools(targets=6, **options):
    return [labelled_pool(seed, **options) for seed in range(targets)]


def write_model(path, residues, ca):
    atoms = np.full((1, len(residues), ATOM_SLOTS, 3), np.nan, np.float32)
    atoms[0, :, CA] = ca
    write_pdb(path, residues, atoms)


def write_target(folder, pool, table="truth.tsv", native=None):
    """The models go in a folder inside, with the table and the native beside it."""
    (folder / "models").mkdir(parents=True)
    for name, ca in zip(pool.models, pool.ca, strict=True):
        write_model(folder / "models" / name, pool.residues, ca)
    if table:
        separator = "\t" if table.endswith("tsv") else ","
        pool.table().drop(columns="pool").to_csv(folder / table, sep=separator, index=False)
    if native:
        write_model(folder / native, pool.residues, pool.ca[0] + 0.5)
    return folder
