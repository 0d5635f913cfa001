"""``decoygui --help`` against a bare Python start, and what the light commands import."""

import subprocess
import sys
from functools import partial

from benchmarks.commands import DECOYGUI, run_command
from benchmarks.generated import PAPER_NATIVES, generated_pool
from benchmarks.timing import seconds

HEAVY = {"tensorflow", "keras", "PySide6"}


def start_seconds(*arguments: object) -> float:
    return seconds(partial(subprocess.run, arguments, stdout=subprocess.DEVNULL, check=True), 20)


def main() -> None:
    bare = start_seconds(sys.executable, "-c", "pass")
    for arguments in ["--help"], ["rank", "--help"]:
        ours = start_seconds(DECOYGUI, *arguments)
        print(
            f"{' '.join(arguments)}: {ours * 1000:.0f} ms; a bare Python start: "
            f"{bare * 1000:.0f} ms; {ours / bare:.1f}x the time"
        )
    pool, native = generated_pool("1hhp", 20), PAPER_NATIVES / "1hhp.pdb"
    for arguments in (
        ["--help"],
        ["inspect", pool],
        ["compare", pool, "--native", native],
        ["rank", pool, "--method", "consensus"],
    ):
        run = run_command(sys.executable, "-X", "importtime", DECOYGUI, *arguments)
        imported = {line.rpartition("|")[2].strip() for _, line in run.lines}
        print(f"{arguments[0]} imports of {sorted(HEAVY)}: {sorted(HEAVY & imported) or 'none'}")


if __name__ == "__main__":
    main()
