import gzip
import zipfile

import pytest
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main

COUNTS = {"the": 1200, "café": 30, "null": 7, "word": 2}
NOVEL = lp.Corpus.from_texts(["the cat saw the other cat in the café"])


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "list.txt").write_bytes(text.encode(encoding))
    return lp.WordList.read(path)


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("", "{word} {count}"),
        ("", "{word}\t{count}\r"),
        ("", "   {count} {word}"),
        ("", "{word} {count:,}"),
        ("", "{word}\t{count:_}"),
        ("", "{word}, {count}.0"),
        ("", "{word},{count:.3e}"),
        ("", "{rank}\t{word}\t{count}"),
        ("word,count\n", '"{word}","{count:,}",,'),
        ("sep=;\nMy list;\n;\nWort;Häufigkeit\n", "{word};{count}"),
        ('"Var1" "Freq"\n', '"{rank}" "{word}" {count}'),
        ('"count"\t"word"\n', '"{rank}"\t{count}\t"{word}"'),
        ('"word" "n"\n', '"{word}" "{word}" {count}'),
        ('"x"\n', '"{word}" {count}'),
        ("count\tword\n", "{rank}\t{count}\t{word}"),
        ("Frequency,Range,Word\n", "{count},1,{word}"),
        ("#Word Types: 4\n#Word Tokens: 1239\n#Search Hits: 0\n", "{rank}\t{count}\t{word}\t"),
        (
            "Type\tPOS\tHeadword\tRank\tFreq\tRange\tNormFreq\n",
            "{word}\t\t\t{rank}\t{count}\t1\t{rate:.3f}",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lists_as_tools_save_them(tmp_path, head, line, encoding):
    rows = [
        line.format(rank=n, word=w, count=c, rate=c / 1239 * 1e6).replace("_", " ")
        for n, (w, c) in enumerate(COUNTS.items(), 1)
    ]
    words = read(tmp_path, head + "\n".join(rows) + "\n\n", encoding)
    assert (words.counts, words.n_tokens) == (COUNTS, 1239)


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "jsonl", "csv.gz", "zip"])
def test_lists_in_other_formats(tmp_path, extension):
    path, frame = tmp_path / f"list.{extension}", lp.Corpus.from_texts(["a b a"]).frequencies()
    if extension == "csv.gz":
        path.write_bytes(gzip.compress(frame.write_csv().encode()))
    elif extension == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("list.csv", frame.write_csv())
    else:
        writers = {"xlsx": "write_excel", "parquet": "write_parquet", "jsonl": "write_ndjson"}
        getattr(frame, writers[extension])(path)
    words = lp.WordList.read(path)
    assert (words.name, words.counts) == ("list", {"a": 2, "b": 1})


def test_odd_words_survive(tmp_path):
    words = read(tmp_path, 'the\t5\n"\t4\n#metoo\t3\n1984\t2\nnew york\t1\nthe\t1\n#\t1\n')
    assert words.counts == {"the": 6, '"': 4, "#metoo": 3, "1984": 2, "new york": 1, "#": 1}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ('"word" "n"\n"1" "\\"" 3\n"2" "NA" 2', {'"': 3, "NA": 2}),
        ('"word","n"\n"5\\"",3\n"of",2', {'5"': 3, "of": 2}),
        ('"word","n"\nNA,3\n"\\",2', {"NA": 3, "\\": 2}),
        ('word,n\n"new\nyork",3\nof,2\nto,1', {"new york": 3, "of": 2, "to": 1}),
        ('word,n\n"so,3\nof,2\nit",1', {'"so': 3, "of": 2, 'it"': 1}),
    ],
)
def test_quotation_marks_in_a_list(tmp_path, text, counts):
    (tmp_path / "a.csv").write_text(text)
    assert lp.WordList.read(tmp_path / "a.csv").counts == counts


def test_decomposed_letters_are_the_same_word(tmp_path):
    assert read(tmp_path, "cr\u00e8me 2\ncre\u0300me 1\n").counts == {"cr\u00e8me": 3}


def test_a_total_is_not_a_word(tmp_path):
    assert read(tmp_path, "a 3\nb 2\nc 1\nTotal 6").n_tokens == 6
    assert read(tmp_path, "a 3\nb 2\nc 1\ntotal 1").n_tokens == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("the 50\ncat many\n", "line 2: expected a word and its count"),
        ("cat many\nthe 50\ndog 4\n", "line 1: expected a word and its count"),
        ("the 50\n\ncat -1\n", "line 3"),
        ("the 50\ncat 2.5\n", "line 2"),
        ("the 2.5\ncat 50\ndog 4\n", "line 1"),
        ("the,NaN\ncat,50\ndog,4\n", "line 1"),
        ("1\t50\n2\t30\n", "line 1"),
        ("the 50\ndog 3\ncat 2 7\n", "line 3"),
        ("the 50 3\ncat 2 1\n", "several columns"),
        ("rank word freq\n1 the 50 3\n2 cat 2 1\n", "a heading for each column"),
        ("Once upon a time\n", "line 1"),
        ("\n", "is empty"),
        ("word,count\n", "no word with a count"),
        ("#Word Tokens: 3\n1\t50\tthe\n", "the tokens of list must be a whole number from 50"),
    ],
)
def test_a_broken_list_names_its_fault(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


def test_a_list_gives_what_its_corpus_gives():
    other = lp.Corpus.from_texts(["the dog and the cat and the dog"])
    expected = lp.compare(NOVEL, other, method="asymptotic").table[:, :12]
    a, b = lp.WordList.of(NOVEL), lp.WordList.of(other)
    for pair in [(NOVEL, b), (a, other), (a, b)]:
        assert lp.compare(*pair, method="asymptotic").table[:, :12].equals(expected)


def test_entries_are_tokenized_like_the_corpus():
    corpus = lp.Corpus.from_texts(["the cat can't of"], stop_words=["of"])
    words = lp.WordList({"The": 2, "the": 3, "can’t": 1, "of": 9, "1984": 4, ",": 8, "cat-like": 2})
    result = lp.compare(corpus, words, method="asymptotic", min_count=1)
    counts = dict(result.table.select("word", "count_reference").rows())
    assert (counts, result.reference.tokens) == ({"the": 5, "can't": 1, "cat": 2, "like": 2}, 10)


def test_two_lists_share_one_apostrophe():
    a = lp.WordList({"can’t": 2, "can't": 1, "cre\u0300me": 4, "US": 5, "well-off": 1}, name="a")
    b = lp.WordList({"can't": 7, "cr\u00e8me": 1, "us": 2})
    result = lp.compare(a, b, method="asymptotic", min_count=1)
    assert sorted(result.table.select("word", "count_target", "count_reference").rows()) == [
        ("US", 5, 0),
        ("can't", 3, 7),
        ("cr\u00e8me", 4, 1),
        ("us", 0, 2),
        ("well-off", 1, 0),
    ]
    assert result.notes[0] == "2 of the entries of a were respelled, as with ' for ’."


def test_a_word_missing_from_a_shortened_list_is_not_taken_as_absent():
    result = lp.compare(NOVEL, lp.WordList({"the": 60}, tokens=1000), method="asymptotic")
    assert result.table.select("word", "g2").rows() == [("the", lp.g2(3, 9, 60, 1000))]
    assert "leaves out 940 tokens" in result.notes[0]


@pytest.mark.parametrize("method", ["auto", "exact", "sample", "t", "welch"])
def test_other_methods_are_refused_with_the_reason(method):
    with pytest.raises(ValueError, match="a word list has only totals"):
        lp.compare(NOVEL, lp.WordList(COUNTS), method=method)


def test_analyses_of_running_text_refuse_a_list():
    with pytest.raises(ValueError, match="a word list has none"):
        lp.compare(NOVEL, lp.WordList(COUNTS), method="asymptotic", ngram=2)
    with pytest.raises(ValueError, match="a word list has none"):
        lp.richness(NOVEL, lp.WordList(COUNTS))
    with pytest.raises(ValueError, match="a word list has none"):
        lp.collocations(lp.WordList(COUNTS))


def test_the_command_reads_a_list_only_when_told(tmp_path):
    (tmp_path / "novel.txt").write_text("the cat and the dog")
    (tmp_path / "list.txt").write_text("1\t50\tthe\n2\t7\tcat\n")
    arguments = [
        "compare",
        f"{tmp_path}/novel.txt",
        f"{tmp_path}/list.txt",
        "--method",
        "asymptotic",
    ]
    assert "If it is a word list" in " ".join(CliRunner().invoke(main, arguments).stderr.split())
    run = CliRunner().invoke(main, [*arguments, "--word-list", "reference"])
    assert {tuple(line.split("\t")[:3]) for line in run.stdout.splitlines()[1:]} == {
        ("the", "2", "50"),
        ("cat", "1", "7"),
    }
