"""The way that a walk takes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from decoygui.embedding.map_settings import NATIVE, WalkSettings
from decoygui.gui.command_lines import as_text, map_options, options_for
from decoygui.gui.open_pool import OpenPool
from decoygui.jobs.job import Job
from decoygui.pool import Pool

if TYPE_CHECKING:
    from decoygui.embedding.embedder import Embedder
    from decoygui.workflows.walks import Walk


@dataclass(frozen=True)
class Route:
    """Equal routes give the same walk, so a pool that only gained a column is not walked again."""

    entry: OpenPool
    pool: Pool = field(compare=False)
    model: "Embedder" = field(compare=False)
    sources: tuple[int, int]  # the ids of the pool's codes and of its native
    space: str
    settings: WalkSettings
    through: str | None
    line: tuple[tuple[int, ...], tuple[float, ...], tuple[float, ...] | None] | None

    @property
    def runs_a_network(self) -> bool:
        uses_the_model = self.settings.kind == "decode" or self.through == NATIVE
        return uses_the_model and "autoencoder" in self.space

    def walk(self, job: Job) -> "Walk":
        from decoygui.embedding.walks import Line
        from decoygui.workflows.maps import Map
        from decoygui.workflows.walks import walk

        line = Line.between(*self.line) if self.line else None
        return walk(Map(self.pool, self.space, self.model), self.settings, line, self.through, job)

    def command(self, output: Path) -> list[object]:
        """None for a line that is not on the first axes, since no command can say that."""
        axes, start, end = self.line or ((), None, None)
        if axes != tuple(range(len(axes))):
            return []
        given = {
            "--native": self.entry.native_file,
            "--through": self.through,
            "--from": start,
            "--to": end,
        }
        words = [word for name, value in given.items() if value for word in (name, as_text(value))]
        options = [*map_options(self.space), *options_for(self.settings), *words]
        return ["walk", *self.entry.arguments(columns=False), *options, "-o", output]
