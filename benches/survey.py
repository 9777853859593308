"""Times every analysis and format, in Python and as a command, on text that nothing was tuned to.

No analysis can beat reading its input, so the gaps are ranked by their multiple of that time.
"""

import argparse
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import common
import numpy as np
import writers
from common import report, seconds
from scipy import stats

import lexperm as lp
from lexperm.reading.formats.registry import FORMATS

COMMAND = [sys.executable, "-m", "lexperm"]
NAMES = "{year}-{genre}-{author}-{number}"
# The documents and their mean length in the target, the same in the reference, and the vocabulary.
INPUTS = {
    "tiny": ((5, 400), (5, 400), 2_000),
    "usual": ((50, 10_000), (50, 10_000), 40_000),
    "10x": ((500, 10_000), (500, 10_000), 200_000),
    "100x": ((2_500, 20_000), (2_500, 20_000), 1_000_000),
    "unequal": ((4, 3_000), (250, 20_000), 150_000),
    "short": ((25_000, 30), (25_000, 30), 50_000),
}
WORD, VARIANTS = {"word": "bz"}, {"variants": ["bz", "ca"]}
# Each feature's command, the corpora that it takes, and its options, named as in Python.
FEATURES = {
    "pages": ("compare", 2, {}),
    "pages, streamed": ("compare", 2, {"stream": True}),
    "pages of 100": ("compare", 2, {"page_size": 100}),
    "pages of 10,000": ("compare", 2, {"page_size": 10_000}),
    "pages in strata": ("compare", 2, {"strata": "genre"}),
    "sampled pages": ("compare", 2, {"method": "sample", "n_resamples": 10_000}),
    "Westfall-Young": ("compare", 2, {"correction": "westfall-young", "n_resamples": 10_000}),
    "t-test": ("compare", 2, {"method": "t"}),
    "asymptotic, LRC": ("compare", 2, {"method": "asymptotic", "rank_by": "lrc"}),
    "DP": ("compare", 2, {"measures": ["dp"]}),
    "documents": ("compare", 2, {"unit": "document"}),
    "documents, controls": ("compare", 2, {"unit": "document", "controls": ["year", "genre"]}),
    "documents, clusters": ("compare", 2, {"unit": "document", "cluster": "author"}),
    "documents, G²": ("compare", 2, {"unit": "document", "statistic": "g2"}),
    "documents, rank": ("compare", 2, {"unit": "document", "statistic": "rank"}),
    "documents, presence": ("compare", 2, {"unit": "document", "statistic": "presence"}),
    "trigrams": ("compare", 2, {"ngram": 3}),
    "features": ("compare", 2, {"features": ["b*", "*z", "aa ab"]}),
    "groups": ("compare_groups", 1, {"by": "genre"}),
    "agreement": ("agreement", 2, {}),
    "trend": ("trend", 1, {"over": "year"}),
    "trend in strata": ("trend", 1, {"over": "year", "strata": "genre"}),
    "alternation": ("alternation", 2, VARIANTS),
    "alternation trend": ("alternation_trend", 1, {"over": "year"} | VARIANTS),
    "collocates compared": ("compare_collocates", 2, WORD),
    "distance": ("distance", 2, {}),
    "productivity": ("productivity", 2, {"query": "*z"}),
    "richness": ("richness", 2, {}),
    "richness, MTLD": ("richness", 2, {"measure": "mtld"}),
    "richness trend": ("richness_trend", 1, {"over": "year"}),
    "sensitivity": ("sensitivity", 2, {}),
    "collocations": ("collocations", 1, {}),
    "collocates": ("collocates", 1, WORD),
    "concordance": ("concordance", 1, WORD),
    "calibrate": ("calibrate", 1, {"splits": 2}),
    "frequencies": ("frequencies", 1, {}),
    **{f"saved as {end}": ("compare", 2, {}) for end in (".json", ".parquet", ".xlsx", ".html")},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"of {', '.join(INPUTS)}")
    every = [*FEATURES, *writers.KINDS]
    parser.add_argument("--only", nargs="*", default=every, metavar="FEATURE_OR_FORMAT")
    arguments = parser.parse_args()
    common.describe_machine()
    assert FORMATS.keys() <= set(writers.KINDS), "a format has no writer"
    gaps = []
    with tempfile.TemporaryDirectory() as scratch:
        if not arguments.inputs:
            small_things(Path(scratch))
        for name in arguments.inputs or INPUTS:
            folders = write_input(name, Path(scratch) / name)
            gaps += survey(name, folders, [own for own in FEATURES if own in arguments.only])
            gaps += formats(
                name, folders[1], [own for own in writers.KINDS if own in arguments.only]
            )
    print("\nThe widest gaps, in Python, as multiples of the reading")
    for gap, name, feature in sorted(gaps, reverse=True)[:12]:
        print(f"{gap:8.1f}  {feature}, {name}")


def write_input(name, root):
    """Zipfian text in which each document has a topic, and one side favours some words."""
    *sides, vocabulary = INPUTS[name]
    rng, words = np.random.default_rng(1), np.array(common.zipf_words(vocabulary), dtype=object)
    for side, (documents, length) in enumerate(sides):
        (root / str(side)).mkdir(parents=True)
        for number, tokens in enumerate(rng.integers(length // 2, length * 3 // 2, documents)):
            ranks, source = common.zipf_ranks(rng, tokens, vocabulary), rng.random(tokens)
            topic = rng.integers(100, vocabulary, 1 + tokens // 200)
            ranks = np.where(source < 0.05, rng.choice(topic, tokens), ranks)
            ranks = np.where(source > 0.99, (ranks * 2 + side) % vocabulary, ranks)
            ends = np.where(rng.random(tokens) < 0.06, "! ", " ")
            year, genre, author = (
                rng.integers(1900, 2000),
                "xyz"[number % 3],
                f"a{side}{number // 4}",
            )
            path = root / str(side) / f"{year}-{genre}-{author}-{number}.txt"
            path.write_text("".join(words[ranks] + ends))
    return [root / "0", root / "1"]


def survey(name, folders, features):
    def read():
        return [lp.Corpus.read(path, name_pattern=NAMES) for path in folders]

    repeats, corpora = 1 if "x" in name else 2, read()
    reading = seconds(read, repeats)
    print(f"\n{name}: {sum(own.n_tokens for own in corpora):,} tokens, read in {reading:.3f} s")
    print(f"{'':24}{'Python':>10}{'command':>10}")
    for feature in features:
        function, number, options = FEATURES[feature]
        end = feature.split()[-1] if feature.startswith("saved") else ".csv"
        output = folders[0].with_name(f"table{end}")
        try:
            python = seconds(
                partial(analyse, function, corpora[-number:], options, output), repeats
            )
        except ValueError as refusal:
            print(f"{feature:24}refused: {refusal!s:.70}")
            continue
        arguments = [*command(function, folders[-number:], options), "--name-pattern", NAMES]
        print(
            f"{feature:24}{python:10.3f}{seconds(runner(*arguments, '-o', output), 1):10.2f}",
            flush=True,
        )
        # A tiny input is read in less time than anyone notices.
        yield python / max(reading, 0.05), name, feature


def analyse(function, corpora, options, output):
    if function == "agreement":
        return lp.agreement(lp.compare(*corpora), lp.compare(*corpora, method="t")).table
    if "stream" in options:
        return lp.compare(*(lp.scan(corpus.inputs.searched) for corpus in corpora)).table
    result = getattr(lp, function)(*corpora, **options)
    return getattr(result, "table", result) if output.suffix == ".csv" else result.save(output)


def command(function, folders, options):
    arguments = [*COMMAND, function.removesuffix("_groups").replace("_", "-"), *folders]
    for key, value in options.items():
        flag = f"--{key.replace('_', '-')}"
        text = ",".join(value) if isinstance(value, list) else value
        arguments.append(
            text if key in ("word", "query") else flag if value is True else f"{flag}={text}"
        )
    return arguments


def formats(name, folder, kinds):
    """One corpus in each format, against the time that it takes as plain text."""
    plain, texts = lp.Corpus.read(folder), (path.read_text() for path in folder.iterdir())
    documents = [[words for own in text.split("!") if (words := own.split())] for text in texts]
    reading = seconds(lambda: lp.Corpus.read(folder), 2)
    for kind in kinds:
        files = folder.with_name(kind)
        format = writers.write(kind, documents, files)
        # CHAT has codes, such as xxx, that look like the generated words.
        assert 0.999 <= lp.Corpus.read(files, format=format).n_tokens / plain.n_tokens <= 1, kind
        python = seconds(partial(lp.Corpus.read, files, format=format), 1)
        process = runner(*COMMAND, "frequencies", files, "--format", format, "--head", "1")
        print(f"{'reading ' + kind:24}{python:10.3f}{seconds(process, 1):10.2f}", flush=True)
        shutil.rmtree(files)
        yield python / max(reading, 0.05), name, f"reading {kind}"


def runner(*command):
    return lambda: subprocess.run(command, check=True, capture_output=True)


def small_things(root):
    numpy = seconds(runner(sys.executable, "-c", "import numpy"), 10)
    for name, command in [
        ("import lexperm", runner(sys.executable, "-c", "import lexperm")),
        ("lexperm --help", runner(*COMMAND, "--help")),
    ]:
        report(f"{name}, against import numpy", seconds(command, 10), numpy, 0.5)

    rng = np.random.default_rng(0)
    for n in (3, 5, 10, 30):
        for kind, (x, y) in [("integers", rng.poisson(20, (2, n))), ("reals", rng.random((2, n)))]:
            small_test(f"{n} against {n} {kind}", x, y)

    command = [*COMMAND, "compare", *write_input("usual", root / "signal"), "--method=sample"]
    with subprocess.Popen([*command, f"--n-resamples={10**10}"], stderr=subprocess.PIPE) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        report("from Ctrl-C to the end of the process (target 0.5 s)", seconds(process.wait, 1))


def small_test(name, x, y):
    def theirs():
        return stats.permutation_test(
            (x, y), lambda x, y, axis: x.mean(axis) - y.mean(axis), vectorized=True, rng=0
        )

    def ours():
        return lp.permutation_test(x, y, n_resamples=9999, threads=1)

    assert abs(ours().pvalue - theirs().pvalue) < 0.04
    report(f"permutation_test of {name}, against SciPy", seconds(ours, 50), seconds(theirs, 20), 10)


if __name__ == "__main__":
    main()
