import numpy as np
import pytest

from decoygui.columns import Column, Role
from decoygui.workflows.rank import FirstOrder
from tests.gui.using import cells, click_cell, panel, wait_until


def test_the_signals_behind_the_current_model_are_drawn(ranked):
    state, why = ranked.bench.state, panel(ranked, "Why")
    assert why.plot.empty_text
    score, lddt = state.pool["score"], np.ones((20, 12))
    lddt[18, 2:6] = 0.2
    names = "predicted_gdt_ts predicted_low predicted_high near_native_probability local_gdt_ts"
    pool = state.pool.with_columns(
        *(Column(name, score, Role.SCORE) for name in names.split()),
        Column("from_local", -score / 10, Role.DETAIL),
        Column("from_consensus", score / 5, Role.DETAIL),
        Column("local_lddt", lddt, Role.SCORE),
    )
    state.replace_pool(state.current, pool)
    click_cell(panel(ranked, "Ranking").table, 1)
    panel(ranked, "Why")
    assert why.bars.opts["width"].tolist() == pytest.approx([0.18, -0.09])
    assert pool.residues.label(2) in why.summary.text()


def test_a_first_order_is_shown_while_the_ranking_goes_on(ranked):
    state = ranked.bench.state
    first = state.pool.with_columns(Column("rank", np.arange(1, 21), Role.DETAIL))

    def rank(job):
        job.publish(FirstOrder(first))
        job.cancelled.wait()

    request = ranked.bench.jobs.submit("Ranking", rank, print, entry=state.current, topic="rank")
    wait_until(lambda: request.events)
    ranking = panel(ranked, "Ranking")
    assert cells(ranking.table, "model")[0] == "model_0.pdb"
    assert ranking.outdated.isVisible()
    ranked.bench.cancel(request)
    ranked.bench.finish()
    assert (
        "rough order" in ranking.outdated.text() and panel(ranked, "Pools").update_all.isVisible()
    )
