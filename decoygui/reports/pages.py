"""Writing a document. Each format's library is imported only when it is asked for."""

import os

from decoygui.io.output import replacing
from decoygui.reports.document import Document
from decoygui.reports.formats import PAGES, ending_of


def write_document(document: Document, path: str | os.PathLike[str]) -> None:
    is_html = ending_of(path, PAGES) == ".html"
    with replacing(path) as draft:
        if is_html:
            from decoygui.reports.html import write_html

            write_html(document, draft)
        else:
            from decoygui.reports.pdf import write_pdf

            write_pdf(document, draft)
