"""Quality estimates in the format of CASP's QA submissions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from decoygui.arrays import Floats, Ints
from decoygui.columns import Better, Column, Role
from decoygui.residues import Residues

_KEYWORDS = {"PFRMAT", "TARGET", "AUTHOR", "METHOD", "REMARK", "MODEL", "QMODE"}
_VALUE = re.compile(r"X|[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TARGET = re.compile(r"(?<![A-Za-z])[TH]\d{4}(?!\d)")


@dataclass(frozen=True)
class Estimates:
    target: str
    author: str
    names: list[str]
    scores: Floats  # (records, 2): the whole model's, and its interfaces' (CASP15 on); or NaN
    local: list[Floats]  # for each record, one value a residue of the target, or none
    order_only: bool  # QMODE 3 lists the best models and no scores

    def is_about(self, path: str) -> bool:
        """Servers name their models alike for every target, so a name alone proves nothing."""
        ours, theirs = _TARGET.findall(self.target), _TARGET.findall(path)
        return not ours or not theirs or ours[0] == theirs[-1]

    def columns(self, records: Ints) -> list[Column]:
        """`records` has each model's record, or -1."""
        origin = f"From the CASP QA file of {self.author or 'an unnamed author'}."
        if self.order_only:
            places = np.where(records >= 0, records + 1, np.nan)
            return [Column(f"{self._name}_rank", places, Role.SCORE, Better.LOWER, origin=origin)]
        scores = np.where(records[:, None] >= 0, self.scores[records], np.nan)
        return [
            Column(name, values, Role.SCORE, Better.HIGHER, origin=origin)
            for name, values in zip((self._name, f"{self._name}_interface"), scores.T, strict=True)
            if not np.isnan(values).all()
        ]

    def residue_columns(self, records: Ints, residues: Residues) -> list[Column]:
        values = None
        for row in np.flatnonzero(records >= 0):
            local = self.local[records[row]]
            if (places := _places(len(local), residues)) is not None:
                if values is None:
                    values = np.full((len(records), len(residues)), np.nan, np.float32)
                values[row] = local[places]
        if values is None:
            return []
        # CASP asks for errors in angstroms. Pcons writes S-scores, which never pass 1.
        if (values > 1).any():
            origin = "The error that the CASP QA file estimates."
            return [Column(self._name, values, Role.SCORE, Better.LOWER, "Å", origin)]
        origin = "The quality that the CASP QA file estimates, from 0 to 1."
        return [Column(self._name, values, Role.SCORE, Better.HIGHER, origin=origin)]

    @property
    def _name(self) -> str:
        """Some authors give their registration code, which is no use as a name."""
        return f"qa_{self.author}" if re.fullmatch(r"[A-Za-z][\w.-]*", self.author) else "qa"


def is_casp_qa(data: bytes) -> bool:
    return re.match(rb"\W*PFRMAT\s+QA", data) is not None


def read_estimates(data: bytes) -> Estimates:
    facts: dict[str, str] = {}
    names: list[str] = []
    records: list[list[float]] = []
    for line in data.decode("utf-8-sig", errors="replace").splitlines():
        words = line.split()
        if words == ["END"]:
            break
        if words and words[0] in _KEYWORDS:
            facts[words[0]] = " ".join(words[1:])
            continue
        for word in words:  # a record can wrap over lines
            if not _VALUE.fullmatch(word):
                if not re.fullmatch(r"\w+:[\d.]+", word):  # CASP15's interface residues
                    names.append(word)
                    records.append([])
            elif records:
                records[-1].append(np.nan if word == "X" else float(word))
    scores = np.array([_global_scores(record) for record in records]).reshape(-1, 2)
    local = [np.array(record[1:] if len(record) > 2 else []) for record in records]
    order_only = facts.get("QMODE") == "3" and not any(records)
    target, author = facts.get("TARGET", ""), facts.get("AUTHOR", "")
    return Estimates(target, author, names, scores, local, order_only)


def _global_scores(record: Sequence[float]) -> tuple[float, float]:
    return record[0] if record else np.nan, record[1] if len(record) == 2 else np.nan


def _places(count: int, residues: Residues) -> Ints | None:
    """Where the pool's residues lie among `count` values for the target's, numbered from 1."""
    if count == len(residues):
        return np.arange(count)
    numbers = residues.numbers
    fits = numbers[0] >= 1 and numbers[-1] <= count and (np.diff(numbers) > 0).all()
    return numbers - 1 if fits else None
