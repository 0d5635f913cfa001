"""Install a wheel, and then the last commit by its git URL, and run the main job with each.

python3 packaging/check_install.py

It needs Linux, uv and git. Everything runs outside the checkout, with no display, and with the
system libraries that Qt needs made unloadable.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
QT_LIBRARIES = [
    "dbus-1.so.3",
    "EGL.so.1",
    "fontconfig.so.1",
    "GL.so.1",
    "glib-2.0.so.0",
    "X11.so.6",
    "xcb.so.1",
    "xkbcommon.so.0",
]


def bare_machine(folder: Path) -> dict[str, str]:
    """The loader finds an empty file for each of Qt's libraries, and looks no further."""
    (broken := folder / "broken").mkdir()
    for name in QT_LIBRARIES:
        (broken / f"lib{name}").touch()
    return {
        "PATH": str(folder / "environment" / "bin"),
        "HOME": str(folder),
        "LD_LIBRARY_PATH": str(broken),
        "NUMBA_CACHE_DIR": str(folder / "numba"),  # the second install need not compile again
    }


def check(folder: Path, variables: dict[str, str]) -> None:
    def run(*command: str | Path, check: bool = True) -> int:
        return subprocess.run(command, cwd=folder, env=variables, check=check).returncode

    folder.mkdir()
    variables = {**variables, "XDG_CACHE_HOME": str(folder)}
    no_qt = "try: import PySide6.QtWidgets\nexcept ImportError: pass\nelse: exit('Qt loads')"
    run("python", "-c", no_qt)
    run("decoygui", "--demo")
    (example,) = folder.glob("decoygui/*/ubiquitin")
    run("decoygui", "rank", example, "--method", "dl-pro", "-o", "a.html", "-o", "a.pdf")
    with (folder / "example-ranking.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    best, worst = (sum(float(row["gdt_ts"]) for row in part) for part in (rows[:50], rows[-50:]))
    if not (best > worst and all(row["reconstruction_error"] for row in rows)):
        sys.exit("The example's ranking is wrong.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        variables, environment = bare_machine(folder), folder / "environment"

        def uv(*words: str | os.PathLike[str]) -> None:
            subprocess.run(["uv", "-q", *words], cwd=folder, check=True)

        uv("venv", "-p", sys.executable, environment)
        uv("build", "--wheel", "-o", folder, ROOT)
        (wheel,) = folder.glob("*.whl")
        for kind, source in ("wheel", wheel), ("git", f"git+{ROOT.as_uri()}"):
            uv("pip", "install", "-p", environment, "--reinstall-package", "decoygui", source)
            check(folder / kind, variables)
            print(f"ok  {source}", flush=True)


if __name__ == "__main__":
    main()
