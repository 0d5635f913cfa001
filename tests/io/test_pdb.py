import gemmi
import numpy as np
import pytest

from decoygui.amino_acids import HEAVY_ATOMS
from decoygui.io import limits
from decoygui.io.loading import read_structure
from decoygui.io.models import COLLAPSED, CUT_SHORT, NO_PROTEIN, NOT_NUMBERS
from decoygui.io.pdb_writing import write_pdb
from decoygui.io.sources import BadFile
from decoygui.residues import Residues
from tests.io.samples import (
    SEQUENCE,
    assert_same,
    atom,
    backbone,
    chain,
    ensemble_text,
    load,
    only_pool,
    pdb_text,
    reasons,
    write,
)

CA = chain()
TEXT = pdb_text(CA)
LINES = TEXT.splitlines()


def each_line(change):
    return "".join(change(index, line) + "\n" for index, line in enumerate(LINES))


DIALECTS = {
    "ends after z": each_line(lambda _, line: line[:54]),
    "digits in the last columns": each_line(lambda index, line: f"{line[:72]}{index:8}"),
    "segment name and no chain": each_line(lambda _, line: f"{line[:21]} {line[22:72]}PROA"),
    "CRLF and a blank first line": "\r\n" + TEXT.replace("\n", "\r\n"),
    "byte order mark": "\ufeff" + TEXT,
    "no last line feed": TEXT.rstrip(),
    "CASP": f"PFRMAT TS\nTARGET T0001\nMODEL  3\nPARENT N/A\n{TEXT}TER\nEND\n",
    "MODEL never closed": f"MODEL 1\n{TEXT}",
    "left-justified names": each_line(lambda _, line: f"{line[:12]}{line[13:16]} {line[16:]}"),
    "six-digit serials": TEXT.replace("ATOM      1", "ATOM 100000"),
    "Amber names": TEXT.replace("HIS", "HIE").replace("CYS", "CYX").replace("ASP", "ASH"),
    "CHARMM names": TEXT.replace("HIS", "HSD"),
    "four-letter names": TEXT.replace("HIS ", "HISE").replace("MET ", "NMET"),
    "MSE": each_line(lambda _, s: "HETATM" + s[6:].replace("MET", "MSE") if "MET" in s else s),
    "all HETATM": TEXT.replace("ATOM  ", "HETATM"),
    "atoms not contiguous": "\n".join([*LINES[1:20], LINES[0], *LINES[20:], ""]),
    "centroids": TEXT + atom("CEN", "ILE", 30, (1, 2, 3)),
    "only altloc B": each_line(lambda _, line: f"{line[:16]}B{line[17:]}"),
    "calcium": TEXT + atom("CA", "CA", 31, CA[-1] + 2),
    "ligand with a CA": TEXT + atom("CA", "PLM", 31, CA[-1] + 2, record="HETATM"),
    "free amino acid": TEXT + pdb_text(CA[:1] + 90, "E", [31]).replace("ATOM  ", "HETATM"),
    "water and DNA": TEXT + atom("O", "HOH", 1, (0, 0, 0)) + atom("C1'", "DA", 1, (0, 0, 0), "B"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_structure(tmp_path, dialect):
    pool = only_pool(tmp_path, {"model": DIALECTS[dialect]})
    assert (pool.residues.sequence, list(pool.models)) == (SEQUENCE, ["model"])
    assert_same(pool.ca[0], CA)
    assert_same(pool.atoms([0])[0, :, :4], backbone(CA))
    assert np.isnan(pool.atoms([0])[0, :, 4:]).all()


def test_alternative_residues_give_one_residue_with_its_own_atoms(tmp_path):
    text = pdb_text(CA[:2], "MK") + "".join(
        atom(name, residue, 3, CA[2] + shift, altloc=altloc)
        for name, shift in (("CA", 0), ("CB", 1))
        for residue, altloc, shift in (("SER", "A", shift), ("VAL", "B", shift + 0.5))
    )
    residues, atoms = read_structure(write(tmp_path, {"a.pdb": text}) / "a.pdb")
    assert residues.sequence == "MKS"
    assert_same(atoms[2, [1, 4]], [CA[2], CA[2] + 1])


def test_insertion_codes_negative_numbers_and_gaps_are_kept(tmp_path):
    labels = [(-2, " "), (-1, " "), (5, " "), (5, "A"), (5, "B"), (6, " ")]
    text = "".join(
        atom("CA", "ALA", number, xyz, insertion=code)
        for (number, code), xyz in zip(labels, CA, strict=False)
    )
    residues = only_pool(tmp_path, {"a.pdb": text}).residues
    assert [residues.label(at) for at in range(6)] == [
        "A:A-2",
        "A:A-1",
        "A:A5",
        "A:A5A",
        "A:A5B",
        "A:A6",
    ]


def test_an_unknown_residue_in_the_chain_is_x(tmp_path):
    pool = only_pool(tmp_path, {"a.pdb": TEXT.replace("TRP", "Z9Q")})
    assert pool.residues.sequence == SEQUENCE.replace("W", "X")


def test_unnamed_chains_are_told_apart_by_their_numbers(tmp_path):
    pool = only_pool(tmp_path, {"a.pdb": pdb_text(CA, chain=" ") + pdb_text(chain(1), chain=" ")})
    assert pool.residues.chain_spans() == [slice(0, 30), slice(30, 60)]
    assert_same(pool.atoms([0])[0, :, :4], backbone(np.vstack([CA, chain(1)])))


@pytest.mark.parametrize(
    "form", ["MODEL {n}\n{atoms}ENDMDL\n", "MODEL {n}\n{atoms}", "{atoms}END\n"]
)
def test_each_model_of_a_file_is_a_row(tmp_path, form):
    models = [chain(seed) for seed in range(120)]  # more than one window of text
    text = "".join(form.format(n=n, atoms=pdb_text(ca)) for n, ca in enumerate(models, 1))
    pool = only_pool(tmp_path, {"a.pdb": text})
    assert list(pool.models) == [f"a.pdb:{n}" for n in range(1, 121)]
    assert_same(pool.ca, models)
    assert_same(pool.atoms([119])[0, :, :4], backbone(models[-1]))


def test_a_killed_job_keeps_its_whole_models(tmp_path):
    text = ensemble_text([chain(0), chain(1)]) + "MODEL 3\n" + "\n".join(LINES[:40]) + "\n"
    loaded = load(tmp_path, {"a.pdb": text})
    assert (len(loaded.pools[0]), reasons(loaded)) == (2, {"a.pdb:3": CUT_SHORT})


def test_bad_files_are_listed_with_their_reasons_and_the_rest_loads(tmp_path):
    files = {
        "good.pdb": TEXT,
        "cut.pdb": TEXT[:-40],
        "cut_late.pdb": TEXT[: 79 * 50 + 60],
        "nan.pdb": TEXT[:30] + "     nan" + TEXT[38:],
        "stars.pdb": TEXT[: 79 + 38] + "********" + TEXT[79 + 46 :],
        "water.pdb": atom("O", "HOH", 1, (0, 0, 0)),
        "empty.pdb": "",
        "binary.pdb": bytes(range(256)),
        "wide.pdb": TEXT.encode("utf-16"),
        "words.pdb": "The job failed.\n",
    }
    loaded = load(tmp_path, files)
    found = reasons(loaded)
    assert list(loaded.pools[0].models) == ["good.pdb"]
    assert found["cut.pdb"] == found["cut_late.pdb"] == CUT_SHORT
    assert found["nan.pdb"] == found["stars.pdb"] == NOT_NUMBERS
    assert found["water.pdb"] == NO_PROTEIN
    assert "empty" in found["empty.pdb"] and "binary" in found["binary.pdb"]
    assert "no coordinates" in found["words.pdb"] and "UTF-16" in found["wide.pdb"]
    with pytest.raises(BadFile, match=r"cut\.pdb"):
        read_structure(tmp_path / "cut.pdb")


def test_a_model_past_the_residue_limit_is_refused(tmp_path):
    text = "".join(atom("CA", "ALA", n % 9999, (0, 0, 0)) for n in range(limits.MAX_RESIDUES + 1))
    assert reasons(load(tmp_path, {"a.pdb": text})) == {"a.pdb": limits.TOO_MANY_RESIDUES}


def test_the_generators_remark_marks_the_pool(tmp_path):
    assert not only_pool(tmp_path, {"a.pdb": TEXT}).generated
    assert only_pool(tmp_path, {"a.pdb": f"REMARK GENERATED BY DECOYGUI\n{TEXT}"}).generated


def test_gemmi_reads_what_is_written(tmp_path):
    atoms = np.random.default_rng(0).normal(size=(2, len(SEQUENCE), 14, 3)).round(3) * 20
    atoms[1, 3, 4:] = np.nan
    write_pdb(tmp_path / "a.pdb", Residues.single_chain(SEQUENCE), atoms, "two\nlines")
    structure = gemmi.read_structure(str(tmp_path / "a.pdb"))
    assert len(structure) == 2
    for model, expected in zip(structure, atoms, strict=True):
        for residue, letter, slots in zip(model["A"], SEQUENCE, expected, strict=True):
            names = HEAVY_ATOMS[letter][: np.isfinite(slots[:, 0]).sum()]
            assert tuple(each.name for each in residue) == names
            assert_same([each.pos.tolist() for each in residue], slots[: len(names)])


def test_chains_and_numbers_too_long_for_the_columns_are_written_readably(tmp_path):
    count = len(SEQUENCE)
    chains = np.repeat(np.array(["Axp", "Axq"], object), count)
    numbers = np.r_[5 : 5 + count, 12_000 : 12_000 + count]
    atoms = np.full((1, 2 * count, 14, 3), np.nan)
    atoms[0, :, :4] = backbone(np.concatenate([chain(0), chain(1)]))
    residues = Residues(2 * SEQUENCE, chains, numbers, np.full(2 * count, "", object))
    write_pdb(tmp_path / "a.pdb", residues, atoms)
    written = gemmi.read_structure(str(tmp_path / "a.pdb"))[0]
    assert [(each.name, each[0].seqid.num) for each in written] == [("A", 5), ("B", 1)]
    assert_same(read_structure(tmp_path / "a.pdb")[1], atoms[0])


def test_a_model_whose_c_alphas_all_lie_at_one_point_is_skipped(tmp_path):
    flat = CA * [0, 1, 1]
    files = {"failed.pdb": pdb_text(0 * CA), "run.pdb": ensemble_text([flat, 0 * CA + 5])}
    loaded = load(tmp_path, files)
    assert reasons(loaded) == {"failed.pdb": COLLAPSED, "run.pdb:2": COLLAPSED}
    assert loaded.pools[0].models.tolist() == ["run.pdb:1"]
