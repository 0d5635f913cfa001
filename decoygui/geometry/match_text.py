"""The match between a pool and its native, as an alignment to read."""

import numpy as np

from decoygui.native import Native
from decoygui.residues import Residues

_LINE = 60


def match_text(residues: Residues, native: Native) -> str:
    """Plain text for a fixed-width font: ``|`` is the same amino acid and ``.`` another."""
    matched = np.flatnonzero(native.mask)
    same = sum(
        residues.sequence[at] == native.residues.sequence[native.match[at]] for at in matched
    )
    paragraphs = [
        f"{native.name}: {len(matched)} of its {len(native.residues)} residues match the models' "
        f"{len(residues)}, and {same} of those are the same amino acid."
    ]
    for span in residues.chain_spans():
        columns = _columns(span, native)
        for start in range(0, len(columns), _LINE):
            ours, theirs = zip(*columns[start : start + _LINE], strict=True)
            above, below = _letters(residues, ours), _letters(native.residues, theirs)
            marks = "".join(
                " " if "-" in pair else "|" if pair[0] == pair[1] else "."
                for pair in zip(above, below, strict=True)
            )
            lines = (
                _numbered("models", residues, ours, above),
                f"{'':17}{marks}".rstrip(),
                _numbered("native", native.residues, theirs, below),
            )
            paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)


def _columns(span: slice, native: Native) -> list[tuple[int, int]]:
    """One chain of the pool beside the native's residues; -1 is a gap."""
    partners = native.match[span][native.mask[span]]
    chains = [
        each for each in native.residues.chain_spans() if each.start <= partners.max(initial=-1)
    ]
    end = chains[-1].stop if chains else 0
    starts = [each.start for each in chains if each.stop > partners.min()]
    shown = starts[0] if starts else 0
    unmatched = np.setdiff1d(np.arange(len(native.residues)), native.match)

    def passed_over(stop: int) -> list[tuple[int, int]]:
        return [(-1, int(at)) for at in unmatched[(unmatched >= shown) & (unmatched < stop)]]

    columns = []
    for position in range(span.start, span.stop):
        partner = int(native.match[position])
        columns += [*passed_over(partner), (position, partner)]
        shown = max(shown, partner + 1)
    return columns + passed_over(end)


def _letters(residues: Residues, positions: tuple[int, ...]) -> str:
    return "".join(residues.sequence[at] if at >= 0 else "-" for at in positions)


def _numbered(title: str, residues: Residues, positions: tuple[int, ...], letters: str) -> str:
    labels = [residues.label(at) for at in positions if at >= 0] or [""]
    return f"{title} {labels[0]:>9} {letters} {labels[-1]}".rstrip()
