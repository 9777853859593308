"""Tables for papers, and the corpora's names in them."""

import shutil
import subprocess

import docx
import numpy as np
import pytest
import samples
from click.testing import CliRunner
from docx.enum.section import WD_ORIENT

import lexperm as lp
from lexperm._base.wording import Note, merged, printable
from lexperm.cli import main
from lexperm.results import fields
from lexperm.results.display import Display, Mark, all_rows
from lexperm.results.notes import concerning
from lexperm.results.result import Result
from lexperm.results.writers.typeset import pieces, widths

NAMES = ["Sailors", "Farmers"]


def word_rows(result, path, **options):
    result.save(path, **options)
    return [[cell.text for cell in row.cells] for row in docx.Document(path).tables[0].rows]


def test_a_word_table_has_the_results_own_figures(tmp_path):
    result = samples.comparison(names=NAMES)
    groups, headings, title, cells, *rest = word_rows(result, tmp_path / "k.docx", top=1)
    row = result.table.filter(word="sea").row(0, named=True)
    assert groups[1:7] == ["Sailors"] * 3 + ["Farmers"] * 3
    assert title[0] == "Confirmed, and more frequent in Sailors"
    assert list(zip(headings, cells, strict=True))[:9] == [
        ("Word", "sea"),
        ("Count", f"{row['count_target']}"),
        ("Per million", f"{row['per_million_target']:,.1f}"),
        ("Range", "8"),
        ("Count", "0"),
        ("Per million", "0.0"),
        ("Range", "0"),
        ("Log Ratio", f"{row['log_ratio']:.2f}†"),
        ("95% interval", f"[{row['log_ratio_low']:.2f},\xa0∞]"),
    ]
    assert [own[0] for own in rest] == ["Confirmed, and more frequent in Farmers", "land"]
    document = docx.Document(tmp_path / "k.docx")
    assert "† marks a figure that rests on a count of zero" in document.paragraphs[-1].text
    assert not document.core_properties.author


def test_a_word_table_holds_any_text_and_turns_the_page_for_it(tmp_path):
    words = [*samples.MARKUP, *samples.FOREIGN, "a\0\uffff"]
    rows = word_rows(samples.comparison_of(words), tmp_path / "k.docx", names=["<a>&", "\x08"])
    assert {row[0] for row in rows} >= set(map(printable, words))
    assert docx.Document(tmp_path / "k.docx").sections[0].orientation == WD_ORIENT.LANDSCAPE


def test_a_word_table_says_what_it_leaves_out_and_has_a_limit(tmp_path):
    result, path = Result({"n": np.arange(10_001)}), tmp_path / "n.docx"
    assert word_rows(result, path)[1] == ["The first 50 of 10,001 rows"]
    assert word_rows(result, path, head=60)[-1] == ["59"]
    with pytest.raises(ValueError, match="takes at most 10,000 rows"):
        result.save(path, head=20_000)


def test_the_usual_word_table_stands_upright_on_one_page_with_its_digits_in_line(tmp_path):
    samples.comparison().save(tmp_path / "k.docx", head=5)
    document = docx.Document(tmp_path / "k.docx")
    assert document.sections[0].orientation == WD_ORIENT.PORTRAIT
    rows = [[cell.paragraphs[0] for cell in row.cells] for row in document.tables[0].rows]
    assert all(row[0].paragraph_format.keep_with_next for row in rows)
    effects = [row[7] for row in rows[2:] if row[7].text != row[0].text]
    looks = {(own.text.endswith("†"), bool(own.paragraph_format.right_indent)) for own in effects}
    assert looks == {(True, False), (False, True)}


def test_a_mark_leaves_its_number_the_room_for_a_power_of_ten():
    p = fields.of_column({"p": np.array([3e-16])}, "p")
    marked = fields.marked(p, Mark("*", "", lambda rows: rows == 0))
    bare, starred = widths(Display("", [p, marked], all_rows(1)))
    assert starred == bare + 1 > len("3.0e-16*")


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and Poppler"
)
@pytest.mark.parametrize(("rows", "columns"), [(40, "twocolumn"), (100, "onecolumn")])
def test_a_short_latex_table_suits_two_columns_and_a_long_one_continues(rows, columns, tmp_path):
    Result({"n": np.arange(1, rows + 1) * 1001}).save(tmp_path / "table.tex")
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass[{columns}]{{article}}\usepackage{{booktabs,longtable}}"
        r"\begin{document}Text.\input{table}\end{document}"
    )
    for command in (["pdflatex", "-halt-on-error", "paper"], ["pdftotext", "paper.pdf"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, input=b"")
    printed = (tmp_path / "paper.txt").read_text("utf-8")
    assert f"{rows * 1001:,}" in printed
    assert ("Table 1: (continued)" in printed) == (rows == 100)
    assert "Table 2" not in printed


@pytest.mark.parametrize("kind", samples.with_long_names())
def test_no_title_has_a_colon_to_follow_that_of_its_number(kind):
    tables = samples.with_long_names()[kind]().tables(1)
    assert [table.title for table in tables if ":" in table.title] == []


def test_p_is_set_in_italics_with_its_power_of_ten():
    assert [
        piece for piece in pieces("is -1 in [-2, 0] (p = 2.8e-8) in p-values of 1e-5") if piece[1]
    ] == [
        ("plain", "is −1 in [−2, 0] ("),
        ("italic", "p"),
        ("plain", "\xa0=\xa02.8"),
        ("plain", "\xa0×\xa010"),
        ("raised", "−8"),
        ("plain", ") in p-values of 1e-5"),
    ]


def three():
    return [*samples.corpora(), lp.Corpus.from_texts(samples.texts(3, "air"))]


NAMED = {
    "compare": lambda **names: lp.compare(*samples.corpora(), **names),
    "counts": lambda **names: lp.compare_counts([[3, 1], [1, 3]], [1, 0], **names),
    "collocates": lambda **names: lp.compare_collocates(*samples.corpora(), "the", **names),
    "alternation": lambda **names: lp.alternation(*samples.corpora(), ["sea", "the"], **names),
    "richness": lambda **names: lp.richness(*samples.corpora(), **names),
    "distance": lambda **names: lp.distance(*samples.corpora(), **names),
    "productivity": lambda **names: lp.productivity(*samples.corpora(), "b*", **names),
    "sensitivity": lambda **names: lp.sensitivity(*samples.corpora(), words="sea", **names),
    "agreement": lambda **names: lp.agreement(*[samples.comparison(**names)] * 2),
    "concordance": lambda **names: samples.comparison(**names).concordance("the", sample=1),
    "3 groups": lambda **names: lp.compare_groups(three(), **names),
    "3 distances": lambda **names: lp.distance(three(), **names),
    "3 scores": lambda **names: lp.richness(three(), **names),
}


@pytest.mark.parametrize("kind", NAMED)
def test_names_may_be_given_to_the_analysis_or_when_saving(kind, tmp_path):
    names = [*NAMES, "Pilots"] if kind.startswith("3") else NAMES
    early, late = NAMED[kind](names=names), NAMED[kind]()
    early.save(tmp_path / "early.md")
    late.save(tmp_path / "late.md", names=names)
    text = (tmp_path / "early.md").read_text("utf-8")
    assert text == (tmp_path / "late.md").read_text("utf-8")
    assert all(name in text and name in early.methods() for name in names)
    assert "Sailors" not in late.summary()
    with pytest.raises(ValueError, match="names needs a name for each"):
        NAMED[kind](names=[*names, "Others"])


def test_names_leave_the_settings_able_to_repeat_the_run(tmp_path):
    folders = samples.write_folders(tmp_path)
    assert lp.compare(*folders, names=NAMES).settings() == lp.compare(*folders).settings()


@pytest.mark.parametrize(
    "command",
    [
        "compare sailors farmers --names Sailors Farmers --top 1",
        "compare sailors farmers --names Sailors,Farmers",
        "compare sailors farmers sailors --names Sailors Farmers Again",
        "productivity sailors farmers --names Sailors Farmers b*",
        "agreement --names Sailors Farmers sailors farmers",
        "sensitivity sailors farmers --words sea --names Sailors Farmers --select feature,unit,p",
    ],
)
def test_commands_take_names(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.write_folders(tmp_path)
    outcome = CliRunner().invoke(main, [*command.split(), "-o", "t.md", "-o", "t.csv"])
    text = (tmp_path / "t.md").read_text("utf-8")
    assert (outcome.exit_code, "Sailors" in text, "Farmers" in text) == (0, True, True)
    if command.startswith("compare"):
        assert ("Not significant" in text) == ("--top" not in command)


def test_a_wrong_number_of_names_is_refused_before_any_reading():
    outcome = CliRunner().invoke(main, ["compare", "no", "such", "folders", "--names", "A", "B"])
    assert "but has 2 for 3" in outcome.stderr


def test_like_notes_are_merged():
    notes = [Note.of("Skipped", ["a"]), "Other.", Note.of("Skipped", ["b"]), "Other."]
    assert merged(notes) == ("Skipped: a, b.", "Other.")
    few = {name: [Note.of("Too few", [], f"Only {name}."), "For all."] for name in "12"}
    assert list(concerning(few | {"3": ["For all."]})) == [
        "Too few. This concerns 1, 2.",
        "For all.",
    ]
