"""What the report says, and that both formats say it."""

import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.image import imread

from decoygui.columns import Column, Role
from decoygui.embedding.autoencoder import Autoencoder
from decoygui.embedding.errors import error_columns
from decoygui.io.loading import Skipped
from decoygui.io.project.project import Project
from decoygui.jobs.job import Job
from decoygui.reports import ranking
from decoygui.reports.answer import GENERATED, cautions
from decoygui.reports.document import Heading, Pick, Table, Text
from decoygui.reports.methods import methods_paragraph
from decoygui.reports.order import NotRanked
from decoygui.reports.pages import write_document
from decoygui.reports.pictures import pictures
from decoygui.reports.tables import write_table
from decoygui.scoring.verdicts import verdicts
from decoygui.workflows.compare import compare
from decoygui.workflows.load import load
from decoygui.workflows.rank import rank
from decoygui.workflows.report import report
from tests.pools import noisy_pool, pool_of
from tests.ubiquitin import PATH as UBIQUITIN
from tests.ubiquitin import ubiquitin_pool

MARKUP = '<img src="x"><script>1</script> & $\\x$'
FOREIGN = "модель 模型 🧬"


def blocks(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


@pytest.fixture(scope="module")
def full(by_energy):
    """A generated pool with a native, errors, awkward names and a skipped file."""
    pool = noisy_pool(12, 20)
    pool.models[-3:] = "long" * 500, FOREIGN, MARKUP
    pool = compare(replace(pool, name=MARKUP, generated=True), "model_0.pdb")
    errors = error_columns(np.random.default_rng(0).random(pool.mask.shape), pool.mask, "it")
    notes = Column("note", np.full(len(pool), MARKUP, object), Role.DETAIL)
    return report(
        Project([by_energy(pool.with_columns(*errors, notes))], [Skipped(MARKUP, "Bad.")]), Job()
    )


def test_the_report_opens_with_the_answer_and_ends_with_the_methods(full):
    assert [each.text for each in blocks(full, Heading)] == [
        *("Top picks", "Ranking", "Landscape", "Errors", "Clusters", "Against the native"),
        *("Skipped files", "Methods"),
    ]
    assert MARKUP in full.blocks[1].text
    assert full.blocks[2] == Text(GENERATED, "warning")
    assert [pick.rank for pick in blocks(full, Pick)] == [1, 2, 3, 4, 5]


def test_the_page_fetches_nothing_and_takes_no_markup_from_names(full, tmp_path):
    write_document(full, tmp_path / "a.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "a.html").read_text(encoding="utf-8"))
    links = [each[key] for _, each in tags for key in ("src", "href") if key in each]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert [tag for tag, _ in tags].count("script") == 1
    assert {MARKUP, FOREIGN} <= set(texts)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_the_pdf_shows_names_as_they_are(full, tmp_path):
    write_document(full, tmp_path / "a.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True)
    assert "<script>1</script>" in text
    assert "модель" in text
    assert "\\U0001f9ec" in text
    assert "Skipped files" in text


def test_a_pick_by_auto_says_why_and_where_it_is_wrong(by_energy):
    pool = by_energy(noisy_pool(1, 50))
    lddt = np.where(np.arange(50) < 4, 0.2, 0.8)[None]
    values = {"from_local": -0.1, "near_native": 0, "near_native_probability": 0.05}
    values |= dict.fromkeys(("score", "predicted_gdt_ts", "local_gdt_ts"), 0.4)
    values |= {"predicted_low": 0.3, "predicted_high": 0.5}
    pool = pool.with_columns(
        Column("local_lddt", lddt, Role.SCORE),
        *(Column(name, np.array([float(value)]), Role.SCORE) for name, value in values.items()),
    )
    document = report(Project([pool]), Job())
    (pick,) = blocks(document, Pick)
    assert Text(verdicts(pool)[0].text, "warning") in document.blocks
    assert list(pick.effects.values()) == [-0.1]
    assert f"{pool.residues.label(0)}–{pool.residues.label(3)}" in pick.lines[1]


def test_a_method_with_no_calibration_says_so(by_energy):
    (caution,) = cautions(by_energy(noisy_pool(2)))
    assert "cannot say" in caution


def test_a_lone_model_gets_no_credit_for_agreeing_with_itself():
    document = report(Project([rank(noisy_pool(1), "consensus")]), Job())
    assert not blocks(document, Pick)
    document = report(Project([rank(noisy_pool(2), "consensus")]), Job())
    assert blocks(document, Pick)[0].profile is None
    assert "says nothing" in document.blocks[2].text


def test_the_methods_name_only_what_was_run(full):
    bare = methods_paragraph(rank(noisy_pool(4), "consensus"))
    assert "Consensus" in bare
    assert not re.search("autoencoder|cluster|native|generated|principal", bare)
    rich = full.blocks[-1].text
    assert all(word in rich for word in ("energy", "generated", "principal", "Daura", "model_0"))
    assert not re.search("onsensus|autoencoder", rich)


def test_the_methods_name_the_signal_behind_a_lone_models_score():
    text = methods_paragraph(rank(load(UBIQUITIN)))
    assert "signals: local structure." in text


def test_the_methods_give_a_trainings_settings_and_errors(by_energy):
    pool = by_energy(noisy_pool(3)).with_embedding("autoencoder", np.zeros((3, 4)))
    makers = {"autoencoder": Autoencoder(seed=7), "test errors": [0.25, 0.5]}
    text = methods_paragraph(pool.with_makers(makers))
    assert all(words in text for words in ("4 dimensions", "seed 7", "0.25 Å², against 0.5 Å²"))


def test_an_unranked_pool_is_refused_and_an_unscored_one_has_no_picks(by_energy):
    with pytest.raises(NotRanked):
        report(Project([noisy_pool(2)]), Job())
    unscored = by_energy(noisy_pool(8)).with_columns(
        Column("score", np.full(8, np.nan), Role.SCORE)
    )
    assert not blocks(report(Project([unscored]), Job()), Pick)


def test_every_pool_is_listed_and_the_first_are_described(by_energy, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_DESCRIBED", 2)
    pools = [replace(by_energy(noisy_pool(1, 8)), name=f"design_{n}") for n in range(7)]
    document = ranking.ranking_report(Project(pools), [pd.DataFrame()] * 2, Job())
    assert [row[0] for row in blocks(document, Table)[0].rows] == [pool.name for pool in pools]
    assert len(blocks(document, Pick)) == 2


def test_a_large_pool_gives_a_small_page_that_keeps_the_flagged(by_energy, tmp_path):
    count = 50_000
    pool = by_energy(pool_of(np.broadcast_to(noisy_pool(1, 6).ca, (count, 6, 3))))
    flags = np.where(np.arange(count) == 0, "flagged", "").astype(object)
    pool = pool.with_columns(Column("flag", flags, Role.DETAIL))
    document = ranking.ranking_report(Project([pool]), [pd.DataFrame()], Job())
    write_document(document, tmp_path / "a.html")
    (table,) = blocks(document, Table)
    assert (table.total, table.rows[0][0], table.rows[-1][0]) == (count, "1", str(count))
    assert (tmp_path / "a.html").stat().st_size < 600_000


def test_pictures_show_models_from_one_side_whatever_their_pose():
    pool = ubiquitin_pool(40)
    one, other = (imread(BytesIO(png)) for png in pictures(pool, np.arange(2), [None, None]))
    assert 0.1 < np.mean(one[..., :3].min(axis=2) < 0.9) < 0.7
    assert np.mean(np.abs(one - other).max(axis=2) > 0.3) < 0.03


@pytest.mark.parametrize("ending", [".html", ".pdf"])
@pytest.mark.parametrize("rows", [0, 2])
def test_any_table_can_be_a_page(tmp_path, ending, rows):
    table = pd.DataFrame({f"column {n}": ["a" * 3000, None] for n in range(30)}).head(rows)
    write_table(table, tmp_path / f"a{ending}")
    assert (tmp_path / f"a{ending}").read_bytes().startswith((b"<!doctype", b"%PDF"))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_a_table_too_wide_for_paper_goes_on_with_the_names_of_its_rows(tmp_path):
    table = pd.DataFrame({"method": ["svm"], **{f"measure{n}": [1000 + n] for n in range(30)}})
    write_table(table, tmp_path / "a.pdf")
    lines = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    values = " ".join(re.findall(r"svm(.*)", lines)).split()
    assert values == [str(1000 + n) for n in range(30)]


def test_a_native_that_is_ranked_as_a_decoy_is_pointed_out(by_energy):
    pool = by_energy(noisy_pool(3))
    document = report(Project([pool], natives={pool.name: "model_1.pdb"}), Job())
    assert any("model_1.pdb looks like" in each.text for each in blocks(document, Text))


def test_a_users_own_plot_settings_do_not_reach_the_report(by_energy):
    project = Project([by_energy(noisy_pool(1))])
    plain = report(project, Job())
    with rc_context({"figure.facecolor": "black", "text.usetex": True}):
        assert report(project, Job()).blocks == plain.blocks
