"""Keeping an export from overwriting what it was made from."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from decoygui.io.extending import files_of, loads_of
from decoygui.io.output import CannotWrite
from decoygui.pool import Pool


class WouldOverwriteInput(CannotWrite):
    pass


def refuse_inputs(
    path: str | os.PathLike[str], pools: Sequence[Pool], others: Sequence[Path] = ()
) -> None:
    """Raise if `path` is one of the pools' files or of the `others`, under any name."""
    target = Path(path)
    if not target.is_file():
        return
    whole, status = target.resolve().as_posix(), target.stat()
    loads = [load for pool in pools for load in files_of(pool.originals)]
    is_input = any(whole in load.sources.side_files for load in loads)
    models = (
        each for pool in pools for load in loads_of(pool.originals) for each in load.identities
    )
    others = [*others, *(file for pool in pools for file in pool.side_inputs)]
    for file in {*(file for file, _, _ in models), *map(str, others)}:
        is_input |= file.startswith(f"{whole}/")  # a member of an archive
        with suppress(OSError):
            is_input |= os.path.samestat(status, os.stat(file))  # noqa: PTH116  (quicker)
    if is_input:
        raise WouldOverwriteInput(f"{path} is one of the inputs. Write to another file.")
