from PySide6.QtGui import QFontMetrics

from decoygui.gui.eliding import shared_words, shortened


def test_long_names_lose_what_they_share_and_keep_what_differs(qapp):
    names = [
        f"beta_amyloid_dimer_{kind}_rank_00{rank}_alphafold2_multimer_v3_model_5_seed_000.pdb"
        for kind, rank in [("relaxed", 1), ("unrelaxed", 1), ("unrelaxed", 2)]
    ]
    metrics, shared = QFontMetrics(qapp.font()), shared_words(names)
    width = metrics.horizontalAdvance("…unrelaxed_rank_002_… ")
    assert [shortened(name, shared, metrics, width) for name in names] == [
        "…relaxed_rank_001_…",
        "…unrelaxed_rank_001_…",
        "…unrelaxed_rank_002_…",
    ]
    assert shortened(names[0], shared, metrics, 10_000) == names[0]
    assert metrics.horizontalAdvance(shortened(names[0], shared, metrics, 40)) <= 40
