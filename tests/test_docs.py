"""The manual's examples, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import decoygui
from decoygui import Column, Role
from decoygui.cli.main import COMMANDS, main
from tests.io.samples import chain, silent_text
from tests.labelled import labelled_pools, write_target
from tests.pools import pool_of, random_chain
from tests.projects import with_marks, write_decoys

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("docs/*.md"))

# What the pages for each field call their real inputs.
SAMPLES = {
    "AbRelax.out": "formats/rosetta/binary_abinitio_100/AbRelax.out",
    "2LZMA.pdb": "formats/rosetta/binary_abinitio_100/2LZMA.pdb",
    "designs.silent": "formats/rosetta/binary_mixed_lengths/in.silent",
    "colabfold": "formats/colabfold",
    "monomer": "formats/alphafold2/monomer",
    "T0644": "pools/test/casp/T0644",
    "T0865": "pools/test/casp/T0865",
    "pcons.qa": "formats/casp_qa/expected.test.results",
}
# These open the window, need a cluster, or train for minutes, so only their words are checked.
NOT_RUN = re.compile(r"decoygui (search|self-test)|--recipe paper")


def examples(page):
    """In order: ("sh", one command line) and ("python", one block)."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            yield language, block
        else:
            yield from (("sh", line) for line in re.findall(r"^decoygui \S.*", block, re.MULTILINE))


def flag_a_model(project):
    decoygui.save_project(with_marks(decoygui.load(project), {3: "flagged"}), project)


def run_page(page):
    names = {"decoygui": decoygui, "__name__": "builtins"}
    for language, text in examples(page):
        if language == "python":
            exec(text, names)
        elif (words := shlex.split(text, comments=True)[1:]) == ["work.decoyproj"]:
            flag_a_model(*words)  # as the reader does in the window
        elif words and words[0] in COMMANDS:
            words += ["--help"] if NOT_RUN.search(text) else []
            result = CliRunner().invoke(main, words, catch_exceptions=False)
            assert result.exit_code == 0, f"{text}\n{result.stderr}"
    return names


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(decoygui.EXAMPLE_NATIVE, "native.pdb")


@pytest.fixture(scope="module")
def small_inputs(tmp_path_factory):
    """What the other pages take the reader to have."""
    folder = tmp_path_factory.mktemp("inputs")
    pool = decoygui.load(write_decoys(folder / "decoys", range(12)))
    shutil.copytree(folder / "decoys", folder / "models")
    write_decoys(folder / "more_decoys", range(12, 15))
    for number, target in enumerate(labelled_pools(7)):
        target = target.with_columns(Column("rmsd", number + 9 - 9 * target["gdt_ts"], Role.LABEL))
        write_target(folder / ("targets" if number < 3 else "other-targets") / target.name, target)
    (folder / "run.out").write_text(silent_text([chain(1), chain(2)]))
    (folder / "proq.csv").write_text("model,ProQ3D\nmodel_00,0.5\n")
    decoygui.save_model(decoygui.train(pool).model, folder / "my.model")
    decoygui.save_project(decoygui.rank(pool, "consensus"), folder / "work.decoyproj")
    flag_a_model(folder / "work.decoyproj")
    return folder


@pytest.fixture
def samples(real_data):
    for name, path in SAMPLES.items():
        (shutil.copytree if (real_data / path).is_dir() else shutil.copy)(real_data / path, name)


def test_the_python_page_runs():
    run_page("python.md")
    assert len(pd.read_csv("ranking.csv")) == 40


def test_the_command_line_page_runs():
    run_page("command-line.md")
    assert len(pd.read_csv("five.csv")) == 5


def test_the_example_scorer_ranks():
    scorer = run_page("architecture.md")["Compactness"]()
    pool = pool_of([scale * random_chain(20) for scale in (2, 1, 3)])
    assert decoygui.rank(pool, scorer)["rank"].tolist() == [2, 1, 3]


def test_the_rosetta_page_runs(samples):
    run_page("rosetta.md")
    funnel = pd.read_csv("funnel.csv")
    assert funnel["rosetta_score"].is_monotonic_increasing
    assert funnel["rmsd"].tolist() == pytest.approx(funnel["rms"].tolist(), abs=0.01)
    tags = [name.partition(":")[2] for name in decoygui.load("five.silent").models]
    assert Path("five.tags").read_text().split() == tags and len(tags) == 5
    assert len(pd.read_csv("designs.csv")) == 10


def test_the_alphafold_page_runs(samples):
    assert run_page("alphafold.md")["pae"].shape == (84, 84)
    assert pd.read_csv("by-iptm.csv")["iptm"].is_monotonic_decreasing
    assert pd.read_csv("ranking.csv")["duplicate_of"].count() == 1
    assert len(list(Path("states").glob("*.pdb"))) == 2


def test_the_casp_page_runs(samples):
    run_page("casp.md")
    assert Path("T0644.qa").read_text().startswith("PFRMAT QA\nTARGET T0644\n")
    assert pd.read_csv("theirs.csv")["score"].count() == 246
    assert set(pd.read_csv("targets.csv")["pool"]) == {"T0644", "T0865"}


OWN_TEST = {"python", "command-line", "architecture", "rosetta", "alphafold", "casp"}


@pytest.mark.parametrize(
    "page", [p.name for p in PAGES if p.stem not in OWN_TEST and any(examples(p.name))]
)
def test_every_other_page_runs(page, small_inputs):
    shutil.copytree(small_inputs, ".", dirs_exist_ok=True)
    if page == "projects.md":
        Path("work.decoyproj").unlink()  # that page makes it
    run_page(page)  # which asserts that each command succeeds


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for file, section in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if section:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles]
            assert section in anchors, file


def test_every_public_name_can_be_imported():
    assert all(getattr(decoygui, name) is not None for name in decoygui.__all__)
