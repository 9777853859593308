import pytest
import xlsxwriter

import lexperm as lp
from lexperm.reading.word_lists.dictionaries import Dictionary

EXPECTED = {"Hedges": ("perhaps", "sort of"), "I": ("i", "my*")}


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return Dictionary.of(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("long.csv", "word,category\nperhaps,Hedges\ni,I\nsort of,Hedges\nmy*,I\n"),
        ("long.tsv", "Categories\tTerm\nHedges\tperhaps\nHedges\tsort of\nI\ti\nI\tmy*\nI\ti\n"),
        ("wide.csv", "Hedges;I\nperhaps;i\n;my*\nsort of;\n"),
        ("marks.dicx", "DicTerm,Hedges,I\nperhaps,X,\ni,,X\nsort of,X,\nmy*,,X\n"),
        ("marks.csv", "word,Hedges,I\nperhaps,1,0\ni,0,1\nsort of,1,0\nmy*,0,1\n"),
        ("rows.csv", ",Hedges,I,\n0,perhaps,i,\n1,sort of,my*,\n"),
        ("rows.csv", ",word,Hedges,I,\n0,perhaps,1,0,\n1,i,0,1,\n2,sort of,1,0,\n3,my*,0,1,\n"),
        ("own.json", '{"Hedges": ["perhaps", "sort of"], "I": ["i", "my*"]}'),
        ("own.dic", "%\n1\tHedges\n\t02\tI (Self)\n%\nperhaps\t1\ni\t2\nsort of\t01\t\nmy*\t2\n"),
        ("spaces.txt", "\ufeff%\r\n1 Hedges\r\n2 I\r\n%\r\nperhaps 1\r\ni 2\r\nsort of 1\r\nmy* 2"),
    ],
)
def test_every_layout_gives_the_same_categories(name, text, tmp_path):
    assert dict(read(tmp_path, name, text)) == EXPECTED


def test_spellings_of_a_category_are_one(tmp_path):
    rows = "perhaps,Hedges\nsort of,HEDGES.\ni,I\nmy*,I\nperhaps,Hedges\n"
    found = read(tmp_path, "a.csv", f"word,category\n{rows}")
    assert dict(found) == EXPECTED
    assert found.notes == (
        "Spellings of the categories of a.csv taken as one label: 'HEDGES.' as 'Hedges'.",
    )


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "own.xlsx") as book:
        sheet = book.add_worksheet()
        for place, (name, entries) in enumerate(EXPECTED.items()):
            sheet.write_column(0, place, [name, *entries])
    assert dict(Dictionary.of(tmp_path / "own.xlsx")) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "shall|will\n\na * of\n"),
        ("a.csv", "word\nshall|will\na * of\n"),
        ("a.csv", ",word\n0,shall|will\n1,a * of\n"),
    ],
)
def test_a_list_has_a_feature_on_each_line(name, text, tmp_path):
    assert list(read(tmp_path, name, text)) == ["shall|will", "a * of"]


def test_a_dic_has_no_signs_but_the_star_and_names_its_conditions(tmp_path):
    entries = "like\t(02 134)1/2\nkind\t<of>1/2\n(2) like*\t1\n:p\t1\n:)\t1\nwhat?\t1\t2\nb/c\t2"
    found = read(tmp_path, "own.dic", f"%\n1\tA\n2\tB\n%\n{entries}\n")
    assert found.notes == (
        "Entries of own.dic that were left out for having a condition: 'like', 'kind', "
        "'(2) like*'.",
    )
    corpus = lp.Corpus.from_texts(["What whats p like"])
    result = lp.compare(corpus, corpus, features=found, unit="document")
    assert result.matches("A")["word"].to_list() == ["what"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dic", "2\ncat\ndog\n", "not in LIWC's format"),
        ("a.dic", "%\n1\tA\n%\ncat\t3\n", "line 4: no category has the number 3"),
        ("a.dic", "%\n1\tA\n1\tB\n%\n", "line 3: an earlier category"),
        ("a.dic", "%\n1\tA\n%\ncat\n", "line 4: expected an entry and its numbers"),
        ("a.csv", "word,valence\ncat,0.7\n", "line 2: .* words have no weights"),
        ("a.csv", "word,category,association\ncat,joy,0\n", "has the further column 'association'"),
        ("a.csv", "cat,pet\ndog,pet\nelk,wild\nemu,wild\n", "'pet' of a.csv is no list of words"),
        ("a.csv", "word,category\ncat,\n", "line 2: each row needs a word and its category"),
        ("a.csv", "cat\ndog\n", "could be a list or a category"),
        ("a.txt", "cat\tpet\n", "save a table as .tsv"),
        ("a.txt", "\n", "a.txt is empty"),
        ("a.json", '{"a": {"b": ["c"]}}', "must be a list of words or queries"),
        ("a.json", "{", "line 1: this is not JSON"),
        ("a.json", '{"a": ["b"], "a": ["c"]}', "two different categories of a.json are called 'a'"),
        ("a.csv", "Mine,\nsea,town\nboat,inn\nship,\noar,\n", "column 2 of a.csv has no heading"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(name, text, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, name, text)


@pytest.mark.parametrize("given", [[], {}, [1], [""], {"a": None}, {1: "a"}, 5, {"a": [["b"]]}])
def test_what_is_no_dictionary_is_refused(given):
    with pytest.raises(ValueError, match=r"features|category"):
        Dictionary.of(given)


def test_a_lone_query_is_not_taken_for_a_glob():
    with pytest.raises(FileNotFoundError, match="put them in a list"):
        Dictionary.of("*ness")
