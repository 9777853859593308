import csv
import io
import json
import shutil
import subprocess
from functools import partial
from itertools import count

import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexperm.corpora.corpus import Corpus
from lexperm.reading.formats import grid

ROWS = [["party", "body", "year"], ["D", 'Say "yes", now;\nor never', 1990], ["R", "null NA", 1991]]
FRAME = pl.DataFrame(ROWS[1:], ROWS[0], orient="row")


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def texts(corpus):
    return [corpus.locate(document)[0] for document in range(corpus.n_documents)]


def assert_is_the_table(corpus):
    assert texts(corpus) == FRAME["body"].to_list()
    assert corpus.column("year").tolist() == [1990, 1991]
    assert corpus.where(party="r").frequencies()["word"].to_list() == ["na", "null"]


TITLED = [["Reviews, by party"], ["Exported", "today"], [], *ROWS]
SAVED = {
    "clean.csv": as_csv(ROWS),
    "semicolons.CSV": as_csv(ROWS, delimiter=";").encode("utf-8-sig"),
    "declared.csv": "sep=|\r\n" + as_csv(ROWS, delimiter="|"),
    "excel.tsv": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "mac.csv": as_csv(ROWS).replace("\r\n", "\r"),
    "quoted.csv": as_csv(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "title.csv": as_csv(TITLED, delimiter=";"),
    "padded.csv": as_csv([(["", *row] + [""] * 5)[:6] for row in [*TITLED, [], []]]),
    "joined.csv": as_csv([*ROWS[:2], [], ROWS[0], ROWS[2]]),
    "spelling.csv": as_csv([[" Party", "BODY ", "Year"], ROWS[1], ["r ", "null NA", " 1991"]]),
    "pandas.csv": FRAME.to_pandas().to_csv(),
    "lines.jsonl": FRAME.write_ndjson().replace("\n", "\r\n\r\n"),
    "list.json": json.dumps(FRAME.to_dicts(), indent=2),
    "lines.json": FRAME.write_ndjson(),
    "lists.json": json.dumps(FRAME.to_dict(as_series=False)).replace("],", "],\n"),
    "answer.json": json.dumps({"data": FRAME.to_dicts(), "errors": []}),
    "tagged.json": json.dumps({"tags": ["x", "y"], "data": FRAME.to_dicts()}),
    "wrapped.json": json.dumps({"version": 2, "reviews": FRAME.to_dicts()}),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it(tmp_path, name):
    assert_is_the_table(Corpus.read(save(tmp_path / name, SAVED[name]), text="body"))


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
@pytest.mark.parametrize("index", [[10, 2], ["b", "a"]])
@pytest.mark.parametrize("indent", [0, 2])
def test_each_json_layout_of_pandas(tmp_path, orient, index, indent):
    FRAME.to_pandas().set_axis(index).to_json(tmp_path / "a.json", orient=orient, indent=indent)
    corpus = Corpus.read(tmp_path, text="body")
    assert_is_the_table(corpus)
    assert corpus.metadata["index"].to_list() == index


@pytest.mark.parametrize(
    ("document", "text"),
    [
        ({"text": "a", "tags": ["x", "y"]}, None),
        ({"text": "a", "replies": [{"text": "b"}, {"text": "c"}]}, None),
        ({"text": "a", "columns": ["text"], "data": [["b"]]}, None),
        ({"title": {"0": "b", "1": "c"}, "body": {"0": "a", "1": "d"}}, "body.0"),
    ],
)
def test_a_json_object_can_be_one_document(tmp_path, document, text):
    assert texts(Corpus.read(save(tmp_path / "a.json", json.dumps(document)), text=text)) == ["a"]


def test_rows_taken_from_inside_an_object_are_noted(tmp_path):
    corpus = Corpus.read(save(tmp_path / "a.json", SAVED["wrapped.json"]), text="body")
    assert corpus.notes == ("Only the objects in 'reviews' were read: a.json.",)


def test_frames_and_parquet(tmp_path):
    FRAME.write_parquet(tmp_path / "a.parquet")
    for source in (FRAME, FRAME.lazy(), FRAME.to_pandas(), tmp_path):
        assert_is_the_table(Corpus.read(source, text="Body"))


def test_a_workbook_is_read_from_the_sheet_with_the_texts(tmp_path):
    path = write_workbook(
        tmp_path / "a.xlsx", About=[["Notes"]], Data=TITLED, Old=[["body"], ["x"]]
    )
    corpus = Corpus.read(path, text="body")
    assert_is_the_table(corpus)
    assert corpus.names == ["a.xlsx:5", "a.xlsx:6"]
    assert "Only one of several sheets was read: a.xlsx (Data)." in corpus.notes
    assert texts(Corpus.read(path, text="body", sheet="old")) == ["x"]
    with pytest.raises(ValueError, match="no sheet 'New'"):
        Corpus.read(path, sheet="New")


def write_merged(path, cells):
    """A workbook from the value of each cell or range. A range comes before any cell in it."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for place, value in cells.items():
            (sheet.merge_range if ":" in place else sheet.write)(place, value)
    return path


def test_a_merged_label_is_on_each_row_and_a_merged_text_counts_once(tmp_path):
    cells = {"A1:C2": "Reviews", "A3": "party", "B3": "text", "C3": "year"}
    cells |= {"A4:A6": "D", "B4": "a", "B5": "b", "B6": "c", "C4": 1990, "C5:C7": 1991}
    cells |= {"B7": "d", "A8:A9": "R", "B8:B9": "e", "C8:C9": 1992}
    # Some programs leave the value in the cells that a merged one covers.
    cells |= {"B10:B11": "f", "B11": "f", "A10": "D", "A11": "R"}
    corpus = Corpus.read(write_merged(tmp_path / "a.xlsx", cells))
    assert texts(corpus) == ["a", "b", "c", "d", "e", "f", ""]
    assert corpus.metadata["party"].to_list() == ["D", "D", "D", None, "R", "D", "R"]
    assert corpus.metadata["year"].to_list() == [1990, 1991, 1991, 1991, 1992, None, None]


def test_a_merged_heading_is_no_label(tmp_path):
    cells = {"A1:A2": "party", "B1:B2": "text", "C1": "length", "C2": "(m)", "A3": "D", "B3": "a"}
    corpus = Corpus.read(write_merged(tmp_path / "a.xlsx", cells))
    assert [texts(own) for own in corpus.split("party")] == [["a"]]


@pytest.mark.parametrize(
    ("text", "others"), [("text", ["party", "sex"]), ("sex", ["text", "party"])]
)
def test_a_header_of_two_rows(tmp_path, text, others):
    cells = {"A1:A2": "id", "B1:B2": "text", "C1:D1": "Speaker", "C2": "party", "D2": "sex"}
    row = {"id": 1, "text": "a", "party": "D", "sex": "f"}
    cells |= dict(zip(["A3", "B3", "C3", "D3"], row.values(), strict=True))
    corpus = Corpus.read(write_merged(tmp_path / "a.xlsx", cells), text=text)
    assert texts(corpus) == [row[text]]
    assert corpus.metadata.drop("file", "folder").to_dicts() == [
        {name: row[name] for name in ["id", *others]}
    ]


def test_a_heading_merged_into_a_row_with_a_text_is_refused(tmp_path):
    cells = {"A1:A2": "party", "B1": "text", "B2": "a", "A3": "D", "B3": "b"}
    with pytest.raises(ValueError, match="line 2: a merged heading reaches into this row"):
        Corpus.read(write_merged(tmp_path / "a.xlsx", cells))


def test_the_size_of_a_merged_cell_costs_nothing(tmp_path):
    book = openpyxl.Workbook()
    for row in [["text", "party"], ["a", "D"], ["b"]]:
        book.active.append(row)
    book.active.merged_cells.add("B2:XFD1048576")
    book.save(tmp_path / "a.xlsx")
    assert texts(Corpus.read(tmp_path).where(party="D")) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.tsv", 'id\ttext\n1\t"Great" film\n2\tno', ['"Great" film', "no"]),
        ("a.tsv", 'id\ttext\n1\t"open\n2\tmid\n3\tshut"', ['"open', "mid", 'shut"']),
        ("a.tsv", "text\na, b, c\nd, e, f", ["a, b, c", "d, e, f"]),
        ("a.csv", "id;text\n1;a, b, c\n2;d, e, f", ["a, b, c", "d, e, f"]),
        ("a.csv", "text,id\n,1\nNA,2", ["", "NA"]),
        ("a.csv", '"party","text"\n"B","w 5\\""\n', ['w 5"']),
        ("a.csv", '"n","text"\n1,"a\n5\\""\n2,"\\", b"\n', ['a\n5"', '", b']),
        ("a.csv", '"n","text"\n"1","say \\", b"\n', ['say ", b']),
        ("a.csv", '"text"\n"1","5\\""\n"2","b"', ['5"', "b"]),
        ("a.csv", '"n","text"\n1,"5\\""\n' + '2,"a\nb\nc"\n' * 99, ['5"'] + ["a\nb\nc"] * 99),
        ("a.csv", '"n","text"\n1,"a\\""\nb"\n', ['a\\"\nb']),
        ("a.tsv", '"text"\n"1"\t"12\\""\n"2"\t"b"', ['12"', "b"]),
        ("a.csv", '"text"\n"1" "a b"', ["a b"]),
        ("a.tsv", "id\ttext\n1\ta\t\n2\tb\t", ["a", "b"]),
        ("a.tsv", "Text\nid\ttext\n1\ta\n2\tb", ["a", "b"]),
        ("a.csv", '"Reviews"\n"id","text"\n"1","a"', ["a"]),
        ("a.csv", '"id","text"\n"1","C:\\"\n"2","\\""a\\"""', ["C:\\", '\\"a\\"']),
        ("a.csv", f"text\n{'word ' * 50_000}", ["word " * 50_000]),
        ("a.jsonl", '{"id": 1}\n{"Text": "a\\ud83d"}\n{"text ": 1984}', ["", "a\ud83d", "1984"]),
    ],
    ids=count(),
)
def test_awkward_cells(tmp_path, name, content, expected):
    assert texts(Corpus.read(save(tmp_path / name, content))) == expected


CELLS = st.text(st.sampled_from('ab ,;\t|"\n'), max_size=8).map("x{}".format)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1), separator=st.sampled_from(",;|"))
def test_whatever_pandas_writes_is_read_back(tmp_path, monkeypatch, rows, separator):
    monkeypatch.setattr(grid, "CHUNK_ROWS", 3)
    pd.DataFrame(rows, columns=["label", "text"]).to_csv(tmp_path / "a.csv", sep=separator)
    corpus = Corpus.read(tmp_path)
    assert list(zip(corpus.metadata["label"], texts(corpus), strict=True)) == rows


R_FRAME = r"""data.frame(
    party = c("D", NA, "NA"), text = c('5" of "it", NA;\nNA or\tC:\\new', NA, "NA"), n = c(1, NA, 3)
)"""
# What R 4.2 writes for that frame.
R_TABLE = (
    '"party" "text" "n"\n"1" "D" "5\\" of \\"it\\", NA;\nNA or\tC:\\new" 1\n'
    '"2" NA NA NA\n"3" "NA" "NA" 3\n'
)


def assert_is_the_r_frame(corpus):
    assert texts(corpus) == ['5" of "it", NA;\nNA or\tC:\\new', "", "NA"]
    assert corpus.metadata.select("party", "n").rows() == [("D", 1), (None, None), ("NA", 3)]


def test_a_table_from_r(tmp_path):
    corpus = Corpus.read(save(tmp_path / "a.txt", R_TABLE), format="csv")
    assert_is_the_r_frame(corpus)
    assert corpus.notes[0] == "The header is one cell short, so each row starts with a name: a.txt."


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_whatever_r_writes_is_read_back(tmp_path):
    script = f"""d <- {R_FRAME}
    write.table(d, "default.csv")
    write.table(d, "tabs.tsv", sep = "\\t")
    write.table(d, "doubled.tsv", sep = "\\t", qmethod = "double")
    write.table(d, "spreadsheet.tsv", sep = "\\t", col.names = NA)
    write.table(d, "escaped.csv", sep = ",")
    write.table(d, "semicolons.csv", sep = ";", eol = "\\r\\n")
    write.table(cbind(d, id = 1:3), "no-names.csv", row.names = FALSE)
    write.table(cbind(d, last = NA), "missing.csv", row.names = c("a b", "c", "d"))
    write.csv(d, "commas.csv")
    write.csv2(d, "european.csv")"""
    subprocess.run(["Rscript", "-"], input=script, text=True, cwd=tmp_path, check=True)
    paths = sorted(tmp_path.iterdir())
    assert (len(paths), (tmp_path / "default.csv").read_text()) == (10, R_TABLE)
    for path in paths:
        assert_is_the_r_frame(Corpus.read(path))


def test_labels_keep_what_numbers_would_lose(tmp_path):
    path = save(tmp_path / "a.csv", "text,code,part,score\na,007,1.1,2\nb,7,1.10,2.5")
    assert Corpus.read(path).metadata.rows()[0][:3] == ("007", "1.1", 2.0)
    assert texts(Corpus.read(path).where(code="007", score=2)) == ["a"]


def test_nested_json_gives_columns(tmp_path):
    path = save(
        tmp_path / "a.jsonl", '{"text": "a", "meta": {"ok": true}, "tags": [1]}\n{"text": "b"}'
    )
    assert texts(Corpus.read(path).where(**{"meta.ok": "true"})) == ["a"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n1,fine\n2,one, too many", r"a\.csv, line 3: .* has 2 cells .* has 3"),
        ("a.csv", "id,text\n1,broken\nline\n2,b", r"a\.csv, line 3"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,"open\n3,c', r"a\.csv, line 4: a quotation mark"),
        ("a.csv", "id,text\n1,yes, sir\n2,no, sir", r"a\.csv, line 2: .* has 2 cells .* has 3"),
        ("a.tsv", "id\ttext\n1\tgreat film\tpos\n2\tbad film\tneg", "each column needs a heading"),
        ("a.tsv", "text\tn\n1\ta b\t5\n2\tNA\tNA", "line 2: .* each column needs a heading"),
        ("a.csv", '"id","text"\n1,"great film","pos"', "line 2: .* each column needs a heading"),
        ("a.csv", '"id","text"\n1,Hello, world', "line 2: .* needs quotation marks"),
        ("a.tsv", '"id"\t"text"\n1\t"Hi he said\n2\tok\n3\tbye"\n4\tz', "line 2: a quotation mark"),
        ("a.tsv", '"id"\t"text"\n1\t"5\\""\n2\t"Hi\n3\tbye"', "line 3: a quotation mark"),
        ("a.tsv", "text\tn\nyes sir\tno\t1\nno sir\tyes\t2", r"a\.tsv, line 2"),
        ("a.tsv", "n\ttext\n1\tyes\tsir\n1\tno\tsir", r"a\.tsv, line 2"),
        ("a.csv", '"text"\n' + "".join(f'"{n}" "a"\n' for n in range(5)) + '"b"', "line 7"),
        ("a.csv", '"id","text"\n"1","a",\n"2","b",', "start with a name or end with an empty"),
        ("a.csv", '"text" "n"\n"1" "C:\\" 1\n"2" "b" 2', "line 2: a quotation mark"),
        ("a.csv", "id,body\n1,a", "--text; its columns are 'id', 'body'"),
        ("a.csv", ",kind,body\n0,text,a\n1,image,b", "its columns are 'column 1', 'kind', 'body'"),
        ("a.csv", "Text,TEXT \na,b", "could be any of"),
        ("a.csv", "\n\n", r"a\.csv is empty"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', r"a\.jsonl, line 2: this is not JSON"),
        ("a.jsonl", '{"text": "a"}\n"b"', "line 2: a row must be a JSON object"),
        ("a.jsonl", '{"text": ["a"]}', r"a\.jsonl:1 is not a string"),
        ("a.json", "[" * 100_000, "nests too deeply"),
        ("a.json", '\n{"text":\n["a",\n]}', r"a\.json, line [34]: this is not JSON"),
        ("a.json", '{"text": ["a", "b"], "id": [1]}', "differ in length: text has 2, id has 1"),
        ("a.json", '{"columns": ["text"], "data": [["a"], []]}', r"row 2 of a\.json"),
        ("a.json", '{"columns": ["text", "text"], "data": [["a", "b"]]}', "the same name"),
        ("a.json", '{"text": {"text": "a", "b": "c"}}', "could be its rows or its columns"),
        ("a.json", '{"body": {"0": "a"}}', "--text; its columns are 'index', 'body'"),
        ("a.xlsx", "text\na", r"a\.xlsx is damaged"),
        ("a.parquet", "text\na", r"a\.parquet cannot be read"),
    ],
    ids=count(),
)
def test_a_broken_table_names_the_place(tmp_path, name, content, cause):
    with pytest.raises((ValueError, OSError), match=cause):
        Corpus.read(save(tmp_path / name, content))


@pytest.fixture
def folder(tmp_path):
    for name in ("old/1.txt", "old/Émile.txt", "new/2.txt"):
        save(tmp_path / name, name)
    return tmp_path


@pytest.mark.parametrize(
    "table",
    [
        "file,party\nold/1.txt,D\nold/Émile.txt,R\nnew/2.txt,R",
        "Our texts\n\nrating;ID;Party \n1;2;R\n\n2;E\u0301MILE;r\n2;1;D\n1;gone;D",
        "path,party\nC:\\texts\\new\\2.TXT,R\n./old/1.txt,D\n Émile.txt ,R\n./old/1.txt,D",
    ],
)
def test_a_metadata_table_names_files_in_any_usual_way(folder, table):
    path = save(folder / "info.csv", table)
    for corpus in (Corpus.read(folder), Corpus.read(folder, metadata=path)):
        assert texts(corpus.where(party="R")) == ["new/2.txt", "old/Émile.txt"]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_json_metadata_may_name_the_files_in_its_index(folder, orient):
    table = pd.DataFrame({"name": ["Ann", "Bo"], "party": ["D", "R"]}, ["1.txt", "2.txt"])
    table.to_json(folder / "metadata.json", orient=orient)
    assert Corpus.read(folder).column("party").tolist() == ["R", "D", None]


def test_each_folder_may_have_its_own_table(folder):
    save(folder / "old/metadata.csv", "file,party\n1.txt,D")
    write_workbook(folder / "new/metadata.xlsx", Data=[["file", "Party"], [2, "R"]])
    assert Corpus.read(folder).column("party").tolist() == ["R", "D", None]


def test_a_metadata_workbook_with_merged_labels_below_a_title(folder):
    cells = {"A1:B1": "Our texts", "A2": "file", "B2": "party", "B3:B5": "D"}
    write_merged(folder / "metadata.xlsx", cells | {"A3": "1.txt", "A4": "2", "A5": "Émile"})
    assert Corpus.read(folder).column("party").tolist() == ["D", "D", "D"]


def test_a_metadata_workbook_is_read_from_the_sheet_that_names_the_files(folder):
    about = [["File", "our texts"], ["Saved", "today"]]
    write_workbook(folder / "metadata.xlsx", About=about, Data=[["work", "party"], ["1.txt", "D"]])
    assert Corpus.read(folder).column("party").tolist() == [None, "D", None]


def test_files_without_a_row_are_named(folder):
    corpus = Corpus.read(folder, metadata={"file": ["1.txt"], "party": ["D"]})
    assert corpus.notes == ("No row in the metadata: new/2.txt, old/Émile.txt.",)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,party\n1.txt,D\n1.txt,R", r"could be any of new/1\.txt, old/1\.txt"),
        ("file,party\nnew/2.txt,D\nnew/2.txt,R", r"2 different rows for new/2\.txt"),
        ("from,to\n2,Émile\nÉmile,2", "'from', 'to' of metadata.csv all name the files"),
    ],
)
def test_an_ambiguous_metadata_table_is_refused(folder, table, cause):
    save(folder / "new/1.txt", "again")
    save(folder / "metadata.csv", table)
    with pytest.raises(ValueError, match=cause):
        Corpus.read(folder)


def test_a_table_that_names_nothing_stops_only_those_who_need_it(folder):
    path = save(folder / "metadata.csv", "party\nD\nR")
    cause = "no column of metadata.csv holds the names of the files"
    corpus = Corpus.read(folder)
    assert corpus.notes[-1].startswith(f"Not usable as metadata: {cause}")
    with pytest.raises(ValueError, match=cause):
        corpus.where(party="D")
    with pytest.raises(ValueError, match=cause):
        Corpus.read(folder, metadata=path)


@pytest.mark.parametrize(
    "table",
    [
        '"party"\t"sex"\n"Émile"\t"R"\t"f"\n"old/1"\t"D"\t"f"',
        '"party" "sex"\n"gone" "G" "f"\n"Émile" "R" "f"\n"1.txt" "D" "f"',
        '"party"\t"sex"\n"gone"\t"G"\t"f"\n"Émile"\t"R"\t"f"\n"1.txt"\t"D"\t"f"',
        '"party"\t"year"\n"Émile"\t"R"\tNA\n"1.txt"\t"D"\t1990',
        '"party"\n"old/Émile.txt"\t"R"\n"1.txt"\t"D"',
        '"party"\n"2.txt"\tNA\n"Émile"\t"R"\n"1.txt"\t"D"',
        '"","party"\n"Émile","R"\n"1.txt","D"',
        '"Our texts"\n"work","party"\n"Émile","R"\n"1.txt","D"',
        "source_file,file,party\n1.txt,Émile,R\nÉmile,1.txt,D",
    ],
)
def test_the_files_may_be_row_names_or_one_of_several_columns(folder, table):
    save(folder / "metadata.csv", table)
    assert Corpus.read(folder).column("party").tolist() == [None, "D", "R"]


def test_a_serial_number_is_no_name_of_a_file(tmp_path):
    for number in (1, 2, 3):
        save(tmp_path / f"{number}.txt", "a")
    table = {"id": [1, 2, 3], "file": ["2.txt", "3.txt", "9.txt"], "party": ["D", "R", "G"]}
    assert Corpus.read(tmp_path, metadata=table).column("party").tolist() == [None, "D", "R"]


WORD_LINE = "1\t{0}\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
WITH_IDS = {
    "a.conllu": ("", "# newdoc id = {0}\n" + WORD_LINE, ""),
    "a.vrt": ("", '<text id="{0}">\n{0}\n</text>\n', ""),
    "a.xml": ("<teiCorpus>", '<TEI xml:id="{0}"><body>{0}</body></TEI>', "</teiCorpus>"),
    "a.jsonl": ("", '{{"id": "{0}", "text": "{0}"}}\n', ""),
}


def save_with_ids(path, ids):
    start, document, end = WITH_IDS[f"a{path.suffix}"]
    return save(path, start + "".join(map(document.format, ids)) + end)


@pytest.mark.parametrize("name", WITH_IDS)
@pytest.mark.parametrize(
    "table",
    ["id,party\nC,R\na,D\ngone,D", "party,Id \nR,c\nD,a", "file,id,party\n{0},c,R\n{0},a,D"],
)
def test_a_metadata_table_joins_on_the_ids_of_documents(tmp_path, name, table):
    source = save_with_ids(tmp_path / name, "abc")
    path = save(tmp_path / "metadata.csv", table.format(name))
    for corpus in (Corpus.read(tmp_path), Corpus.read(source, metadata=path)):
        assert corpus.metadata.select("id", "party").rows() == [("a", "D"), ("b", None), ("c", "R")]
        joined, missing = corpus.notes[-2:]
        assert joined.lower() == "joined to metadata.csv by: 'id'."
        assert missing == f"No row in metadata.csv: {corpus.names[1]}."


def test_a_file_gives_its_row_to_all_its_documents(tmp_path):
    save_with_ids(tmp_path / "one.vrt", "ab")
    save_with_ids(tmp_path / "two.vrt", "c")
    corpus = Corpus.read(tmp_path, metadata={"file": ["two", "one"], "party": ["R", "D"]})
    assert corpus.column("party").tolist() == ["D", "D", "R"]


@pytest.mark.parametrize("heading", ["file", "work"])
@pytest.mark.parametrize(
    ("dem", "rep"), [("123", "456"), ("2", "1"), ("1", "1"), ("123", "123"), ("123", "")]
)
def test_one_row_for_each_file_goes_before_ids(tmp_path, heading, dem, rep):
    for name, ids in {"dem": dem, "rep": rep}.items():
        if ids:
            save_with_ids(tmp_path / f"{name}.conllu", ids)
    save(tmp_path / "metadata.csv", f"id,{heading},party\n1,dem.conllu,D\n2,rep,R")
    corpus = Corpus.read(tmp_path)
    assert corpus.column("party").tolist() == ["D"] * len(dem) + ["R"] * len(rep)
    assert corpus.notes[-1] == f"Joined to metadata.csv by: {heading!r}."


def test_several_rows_for_a_file_are_for_its_documents(tmp_path):
    for name in ("x.vrt", "y.vrt"):
        save_with_ids(tmp_path / name, "12")
    table = {"file": list("yyxz"), "id": [2, 1, 1, 2], "party": list("DRGZ")}
    assert Corpus.read(tmp_path, metadata=table).column("party").tolist() == ["G", None, "R", "D"]


def test_a_file_that_is_listed_twice_is_not_joined_on_serial_numbers(tmp_path):
    save_with_ids(tmp_path / "x.vrt", "123")
    save_with_ids(tmp_path / "y.vrt", "456")
    table = {"id": [1, 2, 3], "file": list("xyy"), "k": list("DRG")}
    corpus = Corpus.read(tmp_path, metadata=table)
    assert corpus.column("k").tolist() == ["D", *[None] * 5]
    assert corpus.notes[-1].startswith("No row in the metadata: x.vrt:2, x.vrt:3, y.vrt:4")


def test_ids_may_fit_the_names_of_files_by_chance(tmp_path):
    save_with_ids(tmp_path / "1.vrt", "12")
    save_with_ids(tmp_path / "2.vrt", "3")
    corpus = Corpus.read(tmp_path, metadata={"id": [3, 2, 1], "party": list("DRG")})
    assert corpus.column("party").tolist() == ["G", "R", "D"]


@pytest.mark.parametrize(
    "table", [{"id": ["c", "x"], "grade": ["A", "B"]}, {"work": ["b", "c"], "party": ["D", "R"]}]
)
def test_a_column_that_may_fit_the_name_of_a_file_by_chance_is_refused(tmp_path, table):
    with pytest.raises(ValueError, match=r"the files by '(grade|work)', or the documents by"):
        Corpus.read(save_with_ids(tmp_path / "b.vrt", "bc"), metadata=table)


TWO_IDS = "id,doc_id,text\n1,2,a\n2,1,b\n3,1,c"
PAIRS = "id,text\nd1,a\nd2,b"


def read_both_ways(tmp_path, documents, table):
    """Ways to read the same texts and metadata: from files, and from frames."""
    files = save(tmp_path / "texts.csv", documents), save(tmp_path / "labels.csv", table)
    frames = [pl.read_csv(file) for file in files]
    return [partial(Corpus.read, own, metadata=labels) for own, labels in (files, frames)]


@pytest.mark.parametrize(
    ("documents", "table", "expected"),
    [
        (TWO_IDS, "doc_id,k\n1,ONE\n2,TWO", ["TWO", "ONE", "ONE"]),
        (TWO_IDS, "Doc ID,k\n1,ONE\n3,SIX\n4,TEN", [None, "ONE", "ONE"]),
        (TWO_IDS, "id,doc_id,k\n3,1,C\n2,1,B\n1,2,A", ["A", "B", "C"]),
        ("doc_id,text\nA,a\nA,b\nB,c", "doc_id,k\nB,TWO\nA,ONE", ["ONE", "ONE", "TWO"]),
        (PAIRS, "pair_id,id,k\nd2,d1,A\nd1,d2,B", ["A", "B"]),
        (PAIRS, "pair_id,id,k\nd2,d1,A\nd1,d9,B", ["A", None]),
        (PAIRS, "id,k\nd2,B\nd1,A", ["A", "B"]),
        (TWO_IDS, "doc_id,id,k\n1,3,C\n2,1,A", ["A", None, "C"]),
    ],
)
def test_files_and_frames_join_alike_and_keep_their_ids(tmp_path, documents, table, expected):
    own = pl.read_csv(documents.encode()).drop("text")
    for read in read_both_ways(tmp_path, documents, table):
        assert read().metadata["k"].to_list() == expected
        assert read().metadata.select(own.columns).equals(own)


@pytest.mark.parametrize(
    ("documents", "table", "cause"),
    [
        (PAIRS, "source,target\nd1,d2\nd2,d1", "headed 'id' holds the ids"),
        (PAIRS, "id,doc_id,k\n1,d2,B\n2,d1,A", "headed 'id' holds the ids"),
        (PAIRS, "id,k\nx,A\ny,B", "headed 'id' holds the ids of the documents, such as d1, d2"),
        (PAIRS, "id,k\nd1,A\nd1,B", "2 different rows"),
        ("id,text\naB,a\nAb,b", "id,k\naB,A", "could be any of"),
    ],
)
def test_a_doubtful_join_is_refused_at_reading(tmp_path, documents, table, cause):
    for read in read_both_ways(tmp_path, documents, table):
        with pytest.raises(ValueError, match=cause):
            read()


@pytest.mark.parametrize("other", [{}, {"id": ["a", "a", "b"]}, {"reply_to": [None, "b", "x"]}])
def test_a_frame_takes_metadata_in_order_unless_ids_disagree(other):
    frame = pl.DataFrame({"id": ["a", "a", "b"], "text": ["x", "y", "z"]})
    assert Corpus.read(frame, metadata=other | {"k": [1, 2, 3]}).column("k").tolist() == [1, 2, 3]


def test_numbers_are_ids_only_under_such_a_heading(tmp_path):
    path = save_with_ids(tmp_path / "a.vrt", "123")
    table = {"stars": [1, 2, 3], "party": ["D", "R", "G"]}
    with pytest.raises(
        ValueError, match="headed 'id' holds the ids of the documents, such as 1, 2"
    ):
        Corpus.read(path, metadata=table)
    corpus = Corpus.read(path, metadata=table | {"ID": [2, 1, 9]})
    assert corpus.column("party").tolist() == ["R", "D", None]


def test_an_id_in_two_files_needs_the_name_of_its_file(tmp_path):
    save_with_ids(tmp_path / "one.vrt", "a")
    save_with_ids(tmp_path / "two.vrt", "a")
    with pytest.raises(ValueError, match=r"could be any of one\.vrt:a, two\.vrt:a"):
        Corpus.read(tmp_path, metadata={"id": ["a"], "party": ["D"]})
    corpus = Corpus.read(tmp_path, metadata={"file": ["two"], "id": ["a"], "party": ["D"]})
    assert corpus.column("party").tolist() == [None, "D"]


def test_the_real_speeches_have_their_parties(corpora):
    speeches = Corpus.read(corpora / "state-of-the-union")
    parties = speeches.split("party", ["Democratic", "Republican"])
    assert [party.n_documents for party in parties] == [93, 92]


def test_excels_errors_are_missing_values(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "a", "", "#N/A"])
        sheet.write_column("B1", ["k", "", "x", "y"])
        sheet.write_formula("A3", "=NA()", None, "#N/A")
        sheet.write_formula("B2", "=1/0", None, "#DIV/0!")
    save(tmp_path / "a.csv", "text,k\na,#DIV/0!\n#NAME?,x\n#N/A b,y")
    for name, last in [("a.xlsx", "#N/A"), ("a.csv", "#N/A b")]:
        corpus = Corpus.read(tmp_path / name)
        assert texts(corpus) == ["a", "", last]
        assert corpus.metadata["k"].to_list() == [None, "x", "y"]
        assert f"Missing texts, kept as empty documents: {name}:3." in corpus.notes


@pytest.mark.parametrize("is_inline", [False, True])
def test_a_workbooks_escapes_are_undone_once(tmp_path, is_inline):
    cells = ["_x0041_", "a\rb", "ax005F_b", "_x005F_"]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"constant_memory": is_inline}) as book:
        book.add_worksheet().write_column("A1", ["text", *cells])
    assert texts(Corpus.read(tmp_path)) == cells


def test_pandas_labels_follow_their_index():
    frame = pd.DataFrame({"text": list("abc"), "k": list("ABC")})
    mixed = frame.take([2, 0, 1])
    for ours, theirs in [(frame, mixed), (mixed, frame)]:
        for corpus in [
            Corpus.read(ours[["text"]], metadata={"k": theirs["k"]}),
            Corpus.from_texts(ours["text"], metadata=theirs[["k"]]),
            Corpus.from_tokens(ours["text"].str.split(), metadata={"k": theirs["k"]}),
            Corpus.from_texts(list(ours["text"]), metadata={"t": ours["text"], "k": theirs["k"]}),
        ]:
            assert corpus.column("k").tolist() == [text.upper() for text in texts(corpus)]


def test_pandas_labels_with_another_index():
    series = pd.Series(["a", "b"], [5, 1])
    for index in (None, ["x", "y"]):
        corpus = Corpus.from_texts(series, metadata={"k": pd.Series(["A", "B"], index)})
        assert corpus.column("k").tolist() == ["A", "B"]
    with pytest.raises(ValueError, match="pandas index of 'k' does not match"):
        Corpus.from_texts(series, metadata={"k": pd.Series(["B", "C"], [1, 7])})
