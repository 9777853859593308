"""The report: one HTML file that needs no other, and no network."""

from __future__ import annotations

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from lexperm.analyses.keywords import summary
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.counting.units import ROLES
from lexperm.report import data, text_of
from lexperm.results.notes import on_null
from lexperm.results.result import Result
from lexperm.results.writers import Excerpt, open_text


def write_report(excerpt: Excerpt, path: Path) -> None:
    result = excerpt.result
    table, rows = data.table(excerpt)
    evidence, guide = _evidence(result, rows)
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
        title=text_of(_title(result)),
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


def _title(result: Result) -> str:
    if isinstance(result, Comparison):
        return "Keywords: " + " against ".join(summary.names(result))
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", type(result).__name__).capitalize()


def _summary(result: Result) -> str:
    if not isinstance(result, Comparison):
        return f'<h2>What was found</h2><pre tabindex="0">{escape(result.summary(0))}</pre>'
    tested = [summary.describe_side(result, role) for role in ROLES]
    tested += [summary.describe_test(result), on_null(result.options, result.unit)]
    findings = " ".join(summary.describe_findings(result))
    notes = _paragraphs(f"Note: {note}" for note in result.notes)
    return (
        f'<p class="lead">{text_of(findings)}</p><h2>What was tested</h2>{_paragraphs(tested)}'
        f'<div class="small">{notes}</div>'
    )


def _evidence(result: Result, rows: int) -> tuple[object, list[str]]:
    """The leading words' evidence, and how to read the table."""
    if not isinstance(result, Comparison):
        return {}, []
    target, reference = summary.names(result)
    guide = [
        f"Target and Reference are the counts in {target} and {reference}. A Log Ratio of 1 is "
        f"twice the rate in {target}, and -1 twice the rate in {reference}.",
        *summary.legend(result),
    ]
    if result.has_p_documents:
        guide.append("The column “p by document” is p_documents in the text and in other files.")
    if result.corpora is None:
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
