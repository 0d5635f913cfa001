"""Running the command line in this process."""

import io

import pandas as pd
from click.testing import CliRunner

from decoygui.cli.main import main


def run(*words):
    """An error that the command does not report by name fails the test."""
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def table(*words):
    result = run(*words)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))
