"""Telling what kind of file it is, by its first bytes or its name."""

import re

from decoygui.io import spicker
from decoygui.io.scores.side_files import ARRAY_ENDINGS, is_side_file
from decoygui.io.sources import Source

MMCIF = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:#[^\n]*\n\s*)*data_")
SPICKER = re.compile(spicker.BLOCK_HEADER + rb"(?: +-?\d+\.\d+){3} *\r?\n")

# Never models, and often large: these are not even opened.
_FOREIGN_ENDINGS = (
    *(".a3m", ".sto", ".hhr", ".m8", ".pkl", ".pickle", ".pt", ".ckpt", ".h5", ".keras"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".pse", ".docx", ".pptx"),
    *(".xlsx", ".xls", ".ods", ".decoyproj", ".tpr", ".edr", ".cpt"),
)
_RARELY_PDB = (
    *(*_FOREIGN_ENDINGS, *ARRAY_ENDINGS),
    *(".cif", ".out", ".gz", ".bz2", ".xz", ".zip", ".tar"),
)
# What a trajectory needs beside it.
_EXPLAINS = re.compile(r"(?:\.gro|\.psf|/seq\.dat|/seq\.fasta)$")
# Not worth a mention if they turn out to hold no model.
_ORDINARY = re.compile(
    r"\.(?:md|rst|txt|log|err|fa|fas|fasta|aln|ali|pir|seq|ss2|json|ya?ml|toml|xml|html?|bibtex|bib"
    r"|csv|tsv|dat|in|py|sh|pl|pml|cxc|ipynb|flags|options|params|span|cst|mdp|top|itp|ndx)$"
    r"|^(?:readme|licen[cs]e|flags|options|rmsinp$|slurm-\d)",
    re.IGNORECASE,
)


def may_be_pdb(source: Source) -> bool:
    """Only a guess that saves time: content has the last word."""
    return not source.path.endswith(_RARELY_PDB)


def is_wanted(path: str) -> bool:
    return not path.lower().endswith(_FOREIGN_ENDINGS)


def once_unpacked(source: Source) -> Source:
    """A file that is found by its name loses the ending of its compression."""
    path = re.sub(r"\.(?:gz|bz2|xz)$", "", source.path)
    return source._replace(path=path) if is_side_file(path) or _EXPLAINS.search(path) else source


def has_score_lines(head: bytes) -> bool:
    """A SCORE line before any atom. A silent file may open with remarks or a long sequence."""
    if head.startswith((b"SEQUENCE:", b"SCORE:")):
        return True
    return head.find(b"\nSCORE:", 0, 2048) >= 0 and b"\nATOM " not in head


def holds_scores(source: Source, head: bytes) -> bool:
    is_rosettas = b"SCORE:" in head and has_score_lines(head)
    return is_rosettas or head.lstrip().startswith(b"PFRMAT QA") or is_side_file(source.path)


def is_ordinary(source: Source, is_named: bool) -> bool:
    """Whether it needs no mention that a file holds no model. `is_named`: the user picked it."""
    return bool(
        _EXPLAINS.search(source.path) or (not is_named and _ORDINARY.search(source.file_name))
    )
