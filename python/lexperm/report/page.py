"""The report: one HTML file that needs no other, and no network."""

import hashlib
import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from lexperm.report import embed, paragraphs, plain, text_of
from lexperm.report.tables import tables
from lexperm.report.uses import WORDS, Use, on_uses, uses
from lexperm.results.result import Result
from lexperm.results.writers import Excerpt, open_text

_SCRIPTS = "words.js", "figures.js", "tables.js"


def write_report(excerpt: Excerpt, path: Path) -> None:
    result = excerpt.result
    figures, spots = _figures(result)
    named = [word for own in spots for word in own.pop("named")]
    words = list(dict.fromkeys([*result.leading_words(WORDS), *named]))
    shown = tables(excerpt, set(map(plain, words)))
    if excerpt.length < len(result):
        # Rows that the user has left out must not be quoted.
        listed = {cell for table in shown for cell in table["columns"][0]["cells"]}
        words = [word for word in words if plain(word) in listed]
    used, remark = _uses(result, words)
    for table in shown:
        table["caption"] += f" {remark}" * table["hasWords"]
    data = {"tables": shown, "spots": spots, "uses": list(used.items())}
    script = "".join(map(_asset, _SCRIPTS))
    paragraph, *works = result.methods().splitlines()
    notes = paragraphs(getattr(result, "notes", ()))
    page = Template(_asset("page.html")).substitute(
        title=text_of(result.title),
        style=_asset("page.css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        findings=paragraphs(result.findings()),
        figures=figures,
        description=paragraphs(result.description()),
        notes=notes and f'<h2 id="notes">Notes</h2>{notes}',
        methods=paragraphs([paragraph]),
        works=paragraphs(works),
        settings=escape(json.dumps(result.settings(), ensure_ascii=False, indent=1), quote=False),
        data=embed(data),
    )
    with open_text(path) as file:
        file.write(page)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _uses(result: Result, words: list[str]) -> tuple[dict[str, list[Use]], str]:
    """The leading words' uses, and a sentence on them or on why there are none."""
    if not words:
        return {}, ""
    if not (search := result.search()).indexes:
        return {}, "There are no lines of text, because the analysis kept only counts."
    try:
        return uses(result, search, words), on_uses(len(search.indexes))
    except (OSError, ValueError):
        # The message would put a path from the user's disk into a file that is made for sharing.
        return {}, "There are no lines of text, because the texts could not be read again."


def _figures(result: Result) -> tuple[str, list[dict[str, Any]]]:
    try:
        from lexperm.report.figures import figures
    except ImportError as error:
        return paragraphs([f"This report has no figures, because {error}"]), []
    return figures(result)
