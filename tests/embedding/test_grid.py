import pytest

from decoygui.embedding.grid import BadGrid, read_grid


def test_the_papers_grid_has_128_different_models():
    models = read_grid("paper").models(seed=0)
    assert len({repr(model) for model in models}) == 128
    assert {model.recipe for model in models} == {"paper"}


def test_a_file_gives_every_combination(tmp_path):
    (tmp_path / "grid.json").write_text('{"latent": 3, "widths": [[8, 4], null], "dropout": [0]}')
    models = read_grid(tmp_path / "grid.json").models(seed=7)
    assert [(m.latent, m.widths, m.seed) for m in models] == [(3, (8, 4), 7), (3, None, 7)]


@pytest.mark.parametrize(
    "text",
    [
        "latent: 2",
        "[2, 5]",
        '{"depth": [1]}',
        '{"latent": []}',
        '{"latent": [0]}',
        '{"latent": ["two"]}',
        '{"latent": [2.5]}',
        '{"widths": [64, 32]}',
        '{"encoder": ["tanh"]}',
        f'{{"latent": {list(range(1, 200))}, "epochs": {list(range(1, 200))}}}',
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_grid_is_refused_by_name(tmp_path, text):
    (tmp_path / "grid.json").write_text(text)
    with pytest.raises(BadGrid, match=r"grid\.json"):
        read_grid(tmp_path / "grid.json")
