"""Garbled text is refused with advice that works, and no other text is."""

import json
import re

import ftfy
import pytest

import lexperm as lp
from lexperm.reading import batches
from lexperm.reading.files import decoding

#: A sample of each language, and the code pages that it has been kept in.
SAMPLES = {
    "I don’t like the café, “and” so on — said the naïve rôle.": ["cp1252"],
    "Am Fluss standen früher größere Häuser. „Die Mädchen grüßten höflich“, hieß es, „groß“.": [
        "cp1252"
    ],
    "« L’été où j’étais déjà âgé », dit l’élève près du château. NESCAFÉ® et café\xa0».": [
        "cp1252"
    ],
    "“A IRMÃ” não pôde ver a ação amanhã, está é a opinião. MAÇÃ—disse você.": ["cp1252"],
    "Það þýðir að óþýð æðri öfl ráða. Jäääär ja öö. “PÅ” väg över ån.": ["cp1252"],
    "Příliš žluťoučký kůň úpěl ďábelské ódy, zvlášť včera večer.": ["cp1250"],
    "Ăştia sunt băieţii care învaţă în fiecare dimineaţă. PĂŞUNE.": [],
    "Zażółć gęślą jaźń, powiedział młody człowiek, śmiejąc się głośno.": ["cp1250"],
    "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива по-своему.": [
        "cp1251",
        "koi8-r",
        "cp866",
    ],
    "Ві, рі, СІРІШІ МІСІСІПІ: «надії» і дії її сім’ї були великі цієї ночі.": ["cp1251"],
    "Ο γρήγορος σκύλος τρέχει στον κήπο και η γάτα κοιμάται στο σπίτι.": ["cp1253"],
    "הילדים הלכו לבית הספר בבוקר וחזרו הביתה בערב עם הספרים.": ["cp1255"],
    "ذهب الطالب إلى المكتبة ليقرأ كتابا جميلا عن تاريخ المدينة.": ["cp1256"],
    "ฉันรักแมวมาก และแมวก็ชอบนอนอยู่ในบ้านทั้งวัน": ["cp874"],
    "私は図書館で本を読みました。吾輩は猫である。名前はまだ無い。": ["shift_jis", "euc-jp"],
    "我喜欢猫，你喜欢狗。今天天气很好，我们一起去图书馆看书。": ["gb18030"],
    "나는 고양이를 좋아한다. 오늘은 도서관에서 책을 읽었습니다.": ["euc-kr"],
    "किताब पढ़ना अच्छा है और बच्चे विद्यालय जाते हैं।": [],
    "Tiếng Việt: “ĐÃ” đến rồi, châu Âu và người Việt.": [],
    "Çocuklar öğleden sonra ağaçların altında oynuyorlardı.": [],
    'if (x≈π) { s = "àáâãäåæçèéêë"; y = 2√π + sin√π; d = "5 Å²"; } ├── src ╨▒╨▒╨▒ \ufffd': [],
}
ENGLISH, GERMAN, FRENCH, _, _, CZECH, _, POLISH, RUSSIAN, _, GREEK = list(SAMPLES)[:11]
JAPANESE = list(SAMPLES)[14]


def words(corpus):
    return [corpus.vocabulary[token] for token in corpus.tokens]


def right(text):
    return lp.Tokenizer()(text)


def misread(text, code_page="cp1252"):
    return "".join(bytes([byte]).decode(code_page, "ignore") or chr(byte) for byte in text.encode())


def refusal(source, **options):
    with pytest.raises(ValueError, match="garbled words") as error:
        lp.Corpus.read(source, **options)
    return str(error.value)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.txt"


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
def test_no_script_is_refused(path, text):
    for variant in (text, text.upper(), text.title()):
        assert words(lp.Corpus.from_texts([variant])) == right(variant)
    for encoding in SAMPLES[text]:
        path.write_bytes(f"{text}\n".encode(encoding) * 50)
        assert lp.Corpus.read(path).n_tokens


@pytest.mark.parametrize("text", list(SAMPLES)[:-1], ids=range(len(SAMPLES) - 1))
def test_a_stray_byte_is_found_and_corrected(path, text):
    lines = [b"plain", b"a \x92 b", *[text.encode()] * 4]
    path.write_bytes(b"\n".join(lines))
    with pytest.raises(ValueError, match=r"a\.txt .* Give the encoding 'utf-8' to find their line"):
        lp.Corpus.read(path)
    with pytest.raises(ValueError, match=r"a\.txt, line 2: .* Correct that line"):
        lp.Corpus.read(path, encoding="utf-8")
    path.write_bytes(b"\n".join(lines).replace(b" \x92 ", b" "))
    assert words(lp.Corpus.read(path))[3:] == right(text) * 4


@pytest.mark.parametrize("text", list(SAMPLES)[:-1], ids=range(len(SAMPLES) - 1))
def test_double_encoding_is_refused_in_every_script(text):
    with pytest.raises(ValueError, match="text 1 has garbled words"):
        lp.Corpus.from_texts(["fine", misread(text)])


@pytest.mark.parametrize(
    ("text", "code_page"),
    [
        *((ENGLISH, page) for page in ("cp1252", "latin-1", "mac_roman", "cp437", "cp1251")),
        (RUSSIAN, "cp1251"),
        (POLISH, "cp1250"),
        (JAPANESE, "cp1252"),
        ("It cost £5", "cp1252"),
        ("so good 😀", "cp1252"),
    ],
)
def test_double_encoding_is_repaired_or_kept(path, text, code_page):
    path.write_text(misread(text, code_page), "utf-8")
    assert re.match(r"a\.txt has .* fix_text .* ftfy.* keep_garbled", refusal(path))
    kept = lp.Corpus.read(path, keep_garbled=True)
    assert words(kept) == right(misread(text, code_page))
    path.write_text(ftfy.fix_text(path.read_text("utf-8")), "utf-8")
    assert words(lp.Corpus.read(path)) == right(text)
    assert not kept.tokenizer.differences(lp.Tokenizer())


def test_a_wrong_encoding_is_to_be_left_out(path):
    path.write_text(GERMAN, "utf-8")
    assert "such as 'frÃ¼her'" in (message := refusal(path, encoding="latin-1"))
    assert "leave it out" in message
    assert words(lp.Corpus.read(path)) == right(GERMAN)


def test_lost_letters(path):
    path.write_text(GERMAN.encode("cp1252").decode("utf-8", "replace"), "utf-8")
    assert "letters were lost" in refusal(path)
    assert lp.Corpus.read(path, keep_garbled=True).n_tokens


@pytest.mark.parametrize(
    ("text", "encoding"), [(JAPANESE, "iso-2022-jp"), (list(SAMPLES)[16], "iso-2022-kr")]
)
def test_escape_codes(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    advised = re.search("Give the encoding '(.*)'", refusal(path))[1]
    assert words(lp.Corpus.read(path, encoding=advised)) == right(text)


def test_a_terminal_s_colours_are_no_encoding(path):
    path.write_text("\x1b[1m bold \x1b(B\x1b[m costs $B")
    assert "bold" in words(lp.Corpus.read(path))


@pytest.mark.parametrize(
    ("text", "encoding"), [(RUSSIAN, "cp1251"), (GREEK, "cp1253"), (POLISH, "cp1250")]
)
def test_a_code_page_that_shows_late(path, text, encoding):
    path.write_bytes(b"plain " * 40_000 + f"{text}\n".encode(encoding) * 9)
    assert "If the whole file is in one encoding, give it" in refusal(path)
    assert words(lp.Corpus.read(path, encoding=encoding))[40_000:] == right(text) * 9


@pytest.mark.parametrize("block_bytes", [1 << 16, decoding.BLOCK_BYTES])
@pytest.mark.parametrize(
    "halves",
    [
        [(GERMAN, "cp1252"), (RUSSIAN, "cp1251")],
        [(RUSSIAN, "cp1251"), (FRENCH, "cp1252")],
        [(RUSSIAN, "cp1251"), (JAPANESE, "utf-8")],
    ],
)
def test_a_change_of_code_page(path, tmp_path, monkeypatch, halves, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    first, second = (f"{text}\n".encode(encoding) for text, encoding in halves)
    path.write_bytes(first * 2500 + second * 100)
    assert re.match(r"a\.txt .* save each part as a file of its own", refusal(path))
    path.write_bytes(first * 100)
    (tmp_path / "b.txt").write_bytes(second * 100)
    assert words(lp.Corpus.read(tmp_path)) == right(halves[0][0]) * 100 + right(halves[1][0]) * 100


@pytest.mark.parametrize("options", [{}, {"token_pattern": r"\w+"}, {"tokenizer": str.split}])
@pytest.mark.parametrize("bad", ["cafÃ©", "#cafÃ©", "cafÃ©" + "x" * 70])
def test_the_file_is_named_in_any_batch_and_when_streamed(tmp_path, monkeypatch, options, bad):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 20)
    for number in range(9):
        (tmp_path / f"{number}.txt").write_text("café " * 9 + bad * (number == 6), "utf-8")
    assert refusal(tmp_path, **options).startswith("6.txt has")
    with pytest.raises(ValueError, match=r"6\.txt has garbled words"):
        lp.compare(lp.scan(tmp_path, **options), lp.scan(tmp_path / "1.txt", **options))


def test_a_row_and_an_annotation_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 20)
    rows = [{"text": "donâ€™t" if row == 700 else "fine"} for row in range(1, 900)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert refusal(tmp_path / "a.jsonl").startswith("a.jsonl:700 has")
    (tmp_path / "a.vrt").write_text("cafÃ©\tNN\tcafe\n", "utf-8")
    assert refusal(tmp_path / "a.vrt").startswith("a.vrt has")
