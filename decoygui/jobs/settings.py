"""Where a job's independent tasks run."""

from dataclasses import dataclass

from decoygui.settings import Settings, setting


@dataclass
class TaskSettings(Settings):
    scheduler: str = setting(
        "", "The address of a Dask scheduler to send the work to, such as tcp://node1:8786."
    )
    processes: int | None = setting(
        None,
        "How many processes share the work on this machine. Unset, as many as it repays.",
        kind=int,
        minimum=1,
        maximum=256,
    )
