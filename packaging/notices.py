"""The licences of everything in the app, as one text."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.I)
_CODE = (".py", ".pyc", ".pyi", ".h")
_ONLY_BUILD = {"altgraph", "decoygui", "grpcio", "libclang", "macholib", "pefile", "setuptools"}

_QT = """\
Qt, PySide6 and Shiboken6 are used unchanged under the GNU LGPL version 3. They are separate
libraries in this app, and you may replace them. Their sources, and the terms of the code that they
include, are at https://code.qt.io and https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def third_party_notices(sources: Iterable[str]) -> str:
    """Of Python, the installed packages, and the system's libraries among `sources`."""
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    gnu = sorted((Path(__file__).parent / "licenses").iterdir(), reverse=True)
    sections = [
        ("Python", [_read(python / "LICENSE.txt")]),
        ("Qt", [_QT, *map(_read, gnu)]),
        *_packages(),
        *_system_libraries(sources),
    ]
    rule = "=" * 80
    return "".join("\n\n".join([f"{rule}\n{name}\n{rule}", *texts, ""]) for name, texts in sections)


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def _packages() -> Iterator[tuple[str, list[str]]]:
    for each in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        if each.name not in _ONLY_BUILD:
            terms = each.metadata.get("License-Expression") or each.metadata.get("License") or ""
            texts = [
                _read(Path(file.locate()))
                for file in each.files or ()
                if _LICENCE.search(str(file)) and file.suffix not in _CODE
            ]
            yield f"{each.name} {each.version}", list(dict.fromkeys([terms, *texts]))


def _system_libraries(sources: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    libraries = [Path(each).resolve() for each in sources if each.startswith(("/lib", "/usr/lib"))]
    if libraries and not shutil.which("dpkg"):
        sys.exit("Build on Debian or Ubuntu, where the system libraries' licences can be found.")
    for library in sorted(libraries):
        owner = subprocess.check_output(["dpkg", "-S", f"*/{library.name}"], text=True)
        yield library.name, [_read(Path("/usr/share/doc", owner.partition(":")[0], "copyright"))]
