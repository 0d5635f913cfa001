from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from decoygui.columns import Better, Column, Role
from decoygui.residues import Residues
from tests.pools import noisy_pool, random_sequence


@pytest.fixture
def targets(bench, open_pool):
    """Four proteins. `energy` follows GDT_TS closely, and `guess` has no known direction."""
    for seed in range(4):
        gdt_ts, random = np.linspace(1, 0.05, 24), np.random.default_rng(seed)
        residues = Residues.single_chain(random_sequence(30, seed))
        pool = replace(noisy_pool(24, 30, seed), name=f"T{seed}", residues=residues).with_columns(
            Column("gdt_ts", gdt_ts, Role.LABEL, Better.HIGHER),
            Column("rmsd", 10 - 9 * gdt_ts, Role.LABEL, Better.LOWER),
            Column("energy", random.normal(-gdt_ts, 0.03), Role.SCORE, Better.LOWER),
            Column("guess", random.normal(-gdt_ts, 0.5), Role.UNKNOWN),
        )
        open_pool(bench, pool)
    return [entry.pool for entry in bench.state.pools]


@pytest.fixture
def press(qtbot, bench, finish):
    def press(button):
        assert button.isEnabled()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        finish(bench)

    return press


@pytest.fixture
def tick(qtbot, bench, finish):
    def tick(tick_list, *names):
        for name in names:
            item = tick_list.findItems(name, Qt.MatchFlag.MatchExactly)[0]
            tick_list.scrollToItem(item)
            middle = tick_list.visualItemRect(item).center()
            qtbot.mouseClick(tick_list.viewport(), Qt.MouseButton.LeftButton, pos=middle)
            finish(bench)

    return tick
