import hashlib
import os
import subprocess
import sys
from pathlib import Path

import decoygui.io

ROUNDS = 30


def test_damaged_files_never_crash_a_scanner_or_give_wrong_coordinates(tmp_path, pytestconfig):
    # numba's cache knows neither about bounds checks nor about kernels called from other files.
    sources = sorted(Path(decoygui.io.__file__).parent.glob("*.py"))
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    cache = pytestconfig.rootpath / ".pytest_cache" / "bounds_checked" / version
    result = subprocess.run(
        [
            sys.executable,
            "-W",
            "error::RuntimeWarning",
            "-m",
            "tests.io.garbling",
            tmp_path,
            str(ROUNDS),
        ],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(cache)},
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) == 13 * 3 * ROUNDS
