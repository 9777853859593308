"""What a command refuses, and that it does so before the work."""

import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
import samples
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main, miniature
from lexperm.reading.batches import Reader
from lexperm.stats import engine

COMMANDS = {name: each for name, each in main.commands.items() if name != "plot"} | {
    f"plot {name}": each for name, each in main.commands["plot"].commands.items()
}


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.write_folders(tmp_path)


def refusal(line):
    outcome = CliRunner().invoke(main, line, catch_exceptions=False)
    assert outcome.exit_code
    return outcome.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_keeps_only_its_last_value(name):
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option) and not option.multiple:
            values = "" if option.is_flag else " 1" * option.nargs
            first, last = option.opts[0], (option.secondary_opts or option.opts)[-1]
            line = f"{name} a {first}{values} b {last}{values}"
            assert f"{last} can be given only once" in refusal(line)


def test_a_value_that_looks_like_an_option_is_no_repeat():
    assert "No such file" in refusal("compare no such --text --text --pos A --pos B")


def test_quoted_globs_stay_whole_on_windows(monkeypatch):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["lexperm", "richness", "sailors/*.txt", "farmers/*.txt"])
    assert main(standalone_mode=False) is None


@pytest.mark.parametrize("other", ["k.csv", "./K.csv", "sailors/../k.csv"])
def test_two_outputs_with_one_path(other):
    assert "name one file" in refusal(f"compare no such -o k.csv -o {other}")
    assert "name one file" in refusal("plot volcano no such -o k.svg -o k.svg")


@pytest.fixture
def no_reading(monkeypatch):
    monkeypatch.setattr(Reader, "read_files", lambda *_: pytest.fail("a corpus was read"))


@pytest.fixture
def no_test(monkeypatch):
    for name in ("compare", "compare_groups"):
        analysis = getattr(lp, name)

        def until_the_corpora(first, *others, analysis=analysis, **options):
            assert not isinstance(first[0] if isinstance(first, list) else first, lp.Corpus)
            return analysis(first, *others, **options)

        monkeypatch.setattr(lp, name, until_the_corpora)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare sailors nosuch", "No such file or folder: 'nosuch'"),
        ("compare sailors farmers --metadata nosuch.csv", "nosuch.csv"),
        ("compare sailors farmers --stop-words nosuch.txt", "nosuch.txt"),
        ("compare sailors farmers --where year", "takes COLUMN=VALUE"),
        ("compare sailors nosuch --word-list reference --method asymptotic", "nosuch"),
        ("sensitivity sailors farmers sailors", "two corpora, not 3"),
        ("plot keywords sailors farmers sailors -o k.svg", "two corpora, not 3"),
        ("plot volcano sailors --by genre a b c -o k.svg", "two corpora, not 3"),
        ("plot keywords sailors farmers --top 0 -o k.svg", "--top"),
        ("plot sensitivity sailors farmers --top 201 -o k.svg", "--top"),
        ("plot null sailors farmers --word sea --method t -o k.svg", "shuffles nothing"),
        ("plot null sailors farmers --word sea --draws 100000001 -o k.svg", "--draws"),
        ("plot dispersion sailors farmers --word sea --stream -o k.svg", "needs the texts"),
    ],
)
def test_refused_before_any_reading(line, message, no_reading):
    assert message in refusal(line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plot keywords t.csv --by genre -o k.svg", "two corpora, not 3. Name two values of genre"),
        ("compare t.csv --by gnere", "gnere"),
        ("plot null sailors farmers --word see -o k.svg", "'see' occurs 0 times"),
        ("plot dispersion sailors farmers --word 7 -o k.svg", "is not counted"),
        ("compare t.csv --by genre --where yaer=1", "yaer"),
    ],
)
def test_refused_before_the_test(line, message, no_test):
    Path("t.csv").write_text("genre,text\n" + "".join(f"{each},some words\n" for each in "abc"))
    assert message in refusal(line)


@pytest.mark.parametrize("line", ["collocations {}", "collocates {} sea", "concordance {} sea"])
def test_a_command_for_one_corpus_says_that_it_pools_several(line):
    summary = CliRunner().invoke(main, line.format("sailors farmers/")).stderr
    assert "sailors + farmers" in summary
    if not line.startswith("concordance"):
        assert "Note: Pooled and read as one corpus: sailors, farmers." in summary
    assert "Pooled" not in CliRunner().invoke(main, line.format("sailors")).stderr


LISTS = "--metadata m.csv --stop-words stop.csv --lemma-list lemmas.csv"


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize(
    "line",
    [
        "compare t.csv --by genre a b -o t.csv",
        "compare t.csv --by genre a b -o ./sailors/../t.csv",
        "compare t.csv --by genre a b -o soft.csv",
        "compare soft.csv --by genre a b -o t.csv",
        "compare t.csv --by genre a b -o hard.md",
        "plot volcano t.csv --by genre a b -o soft.svg",
        "compare t.csv sailors --stream -o t.csv",
        "concordance t.csv word -o k.csv -o t.csv",
        "compare a.zip sailors -o zip.csv",
        "compare sailors words.csv --word-list reference --method asymptotic -o words.csv",
        *(f"richness sailors farmers {LISTS} -o {name}" for name in LISTS.split()[1::2]),
    ],
)
def test_no_output_replaces_an_input(line, no_reading):
    for name in ["t.csv", "m.csv", "stop.csv", "lemmas.csv", "words.csv"]:
        Path(name).write_text("went,go\n")
    shutil.make_archive("a", "zip", "farmers")
    for name, target in {"soft.csv": "t.csv", "soft.svg": "t.csv", "zip.csv": "a.zip"}.items():
        Path(name).symlink_to(target)
    Path("hard.md").hardlink_to("t.csv")
    assert "would replace a file that the analysis reads" in refusal(line)


@pytest.mark.parametrize("path", ["sailors/k.md", "farmers/k.html", "sailors/metadata.csv"])
def test_no_output_lands_among_the_texts(path, no_reading):
    assert "could be read as part of" in refusal(f"compare sailors farmers -o {path}")


@pytest.mark.parametrize(
    "line",
    [
        "compare sailors farmers",
        "compare sailors farmers --stream",
        "compare sailors farmers sailors --measures bic,dp --method asymptotic",
        "compare sailors farmers --method welch --ngram 2 --min-count 9 --page-size 400",
        "compare sailors farmers --correction westfall-young --n-resamples 500 --rank-by lrc",
        "compare sailors words.txt --word-list reference --method asymptotic",
        "compare t.csv --by genre a b --unit document --cluster author --measures p_interval",
        "compare t.csv --by genre a b --strata year --page-size 50",
        "compare t.csv --by genre a b --controls year --page-size 50",
        "compare sailors farmers --features 'Water=sea,s?a' --features land",
        "alternation sailors farmers --variants sea,the,other",
        "alternation-trend t.csv --over year --variants sea,the",
        "compare-collocates sailors farmers the --window 2",
        "agreement sailors farmers",
        "richness sailors farmers --measure mtld --unit document",
        "richness sailors farmers",
        "sensitivity sailors farmers --words sea",
        "calibrate sailors --splits 2",
        "collocations sailors",
        "collocates sailors Sea",
        "concordance sailors 'the sea'",
    ],
)
def test_select_is_checked_against_the_true_columns_before_any_reading(line, request):
    Path("words.txt").write_text("sea\t3\nthe\t9\n")
    write_table()
    columns = CliRunner().invoke(main, line).stdout.partition("\n")[0].split("\t")
    request.getfixturevalue("no_reading")
    choices = ", ".join(map(repr, columns))
    assert f"select must be one of {choices}, not 'wort'" in refusal(f"{line} --select wort")


def test_a_wrong_column_that_shows_late_does_not_cost_the_work(monkeypatch):
    monkeypatch.setattr(miniature, "columns", lambda *_: None)
    message = refusal("compare sailors farmers --select word,wort -o k.csv")
    assert "no column 'wort', so --select was not applied" in message
    assert Path("k.csv").read_text("utf-8").startswith("word,count_target,")


def write_table():
    texts = enumerate(samples.texts(1, "sea", documents=12))
    rows = "".join(f"{'abc'[n % 3]},{n % 6},{n // 6},{text}\n" for n, text in texts)
    Path("t.csv").write_text(f"genre,author,year,text\n{rows}")


def test_select_follows_the_number_of_groups_in_a_column():
    write_table()
    assert CliRunner().invoke(main, "compare t.csv --by genre --select group").exit_code == 0
    assert "not 'group'" in refusal("compare t.csv --by genre a b --select group")


@pytest.mark.parametrize("option", ["--strata", "--unit document --cluster"])
@pytest.mark.parametrize("command", ["compare", "richness"])
def test_a_missing_column_is_refused_before_any_test(command, option, monkeypatch):
    write_table()
    monkeypatch.setattr(engine, "find_p", lambda *_, **__: pytest.fail("the test was run"))
    assert "yaer" in refusal(f"{command} t.csv --by genre a b {option} yaer")
