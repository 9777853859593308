import polars as pl
import pytest
import xlsxwriter

from lexperm.reading.notes import Notes
from lexperm.reading.word_lists.stop_words_and_lemmas import read_lemma_list, read_stop_words

LEMMAS = {"went": "go", "goes": "go", "cafés": "café"}


def read(reader, path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    notes = Notes()
    return reader(str(path), notes), " ".join(notes.sentences())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "the\r\nof\r\n\r\ndéjà"),
        ("a.txt", "# my list\nthe, of; déjà\n"),
        ("a.txt", " | Snowball\nthe | article\nof\ndéjà"),
        ("a.txt", "Stop words:\nthe\nof\ndéjà"),
        ("a.txt", "the|of|déjà"),
        ("a.csv", "the,of,déjà"),
        ("a.csv", "the\nof\ndéjà"),
        ("a.csv", '"Word"\n"the"\n"of"\n"déjà"'),
        ("a.csv", '"","word","lexicon"\n"1","the","smart"\n"2","of","smart"\n"3","déjà","own"'),
        ("a.csv", 'word,why\nthe,"very\ncommon"\nof,too\ndéjà,French'),
        ("a.csv", '"","x"\n"1","the"\n"2","of"\n"3","déjà"'),
        ("a.txt", '"x"\n"1" "the"\n"2" "of"\n"3" "déjà"'),
        ("a.txt", '"word" "lexicon"\n"1" "the" "smart"\n"2" "of" NA\n"3" "déjà" "own"'),
        ("a.csv", "sep=;\nMy list;\n;\nstop_word;why\nthe;common\nof;\ndéjà;French"),
    ],
)
def test_stop_words_without_their_headings(tmp_path, name, text):
    assert read(read_stop_words, tmp_path / name, text)[0] == ["the", "of", "déjà"]


def test_word_can_be_a_stop_word(tmp_path):
    assert read(read_stop_words, tmp_path / "a.txt", "word\nthe")[0] == ["word", "the"]
    words, _ = read(read_stop_words, tmp_path / "a.csv", "the\nword\nof")
    assert words == ["the", "word", "of"]


@pytest.mark.parametrize(
    "text",
    [
        '"a","the","type","of"\n"and","or","but","if"\n',
        '"word"\n"of"\n"a"\n',
        '"word" "of"\n"a" "the"\n',
        '"word","of"\n"a","the","if"\n',
        '"the","of"\n"a", "if"; "or"\n',
    ],
)
def test_quotation_marks_make_no_table_of_a_list(tmp_path, text):
    assert read(read_stop_words, tmp_path / "a.txt", text) == (text.split('"')[1::2], "")


def test_a_missing_heading_is_not_taken_for_row_numbers(tmp_path):
    with pytest.raises(ValueError, match="line 1: expected a heading for each column"):
        read(read_stop_words, tmp_path / "a.csv", "rank,word\n1,the,DET\n2,of,ADP")


def test_a_guessed_encoding_is_noted(tmp_path):
    words, notes = read(read_stop_words, tmp_path / "a.txt", "the\ncafé", "cp1252")
    assert (words, notes[:11]) == (["the", "café"], "Not Unicode")


@pytest.mark.parametrize(
    "text",
    [
        "went go\ngoes\tgo\ncafés,café",
        "go -> went, goes\ncafés café",
        "form\tlemma\nwent\tgo\ngoes\tgo\ncafés\tcafé",
        '"form" "lemma"\n"a" "went" "go"\n"b" "goes" "go"\n"c" "cafés" "café"',
        "went|go\ngoes|go\ncafés|café",
        'Title,,\nLemma,POS,Word\ngo,V,went\n"go",V,goes\nLemma,POS,Word\ncafé,N,cafés',
    ],
)
def test_lemma_lists(tmp_path, text):
    assert read(read_lemma_list, tmp_path / "a.txt", text)[0] == LEMMAS


def test_lists_in_a_workbook(tmp_path):
    path = tmp_path / "a.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("About").write("A1", "Exported today")
        pl.DataFrame({"lemma": LEMMAS.values(), "word": LEMMAS.keys()}).write_excel(book)
    assert read_lemma_list(str(path), Notes()) == LEMMAS
    assert read_stop_words(str(path), Notes()) == list(LEMMAS)


def test_a_form_keeps_its_first_lemma(tmp_path):
    lemmas, notes = read(read_lemma_list, tmp_path / "a.txt", "see -> saw\nsaw -> saws, saw")
    assert lemmas == {"saw": "see", "saws": "saw"}
    assert notes.endswith("the first counts: saw.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("go\twent\ngo\tgoes\n", "each lemma before its form"),
        ("went go\ngoes V go\n", "line 2: expected a form and its lemma"),
        ("went go\ngoes\n", "line 2"),
        ("form,lemma\nwent,go\n,go\n", "line 3"),
        ("# nothing\n", "has no words"),
    ],
)
def test_a_broken_lemma_list_names_its_fault(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(read_lemma_list, tmp_path / "a.txt", text)


@pytest.mark.parametrize(
    "text",
    [
        "HEDGE -> perhaps, sort of",
        "HEDGE\t->\tperhaps\tsort of",
        'HEDGE -> perhaps\nHEDGE -> "sort of"',
        "perhaps\tHEDGE\nsort of\tHEDGE",
    ],
)
def test_a_phrase_in_a_lemma_list_stays_whole(tmp_path, text):
    lemmas, notes = read(read_lemma_list, tmp_path / "a.txt", text)
    assert lemmas == {"perhaps": "HEDGE", "sort of": "HEDGE"}
    assert notes.startswith("Phrases in") and notes.endswith("'sort of'.")


@pytest.mark.parametrize(
    "text", ["the\nsort of", "the, sort  of", 'the "sort of"', "Stop words\nthe\nsort of"]
)
def test_a_phrase_in_a_stop_list_stays_whole(tmp_path, text):
    words, notes = read(read_stop_words, tmp_path / "a.txt", text)
    assert words == ["the", "sort of"]
    assert notes.endswith("'sort of'.")


@pytest.mark.parametrize("text", ["a b c d e f", "a b c\nd e f", "a b c d e\nf"])
def test_spaces_may_separate_stop_words(tmp_path, text):
    assert read(read_stop_words, tmp_path / "a.txt", text) == (list("abcdef"), "")


@pytest.mark.parametrize(
    ("reader", "text"),
    [(read_lemma_list, "HEDGE -> sort of"), (read_stop_words, "sort of\nkind of\nperhaps")],
)
def test_what_could_be_words_or_a_phrase_is_refused(tmp_path, reader, text):
    with pytest.raises(ValueError, match="line 1: 'sort of' could be several words or one phrase"):
        read(reader, tmp_path / "a.txt", text)
