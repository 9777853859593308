"""The core reads rows as the standard `csv` and `json` do."""

import csv
import json
import pickle
from io import StringIO

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexperm import Corpus, _core
from lexperm.reading.files import decoding


def rows_by_csv(text, separator, is_quoted):
    """The rows with their lines, and the line of any error."""
    quoting = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    options = {"delimiter": separator, "skipinitialspace": True, "strict": True}
    reader, rows, line = csv.reader(StringIO(text), quoting=quoting, **options), [], 1
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error:
        return rows, line
    return rows, None


@settings(max_examples=400)
@given(st.lists(st.text('aé ,"\n', max_size=9)), st.sampled_from(", "), st.booleans())
def test_cells_are_split_as_by_csv(blocks, separator, is_quoted):
    blocks = [f"{block}\n" for block in blocks]
    splitter, rows, is_sound = _core.Splitter(separator, is_quoted), [], True
    for grid, is_sound in map(splitter.split, blocks):
        rows += grid.rows(0, len(grid))
        if not is_sound:
            break
    bad_line = None if is_sound and not splitter.is_in_quotes() else splitter.line()
    assert (rows, bad_line) == rows_by_csv("".join(blocks), separator, is_quoted)


def outcome(source):
    try:
        corpus = Corpus.read(source)
    except ValueError as error:
        return str(error)
    texts = [corpus.locate(document)[0] for document in range(corpus.n_documents)]
    return texts, corpus.names, corpus.metadata.to_dict(as_series=False), corpus.notes


VALUES = [
    '"a b"', '""', "null", "1", "-0.50e+3", "true", '[1, "]", [2]]', '{"b": "c"}', "{}", "NaN",
    r'"\u00e9\ud83d\ude00\n\"\\\/"', r'"\u0000x"', r'"\ud83d"', r'"\u+041"', r'"\q"', "01", "1.",
    "[1,]",
]  # fmt: skip
FIELDS = st.tuples(st.sampled_from(["a", "A", "a.b", "\\u0061", "c"]), st.sampled_from(VALUES))
RECORDS = st.lists(FIELDS.map('"{0[0]}" : {0[1]}'.format), max_size=3).map(
    lambda fields: "{" + ",".join(['"text":"x"', *fields]) + "}"
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(RECORDS | st.sampled_from([" ", "{}", '{"a": 1,}', "{} {}"]), max_size=2))
def test_records_are_read_as_by_json(tmp_path, lines):
    (tmp_path / "a.jsonl").write_text("\n".join(['{"text": "first"}', *lines]))
    found = outcome(tmp_path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_core, "columns_of_records", lambda *_: None)
        assert found == outcome(tmp_path)


TEXTS = [None if n % 700 == 9 else f'Row "{n}",\nsays é' for n in range(3000)]
TABLE = pl.DataFrame({"n": range(3000), "text": TEXTS})


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.parquet"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_table_of_many_blocks_keeps_its_rows(tmp_path, monkeypatch, name, threads):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 12)
    TABLE.write_csv(tmp_path / "a.csv", line_terminator="\r\n")
    TABLE.write_csv(tmp_path / "a.tsv", separator="\t")
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, TABLE.to_dicts())))
    TABLE.write_parquet(tmp_path / "a.parquet")
    corpus = pickle.loads(pickle.dumps(Corpus.read(tmp_path / name, threads=threads)))
    assert [corpus.locate(row)[0] or None for row in range(3000)] == TEXTS
    assert corpus.metadata["n"].to_list() == list(range(3000))
    assert corpus.notes[0].count(f"{name}:") == TEXTS.count(None)


@pytest.mark.parametrize(
    ("row", "added", "said"),
    [("", 0, ""), (" , ", 0, ""), ("n,text", 0, ""), ("1,#N/A", 1, "Excel's errors")],
)
def test_an_irregular_row_is_found_far_down(tmp_path, row, added, said):
    (tmp_path / "a.csv").write_text("\n".join(["n,text", *["1,a"] * 900, row, "2,b"]))
    corpus = Corpus.read(tmp_path)
    assert (corpus.n_documents, corpus.names[-1]) == (901 + added, "a.csv:903")
    assert "".join(corpus.notes).startswith(said)


@pytest.mark.parametrize("row", ["1,a,b", '1,"a"b', '1,"a'])
@pytest.mark.parametrize("block", [1 << 8, 1 << 22])
def test_a_bad_row_is_named_far_down(tmp_path, monkeypatch, row, block):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block)
    (tmp_path / "a.csv").write_text("\n".join(["n,text", *["1,a"] * 900, row, "2,b"]))
    assert outcome(tmp_path).startswith("a.csv, line 902")
