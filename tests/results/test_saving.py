import csv
import io
import json
import math
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from html import unescape
from xml.etree import ElementTree

import docx
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import samples
from markdown_it import MarkdownIt
from polars.testing import assert_frame_equal

import lexperm as lp
from lexperm._base.wording import printable
from lexperm.plots.canvas import headless
from lexperm.results import writers
from lexperm.results.result import Result
from lexperm.results.writers import separated

EXTENSIONS = ["csv", "tsv", "json", "parquet", "xlsx", "md", "tex", "docx", "html"]
KINDS = samples.every_kind()


@cache
def made(kind):
    return KINDS[kind]()


def saved(result, folder, extension, **options):
    path = folder / f"table.{extension}"
    result.save(path, **options)
    return path


def sheet_rows(path):
    return list(openpyxl.load_workbook(path)["Table"].iter_rows())


@pytest.mark.parametrize("kind", KINDS)
def test_every_result_saves_in_every_format_and_displays(kind, tmp_path):
    result = made(kind)
    paths = {extension: saved(result, tmp_path, extension) for extension in EXTENSIONS}
    table = result.table
    assert_frame_equal(pl.read_parquet(paths["parquet"]), table)
    assert_frame_equal(pl.read_csv(paths["csv"], schema=table.schema), table)
    assert_frame_equal(pl.read_csv(paths["tsv"], schema=table.schema, separator="\t"), table)
    assert len(json.loads(paths["json"].read_text("utf-8"))["rows"]) == len(result)
    assert len(sheet_rows(paths["xlsx"])) == len(result) + 1
    shown = [[display.lines(block.rows) for block in display.blocks] for display in result.tables()]
    rows = sum(len(block) for blocks in shown for block in blocks)
    html = MarkdownIt().enable("table").render(paths["md"].read_text("utf-8"))
    assert html.count("<tr>") - html.count("<thead>") == rows
    tex = re.sub(r"(?s)\\endfirsthead.*?\\endlastfoot\n", "", paths["tex"].read_text("utf-8"))
    bodies = re.findall(r"(?s)\\midrule\n(.*?)\\end\{(?:longtable|tabular)", tex)
    assert "".join(bodies).count("\\\\\n") == rows
    assert len(docx.Document(paths["docx"]).tables) == len(shown)
    assert "The analysis used lexperm" in paths["html"].read_text("utf-8")
    assert result._repr_html_().count("<tr>") == min(len(result), 20) + 1
    assert sorted(tmp_path.iterdir()) == sorted(paths.values())


def test_pandas_gets_counts_that_are_never_missing():
    groups = [*samples.corpora(), lp.Corpus.from_texts(samples.texts(3, "air"))]
    result = lp.compare_groups(groups, method="sample", n_resamples=99)
    assert result.to_pandas()["draws"].tolist() == [99] * len(result)


def test_json_keeps_every_value_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "_ROWS_AT_ONCE", 7)
    result = samples.comparison(method="sample", n_resamples=99, measures=["odds_ratio"])
    text = saved(result, tmp_path, "json").read_text("utf-8")
    rows = json.loads(text, parse_constant=pytest.fail)["rows"]
    endless = "odds_ratio", "log_ratio_low", "log_ratio_high"
    assert "Infinity" in [row["odds_ratio"] for row in rows]
    assert [
        row | {name: float(row[name]) for name in endless} for row in rows
    ] == result.table.to_dicts()


def test_words_that_look_missing_or_foreign_survive(tmp_path):
    result = samples.comparison_of(samples.LOOK_MISSING + samples.FOREIGN)
    words, path = result.columns["word"].tolist(), saved(result, tmp_path, "csv")
    assert path.read_bytes().startswith(b"word,")
    with path.open(encoding="utf-8", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)] == words
    assert pl.read_csv(path)["word"].to_list() == words
    assert pd.read_csv(path, keep_default_na=False)["word"].tolist() == words
    assert [row[0].value for row in sheet_rows(saved(result, tmp_path, "xlsx"))[1:]] == words


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_separated_files_hold_no_formula(extension, separator, tmp_path):
    path = saved(samples.comparison_of([*samples.MARKUP, "-", " =1"]), tmp_path, extension)
    with path.open(encoding="utf-8", newline="") as file:
        words = {row["word"] for row in csv.DictReader(file, delimiter=separator)}
    guarded = {"'=1+1", "'+SUM(A1)", "'-2+3", "'@cell", "' =1"}
    assert words == guarded | {*samples.MARKUP[4:], "-", "both", "plain"}


def test_a_workbook_holds_words_as_text(tmp_path):
    result = samples.comparison_of(samples.MARKUP)
    cells = [row[0] for row in sheet_rows(saved(result, tmp_path, "xlsx"))[1:]]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells] == [printable(word) for word in result.columns["word"]]


def test_markdown_renders_words_as_text(tmp_path):
    result = samples.comparison_of(samples.MARKUP)
    html = MarkdownIt().enable("table").render(saved(result, tmp_path, "md").read_text("utf-8"))
    cells = [cell.partition("</td>")[0] for cell in html.split('<td style="text-align:left">')[1:]]
    assert not any("<" in cell for cell in cells)
    assert sorted(map(unescape, cells)) == sorted(map(printable, result.columns["word"]))


def test_latex_escapes_every_special_character(tmp_path):
    result = samples.comparison_of(["\\input{x}%_#&~", "$x^2$", "[1]", "a--b"])
    text = saved(result, tmp_path, "tex").read_text("utf-8")
    assert "\n\\textbackslash{}input\\{x\\}\\%\\_\\#\\&\\textasciitilde{} &" in text
    assert "\n\\$x\\textasciicircum{}2\\$ &" in text
    assert "\n{[}1] &" in text
    assert "\na-{}-b &" in text


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and Poppler"
)
def test_latex_prints_words_as_they_are(tmp_path):
    saved(samples.comparison_of(samples.MARKUP), tmp_path, "tex", select=["word", "g2", "p"])
    preamble = (
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,longtable}"
    )
    (tmp_path / "paper.tex").write_text(preamble + r"\begin{document}\input{table}\end{document}")
    for command in (["pdflatex", "-halt-on-error", "paper"], ["pdftotext", "-layout", "paper.pdf"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, input=b"")
    printed = (tmp_path / "paper.txt").read_text("utf-8").replace("’", "'")
    assert [word for word in samples.MARKUP if printable(word) not in printed] == []


def test_people_see_p_below_the_smallest_float(tmp_path):
    result = samples.far_tail()
    assert math.log10(2) - math.log10(math.comb(2000, 1000)) == pytest.approx(
        math.log10(9.8) - 601, abs=0.003
    )
    header, first, _ = sheet_rows(saved(result, tmp_path, "xlsx"))
    assert first[[cell.value for cell in header].index("p")].value == "9.8e-601"
    assert "$9.8 \\times 10^{-601}$" in saved(result, tmp_path, "tex").read_text("utf-8")
    pages = [saved(result, tmp_path, extension).read_text("utf-8") for extension in ("md", "html")]
    for text in [*pages, str(result), result._repr_html_()]:
        assert "9.8e-601" in text
        assert "e-308" not in text


def test_a_p_at_its_floor_is_marked(tmp_path):
    result = samples.comparison(method="sample", n_resamples=99)
    assert "| ≤0.02 |" in saved(result, tmp_path, "md", head=1, select=["p"]).read_text("utf-8")


def test_a_p_that_stops_at_the_smallest_float_is_marked(tmp_path):
    result = lp.compare(*(lp.Corpus.from_tokens([[word]] * 1000) for word in "ab"), page_size=1)
    columns = {name: result.columns[name] for name in ("p", "log10_p", "p_documents")}
    text = saved(Result(columns), tmp_path, "md", select=["p", "p_documents"]).read_text("utf-8")
    assert "| 9.8e-601 | ≤2.2e-308 |" in text


def test_head_and_select(tmp_path):
    result = samples.comparison()
    table = pl.read_csv(saved(result, tmp_path, "csv", head=3, select=["p", "word"]))
    assert_frame_equal(table, result.table.select("p", "word").head(3))
    with pytest.raises(ValueError, match=r"select must be one of 'word'.*not 'wort'"):
        saved(result, tmp_path, "csv", select=["wort"])
    with pytest.raises(ValueError, match="head must be a whole number"):
        saved(result, tmp_path, "csv", head=-1)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    result = samples.comparison()
    path = saved(result, tmp_path, "csv")
    before = path.read_bytes()

    def fill_the_disk(*_):
        yield b"half"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(separated, "separated", fill_the_disk)
    with pytest.raises(OSError, match=r"cannot save .*table\.csv: No space left"):
        result.save(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_what_a_worksheet_cannot_hold_is_refused(tmp_path):
    with pytest.raises(ValueError, match="a worksheet holds 1,048,575 rows"):
        saved(Result({"n": np.arange(2**20)}), tmp_path, "xlsx")
    with pytest.raises(ValueError, match="a cell holds 32,767 characters"):
        saved(samples.comparison_of(["x" * 40_000]), tmp_path, "xlsx")
    assert not list(tmp_path.iterdir())


def test_bad_destinations_are_named(tmp_path):
    result = samples.far_tail()
    with pytest.raises(ValueError, match=r"must be one of \.csv \.tsv"):
        result.save(tmp_path / "table.doc")
    with pytest.raises(FileNotFoundError, match="there is no folder"):
        result.save(tmp_path / "missing" / "table.csv")


def test_a_notebook_shows_markup_as_text():
    html = samples.comparison_of(samples.MARKUP)._repr_html_()
    assert "<script" not in html
    assert "<img" not in html
    assert "&lt;img src=x" in html


def test_a_result_without_corpora_or_optional_columns_degrades(tmp_path):
    whole = samples.comparison()
    columns = dict(list(whole.columns.items())[:12])
    result = replace(whole, columns=columns, corpora=None, tokenizer=whole.corpora[0].tokenizer)
    assert "by document" not in str(result)
    assert "Tokenization: words cut at" in result.methods()
    for extension in EXTENSIONS:
        assert saved(result, tmp_path, extension).stat().st_size
    assert (tmp_path / "table.html").read_text("utf-8").count("<figure>") == 2


def test_parquet_has_the_settings_in_its_own_metadata(tmp_path):
    result = samples.comparison()
    path = saved(result, tmp_path, "parquet", head=3, select=["p", "word"])
    assert json.loads(pl.read_parquet_metadata(path)["lexperm"]) == result.settings()
    assert_frame_equal(pl.read_parquet(path), result.table.select("p", "word").head(3))


@pytest.mark.filterwarnings("ignore:Glyph")
def test_characters_that_xml_forbids_are_spelled_out(tmp_path):
    words = [f"a{char}" for char in "\0\x08\x0b\x1f\ufffe\uffff"]
    spelled = {ascii(word)[1:-1] for word in words}
    result = samples.comparison_of(words)
    figure = lp.plots.keywords(result, names=["\uffff", "\ud800"], ax=headless())
    lp.plots.save(figure, tmp_path / "k.svg")
    assert spelled <= set(ElementTree.parse(tmp_path / "k.svg").getroot().itertext())
    assert spelled <= {row[0].value for row in sheet_rows(saved(result, tmp_path, "xlsx"))}


def test_a_name_that_starts_with_an_underscore_stays_in_the_legend():
    result = samples.every_kind()["alternation"]()
    ax = lp.plots.alternation(result, names=["_a", "_b"], ax=headless())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_a", "_b"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_printing_in_a_narrow_encoding(kind, encoding, monkeypatch):
    result = made(kind)
    summary, stream = result.summary(), io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", stream)
    print(result, result.summary(3), result.methods(), flush=True)
    assert result.summary() == summary
    assert b"The analysis used lexperm" in stream.buffer.getvalue()
    assert b"\\u" not in stream.buffer.getvalue()


def test_a_narrow_encoding_changes_what_is_printed_and_no_file(tmp_path, monkeypatch):
    result = replace(samples.comparison_of(samples.FOREIGN), notes=("p ≤ 0.02 by χ²",))
    monkeypatch.setattr(type(result), "figures", {})
    files = [saved(result, tmp_path, extension).read_bytes() for extension in ("json", "html")]
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert all(text in str(result) for text in ["größe", "\\u043a\\u043d", "p <= 0.02 by chi²"])
    sampled = lp.permutation_test(range(30), range(30, 60), method="sample", n_resamples=99)
    assert "p <= 0.02" in str(sampled)
    assert files == [saved(result, tmp_path, each).read_bytes() for each in ("json", "html")]


def test_to_pandas_names_what_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"pip install pandas"):
        samples.far_tail().to_pandas()


READERS = {
    "paths": lambda: lp.compare("a.csv", "b"),
    "scans": lambda: lp.compare(lp.scan("b"), lp.scan("a.csv")),
    "groups": lambda: lp.compare_groups("a.csv", by="side"),
    "metadata": lambda: lp.compare(lp.Corpus.read("b", metadata="a.csv").where(side="x"), "b"),
    "agreement": lambda: lp.agreement(*[lp.compare("a.csv", "b")] * 2),
    "richness": lambda: lp.richness("a.csv", "b"),
    "sensitivity": lambda: lp.sensitivity("a.csv", "b", page_sizes=[200], words=["sea"]),
    "calibration": lambda: lp.calibrate("a.csv", splits=1),
    "collocations": lambda: lp.collocations("a.csv"),
    "concordance": lambda: lp.compare("a.csv", "b").concordance("sea", sample=1),
    "word list": lambda: lp.compare("b", lp.WordList.read("a.csv"), method="asymptotic"),
}


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    """a.csv is a table of texts, and the metadata of the folder b."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b").mkdir()
    rows = ["file,side,text"]
    for number, text in enumerate(samples.texts(1, "sea", documents=6)):
        (tmp_path / "b" / f"{number}.txt").write_text(text)
        rows.append(f"{number}.txt,{'xyz'[number % 3]},{text}")
    (tmp_path / "a.csv").write_text("\n".join(rows))
    return tmp_path / "a.csv"


@pytest.mark.parametrize("kind", READERS)
def test_no_save_replaces_what_was_read(kind, inputs, tmp_path, monkeypatch):
    if kind == "word list":
        inputs.write_text("word,count\nsea,3\nthe,9\n")
    result, before = READERS[kind](), inputs.read_bytes()
    monkeypatch.chdir(tmp_path / "b")
    with pytest.raises(ValueError, match=r"cannot save \.\.[/\\]a\.csv: that would replace"):
        result.save("../a.csv")
    assert inputs.read_bytes() == before
    assert tmp_path.name not in json.dumps(result.settings())


@pytest.mark.parametrize(
    "name", ["keywords", "volcano", "null", "dispersion", "richness", "sensitivity"]
)
def test_no_plot_replaces_what_was_read_or_lands_among_it(name, inputs, tmp_path):
    word = ["sea"] if name in ("null", "dispersion") else []
    ax = getattr(lp.plots, name)(READERS.get(name, READERS["paths"])(), *word, ax=headless())
    (tmp_path / "a.svg").hardlink_to(inputs)
    with pytest.raises(ValueError, match="would replace a file"):
        lp.plots.save(ax, "a.svg")
    with pytest.raises(ValueError, match="could be read as part of"):
        lp.plots.save(ax, "b/k.svg")
