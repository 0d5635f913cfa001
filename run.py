"""Set up decoygui in .venv, then run it.

python3 run.py          open the app on the example
python3 run.py test     run the tests; further arguments go to pytest
python3 run.py setup    only install
python3 run.py ...      any decoygui command line
"""

import ctypes.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# What Qt loads from the system, and the Debian or Ubuntu package that has it.
QT_LIBRARIES = {
    "dbus-1": "libdbus-1-3",
    "EGL": "libegl1",
    "fontconfig": "libfontconfig1",
    "GL": "libgl1",
    "glib-2.0": "libglib2.0-0",
    "X11-xcb": "libx11-xcb1",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-xkb": "libxcb-xkb1",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}


def install_python_packages(testing: bool) -> None:
    """Does nothing if the environment already matches the project's requirements."""
    stamp = ENVIRONMENT / ("installed-dev" if testing else "installed")
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        sys.exit("This Python cannot make environments. Run: sudo apt-get install python3-venv")
    project = ".[dev]" if testing else "."
    install = [str(PYTHON), "-m", "pip", "install", "-q", "-c", str(CONSTRAINTS), "-e", project]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's messages above say why.")
    stamp.write_bytes(wanted)


def install_system_packages(testing: bool) -> None:
    """As root, install what is missing. For anyone else, print the command that does."""
    if shutil.which("apt-get") is None:
        return
    missing = [name for file, name in QT_LIBRARIES.items() if not ctypes.util.find_library(file)]
    if testing and shutil.which("Xvfb") is None:
        missing += ["xvfb", "libgl1-mesa-dri"]
    if not missing:
        return
    command = f"apt-get update -qq && apt-get install -y -qq {' '.join(missing)}"
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    if os.geteuid() != 0 or subprocess.call(["sh", "-c", command], env=quiet):
        sys.exit(f"The window needs system libraries. Install them with:\n\nsudo sh -c '{command}'")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("decoygui needs Python 3.11 or later.")
    testing = arguments[:1] in (["test"], ["setup"])
    if testing or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        install_system_packages(testing)
    install_python_packages(testing)
    if arguments[:1] == ["setup"]:
        return 0
    if testing:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), str(ROOT / "main.py"), *(arguments or ["--demo"])]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl-C and a time limit reach decoygui itself
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(1)
