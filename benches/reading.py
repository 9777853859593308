"""Times reading, tokenizing and counting against scikit-learn's CountVectorizer, on one thread.

    python benches/reading.py [FOLDER ...] [--only CASE ...]

The folders hold UTF-8 .txt files; without any, two parties' State of the Union addresses are used.
The other cases are made from those texts in a temporary folder, at a tenth of their size and at
full size, so that the rows show how time and memory grow. They need about 600 MB of disk.
"""

import argparse
import csv
import random
import re
import sys
import tempfile
import unicodedata
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import common

from lexperm.corpora.corpus import Corpus

# Unicode's word boundaries as far as alphabets need them. A token must also have a letter.
LETTER = r"[^\W\d_]"
WORD = rf"(?:[^\W_]|(?<={LETTER})[.:'‘](?={LETTER})|(?<=\d)[.,;'‘](?=\d))+"
#: CountVectorizer holds a document's tokens as Python strings, so it gets only the smaller line.
LARGEST_FOR_BASELINE = 100e6


def write_files(texts, folder, count):
    lines = cycle(snippets(texts, words=60))
    for number in range(count):
        path = folder / f"{number // 1000}" / f"{number}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(next(lines), "utf-8")


def write_table(texts, folder, count):
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        rows = enumerate(islice(cycle(snippets(texts, words=15)), count))
        csv.writer(file).writerow(["id", "side", "text"])
        csv.writer(file).writerows((number, "ab"[number % 2], text) for number, text in rows)


def write_line(texts, folder, megabytes):
    lines = cycle(snippets(texts, words=10_000))
    with (folder / "line.txt").open("wb") as file:
        while file.tell() < megabytes * 1e6:
            file.write(f"{next(lines)} ".encode())


def word_for_word(language):
    """Writes the texts with a real word form of the language in place of each of their words."""

    def write(texts, folder, share):
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        forms = sorted(filter(str.isalpha, DefaultDictionaryFactory().get_dictionary(language)))
        ranked = [word for word, _ in Counter(re.findall(WORD, " ".join(texts))).most_common()]
        chosen = sorted(random.Random(0).choices(forms, k=len(ranked)), key=len)
        form_of = dict(zip(ranked, chosen, strict=True))
        for number, text in enumerate(texts):
            text = " ".join(text.split(" ")[: int(text.count(" ") * share)])
            text = re.sub(WORD, lambda word: form_of[word[0]], text)
            (folder / f"{number}.txt").write_text(text, "utf-8")

    return write


CASES = {
    "files": (write_files, 10_000, 100_000),
    "table": (write_table, 100_000, 1_000_000),
    "line": (write_line, 50, 500),
    "german": (word_for_word("de"), 0.1, 1),
    "russian": (word_for_word("ru"), 0.1, 1),
}


def snippets(texts, words):
    for text in texts:
        tokens = text.split()
        yield from (" ".join(tokens[at : at + words]) for at in range(0, len(tokens), words))


def documents(folders):
    for path in sorted(path for folder in folders for path in folder.rglob("*.*")):
        if path.suffix == ".txt":
            yield path.read_text("utf-8")
        elif path.name == "table.csv":
            with path.open(encoding="utf-8", newline="") as file:
                yield from (row[2] for row in islice(csv.reader(file), 1, None))


def expected_counts(folders):
    """By CountVectorizer with lexperm's rules, on each distinct stretch between spaces."""
    from sklearn.feature_extraction.text import CountVectorizer

    stretches = Counter()
    for text in documents(folders):
        for line in re.finditer(r"(?s).{1,1000000}\S*", text):
            stretches.update(line[0].split())
    vectorizer = CountVectorizer(token_pattern=WORD)
    normal = (unicodedata.normalize("NFC", stretch).replace("’", "'") for stretch in stretches)
    counts = vectorizer.fit_transform(normal).T @ list(stretches.values())
    pairs = zip(vectorizer.get_feature_names_out(), counts.tolist(), strict=True)
    return {word: count for word, count in pairs if any(map(str.isalpha, word))}


def read_and_count(folders):
    return Corpus.read(folders, threads=1).frequencies()


def memory_for(folders):
    """Megabytes at the peak, beyond those of the imports."""
    imports = "import sys, bs4, polars; from lexperm.corpora.corpus import Corpus"
    idle, busy = (
        common.peak_megabytes([sys.executable, "-c", script, *folders])
        for script in (imports, f"{imports}; Corpus.read(sys.argv[1:], threads=1).frequencies()")
    )
    return busy - idle


def report(name, folders):
    from sklearn.feature_extraction.text import CountVectorizer

    # One pattern can spell Unicode's rules, but not the default's further ones, which are timed.
    expected = expected_counts(folders)
    table = Corpus.read(folders, word_rules="unicode").frequencies()
    if (counts := dict(zip(table["word"], table["count"], strict=True))) != expected:
        sys.exit(f"the counts differ: {sorted(counts.items() ^ expected.items())[:10]}")
    tokens = sum(expected.values())
    size = sum(path.stat().st_size for folder in folders for path in folder.rglob("*.*"))
    repeats = 7 if size < 20e6 else 2
    seconds, memory = common.seconds(lambda: read_and_count(folders), repeats), memory_for(folders)
    ratio = "-"
    if not name.startswith("line") or size < LARGEST_FOR_BASELINE:
        baseline = common.seconds(
            lambda: CountVectorizer().fit_transform(documents(folders)), repeats
        )
        ratio = f"{baseline / seconds:.1f}"
    print(
        f"{name:16}{size / 1e6:7.1f}{tokens:12,}{seconds:9.3f}{seconds / tokens * 1e9:10.0f}"
        f"{memory:9.0f}{memory * 1e6 / tokens:9.1f}{ratio:>19}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--only", nargs="+", choices=["texts", *CASES], default=["texts", *CASES])
    arguments = parser.parse_args()
    folders = arguments.folders or common.speech_folders()
    common.describe_machine()
    print(f"{'case':16}     MB      tokens  seconds  ns/token  peak MB  B/token  x CountVectorizer")
    if "texts" in arguments.only:
        report("texts", folders)
    texts = list(documents(folders))
    for name, (write, *sizes) in CASES.items():
        for size in sizes if name in arguments.only else ():
            with tempfile.TemporaryDirectory() as folder:
                write(texts, Path(folder), size)
                report(f"{name} {size:,}", [Path(folder)])


if __name__ == "__main__":
    main()
