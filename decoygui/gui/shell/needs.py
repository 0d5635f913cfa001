"""What an action may need."""

from decoygui.gui import analysis
from decoygui.gui.controls import NO_POOL
from decoygui.gui.open_pool import Flag
from decoygui.gui.workbench import Workbench


class Needs:
    """Each method says why the window does not have the thing that it names, or gives ""."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._state = bench, bench.state

    def pool(self) -> str:
        return "" if self._state.current else NO_POOL

    def selection(self) -> str:
        return "" if self._state.joined("selected").any() else "Select models first."

    def row(self) -> str:
        return "" if self._state.row is not None else "Select a model first."

    def flags(self) -> str:
        return "" if Flag.FLAGGED in self._state.joined("flags") else "No model is flagged."

    def ranking(self) -> str:
        ranked = self._state.pool is not None and "rank" in self._state.pool.columns
        return self.pool() or ("" if ranked else "The pool is not ranked yet.")

    def native(self) -> str:
        return "" if self._state.pool and self._state.pool.native else "The pool has no native."

    def enough_to_train(self) -> str:
        return analysis.why_not_train(self._state.current) if self._state.current else self.pool()

    def job(self) -> str:
        return (
            "" if any(each.listed for each in self._bench.jobs.requests) else "No job is running."
        )

    def hidden_models(self) -> str:
        hidden = not self._state.joined("visible").all()
        return "" if hidden else "Every model is in view."
