"""The report: one HTML file that needs no other, and no network."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from lexperm.analyses.keywords.keywords import Keywords
from lexperm.report import data, text_of
from lexperm.results.display import UNCONFIRMED
from lexperm.results.result import Result
from lexperm.results.words import WordResult
from lexperm.results.writers import Excerpt, open_text


def write_report(excerpt: Excerpt, path: Path) -> None:
    result = excerpt.result
    table, rows = data.table(excerpt)
    evidence, guide = _evidence(result, rows, [excerpt.display().caption])
    if rows < len(result):
        guide.append(
            f"This table has the first {rows:,} of {len(result):,} rows. A .csv or .parquet "
            "file holds them all."
        )
    assets = files(__package__)
    template, style, script = (
        assets.joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    paragraph, *works = result.methods().splitlines()
    page = Template(template).substitute(
        title=text_of(result.title),
        style=style,
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        summary=_summary(result),
        figures=_figures(result),
        guide=_paragraphs(guide),
        methods=_paragraphs([paragraph]),
        works=_paragraphs(works),
        settings=escape(json.dumps(result.settings(), ensure_ascii=False, indent=1), quote=False),
        table=table,
        evidence=data.embed(evidence),
    )
    with open_text(path) as file:
        file.write(page)


def _summary(result: Result) -> str:
    if not (findings := " ".join(result.findings())):
        return f'<h2>What was found</h2><pre tabindex="0">{escape(result.summary(0))}</pre>'
    tested = result.description()
    notes = _paragraphs(f"Note: {note}" for note in getattr(result, "notes", ()))
    return (
        f'<p class="lead">{text_of(findings)}</p><h2>What was tested</h2>{_paragraphs(tested)}'
        f'<div class="small">{notes}</div>'
    )


def _evidence(result: Result, rows: int, guide: list[str]) -> tuple[object, list[str]]:
    """The leading words' evidence, and how to read the table."""
    if isinstance(result, Keywords) and result.fails_by_document.any():
        guide.append(
            f"{UNCONFIRMED} marks a {result.noun} that is significant by {result.first_test} only."
        )
    if not (isinstance(result, WordResult) and result.indexes()):
        return {}, guide
    try:
        evidence = data.evidence(result, rows)
    except (OSError, ValueError):
        # The message would put a path from the user's disk into a file that is made for sharing.
        return {}, [*guide, "There are no concordance lines: the texts could not be read again."]
    opens = (
        f"The underlined words, up to {data.LEADING_WORDS} of each side, open to show their use."
    )
    return evidence, [*guide, opens]


def _figures(result: Result) -> str:
    try:
        from lexperm.report.figures import figures
    except ImportError as error:
        return _paragraphs([f"This report has no figures, because {error}"])
    return figures(result)


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{text_of(text)}</p>" for text in texts if text)
