import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from decoygui.embedding.tsne import TSNE
from decoygui.jobs.job import Cancelled, Job, Progress
from decoygui.settings import BadSetting
from tests.hinges import hinged_pool
from tests.pools import noisy_pool


def test_placed_decoys_land_on_the_island_of_their_basin():
    basins = np.arange(400) % 4
    pool = hinged_pool(basins * 1.2, noise=0.3)
    model = TSNE(landmarks=100).fit(pool.take(np.arange(300)))
    codes = model.transform(pool)
    found = KNeighborsClassifier().fit(codes[:300], basins[:300]).predict(codes[300:])
    assert (found == basins[300:]).all()
    assert len(np.unique(codes, axis=0)) == 400


def test_a_landmark_is_placed_where_it_was_laid_out():
    model = TSNE()
    codes = model.fit_transform(noisy_pool(4))
    assert codes == pytest.approx(model.places_, abs=1e-3)


def test_cancel_ends_the_layout_at_its_next_step():
    steps = []

    def listen(event):
        if isinstance(event, Progress) and "Laying out" in event.stage:
            steps.append(event.done)
            if event.done:
                job.cancelled.set()

    job = Job(listen)
    with pytest.raises(Cancelled):
        TSNE().fit(noisy_pool(), job)
    assert steps == [0, 10]


def test_more_than_two_axes_are_refused():
    with pytest.raises(BadSetting):
        TSNE(latent=5).fit(noisy_pool())
