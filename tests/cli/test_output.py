"""What the commands print, pipe and save."""

import os
import subprocess
import sys

import pytest
import samples
from click.testing import CliRunner
from PIL import Image

import lexperm as lp
from lexperm.cli import main


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return samples.write_folders(tmp_path)


def run(*arguments):
    outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome


def test_a_pipe_gets_every_row_and_nothing_else(folders):
    outcome, result = run("compare", *folders, "--methods"), lp.compare(*folders)
    header, *rows = (line.split("\t") for line in outcome.stdout.splitlines())
    assert header == list(result.columns)
    assert [(row[0], float(row[8])) for row in rows] == result.table.select("word", "p").rows()
    assert "Null hypothesis" in outcome.stderr
    assert "We compared the target corpus (sailors;" in outcome.stderr


def test_several_files_with_head_and_select(folders, tmp_path):
    outcome = run(
        "compare", *folders, "-o", "a.csv", "-o", "a.md", "--head", "1", "--select", "word"
    )
    word = lp.compare(*folders).columns["word"][0]
    assert (tmp_path / "a.csv").read_text("utf-8") == f"word\n{word}\n"
    assert (tmp_path / "a.md").read_text("utf-8").endswith(f"\n| Word |\n| :-- |\n| {word} |\n")
    assert "and more frequent in sailors" in outcome.stdout


def test_a_bad_destination_is_refused_before_any_reading(folders):
    for command in (["compare"], ["plot", "volcano"]):
        outcome = CliRunner().invoke(main, [*command, "no", "such", "-o", "a.doc"])
        assert outcome.exit_code == 1
        assert "its extension must be" in outcome.stderr


@pytest.mark.parametrize(
    ("command", "parties", "message"),
    [
        ("compare", "aa", "party needs two or more values"),
        ("sensitivity", "abc", "two corpora, not 3"),
    ],
)
def test_a_column_with_the_wrong_number_of_values(command, parties, message, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("party,text\n" + "".join(f"{party},some words\n" for party in parties))
    outcome = CliRunner().invoke(main, [command, str(path), "--by", "party"])
    assert outcome.exit_code == 2
    assert message in outcome.stderr


def test_piped_lines_carry_no_control_characters(tmp_path):
    (tmp_path / "a.txt").write_text("one \x1b[2J key\ttwo\nthree")
    lines = run("concordance", str(tmp_path / "a.txt"), "KEY").stdout
    assert lines == "document\tleft\tword\tright\na.txt\tone \\x1b[2J \tkey\t two three\n"


def test_the_concordance_command_mirrors_the_function(folders):
    lines = run("concordance", folders[0], "sea", "--sample", "4", "--seed", "3", "--sort", "left")
    table = lp.concordance(folders[0], "sea", sample=4, seed=3, sort="left")
    assert [tuple(line.split("\t")) for line in lines.stdout.splitlines()[1:]] == table.rows()


@pytest.mark.parametrize(
    "arguments",
    [
        ["keywords", "--top", "3"],
        ["keywords", "--words", "the,sea"],
        ["volcano"],
        ["richness", "--measure", "hapax"],
        ["sensitivity", "--words", "sea", "--page-sizes", "20,50"],
        ["null", "--word", "sea"],
        ["dispersion", "--word", "sea", "--word", "the"],
    ],
)
def test_the_plot_commands(arguments, folders, tmp_path):
    run("plot", *arguments, *folders, "--names", "Crew", "Folk", "-o", "a.svg")
    assert "Crew" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("groups t.csv --by genre --page-size 50 --words air --names Birds Cows Fish", "Fish"),
        ("frequencies t.csv --top 1", "Per million"),
        ("ranks t.csv", "Rank of"),
        ("richness-pairs t.csv --by genre --page-size 50", "type-token ratio"),
        ("dispersion t.csv --by genre --page-size 50 --word sea --order-by year", "1907"),
        ("concordance t.csv sea --order-by genre", "“sea”"),
        ("collocations t.csv --top 2", "neighbouring"),
        ("collocates t.csv sea", "near “sea”"),
        ("agreement t.csv --by genre sea air --page-size 50", "t-test"),
        ("calibration t.csv --splits 1", "1 random split"),
    ],
)
def test_the_plot_commands_of_a_table(line, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (
        f"{genre},{1900 + year},{text}\n"
        for seed, genre in enumerate(["sea", "land", "air"])
        for year, text in enumerate(samples.texts(seed, genre))
    )
    (tmp_path / "t.csv").write_text("genre,year,text\n" + "".join(rows))
    run("plot", *line.split(), "-o", "a.svg", "-o", "a.tif", "--dpi", "50")
    assert text in (tmp_path / "a.svg").read_text("utf-8")
    with Image.open(tmp_path / "a.tif") as image:
        assert image.width == 300


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no EPIPE")
@pytest.mark.parametrize("extra", [[], ["--head", "1"], ["-o", "a.csv"]])
def test_a_closed_pipe_is_no_error(extra, folders):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "lexperm", "compare", *folders, *extra]
    outcome = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, encoding="utf-8")
    os.close(writer)
    assert outcome.returncode == 0
    assert "Error" not in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "also_absent"),
    [
        (["plot", "null", "--help"], {"numpy"}),
        (["concordance", "--help"], {"numpy"}),
        (["compare", "sailors", "farmers", "-o", "a.csv", "--methods"], set()),
        (["concordance", "sailors", "sea"], set()),
    ],
)
def test_nothing_heavy_is_imported(arguments, also_absent, folders):
    command = [sys.executable, "-X", "importtime", "-m", "lexperm", *arguments]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"polars", "scipy", "matplotlib", *also_absent}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare no such --alpha 2", "alpha must be"),
        ("compare no such thing --alpha 2", "alpha must be"),
        ("compare no such --word-list both", "word list has only totals"),
        ("agreement no such --against t --correction westfall-young", "cannot follow"),
        ("richness no --by such --window 9", "window is for"),
        ("sensitivity no such --words a --min-count 3", "--min-count chooses the words"),
        ("calibrate nosuch --splits 0", "splits must be"),
        ("collocates nosuch word --window 0", "window must reach"),
        ("concordance nosuch word --sample 0", "sample must be"),
    ],
)
def test_the_checks_of_an_analysis_come_before_any_reading(line, message):
    assert message in CliRunner().invoke(main, line).stderr
