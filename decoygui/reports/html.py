"""A document as one HTML file that fetches nothing."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import jinja2

from decoygui.reports import document


def write_html(content: document.Document, path: Path) -> None:
    page, style, script = (
        (files("decoygui") / "resources" / "report" / name).read_text(encoding="utf-8")
        for name in ("page.html", "style.css", "tables.js")
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["png"] = lambda png: f"data:image/png;base64,{b64encode(png).decode()}"
    environment.filters["kind"] = lambda block: type(block).__name__
    text = environment.from_string(page).render(
        document=content,
        colours=document,
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
