"""Which models share a pool, and where their residues land."""

import numpy as np
import pytest

from decoygui.columns import Column, Role
from decoygui.io.loading import extend_pool
from decoygui.jobs.job import Job
from tests.io.samples import (
    SEQUENCE,
    assert_same,
    backbone,
    chain,
    load,
    only_pool,
    pdb_text,
    silent_record,
    silent_text,
    write,
)
from tests.pools import random_sequence

CA = chain(1)
WHOLE = pdb_text(chain())
OTHER = random_sequence(30, seed=5)
X_RAY = "EXPDTA    X-RAY DIFFRACTION\n"


def part(kept, numbers=None, ca=CA):
    sequence = "".join(SEQUENCE[at] for at in kept)
    return pdb_text(ca[kept], sequence, kept + 1 if numbers is None else numbers)


@pytest.mark.parametrize("kept", [np.r_[5:25], np.r_[0:8, 14:30], np.r_[0:30]])
@pytest.mark.parametrize("numbering", ["same", "shifted", "from one"])
def test_partial_models_land_in_their_place_whatever_their_numbers(tmp_path, kept, numbering):
    numbers = {"same": kept + 1, "shifted": kept + 101, "from one": range(1, len(kept) + 1)}
    pool = only_pool(tmp_path, {"a": part(kept, numbers[numbering]), "b": WHOLE, "c": WHOLE})
    assert list(pool.residues.numbers) == list(range(1, 31))
    assert list(np.flatnonzero(pool.mask[0])) == list(kept)
    assert_same(pool.ca[0], CA * pool.mask[0, :, None])
    assert_same(pool.atoms([0])[0, kept, :4], backbone(CA)[kept])
    assert_same(pool["coverage"], [len(kept) / 30, 1, 1])


def test_the_pool_has_every_residue_that_any_model_has(tmp_path):
    pool = only_pool(tmp_path, {"a": part(np.r_[6:30]), "b": part(np.r_[0:22], range(-5, 17))})
    assert pool.residues.sequence == SEQUENCE
    assert_same(pool.ca, CA * pool.mask[..., None])
    assert list(pool.mask.sum(axis=1)) == [24, 22]


def test_models_of_one_length_with_different_gaps_share_a_pool(tmp_path):
    pool = only_pool(tmp_path, {"a": part(np.r_[0:18, 20:30]), "b": part(np.r_[0:21, 23:30])})
    assert pool.residues.sequence == SEQUENCE
    assert_same(pool.ca, CA * pool.mask[..., None])


def test_designs_with_other_sequences_have_pools_of_their_own(tmp_path):
    files = {
        "parent.pdb": WHOLE,
        "parent2.pdb": WHOLE,
        "mutant.pdb": pdb_text(CA, SEQUENCE[:-1] + "W"),
        "short_loop.pdb": pdb_text(CA[:27], SEQUENCE[:12] + SEQUENCE[15:]),
        "glycine_25.pdb": pdb_text(CA[:25], "G" * 25),
        "glycine_30.pdb": pdb_text(CA, "G" * 30),
        "complex.pdb": WHOLE + pdb_text(CA, OTHER, chain="B"),
    }
    pools = load(tmp_path / "designs", files).pools
    assert [len(pool) for pool in pools] == [2, 1, 1, 1, 1, 1]
    names = {name.removesuffix(".pdb") for name in files} - {"parent", "parent2"}
    assert {pool.name for pool in pools} == {"designs", *names}


def test_a_partial_model_finds_its_design_among_many(tmp_path):
    sequences = [SEQUENCE[:12] + random_sequence(18, seed) for seed in range(40)]
    files = {f"{n}.pdb": pdb_text(CA, sequence) for n, sequence in enumerate(sequences)}
    pools = load(tmp_path, files | {"part": pdb_text(CA[:24], sequences[39][:24])}).pools
    assert (len(pools), list(pools[0].models)) == (40, ["39.pdb", "part"])


def test_different_chains_in_another_order_land_in_their_place(tmp_path):
    first = WHOLE + pdb_text(CA, OTHER, chain="B")
    pool = only_pool(
        tmp_path, {"a": first, "b": pdb_text(CA, OTHER) + pdb_text(chain(), chain="B")}
    )
    assert list(pool["duplicate_of"]) == ["", "a"]


def dimer(first, second):
    return pdb_text(first) + pdb_text(second, chain="B")


def test_swapped_identical_chains_are_the_same_structure(tmp_path):
    pool = only_pool(tmp_path, {"a": dimer(chain(), CA + 9), "b": dimer(CA + 9, chain())})
    assert list(pool["duplicate_of"]) == ["", "a"]
    assert_same(*pool.atoms([0, 1]))


def test_copies_keep_their_rows_and_are_marked(tmp_path):
    assert "duplicate_of" not in only_pool(tmp_path, {"a": WHOLE, "b": pdb_text(CA)}).columns
    pool = only_pool(tmp_path, {"c": "REMARK again\n" + pdb_text(CA), "d": WHOLE})
    assert list(pool["duplicate_of"]) == ["", "", "b", "a"]


@pytest.mark.parametrize(
    ("name", "header", "is_native"),
    [
        ("native.pdb", "", True),
        ("target.pdb", "", True),
        ("1abcA.pdb", "", True),
        ("solved.pdb", X_RAY, True),
        ("solved.pdb", "EXPDTA    THEORETICAL MODEL\n", False),
        ("alternative.pdb", "", False),
        ("near_native.pdb", "", False),
    ],
)
def test_a_native_among_the_decoys_is_offered(tmp_path, name, header, is_native):
    decoys = {f"target_s{seed}.pdb": pdb_text(chain(seed)) for seed in range(2, 5)}
    loaded = load(tmp_path, decoys | {name: header + WHOLE})
    assert len(loaded.pools[0]) == 4
    assert loaded.natives == ({loaded.pools[0].name: name} if is_native else {})


def test_decoys_that_all_kept_an_experimental_header_are_not_natives(tmp_path):
    assert not load(tmp_path, {f"relaxed_native_{n}": X_RAY + WHOLE for n in range(3)}).natives


def test_a_natives_tags_mutations_and_other_chains_stay_out_of_the_pool(tmp_path):
    sequence = "HHHH" + SEQUENCE.replace("C", "S")
    native = pdb_text(chain(7, 34), sequence, range(50, 84)) + pdb_text(CA, OTHER, chain="B")
    pool = only_pool(tmp_path, {"a.pdb": WHOLE, "native.pdb": native})
    assert pool.residues.sequence == SEQUENCE
    assert_same(pool.atoms([1])[0, :, :4], backbone(chain(7, 34))[4:])


def test_added_models_follow_the_pools_own_and_may_lengthen_it(tmp_path):
    pool = only_pool(tmp_path / "old", {"a.pdb": part(np.r_[5:30])})
    label = Column("gdt_ts", np.array([0.5]), Role.LABEL)
    pool = pool.with_columns(label, Column("consensus", np.ones(1), Role.SCORE))
    new = write(tmp_path / "new", {"a.pdb": WHOLE, "other.pdb": pdb_text(CA, OTHER), "bad": ""})
    loaded = extend_pool(pool, [new], Job())
    both, other = loaded.pools
    assert (list(both.models), both.residues.sequence) == (["a.pdb", "new/a.pdb"], SEQUENCE)
    assert (other.residues.sequence, len(loaded.skipped)) == (OTHER, 1)
    assert_same(both.ca, [CA * both.mask[0, :, None], chain()])
    assert_same(both.atoms([1, 0])[:, 5:, :4], [backbone(chain())[5:], backbone(CA)[5:]])
    assert_same(both["gdt_ts"], [0.5, np.nan])
    assert "consensus" not in both.columns


def test_adding_a_running_jobs_folder_again_brings_only_its_new_records(tmp_path):
    text = silent_text([chain(0), chain(1)])
    pool = only_pool(tmp_path, {"run.out": text})
    assert extend_pool(pool, [tmp_path], Job()).pools == [pool]
    for count in (3, 4):
        text += silent_record(f"S_{count}", chain(1))
        (pool,) = extend_pool(pool, [write(tmp_path, {"run.out": text})], Job()).pools
    assert list(pool["duplicate_of"]) == ["", "", "run.out:S_2", "run.out:S_2"]
    assert list(pool["rosetta_score"]) == [-10.5] * 4


def test_added_models_order_their_identical_chains_as_the_pool_does(tmp_path):
    pool = only_pool(tmp_path / "old", {"a": dimer(chain(), CA + 9)})
    new = write(tmp_path / "new", {"b": dimer(CA + 9, chain())})
    assert list(extend_pool(pool, [new], Job()).pools[0]["duplicate_of"]) == ["", "a"]
