"""Scores among the lines of a structure file that are not coordinates."""

import re
from codecs import BOM_UTF8
from functools import lru_cache

# A header's first word names the producer. This one says that the B column holds pLDDT.
PLDDT_IN_B = b"pLDDT:"

_HEAD = 2000  # bytes within which a PDB file says who wrote it
_NUMBER = rb"([-+]?\d+\.?\d*(?:[eE][-+]?\d+)?)"
_MODELLER = re.compile(rb"(OBJECTIVE FUNCTION|DOPE score|GA341 score): *" + _NUMBER)
_MODELLER_NAMES = {
    b"OBJECTIVE FUNCTION": b"modeller_molpdf",
    b"DOPE score": b"modeller_dope",
    b"GA341 score": b"modeller_ga341",
}
_ENERGY_TABLE = re.compile(rb"\nlabel (.*)\n(?:weights .*\n)?pose (.*)\n")
_FOOTER_LINE = re.compile(rb"\n *([A-Za-z%][\w%.-]*):? +" + _NUMBER + rb" *(?=\r?\n)")
_RECORD_NAMES = frozenset({b"MODEL", b"TER", b"REMARK", b"CONECT", b"NUMMDL", b"MASTER"})
_TITLE = re.compile(rb"TITLE +(ESMFOLD|ALPHAFOLD)")
_CASP_TARGET = re.compile(rb"\nTARGET +[TH](\d{4})")
_FIRST_PLDDT_TARGET = 1104  # CASP asked for errors in angstroms before CASP15, and pLDDT since

# Two writers leave no title but are plain from their first line. The PDB format puts a model's
# number in column 14, and CASP files put PARENT after their own header.
_WRITERS = {
    b"MODEL     1".ljust(80): b" AlphaFold",
    b"PARENT N/A\n": b" ESMFold/OpenFold",
    b"PARENT N/A\r\n": b" ESMFold/OpenFold",
}


def score_line(text: bytes) -> tuple[bytes, bytes]:
    """A header and the values under it, both short enough to keep for every model.

    `text` runs from the file's first byte to its last. The atoms may be left out.
    """
    head = text[:_HEAD].removeprefix(BOM_UTF8)
    if b"MODELLER" in head and (found := _MODELLER.findall(head)):
        return _line(b"MODELLER:", {_MODELLER_NAMES[name]: value for name, value in found})
    if (b"score" in text or b"#BEGIN_POSE" in text) and (scores := _rosetta_scores(text)):
        return _line(b"SCORE:", scores)
    if (writer := _plddt_writer(head, text)) is not None:
        return _shared(PLDDT_IN_B + writer), b""
    return b"", b""


def _rosetta_scores(text: bytes) -> dict[bytes, bytes]:
    """The pose's row of the energy table and the lines after it, or an older file's footer."""
    scores = {}
    if table := _ENERGY_TABLE.search(text):
        names, values = table[1].split(), table[2].split()
        if len(names) == len(values):
            scores = dict(zip(names, values, strict=True))
        text = text[max(text.rfind(b"#END_POSE"), 0) :]
    footer = {k: v for k, v in _FOOTER_LINE.findall(text) if k not in _RECORD_NAMES}
    if b"total" in scores:
        return {b"total_score": scores.pop(b"total"), **footer, **scores}
    return footer if b"score" in footer or b"total_score" in footer else {}


def _plddt_writer(head: bytes, text: bytes) -> bytes | None:
    """None if nothing says that the B column is pLDDT; b"" if the file does not say who did."""
    for start, writer in _WRITERS.items():
        if head.startswith(start):
            return writer
    if title := _TITLE.search(head):
        return b" ESMFold" if title[1] == b"ESMFOLD" else b" AlphaFold"
    if b"PFRMAT TS" in head and (target := _CASP_TARGET.search(head)):
        return b"" if int(target[1]) >= _FIRST_PLDDT_TARGET else None
    return b"" if b"_ma_qa_metric" in text and b"pLDDT" in text else None


def _line(producer: bytes, scores: dict[bytes, bytes]) -> tuple[bytes, bytes]:
    return _shared(b" ".join([producer, *scores])), b" ".join([producer, *scores.values()])


@lru_cache(64)
def _shared(header: bytes) -> bytes:
    """One object for equal headers."""
    return header
