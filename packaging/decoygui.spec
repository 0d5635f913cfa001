# The PyInstaller spec. Run build.py, which prepares the environment that it is read in.
# Only the Linux branches have ever been run.
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
from notices import third_party_notices

HERE = Path(SPECPATH)
ROOT = HERE.parent
PACKAGE = ROOT / "decoygui"
ICON = PACKAGE / "resources" / "icon.svg"
LINUX, MACOS = sys.platform == "linux", sys.platform == "darwin"

UNUSED_MODULES = [
    "dask", "distributed", "decoygui.jobs.cluster", "decoygui.jobs.remote",
    "curses", "grpc", "readline", "setuptools", "tkinter", "OpenGL.Tk", "pyqtgraph.examples",
    "PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtUiTools",
]
UNUSED_FILES = [
    "*.pyi", "*.pxd", "*.pyx", "*.h", "*.cpp", "*.tp", "*/tests/*",
    "matplotlib/mpl-data/sample_data/*", "matplotlib/mpl-data/images/*", "sklearn/datasets/*",
    "onnxruntime/capi/libonnxruntime.*",  # the Python module has its own copy
    "*/stablehlo_extension.so", "*/tf2xla/ops/_xla_ops.so",
    "PySide6/*translations/*", "*/plugins/egldeviceintegrations/*", "*/plugins/generic/*",
    "*libqeglfs.so", "*libqlinuxfb.so", "*libqminimal*.so", "*libqvkkhrdisplay.so", "*libqvnc.so",
    "*libqgtk3.so", "*libqpdf.so", "*libQt6Egl*", "*libQt6Network.so*",
]
# The rest come from the user's system, whose graphics drivers need its own libstdc++ and X11.
SYSTEM_LIBRARIES = [
    "libbz2.*", "libcrypto.*", "libffi.*", "liblzma.*", "libsqlite3.*", "libssl.*", "libuuid.*",
    *(f"libxcb-{part}.*" for part in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]
# Not all: strip breaks the libraries that wheels keep in NAME.libs.
STRIPPED = [
    "tensorflow/**/*.so*", "llvmlite/**/*.so", "libpython*", "python3*/lib-dynload/*", "gemmi/*.so",
]

modules = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}
with_kernels = [name for name, file in modules.items() if re.search("kernel|numba", file.read_text("utf-8"))]
versions = [
    (str(file.locate()), str(file.parent))
    for each in metadata.distributions()
    for file in each.files
    if file.match("*.dist-info/METADATA")
]

analysis = Analysis(
    [str(ROOT / "main.py")],
    hiddenimports=[
        # Commands, panels, methods and public names are all imported by name.
        *(name for name in modules if name not in UNUSED_MODULES),
        *collect_submodules("openTSNE"),  # its compiled modules import each other
        "xlsxwriter",  # pandas imports it by name
    ],
    datas=[
        (str(PACKAGE / "resources"), "decoygui/resources"),
        *collect_data_files("qtawesome"),
        *versions,
    ],
    excludes=UNUSED_MODULES,
    runtime_hooks=[str(HERE / "startup.py")],
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
    module_collection_mode=dict.fromkeys(with_kernels, "py"),  # numba caches by source file
)
if LINUX:
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES)
files = [
    entry
    for entry in analysis.binaries + analysis.datas
    if not any(fnmatch(Path(entry[0]).as_posix(), pattern) for pattern in UNUSED_FILES)
]
files.append(("decoygui/__init__.pyi", str(PACKAGE / "__init__.pyi"), "DATA"))  # for lazy_loader

picture = Path(workpath, "icon.png")  # PyInstaller makes the .ico or .icns from it
reader = QImageReader(str(ICON))
reader.setScaledSize(QSize(512, 512))
assert reader.read().save(str(picture))

archive = PYZ(analysis.pure)


def executable(name, console):
    icon = None if LINUX else str(picture)
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


# Linux does not tell the two kinds apart. On macOS the last one decides how the app opens.
executables = [executable("decoygui", console=True)]
if not LINUX:
    executables.append(executable("decoygui-window", console=False))
collected = COLLECT(*executables, files, name="decoygui", upx=False)

folder = Path(collected.name)
notices = folder / "THIRD-PARTY-LICENSES.txt"
notices.write_text(third_party_notices(source for _, source, _ in files), encoding="utf-8")
shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
if LINUX:
    shutil.copy(HERE / "decoygui.desktop", folder)
    shutil.copy(ICON, folder / "decoygui.svg")
    libraries = [file for pattern in STRIPPED for file in (folder / "_internal").glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *{file.resolve() for file in libraries}], check=True)
if MACOS:
    BUNDLE(
        collected,
        [(name, str(folder / name), "DATA") for name in (notices.name, "LICENSE.txt")],
        name="decoygui.app",
        icon=str(picture),
        version=metadata.version("decoygui"),
        info_plist={"CFBundleExecutable": "decoygui-window", "LSBackgroundOnly": False},
    )
