"""The core reads plain files as their format does, and cuts parts as some patterns would."""

import gzip
import re
from io import StringIO

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from test_disguises import DISGUISED

from lexperm import Corpus
from lexperm._base.workers import Workers
from lexperm.reading import batches, parts, plain_files
from lexperm.reading.files import decoding
from lexperm.reading.files.listing import list_files
from lexperm.reading.options import Reading

PROSE = "It was the best of times, and the gulls ate all the fish that they could find there. "
STARTS = [
    *DISGUISED.values(), "", "\ufeff", "\ufeff\ufeff", "%PDF-", "{\\rtf", "\x1b$B", "\0\0\0", "\r",
    "id\ttext\n", "\ttext\tid\n", '"id","text"\n', '"Yes," she said.\n', "@@1234 ", "##1234 a . ",
    "1\n00:00:01,000 --> 00:00:02,000\n", "WEBVTT\n\n00:01.000 --> 00:02.000\n", "@name ",
    "@Begin\n@Participants:\n", "# global.columns = FORM\n", "textID text\n@@1234 ", "\nPD 1\n",
    "\nLength: 12 words\nByline: A\n", "\nTY  - JOUR\nER  -\n", "\n  WC 12 words\n", "a b\n" * 70,
    "*** START OF THE PROJECT GUTENBERG EBOOK ***", "*END*THE SMALL PRINT\n", '{"text": "a"}\n',
    "1/2/20, 10:00 - Ann: hi\n1/2/20, 10:01 - Bo: ho\n", "<html>", "<?xml ", " . ", "é" * 300,
]  # fmt: skip


def outcome(source, **options):
    try:
        corpus = Corpus.read(source, **options)
    except (ValueError, OSError) as error:
        return str(error)
    arrays = [array.tolist() for array in (corpus.tokens, corpus.gaps, corpus.offsets)]
    return arrays, corpus.vocabulary, corpus.names, corpus.notes


def by_format(source, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain_files, "LARGEST_BYTES", 0)
        return outcome(source, **options)


def read_by_core(folder):
    runs = plain_files.runs(list_files(folder, Reading()).files, Reading(), Workers(None, 2))
    return [file.name for files, texts in runs if texts is not None for file in files]


@pytest.mark.parametrize("repeats", [0, 5])
def test_each_sign_of_another_format_leaves_a_file_to_its_format(tmp_path, repeats):
    for start in STARTS:
        (tmp_path / "a.txt").write_bytes((start + PROSE * repeats).encode())
        assert outcome(tmp_path) == by_format(tmp_path), start


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*STARTS, *[PROSE * 4, "\n"] * 15]), max_size=5))
def test_so_do_any_of_them_together(tmp_path, scraps):
    (tmp_path / "a.txt").write_bytes("".join(scraps).encode())
    assert outcome(tmp_path) == by_format(tmp_path)


@pytest.mark.parametrize("options", [{}, {"stop_words": ["the"]}, {"token_pattern": r"\w+ \w+"}])
@pytest.mark.parametrize("threads", [1, 3])
def test_files_keep_their_order_whoever_reads_them(tmp_path, monkeypatch, options, threads):
    monkeypatch.setattr(parts, "PART_LENGTH", 500)
    monkeypatch.setattr(batches, "BATCH_TOKENS", 100)
    contents = {
        "a.txt": f"\ufeffFirst {PROSE * 900}".encode(),
        "b.txt": f"Schön wäre größer. {PROSE}".encode("cp1252"),
        "c.txt.gz": gzip.compress(f"Слово {PROSE}".encode()) + gzip.compress(b"second member"),
        "d.txt": b"",
        "e.txt.gz": gzip.compress(b"padded") + bytes(9),
        "f.txt": f"{PROSE}bro-\nken {PROSE}bro-\nken {PROSE * 4}".encode(),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    assert read_by_core(tmp_path) == ["a.txt", "c.txt.gz", "f.txt"]
    assert outcome(tmp_path, threads=threads, **options) == by_format(tmp_path, **options)


def test_a_file_too_long_for_the_core_is_read_ahead(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_LENGTH", 100)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 12)
    (tmp_path / "a.txt").write_text(PROSE * 500)
    assert by_format(tmp_path, threads=2) == outcome(tmp_path, threads=1)
    (tmp_path / "a.txt").write_bytes(PROSE.encode() * 500 + b"\n\xff")
    assert by_format(tmp_path, threads=2, encoding="utf-8").startswith("a.txt, line 2")


def test_the_core_leaves_a_file_that_unpacks_to_far_more_than_text_does(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(PROSE.encode() * 5000))
    assert read_by_core(tmp_path) == []


@given(st.lists(st.text("aé\r\n", max_size=5)))
def test_lines_end_as_in_a_text_file_wherever_blocks_do(blocks):
    text = "".join(blocks) + "z"
    assert list(decoding.lines([*blocks, "z"])) == list(StringIO(f"{text}\n", newline=None))


def test_a_packed_file_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(PROSE.encode())[:-6])
    assert outcome(tmp_path).startswith("a.txt.gz is damaged")


CUTS = [
    re.compile(rb"(?s).*[^ \t\r\n](?=[ \t]*[\r\n])"),
    re.compile(rb"(?s).*[^ \t\r\n](?=[ \t])"),
    re.compile("(?s).*(?:。|，|、|！|？|[!?/()<>-])".encode()),
    re.compile(rb"(?s).+(?=[^\x80-\xbf])"),
]
UNFINISHED = re.compile("(?:(?:<|&lt;)[^<>]*|-|\xad|‐|¬|⸗)\\Z".encode())


def parts_by_patterns(text, length, whole_lines):
    while len(text) > length:
        found = (cut.match(text, 0, length) for cut in CUTS[not whole_lines :])
        end = next(match.end() for match in found if match)
        while (
            not whole_lines
            and (unfinished := UNFINISHED.search(text, 0, end))
            and (earlier := CUTS[1].match(text, length // 2, unfinished.start()))
        ):
            end = earlier.end()
        yield text[:end]
        text = text[end:]
    yield text


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"ab猫   \t\r\n<>-\xad¬。!", "&lt;"]), min_size=25), st.booleans())
def test_parts_end_at_the_last_place_of_the_best_kind(scraps, whole_lines):
    text = "".join(scraps)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_LENGTH", 16)
        cut = list(parts.parts([text[:9], text[9:]], whole_lines=whole_lines))
    assert cut == list(parts_by_patterns(text.encode(), 16, whole_lines))
