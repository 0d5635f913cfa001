"""Full disks, folders that cannot be written, and inputs that change."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import decoygui
from decoygui.io.models import SourceChanged
from decoygui.io.output import CannotWrite
from decoygui.workflows import example
from tests.faults.machine import (
    MAIN,
    disk_with_room_for,
    last_words,
    litter,
    posix_only,
    run,
    started,
)


@pytest.fixture
def ranked():
    pool = decoygui.rank(decoygui.load("decoys"), "consensus")
    return pool.with_embedding("pca", decoygui.PCA(latent=2).fit_transform(pool))


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx", "html", "pdf", "qa", "tags", "npz"])
def test_an_export_to_a_full_disk_is_named_and_keeps_the_earlier_file(ranked, ending):
    (path := Path(f"ranking.{ending}")).write_text("earlier")
    with pytest.raises(CannotWrite, match=f"{path}: File too large"), disk_with_room_for(30):
        decoygui.export(ranked.take([0, 1, 2]), path)
    assert path.read_text() == "earlier"
    assert not litter() and not list(Path("tmp").iterdir())


def test_a_folder_that_did_not_fit_can_be_written_again(ranked):
    for folder, write in {
        "best": lambda: decoygui.export(ranked, "best/five/"),
        "more": lambda: decoygui.generate("decoys/model_00.pdb", 2, "more"),
    }.items():
        with pytest.raises(CannotWrite), disk_with_room_for(1000):
            write()
        assert not litter() and not Path(folder).exists()
        write()
    assert (len(decoygui.load("best")), len(decoygui.load("more"))) == (5, 2)


def test_one_file_that_does_not_fit_stops_no_other(ranked):
    with pytest.raises(CannotWrite, match=r"a\.decoyproj"), disk_with_room_for(5000):
        decoygui.export(ranked, ["a.decoyproj", "a.csv"])
    assert len(Path("a.csv").read_text().splitlines()) == 25


def test_an_output_that_cannot_be_written_is_refused_before_the_work():
    result = run("rank decoys -o native.pdb/ranking.csv")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "native.pdb is not a folder" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_named_and_a_full_log_stops_nothing():
    command = [sys.executable, MAIN, "inspect", "decoys"]
    with Path("/dev/full").open("wb") as full:
        no_room = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        no_log = subprocess.run(command, stdout=subprocess.PIPE, stderr=full, text=True)
    assert no_room.returncode and "No space left" in no_room.stderr
    assert "Traceback" not in no_room.stderr and "24 models" in no_log.stdout


def test_with_a_home_that_cannot_be_written_the_example_is_still_made_once(monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):  # not even root can write inside a file
        monkeypatch.setenv(name, str(Path("native.pdb/home").resolve()))
    monkeypatch.setattr(example, "EXAMPLE_COUNT", 2)
    folder, events = decoygui.example_path(), []
    assert len(decoygui.load(folder)) == 2
    assert (decoygui.example_path(decoygui.Job(events.append)), events) == (folder, [])


@posix_only
def test_with_such_a_home_a_report_draws_no_complaint(monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(Path("native.pdb/home").resolve()))
    monkeypatch.delenv("MPLCONFIGDIR", raising=False)
    with started("rank decoys/model_00.pdb --method opus-ca -o a.html", "Looking") as command:
        text, status = last_words(command)
    assert (status, "MPLCONFIGDIR" in text) == (0, False)


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_text("ATOM\n" * 9999)])
def test_when_a_source_changes_what_needs_it_names_it_and_the_rest_is_kept(ranked, harm):
    name = ranked.models[ranked["rank"].argmin()]
    harm(Path("decoys", name))
    with pytest.raises(SourceChanged, match=name):
        decoygui.rank(ranked, "dfire")
    with pytest.raises(SourceChanged, match=name):
        decoygui.export(ranked, ["best/", "a.csv", "a.html", "a.decoyproj"])
    shutil.rmtree("decoys")
    assert run("export a.decoyproj").stdout == Path("a.csv").read_text()
    assert Path("a.html").exists() and not litter()
