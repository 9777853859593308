"""Conditions on metadata, metadata in names, and lists in files."""

import json
from datetime import date
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import lexperm as lp
from lexperm import Corpus
from lexperm.cli import main


def labelled(cells):
    return Corpus.from_texts(["a"] * len(cells), metadata={"x": cells})


def chosen(corpus):
    return corpus.metadata["x"].to_list()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


DAYS = [date(2019, 12, 31), date(2020, 3, 1), date(2020, 3, 31), date(2020, 4, 1)]


@pytest.mark.parametrize(
    ("cells", "conditions", "expected"),
    [
        ([9, 10, 100, None], ["x>=10"], [10, 100]),
        ([9, 10, 100], ["X > 9", "x<100"], [10]),
        ([9, 10, 100], ["x=10.."], [10, 100]),
        ([9, 10, 100], ["x=..10"], [9, 10]),
        ([9, 10, 100], ["x=9", "x=50..200"], [9, 100]),
        ([-1.5, 0.25, 2.0], ["x=-2..0.25"], [-1.5, 0.25]),
        (["01", "02", "10"], ["x<=2"], ["01", "02"]),
        (["a", "b", "c", None], ["x!=B"], ["a", "c"]),
        (["a", "b", "c"], ["x!=a,b"], ["c"]),
        (["a", "b", "c"], ["x=a, c"], ["a", "c"]),
        (["a", "b", "a, b"], ["x=a, b"], ["a, b"]),
        (["<18", "18..30", "30"], ["x=<18", "x=18..30"], ["<18", "18..30"]),
        (DAYS, ["x=2020..2020-03"], DAYS[1:3]),
        (["2020-03-31T23:59", "2020-04-01T00:00"], ["x<=2020-03-31"], ["2020-03-31T23:59"]),
        (["1900", "n.d.", "1950"], ["x>1900", "x!=n.d."], ["1950"]),
    ],
)
def test_conditions(cells, conditions, expected):
    assert chosen(labelled(cells).where(*conditions)) == expected


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("x>1900", "'n.d.', which cannot be compared.*'x!=n.d.'"),
        ("x>soon", "needs a number or a date"),
        ("x!=1901", "no document has x '1901'"),
        ("x", "takes COLUMN=VALUE"),
    ],
)
def test_conditions_that_cannot_be_met_are_refused(condition, cause):
    with pytest.raises(ValueError, match=cause):
        labelled(["1900", "n.d."]).where(condition)


@given(st.lists(st.integers(-20, 20)), st.integers(-9, 9))
def test_sides_divide_the_documents_in_their_order(cells, cut):
    cells += [-20, 20]
    low, high = labelled(cells).split("x", [f"<{cut}", f"{cut}.."])
    assert chosen(low) == [cell for cell in cells if cell < cut]
    assert chosen(high) == [cell for cell in cells if cell >= cut]


def test_a_side_pools_values_and_shares_none():
    corpus = labelled([1, 2, 3, 4, 5, None])
    first, second = corpus.split("x", [[4, 1], range(2, 4)])
    assert [(part.name, chosen(part)) for part in (first, second)] == [
        ("x=4,1", [1, 4]),
        ("x=2..3", [2, 3]),
    ]
    assert "Other values of x, left out: 5." in first.notes
    with pytest.raises(ValueError, match="two sides have 3"):
        corpus.split("x", ["1..3", "3..5"])
    with pytest.raises(ValueError, match="no document has x>5"):
        corpus.split("x", [1, ">5"])


SPEECHES = {
    "spoken/1789-Washington.txt": "ships sail " * 30,
    "spoken/1837-Van-Buren.txt": "ships sink " * 30,
    "written/1901-T. Roosevelt.txt": "trains run " * 30,
    "written/1913-Wilson.txt": "trains stop " * 30,
}


def test_metadata_from_names(tmp_path):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in SPEECHES.items():
            archive.writestr(name, text)
    for source in (write(tmp_path / "all", SPEECHES), tmp_path / "all.zip"):
        corpus = Corpus.read(source, name_pattern="{delivery}/{year}-{president}")
        assert corpus.metadata.select("delivery", "year", "president").rows() == [
            ("spoken", 1789, "Washington"),
            ("spoken", 1837, "Van-Buren"),
            ("written", 1901, "T. Roosevelt"),
            ("written", 1913, "Wilson"),
        ]
    some = Corpus.read(tmp_path / "all", name_pattern="{year}-W*.txt")
    assert some.metadata["year"].to_list() == [1789, None, None, 1913]
    assert "Van-Buren" in some.notes[0]
    for pattern, cause in [("{a}_{b}", "fits none"), ("year", "braces"), ("{a}{b}", "between")]:
        with pytest.raises(ValueError, match=cause):
            Corpus.read(tmp_path / "all", name_pattern=pattern)


def counts(folder, command):
    arguments = ["compare", *command.split(), "--page-size", "10", "-o", str(folder / "out.csv")]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    header, *rows = (
        line.split(",") for line in (folder / "out.csv").read_text("utf-8-sig").split("\n")[:-1]
    )
    places = header.index("count_target"), header.index("count_reference")
    return {row[0]: tuple(int(row[place]) for place in places) for row in rows}


def test_names_ranges_and_pooled_sides_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "all", SPEECHES).parent)
    named = "all --name-pattern {year}-{president}"
    found = counts(tmp_path, f"{named} --by year ..1899 1901,1913 --where year>1800")
    assert (found["ships"], found["trains"], "sail" in found) == ((30, 0), (0, 60), False)


def test_each_corpus_has_its_own_format_and_encoding(tmp_path, monkeypatch):
    files = {"a": "café/nn tea/nn " * 30, "b": ("café milk " * 20).encode("cp850")}
    monkeypatch.chdir(write(tmp_path, files))
    found = counts(tmp_path, "a b --format tagged,auto --encoding auto,cp850 --layer text")
    assert found["café"] == (30, 20)
    refused = CliRunner().invoke(main, "compare a b --format text,text,text")
    assert "one for each of the 2 corpora" in refused.output


@pytest.mark.parametrize("kind", ["read", "scan", "texts"])
def test_lists_are_files_that_are_guarded_and_never_named_in_settings(tmp_path, kind):
    texts = ["the cats went " * 30, "the dogs go " * 30]
    files = {"stop.csv": "word\nthe\nsort of\n", "lemmas.csv": "went,go\ncats,cat\n"}
    write(tmp_path, files | {"a.txt": texts[0], "b.txt": texts[1]})
    options = {"stop_words": tmp_path / "stop.csv", "lemma_list": str(tmp_path / "lemmas.csv")}
    if kind == "texts":
        pair = [Corpus.from_texts([text], **options) for text in texts]
    else:
        make = lp.scan if kind == "scan" else Corpus.read
        pair = [make(tmp_path / name, **options) for name in ("a.txt", "b.txt")]
    result = lp.compare(*pair, page_size=10)
    assert set(result.table["word"]) == {"cat", "dogs", "go"}
    assert "Phrases in stop.csv" in result.summary()
    assert tmp_path.name not in json.dumps(result.settings())
    for name in files:
        with pytest.raises(ValueError, match="a file that the analysis reads"):
            result.save(tmp_path / name)


def test_a_list_among_the_texts_is_no_document(tmp_path):
    write(tmp_path, {"a.txt": "the cat", "common.txt": "the"})
    assert Corpus.read(tmp_path, stop_words=tmp_path / "common.txt").names == ["a.txt"]
    with pytest.raises(ValueError, match="a list of words or a file, and there is no file 'the'"):
        Corpus.read(tmp_path, stop_words="the")
