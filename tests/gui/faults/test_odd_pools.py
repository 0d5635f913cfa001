import shutil

import pytest

from decoygui.gui import exporting
from tests.gui.using import NATIVE, answering, cells, drop, panel, press


@pytest.mark.parametrize("copies", [1, 12])
def test_one_model_or_copies_of_it_pass_through_every_panel(window, tmp_path, out, copies):
    (folder := tmp_path / "run").mkdir()
    for number in range(copies):
        shutil.copy(NATIVE, folder / f"model_{number}.pdb")
    bench = window.bench
    bench.trains_by_itself = True
    drop(window, folder)
    bench.finish()
    assert len(cells(panel(window, "Ranking").table, "model")) == copies
    assert "10 different models" in window.menus.actions["Train"].statusTip()
    assert "different models" in panel(window, "Landscape").hint.text()
    press(window, "B")
    bench.finish()
    assert len(bench.state.selection) == 1
    for title in window.workspace.slots:
        panel(window, title).grab()
        bench.finish()
    exporting.export(bench, exporting.every_row(bench.state.pools), out / "report.html")
    with answering(out / "work.decoyproj"):
        press(window, "Ctrl+S")
    bench.finish()
    assert not any(request.error for request in bench.history)

    panel(window, "Clusters").start.click()
    bench.finish()
    assert not any(request.details for request in bench.history)
    assert "4 different models" in panel(window, "Model").make.toolTip()
