"""Build the standalone app in dist/, and run its self-test. It needs uv.

python3 packaging/build.py
"""

import os
import platform
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build" / "app"
PYTHON = WORK / "environment" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
APP = ROOT / "dist" / "decoygui"
TOOLS = ["pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11"]


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def requirements(system: str, machine: str) -> list[str]:
    """The project's own, with the smaller TensorFlow where there is one."""
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    if system == "Darwin" or machine.lower() not in ("x86_64", "amd64"):
        return list(wanted)
    (pin,) = re.findall(r"^tensorflow(==.+)", (HERE / "constraints.txt").read_text(), re.M)
    return [f"tensorflow-cpu{pin}" if each == "tensorflow" else each for each in wanted]


def prepare() -> None:
    """An environment of its own, so that no development tool can end up in the app."""
    run("uv", "venv", "-q", "--allow-existing", "-p", sys.executable, PYTHON.parents[1])
    install = "uv", "pip", "install", "-q", "-p", PYTHON
    wanted = requirements(platform.system(), platform.machine())
    run(*install, "--exact", "-c", "packaging/constraints.txt", *wanted, *TOOLS)
    run(*install, "--no-deps", "-e", ".")


def self_test() -> None:
    """With nothing on the PATH, and with none of this user's caches."""
    bare = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with tempfile.TemporaryDirectory() as empty:
        bare |= {"PATH": empty, "XDG_CACHE_HOME": empty}
        subprocess.run([APP / "decoygui", "self-test"], cwd=empty, env=bare, check=True)


def main() -> None:
    prepare()
    run(PYTHON, "-m", "PyInstaller", "--noconfirm", "--workpath", WORK, HERE / "decoygui.spec")
    size = sum(file.lstat().st_size for file in APP.rglob("*"))
    print(f"Built {APP}: {size / 1e6:,.0f} MB", flush=True)
    self_test()


if __name__ == "__main__":
    main()
