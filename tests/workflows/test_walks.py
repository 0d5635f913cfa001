from dataclasses import replace

import gemmi
import numpy as np
import pytest
from scipy.spatial.distance import pdist

from decoygui.amino_acids import CA
from decoygui.embedding.map_settings import MapSettings, WalkSettings
from decoygui.embedding.walks import Line
from decoygui.workflows.maps import make_map
from decoygui.workflows.walks import CannotWalk, export_walk, walk
from tests.hinges import hinged, hinged_pool, with_native


@pytest.fixture(scope="module")
def pca():
    pool = with_native(hinged_pool(np.linspace(0, 1, 60), noise=0.01), hinged([0.2])[0])
    return make_map(pool, MapSettings(map="pca", latent=3))


def test_a_hop_along_the_first_axis_opens_the_hinge(pca):
    walked = walk(pca, WalkSettings(steps=6))
    angles = pca.pool["angle"][walked.rows]
    assert np.abs(np.diff(angles)) == pytest.approx([0.2] * 5, abs=0.04)
    for frame, row in zip(walked.atoms[:, :, CA], walked.rows, strict=True):
        assert pdist(frame) == pytest.approx(pdist(pca.pool.ca[row]), abs=1e-3)
    # In one pose, neighbouring frames are near each other without any further fitting.
    assert np.abs(np.diff(walked.atoms[:, :, CA], axis=0)).mean() < 0.5


def test_decoding_a_decoys_point_gives_back_its_shape(pca):
    walked = walk(pca, WalkSettings("decode"), Line.between(range(3), pca.codes[17]))
    assert len(walked) == 1
    assert pdist(walked.atoms[0, :, CA]) == pytest.approx(pdist(pca.pool.ca[17]), abs=0.1)


def test_deforming_passes_through_the_native_and_reaches_as_far_as_asked(pca):
    walked = walk(pca, WalkSettings("deform", steps=3, reach=1.5), through="native")
    ca = walked.atoms[:, :, CA]
    assert pdist(ca[1]) == pytest.approx(pdist(pca.pool.native.ca), abs=1e-3)
    assert np.linalg.norm(ca[2] - ca[1]) == pytest.approx(1.5 * pca.codes[:, 0].std(), rel=0.1)


def test_an_exported_walk_is_read_by_another_program_with_its_gaps(pca, tmp_path):
    mask = pca.pool.mask.copy()
    mask[:, :2] = False
    partial = pca.place(replace(pca.pool, mask=mask, ca=pca.pool.ca * mask[..., None]))
    walked = walk(partial, WalkSettings(steps=4))
    export_walk(walked, tmp_path / "walk.pdb")
    models = gemmi.read_structure(str(tmp_path / "walk.pdb"))
    read = np.array([[residue[0].pos.tolist() for residue in model[0]] for model in models])
    assert read == pytest.approx(walked.atoms[:, 2:, CA], abs=1e-3)
    assert f"model 4: {walked.names[3]}" in (tmp_path / "walk.pdb").read_text()


@pytest.mark.parametrize(
    ("settings", "line", "through"),
    [
        (WalkSettings(axis=4), None, None),
        (WalkSettings(), None, "absent.pdb"),
        (WalkSettings(), Line.between((0, 1), (0, 0), (1, 1, 1)), None),
        (WalkSettings(), Line.between((0, 1), (0, np.nan)), None),
        (WalkSettings("deform"), Line.between((0, 1), (0, 0), (1, 1)), None),
    ],
)
def test_a_route_that_the_map_lacks_is_refused(pca, settings, line, through):
    with pytest.raises(CannotWalk):
        walk(pca, settings, line, through)


@pytest.mark.parametrize("kind", ["decode", "deform"])
def test_isomap_can_only_be_hopped(pca, kind):
    with pytest.raises(CannotWalk):
        walk(make_map(pca.pool, MapSettings(map="isomap")), WalkSettings(kind))
