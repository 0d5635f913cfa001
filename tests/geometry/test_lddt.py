import biotite.structure as biotite
import numpy as np
import pytest

from decoygui.geometry.lddt import Contacts
from tests.pools import noisy_pool, random_chain


def as_atoms(ca):
    atoms = biotite.AtomArray(len(ca))
    atoms.coord, atoms.res_id = ca, np.arange(len(ca))
    return atoms


def test_lddt_agrees_with_biotite():
    pool, native = noisy_pool(11, 60), random_chain(60)
    whole, local = Contacts(native, np.arange(60)).lddt(pool.ca, pool.mask)
    assert whole == pytest.approx(biotite.lddt(as_atoms(native), pool.ca), abs=1e-3)
    expected = biotite.lddt(as_atoms(native), pool.ca, aggregation="residue")
    assert local == pytest.approx(expected, abs=1e-2)


def test_a_missing_residue_loses_its_distances_whether_the_model_or_the_pool_lacks_it():
    native = random_chain(40)
    has = np.arange(40) >= 10
    near = np.linalg.norm(native[:, None] - native, axis=2) < 15
    np.fill_diagonal(near, False)
    expected = near[10:, 10:].sum() / near.sum()

    whole, local = Contacts(native, np.arange(40)).lddt(native[None], has[None])
    assert whole == pytest.approx(expected)
    assert np.isnan(local[0, :10]).all()
    shorter, _ = Contacts(native, np.arange(10, 40)).lddt(native[None, 10:], has[None, 10:])
    assert shorter == pytest.approx(expected)
