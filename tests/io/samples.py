"""Small structure files, written without the package's help."""

import io
import string
import struct
import tarfile
import zipfile

import numpy as np
from Bio.SeqUtils import seq3

from decoygui.io.loading import read_pools
from decoygui.jobs.job import Job
from tests.pools import random_chain

SEQUENCE = "MKVLAGDEWFHIPQRSTYNCAKLEGMDVRI"
_OFFSETS = {"N": (-1.2, 0.8, 0), "CA": (0, 0, 0), "C": (1.3, 0.8, 0), "O": (1.3, 2.0, 0)}
_ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"


def chain(seed=0, length=None):
    return random_chain(length or len(SEQUENCE), seed).round(3)


def backbone(ca):
    return (ca[:, None] + np.array(list(_OFFSETS.values()))).round(3)


def atom(name, residue, number, xyz, chain="A", record="ATOM", altloc=" ", insertion=" "):
    x, y, z = xyz
    return (
        f"{record:<6}    1  {name:<3}{altloc}{residue:<4}{chain}{number:4}{insertion}   "
        f"{x:8.3f}{y:8.3f}{z:8.3f}  1.00 50.00           {name[0]}\n"
    )


def pdb_text(ca, sequence=SEQUENCE, numbers=None, chain="A"):
    numbers = range(1, len(ca) + 1) if numbers is None else numbers
    return "".join(
        atom(name, seq3(letter).upper(), number, xyz, chain)
        for letter, number, atoms in zip(sequence, numbers, backbone(ca), strict=True)
        for name, xyz in zip(_OFFSETS, atoms, strict=True)
    )


def ensemble_text(models):
    return "".join(f"MODEL {n:8}\n{pdb_text(ca)}ENDMDL\n" for n, ca in enumerate(models, 1))


def mmcif_text(models):
    items = "group_PDB label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x Cartn_y"
    items += " Cartn_z auth_seq_id pdbx_PDB_model_num"
    rows = [
        f"ATOM {name} {seq3(letter).upper()} A {index} {x:.3f} {y:.3f} {z:.3f} {index + 10} {model}"
        for model, ca in enumerate(models, 1)
        for index, (letter, atoms) in enumerate(zip(SEQUENCE, backbone(ca), strict=True), 1)
        for name, (x, y, z) in zip(_OFFSETS, atoms, strict=True)
    ]
    header = ["data_model", "loop_", *(f"_atom_site.{item}" for item in items.split())]
    return "\n".join([*header, *rows, "#\n"])


def encoded(points):
    data = struct.pack(f"<{np.size(points)}f", *np.ravel(points))
    triples = (int.from_bytes(data[at : at + 3], "little") for at in range(0, len(data), 3))
    return "".join(_ALPHABET[value >> shift & 63] for value in triples for shift in (0, 6, 12, 18))


def silent_header(sequence=SEQUENCE):
    return f"SEQUENCE: {sequence}\nSCORE: score rms description\n"


def silent_record(tag, ca, extra=(), binary=True):
    if binary:
        lines = [f"L{encoded(atoms)}" for atoms in backbone(ca)]
    else:
        lines = [
            f"{index:4} H  -60.000 -45.000 180.000 {x:9.3f} {y:9.3f} {z:9.3f}"
            for index, (x, y, z) in enumerate(ca, 1)
        ]
    return "".join(f"{line} {tag}\n" for line in ["SCORE: -10.5 2.5", *extra, *lines])


def silent_text(models, binary=True):
    records = (silent_record(f"S_{n}", ca, binary=binary) for n, ca in enumerate(models, 1))
    return silent_header() + "".join(records)


def spicker_text(models):
    return "".join(
        f"{len(ca):8} -700.0 {n:7} {n:7}\n" + "".join("%10.3f %10.3f %10.3f\n" % (*p,) for p in ca)  # noqa: UP031
        for n, ca in enumerate(models, 1)
    )


def seq_dat():
    return "".join(f"{n:5} {seq3(a).upper():>5}    1    9\n" for n, a in enumerate(SEQUENCE, 1))


def write_trajectory(path, frames, box=None):
    """(frames, atoms, 3) angstroms, in a cubic box of this edge."""
    import biotraj

    frames, count = np.asarray(frames, np.float32), len(frames)
    if path.suffix == ".xtc":
        with biotraj.XTCTrajectoryFile(str(path), "w") as file:
            file.write(
                frames / 10, box=np.tile(np.eye(3, dtype="f") * (box or 0) / 10, (count, 1, 1))
            )
    else:
        cell = [np.full((count, 3), value, "f") for value in (box, 90)] if box else []
        with biotraj.DCDTrajectoryFile(str(path), "w") as file:
            file.write(frames, *cell)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def tar_bytes(members):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def zip_bytes(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def load(folder, files=None):
    return read_pools([write(folder, files or {})], Job())


def only_pool(folder, files=None):
    loaded = load(folder, files)
    assert not loaded.skipped
    (pool,) = loaded.pools
    return pool


def reasons(loaded):
    return {each.source.rpartition("/")[2]: each.reason for each in loaded.skipped}


def assert_same(actual, expected, tolerance=1e-4):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)
