"""Writing a ranking as a QA submission of CASP10 to CASP14."""

import re
from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.io.names import numbered
from decoygui.io.output import CannotWrite
from decoygui.pool import Pool
from decoygui.reports.formats import ExportSettings
from decoygui.reports.order import best_first, method_of
from decoygui.reports.quality import quality_of
from decoygui.residues import Residues

_VALUES_A_LINE = 20
# A reader would take these names for a keyword or a value.
_MISREAD = re.compile(r"PFRMAT|TARGET|AUTHOR|METHOD|REMARK|MODEL|QMODE|END|X|(\w+:)?[-+\d.eE]+")


def qa_lines(pool: Pool, settings: ExportSettings) -> Iterator[str]:
    rows, names = best_first(pool), _names(pool)
    scores, remarks = _scores(pool)
    yield "PFRMAT QA"
    yield f"TARGET {_word(settings.target or pool.name)}"
    yield f"AUTHOR {_word(settings.author)}"
    yield f"METHOD decoygui {version('decoygui')}, ranked by {_word(method_of(pool))}"
    yield from (f"REMARK {remark}" for remark in remarks)
    yield "MODEL 1"
    yield f"QMODE {settings.qmode}"
    places, has_errors = _places(pool.residues), False
    for row in rows.tolist():
        words = [names[row], f"{scores[row]:.4f}"]
        if settings.qmode == 2:
            errors = np.full(places[-1] + 1, np.nan)
            if quality := quality_of(pool, row):
                errors[places], has_errors = quality.errors, True
            words += [f"{error:.1f}".replace("nan", "X") for error in errors.tolist()]
        for start in range(0, len(words), _VALUES_A_LINE):
            yield " ".join(words[start : start + _VALUES_A_LINE])
    if settings.qmode == 2 and not has_errors:
        raise CannotWrite(
            f"QA mode 2 needs an estimate for each residue, and {pool.name} has none. "
            "Rank it by auto or consensus, or write mode 1."
        )
    yield "END"


def _scores(pool: Pool) -> tuple[Floats, list[str]]:
    """From 0 to 1, and what a reader should know about them."""
    scores = pool["score"]
    remarks = ["These decoys were generated from a native."] if pool.generated else []
    known = scores[np.isfinite(scores)]
    if len(known) and (known.min() < 0 or known.max() > 1):
        scores = (scores - known.min()) / (np.ptp(known) or 1)
        remarks.append("Scores are scaled from the worst model to the best. They are not GDT_TS.")
    if np.isnan(scores).any():
        remarks.append("Models that the method could not score have 0.")
    return np.nan_to_num(scores).clip(0, 1), remarks


def _names(pool: Pool) -> list[str]:
    """CASP knows a model by its file's name, so folders go wherever the names stay distinct."""
    short = [name.rpartition("/")[2] for name in pool.models]
    words = map(_word, short if len(set(short)) == len(short) else pool.models)
    return numbered([f"{word}_" if _MISREAD.fullmatch(word) else word for word in words])


def _word(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", "_", text) or "_"


def _places(residues: Residues) -> Ints:
    """Where each residue lies in the target, which CASP's models number from 1."""
    numbers = residues.numbers
    is_numbered = numbers[0] >= 1 and (np.diff(numbers) > 0).all()
    return numbers - 1 if is_numbered else np.arange(len(numbers))
