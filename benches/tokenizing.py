"""Times the tokenizer beside gigatoken with GPT-2's vocabulary, on one thread with fresh caches.

    python benches/tokenizing.py [FOLDER ...] [--megabytes 109] [--gpt2 tokenizer.json]

The folders hold UTF-8 .txt files; without any, two parties' State of the Union addresses are used.
The two tokenizers cut differently, so each is checked alone: ours against the plain rules on a
sample of the texts, and gigatoken by decoding its tokens again.
"""

import argparse
import time
from itertools import accumulate
from pathlib import Path

import common
import gigatoken

from lexperm import Corpus, Tokenizer, _core
from lexperm._base.workers import Workers
from lexperm.reading.parts import PART_LENGTH

REPEATS = 5


def encode(texts):
    """From bytes to numbers, which is all that gigatoken does."""
    encoder, size = _core.Encoder(Tokenizer().rules), sum(map(len, texts))
    encoder.add_documents(_core.Texts(iter(texts), 2**62), PART_LENGTH)
    encoder.encode(size, Workers(None, 1))
    return encoder.take(), encoder


def check(texts, gpt2):
    (tokens, _, ends), encoder = encode(texts)
    words, starts, theirs = encoder.vocabulary(), [0, *ends], gigatoken.Tokenizer(gpt2)
    for number in range(0, len(texts), max(len(texts) // 8, 1)):
        found = [words[token] for token in tokens[starts[number] : ends[number]].tolist()]
        assert found == Tokenizer()(texts[number].decode()), "the rules disagree"
        assert theirs.decode(theirs.encode(texts[number])) == texts[number]


def best_times(ours, theirs, gpt2):
    """The two take turns, so that both meet the same load. Loading GPT-2 is not timed."""
    times = []
    for _ in range(REPEATS):
        fresh, start = gigatoken.Tokenizer(gpt2), time.perf_counter()
        theirs(fresh)
        times.append((time.perf_counter() - start, common.seconds(ours, 1)))
    return [min(column) for column in zip(*times, strict=True)][::-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--megabytes", type=float, default=float("inf"))
    parser.add_argument("--gpt2", default="openai-community/gpt2")
    arguments = parser.parse_args()
    folders, gpt2 = arguments.folders or common.speech_folders(), arguments.gpt2
    paths = sorted(path for folder in folders for path in folder.rglob("*.txt"))
    sizes = accumulate(path.stat().st_size / 1e6 for path in paths)
    paths = [path for path, size in zip(paths, sizes, strict=True) if size <= arguments.megabytes]
    texts = [path.read_bytes() for path in paths]
    megabytes = sum(map(len, texts)) / 1e6
    common.describe_machine()
    check(texts, gpt2)
    jobs = {
        "bytes to numbers": (
            lambda: encode(texts),
            lambda fresh: fresh.encode_batch(texts, parallel=False),
        ),
        "files to a corpus": (
            lambda: Corpus.read(paths, threads=1),
            lambda fresh: fresh.encode_files(gigatoken.TextFileSource(paths), parallel=False),
        ),
    }
    for name, job in jobs.items():
        ours, theirs = best_times(*job, gpt2)
        rates = f"{megabytes / ours:.0f} against {megabytes / theirs:.0f} MB/s"
        target = 1.5 if name.startswith("bytes") else None
        common.report(f"{name}, {megabytes:.0f} MB: {rates}", ours, theirs, target)


if __name__ == "__main__":
    main()
