"""A document as A4 pages."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from reportlab import platypus
from reportlab.graphics.shapes import Drawing, Line, Rect
from reportlab.lib.colors import toColor
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Flowable, Spacer

from decoygui.arrays import Floats
from decoygui.reports.document import (
    ACCENT,
    LINE,
    MUTED,
    PAPER,
    SECOND,
    WARNING,
    WARNING_PAPER,
    Block,
    Document,
    Figure,
    Heading,
    Pick,
    Table,
    Text,
)
from decoygui.reports.pdf_text import REGULAR, paragraph, width_of

# Lengths are in points.
_MARGIN = 42
_WIDTH = A4[0] - 2 * _MARGIN - 12  # ReportLab pads the frame
_PICTURE = 132
_CELL_SIZE, _CELL_PADDING = 7, 4
_WIDEST_COLUMN = 135  # where columns compete for the page
_LONGEST_CELL = 400  # characters
_BAR = 110
_NAMING = ("method", "pool", "model")  # columns that tell the rows of a continued table apart
_ALL = (0, 0), (-1, -1)  # of a table's cells


def write_pdf(document: Document, path: Path) -> None:
    story = [
        paragraph(document.title, 21, bold=True),
        paragraph(document.subtitle, 9, textColor=MUTED),
    ]
    for before, block in zip([None, *document.blocks], document.blocks, strict=False):
        if isinstance(before, Heading) and isinstance(block, Figure):
            story[-1].keepWithNext = True  # not for a table, which would move to a new page whole
        story += _flowables(block)
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    title = document.title.encode(errors="replace").decode()
    pages = platypus.SimpleDocTemplate(
        content := BytesIO(), pagesize=A4, title=title, author="", creator="decoygui", **margins
    )
    pages.build(story, onFirstPage=_footer, onLaterPages=_footer)
    path.write_bytes(content.getbuffer())  # on a full disk, ReportLab would leave the file open


def _footer(canvas: Any, pages: Any) -> None:
    canvas.setFont(REGULAR, 7)
    canvas.setFillColor(MUTED)
    canvas.drawString(_MARGIN + 6, 26, "decoygui")
    canvas.drawRightString(_MARGIN + 6 + _WIDTH, 26, str(pages.page))


def _flowables(block: Block) -> Iterator[Flowable]:
    match block:
        case Heading(text, level):
            size, colour = (13, ACCENT) if level == 1 else (10.5, MUTED)
            yield platypus.CondPageBreak(130)
            look = {"textColor": colour, "spaceBefore": 14, "spaceAfter": 5}
            yield paragraph(text, size, bold=True, **look)
        case Text(text, "warning"):
            box = [("BACKGROUND", *_ALL, WARNING_PAPER), ("LINEBEFORE", *_ALL, 2, SECOND)]
            cell = paragraph(text, 8.5, textColor=WARNING)
            yield platypus.Table([[cell]], [_WIDTH], style=[*box, *_padded(8, 4)], spaceAfter=4)
        case Text(text, "note"):
            yield _note(text)
        case Text(text, tone):
            yield paragraph(text, 11 if tone == "answer" else 8.5, tone == "answer", spaceAfter=6)
        case Figure(png, caption):
            yield platypus.Table([[[_image(png, _WIDTH), _note(caption)]]], style=_padded(0, 0))
        case Pick():
            yield _pick(block)
        case Table():
            yield from _table(block)


def _padded(across: float, down: float) -> list[tuple[Any, ...]]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    return [(f"{side}PADDING", *_ALL, room) for side, room in sides.items()]


def _note(text: str) -> Flowable:
    return paragraph(text, 7.5, textColor=MUTED, spaceBefore=4, spaceAfter=4)


def _image(png: bytes, width: float) -> Flowable:
    return platypus.Image(BytesIO(png), width, A4[1], kind="proportional", mask=None)


def _pick(pick: Pick) -> Flowable:
    width = _WIDTH - _PICTURE - 24
    about = [paragraph(f"{pick.rank:,}. {pick.model}"[:_LONGEST_CELL], 9.5, True, spaceAfter=2)]
    about += [paragraph(line[:_LONGEST_CELL], 7.5, spaceAfter=1.5) for line in pick.lines]
    if pick.effects:
        rows = [
            [
                paragraph(title, 6.5, textColor=MUTED),
                _bar(effect / pick.full_effect),
                paragraph(f"{effect:+.3f}", 6.5, textColor=MUTED, alignment=TA_RIGHT),
            ]
            for title, effect in pick.effects.items()
        ]
        about.append(platypus.Table(rows, [135, _BAR, 32], style=_padded(0, 0), hAlign="LEFT"))
    if pick.profile is not None:
        about += [Spacer(0, 2), _image(pick.profile, width)]
    style = [("BOX", *_ALL, 0.5, LINE), ("VALIGN", *_ALL, "MIDDLE"), *_padded(6, 5)]
    return platypus.Table(
        [[_image(pick.picture, _PICTURE), about]],
        [_PICTURE + 12, width + 12],
        style=style,
        cornerRadii=[4] * 4,
        spaceAfter=5,
    )


def _bar(share: float) -> Flowable:
    middle, colour = _BAR / 2, toColor(ACCENT if share > 0 else SECOND)
    bar = Rect(middle, 2, share * middle, 5, fillColor=colour, strokeColor=None)
    return Drawing(_BAR, 9, bar, Line(middle, 0, middle, 9, strokeColor=toColor(LINE)))


def _table(table: Table) -> Iterator[Flowable]:
    """As many of the columns as fit across the page. A whole table goes on beneath."""
    header = [name.replace("_", " ")[:_LONGEST_CELL] for name in table.header]
    rows = [[cell[:_LONGEST_CELL] for cell in row] for row in table.rows[: table.printed]]
    wanted = np.array([_wanted(title, cells) for title, *cells in zip(header, *rows, strict=True)])
    names = [column for column, name in enumerate(table.header) if name in _NAMING][-2:] or [0]
    left, columns = list(range(len(header))), ""
    while left and not columns:
        count = int(np.sum(np.cumsum(wanted[left].clip(max=_WIDEST_COLUMN)) <= _WIDTH))
        yield _grid([header, *rows], left[:count], wanted, table.is_numeric)
        rest = [column for column in left[count:] if column not in names]
        left = rest and [*names, *rest]
        columns = f"The first {count} columns." if rest and not table.is_whole else ""
    if left_out := f"{table.extent(len(rows))} {columns}".strip():
        yield _note(left_out)


def _grid(
    rows: list[list[str]], columns: list[int], wanted: Floats, is_numeric: Sequence[bool]
) -> Flowable:
    """These columns across the page. The first row is the header."""
    widths = wanted[columns].clip(max=_WIDEST_COLUMN)
    cramped = wanted[columns] - widths + 1
    widths += (_WIDTH - widths.sum()) * cramped / cramped.sum()
    sides = {column: TA_RIGHT if is_numeric[column] else TA_LEFT for column in columns}
    cells = [
        [paragraph(row[at], _CELL_SIZE, row is rows[0], alignment=sides[at]) for at in columns]
        for row in rows
    ]
    style = [
        ("LINEBELOW", (0, 0), (-1, 0), 0.7, MUTED),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, PAPER]),
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        *_padded(_CELL_PADDING, 2),
    ]
    return platypus.Table(
        cells, widths.tolist(), style=style, repeatRows=1, spaceBefore=6, spaceAfter=3
    )


def _wanted(title: str, cells: list[str]) -> float:
    """A column's width, with its title broken between words."""
    words = [width_of(word, _CELL_SIZE, bold=True) for word in title.split()]
    return max([0, *words, *(width_of(cell, _CELL_SIZE) for cell in cells)]) + 2 * _CELL_PADDING + 1
