import numpy as np
import pytest

from decoygui.io.models import CUT_SHORT, NOT_NUMBERS
from tests.io.samples import (
    SEQUENCE,
    assert_same,
    backbone,
    chain,
    encoded,
    load,
    only_pool,
    reasons,
    silent_header,
    silent_record,
    silent_text,
)

MODELS = [chain(seed) for seed in range(3)]
both_kinds = pytest.mark.parametrize("binary", [True, False])


def test_the_samples_are_encoded_as_rosetta_does():
    assert encoded([1.458001, 0, 0]) == "H/pu/AAAAAAAAAAA"


@both_kinds
def test_the_kind_goes_by_the_lines_and_not_the_remark(tmp_path, binary):
    remark = f"REMARK {'PROTEIN' if binary else 'BINARY'} SILENTFILE\nSCORE: -"
    pool = only_pool(tmp_path, {"run.o": silent_text(MODELS, binary).replace("SCORE: -", remark)})
    assert list(pool.models) == ["run.o:S_1", "run.o:S_2", "run.o:S_3"]
    assert_same(pool.ca, MODELS)
    assert_same(pool.atoms([2, 0])[:, :, 1], [MODELS[2], MODELS[0]])


def test_concatenated_files_keep_their_sequences_and_repeated_tags(tmp_path):
    other = silent_header(SEQUENCE[::-1]) + silent_record("S_1", MODELS[0])
    text = silent_text(MODELS) * 200 + other  # more than one window of text
    first, second = load(tmp_path, {"a.out": text}).pools
    assert (len(set(first.models)), first.models[3]) == (600, "a.out:S_1#2")
    assert second.residues.sequence == SEQUENCE[::-1]
    assert_same(first.atoms([599])[0, :, :4], backbone(MODELS[2]))


def test_annotated_sequence_overrides_the_header_and_drops_virtuals_and_water(tmp_path):
    lines = ["ANNOTATED_SEQUENCE: A[ALA:NtermProteinFull]KX[VRT]GVw[HOH]", "CHAIN_ENDINGS 3"]
    pool = only_pool(
        tmp_path, {"a.out": silent_header() + silent_record("a", MODELS[0][:6], lines)}
    )
    assert (pool.residues.sequence, list(pool.residues.chains)) == ("AKGV", ["A", "A", "B", "B"])
    assert_same(pool.ca[0], MODELS[0][[0, 1, 3, 4]])


def test_res_num_gives_the_authors_numbering(tmp_path):
    record = silent_record("a", MODELS[0], ["RES_NUM B:-2-7 A:5 A:11-29", "CHAIN_ENDINGS 10"])
    residues = only_pool(tmp_path, {"a.out": silent_header() + record}).residues
    assert [residues.label(at) for at in (0, 10, 11, 29)] == ["B:M-2", "A:H5", "A:I11", "A:I29"]


@pytest.mark.parametrize(("others", "kept"), [(9, 6), (0, 5)], ids=["full atom", "centroid"])
def test_side_chains_skip_oxt_and_centroids(tmp_path, others, kept):
    main, beta, gamma, oxt = backbone(np.zeros((1, 3)))[0], (0, -1.5, 0), (0, -2.5, 1), (2, 0, 0)
    rest = [(5, 5, 5)] * (others + 1)
    lines = [[*main, beta, gamma, *rest]] * 2 + [[*main, oxt, beta, gamma, *rest]]
    places = chain(length=3)
    rows = (f"L{encoded(line + place)} a\n" for line, place in zip(lines, places, strict=True))
    text = silent_header("SSS") + "SCORE: 1 2 a\n" + "".join(rows)
    atoms = only_pool(tmp_path, {"a.out": text}).atoms([0])[0] - places[:, None]
    assert_same(atoms[:, :kept], [[*main, beta, gamma][:kept]] * 3)
    assert np.isnan(atoms[:, kept:]).all()


@both_kinds
def test_a_killed_job_yields_its_complete_records(tmp_path, binary):
    loaded = load(tmp_path, {"a.out": silent_text(MODELS, binary)[:-3]})
    assert_same(loaded.pools[0].ca, MODELS[:2])
    assert reasons(loaded) == {"a.out:S_3": CUT_SHORT}


def test_bad_records_are_listed_and_lend_no_lines_to_others(tmp_path):
    tangled = silent_record("S_1", MODELS[0]).splitlines(keepends=True)
    tangled[-1] = silent_record("S_11", MODELS[1]).splitlines(keepends=True)[-1]
    records = [*tangled, "SCORE: 1 2 bare\n", silent_record("nan", MODELS[1] * np.nan)]
    text = silent_header() + "".join(records) + silent_record("S_2", MODELS[2])
    loaded = load(tmp_path, {"a.out": text})
    assert list(loaded.pools[0].models) == ["a.out:S_2"]
    assert set(reasons(loaded)) == {"a.out:S_1", "a.out:bare", "a.out:nan"}
    assert reasons(loaded)["a.out:nan"] == NOT_NUMBERS
