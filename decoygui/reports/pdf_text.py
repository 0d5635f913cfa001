"""Plain text in any script, as ReportLab's paragraphs."""

from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from decoygui.reports.document import INK

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
# Fonts that a PDF reader supplies, each with an encoding that has the same characters.
_ASIAN = {"STSong-Light": "gb2312", "HeiseiKakuGo-W5": "shift_jis", "HYGothic-Medium": "euc_kr"}
_LONGEST = 2000  # characters; a table's cell cannot be split between pages


def paragraph(text: str, size: float = 9, bold: bool = False, **style: Any) -> Paragraph:
    """A character that no font has is written as its code, so different names stay different."""
    font = BOLD if bold else REGULAR
    markup = []
    for face, run in groupby(" ".join(text.split())[:_LONGEST], lambda each: _face(each, font)):
        letters = "".join(run)
        shown = escape(letters if face else letters.encode("unicode_escape").decode())
        markup.append(f'<font name="{face}">{shown}</font>' if face in _ASIAN else shown)
    look = {"fontName": font, "fontSize": size, "leading": 1.38 * size, "textColor": INK, **style}
    _glyphs(font)
    return Paragraph("".join(markup), ParagraphStyle("", **look))


def width_of(text: str, size: float, bold: bool = False) -> float:
    """In points, and near enough for other scripts."""
    font = BOLD if bold else REGULAR
    _glyphs(font)
    return float(pdfmetrics.stringWidth(text, font, size))


@cache
def _glyphs(font: str) -> frozenset[int]:
    """Registers one of matplotlib's fonts, and gives the characters that it has."""
    loaded = TTFont(font, Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf"))
    pdfmetrics.registerFont(loaded)
    return frozenset(code for code in loaded.face.charToGlyph if 32 <= code <= 0xFFFF)


@cache
def _face(letter: str, font: str) -> str:
    if ord(letter) in _glyphs(font):
        return font
    for face, encoding in _ASIAN.items():
        if len(letter.encode(encoding, "ignore")) == 2:
            pdfmetrics.registerFont(UnicodeCIDFont(face))
            return face
    return ""
