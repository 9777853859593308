import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import samples
from matplotlib import pyplot
from matplotlib.figure import Figure

import lexperm as lp
from lexperm import plots
from lexperm._base.wording import printable, shorten
from lexperm.plots.canvas import headless

pyplot.switch_backend("agg")

PLOTS = {"keywords": (), "volcano": (), "null": ("sea",), "dispersion": ("sea",)}


@pytest.fixture(scope="module")
def result():
    return samples.comparison()


def key(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("name", PLOTS)
def test_plots_take_and_return_axes(name, result):
    figure = Figure(figsize=(9, 4))
    left, right = figure.subplots(1, 2)
    plot = getattr(plots, name)
    assert plot(result, *PLOTS[name], ax=right) is right
    assert right.has_data()
    assert not left.has_data()
    assert figure.get_size_inches().tolist() == [9, 4]
    assert plot(result, *PLOTS[name]).figure is pyplot.gcf()
    pyplot.close()


@pytest.mark.parametrize(
    ("extension", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_the_same_plot_is_the_same_file(extension, start, result, tmp_path):
    paths = [tmp_path / f"{name}.{extension}" for name in "ab"]
    for path in paths:
        plots.save(plots.volcano(result, ax=headless()), path)
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert b"/Type3" not in paths[0].read_bytes()


def test_a_failed_plot_keeps_the_old_file(result, tmp_path):
    path = tmp_path / "plot.svg"
    path.write_text("good")
    ax = plots.keywords(result, ax=headless())
    ax.set_title(r"$\frac$")
    with pytest.raises(ValueError, match="frac"):
        plots.save(ax, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


def test_bars_are_the_leading_words_log_ratios(result):
    ax = plots.keywords(result, top=3, names=["Sailors", "Farmers"], ax=headless())
    leading = (
        result.table.filter(direction="target")
        .head(3)
        .vstack(result.table.filter(direction="reference").head(3))
    )
    bars = zip(ax.get_yticklabels(), ax.patches, strict=True)
    drawn = {label.get_text(): bar.get_width() for label, bar in bars}
    assert drawn == dict(leading.select("word", "log_ratio").rows())
    assert key(ax) == [
        "Confirmed, more in Sailors",
        "Confirmed, more in Farmers",
        "Not significant",
    ]


def test_the_volcano_has_every_word_also_beyond_floats():
    result = samples.far_tail()
    ax = plots.volcano(result, ax=headless())
    dots = np.concatenate([own.get_offsets() for own in ax.collections])
    assert sorted(dots[:, 1]) == pytest.approx([0, 600.01], abs=0.01)
    assert ax.get_ylim()[1] > 600


def test_labels_do_not_collide():
    generator, is_target = np.random.default_rng(0), np.arange(100) < 50
    counts = generator.poisson(generator.uniform(0.5, 3, (2, 150))[is_target.astype(int)])
    words = [f"word{number}" for number in range(150)]
    ax = plots.volcano(lp.compare_counts(counts, is_target, words, 500), top=30, ax=headless())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    dots = ax.transData.transform(np.concatenate([own.get_offsets() for own in ax.collections]))
    assert len(boxes) > 30
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert not any(box.count_contains(dots) for box in boxes)


def test_the_null_plot_shows_the_tail_that_p_measures(result):
    row = result.table.filter(direction="target").row(2, named=True)
    ax = plots.null(result, row["word"], ax=headless())
    observed = ax.lines[0].get_xdata()[0]
    assert observed == pytest.approx(row["per_million_target"] - row["per_million_reference"])
    tail = sum(bar.get_height() for bar in ax.patches if bar.get_x() + bar.get_width() > observed)
    assert 2 * tail == pytest.approx(row["p"], abs=0.005)
    assert sum(bar.get_height() for bar in ax.patches) == pytest.approx(1)


def test_the_null_plot_of_a_word_that_never_varies():
    ax = plots.null(samples.comparison_of(["a"]), "both", draws=100, ax=headless())
    assert [bar.get_height() for bar in ax.patches] == [1]


def test_dispersion_puts_a_word_where_it_is():
    corpus = lp.Corpus.from_tokens([["a"] * 300, ["a", "b"] * 50])
    ax = plots.dispersion(corpus, "b", ax=headless())
    assert ax.patches[0].get_data().values.tolist() == [0] * 75 + [500] * 25
    assert key(ax)[0] == "the corpus: 50 times, in 1 of 2 documents"


@pytest.mark.parametrize("name", PLOTS)
def test_markup_in_labels_stays_text(name, tmp_path):
    result = samples.comparison_of(samples.MARKUP)
    arguments, options = (["$\\frac$"], {}) if PLOTS[name] else ([], {"top": 30})
    ax = getattr(plots, name)(
        result, *arguments, names=["_a$\\b$", "<b>"], ax=headless(), **options
    )
    plots.save(ax, tmp_path / "plot.svg")
    text = "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    words = samples.MARKUP if name == "keywords" else arguments
    for word in ["_a$\\b$", "<b>", *words]:
        assert shorten(printable(word), 30) in text


def test_boxes_show_each_corpus_quartiles_and_mean():
    result = lp.richness(*samples.corpora(), page_size=50)
    ax = plots.richness(result, ax=headless())
    for box, values in zip(
        ax.patches, [result.values_target, result.values_reference], strict=True
    ):
        assert box.get_path().get_extents().intervaly == pytest.approx(
            np.percentile(values, [25, 75])
        )
    means = [line.get_ydata()[0] for line in ax.lines if line.get_marker() == "D"]
    assert means == pytest.approx([result.mean_target, result.mean_reference])


def test_the_grid_has_each_p_in_its_place():
    result = lp.sensitivity(*samples.corpora(), words=["the", "sea"], page_sizes=[20, 50])
    ax = plots.sensitivity(result, ax=headless())
    assert [own.get_text() for own in ax.get_yticklabels()] == ["ttr (richness)", "the", "sea"]
    assert [own.get_text() for own in ax.get_xticklabels()] == ["20", "50", "Documents"]
    shown = {text.get_position(): text.get_text() for text in ax.texts}
    assert shown[2, 2] == f"{2 / 12870:.3g}"
    assert shown[0, 1] == f"{result.table.filter(feature='the', unit='20')['p'].item():.3g}"
    is_coloured = [len(set(cell.get_facecolor()[:3])) > 1 for cell in ax.patches]
    assert is_coloured == result.table["significant"].to_list()


def test_plots_that_cannot_be_drawn_say_why(result):
    with pytest.raises(ValueError, match="shuffles nothing"):
        plots.null(samples.comparison(method="t"), "sea")
    with pytest.raises(ValueError, match="'absent' is not among the words that were tested"):
        plots.null(result, "absent")
    with pytest.raises(ValueError, match="holds only counts"):
        plots.dispersion(samples.far_tail(), "far")
    with pytest.raises(ValueError, match="takes the result of compare, not DataFrame"):
        plots.keywords(result.table)
    with pytest.raises(ValueError, match="names takes a list of 2 names"):
        plots.keywords(result, names="AB")


def test_without_matplotlib_plots_name_the_extra_and_the_report_is_written(tmp_path):
    program = "import sys; sys.modules['matplotlib'] = None; from lexperm.cli import main; main()"
    folders = samples.write_folders(tmp_path)

    def run(*arguments):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    failed = run("plot", "keywords", *folders, "-o", "plot.png")
    assert failed.stderr == "Error: plots need matplotlib: pip install 'lexperm[plot]'\n"
    assert run("compare", *folders, "-o", "report.html").returncode == 0
    assert "lexperm[plot]" in (tmp_path / "report.html").read_text("utf-8")


def test_volcano_marks_the_limit_of_a_sampled_p():
    ax = plots.volcano(samples.comparison(method="sample", n_resamples=199), ax=headless())
    [line] = [line for line in ax.lines if line.get_linestyle() == "--"]
    assert line.get_ydata()[0] == pytest.approx(2)  # Two-sided, p is at least 2 / 200.
    assert not plots.volcano(samples.comparison(), ax=headless()).get_legend().get_lines()
