import re

import pytest

from decoygui.io.models import CUT_SHORT, NOT_NUMBERS
from tests.io.samples import (
    SEQUENCE,
    assert_same,
    backbone,
    chain,
    load,
    mmcif_text,
    only_pool,
    reasons,
)

CA = chain()
TEXT = mmcif_text([CA])
OTHERS = """HETATM CA CA B . 1.0 2.0 3.0 90 1
ATOM "C1'" DA C 1 1.0 2.0 3.0 1 1
HETATM CA PLM D . 1.0 2.0 3.0 91 1
"""
FORMS = {
    "no occupancy or B": TEXT,
    "comment first, and CRLF": ("# made here\n" + TEXT).replace("\n", "\r\n"),
    "ions, DNA and ligands": TEXT.replace("#\n", OTHERS),
    "quoted values": TEXT.replace(" CA ", " 'CA' "),
    "wrapped rows": TEXT.replace(" A ", " A\n"),
    "exponents": re.sub(r"(\d\.\d{3})", r"\1e+00", TEXT),
    "another table follows": TEXT.replace("#\n", "loop_\n_atom_type.symbol\nC\nN\n"),
    "no last line feed": TEXT.removesuffix("\n#\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_protein_with_its_authors_numbers(tmp_path, form):
    pool = only_pool(tmp_path, {"model": FORMS[form]})
    assert (pool.residues.sequence, pool.residues.numbers[0]) == (SEQUENCE, 11)
    assert_same(pool.atoms([0])[0, :, :4], backbone(CA))
    assert_same(pool.ca[0], CA)


def test_models_and_data_blocks_are_rows(tmp_path):
    pool = only_pool(tmp_path, {"a.cif": mmcif_text([chain(1), chain(2)]) + TEXT})
    assert list(pool.models) == ["a.cif:1", "a.cif:2", "a.cif:3"]
    assert_same(pool.atoms([0, 1, 2])[:, :, 1], [chain(1), chain(2), CA])


def test_broken_tables_are_listed(tmp_path):
    files = {
        "cut.cif": TEXT[:-12],
        "unknown.cif": TEXT.replace(f"{CA[4, 0]:.3f}", "?"),
        "ragged.cif": TEXT.replace("CA TRP", "TRP"),
        "no_x.cif": TEXT.replace("Cartn_x", "fract_x"),
        "no_atoms.cif": "data_x\n_entry.id x\n",
    }
    found = reasons(load(tmp_path, files))
    assert set(found) == set(files)
    assert (found["cut.cif"], found["unknown.cif"]) == (CUT_SHORT, NOT_NUMBERS)
    assert "Cartn_x" in found["no_x.cif"]
