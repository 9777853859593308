import re
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import samples
from click.testing import CliRunner
from fontTools.ttLib import TTFont
from matplotlib import font_manager, pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import lexperm as lp
from lexperm import plots
from lexperm._base.wording import printable, shorten
from lexperm.cli import main
from lexperm.plots.canvas import headless
from lexperm.plots.files import render

pyplot.switch_backend("agg")

PLOTS = {"keywords": (), "volcano": (), "null": ("sea",), "dispersion": ("sea",)}


@pytest.fixture(scope="module")
def result():
    return samples.comparison()


def row_names(ax):
    return [text.get_text() for text in ax.get_yticklabels()]


def cell_texts(ax):
    return {text.get_position(): text.get_text() for text in ax.texts}


def coloured(ax):
    return [len(set(colour[:3])) > 1 for colour in ax.collections[0].get_facecolor()]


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
    ("extension", "start"),
    [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF"), ("tif", b"II*"), ("eps", b"%!PS")],
)
def test_the_same_plot_is_the_same_file(extension, start, result, tmp_path):
    paths = [tmp_path / f"{name}.{extension}" for name in "ab"]
    for path in paths:
        plots.save(plots.volcano(result, top=0, ax=headless()), path, dpi=72)
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert not re.search(rb"/Type3|/FontType 3 |CreationDate", paths[0].read_bytes())


def test_a_tiff_is_flat_compressed_and_fine_enough_for_print(result, tmp_path):
    ax = plots.keywords(result, top=1, ax=headless())
    ax.figure.set_facecolor("none")
    plots.save(ax, tmp_path / "plot.tiff")
    with Image.open(tmp_path / "plot.tiff") as image:
        assert (image.mode, image.width, image.getpixel((0, 0))) == ("RGB", 3600, (255,) * 3)
        assert (image.info["dpi"], image.info["compression"]) == ((600, 600), "tiff_lzw")


def test_an_eps_file_has_its_font_and_no_opaque_image(result, tmp_path):
    ax = plots.volcano(result, top=0, ax=headless())
    ax.collections[0].set_rasterized(True)
    plots.save(ax, tmp_path / "plot.eps")
    assert b"/FontType 42" in (tmp_path / "plot.eps").read_bytes()
    assert b"colorimage" not in (tmp_path / "plot.eps").read_bytes()
    assert ax.collections[0].get_rasterized()


def test_letters_of_a_font_without_glyph_names_reach_an_eps_file_as_outlines(tmp_path):
    with TTFont(font_manager.findfont("cmr10")) as font:
        font["post"].formatType = 3.0
        for record in font["name"].names:
            record.string = "Regular" if record.nameID == 2 else "Nameless"
        font.save(tmp_path / "nameless.ttf")
    font_manager.fontManager.addfont(tmp_path / "nameless.ttf")
    text = (figure := Figure()).text(0.5, 0.5, "sea", family="Nameless")
    try:
        drawn = render(figure, "eps", 72)
    finally:
        font_manager.fontManager.ttflist.pop()
    assert b"glyphshow" not in drawn
    assert drawn.count(b" c\n") > 20  # Curves
    assert not text.get_path_effects()


@pytest.mark.parametrize(("word", "is_embedded"), [("book", True), ("كتاب", False)])
def test_arabic_reaches_a_pdf_as_outlines(word, is_embedded):
    (figure := Figure()).text(0.5, 0.5, word)
    assert (b"/FontFile" in render(figure, "pdf", 72)) == is_embedded


def test_a_failed_plot_keeps_the_old_file(result, tmp_path):
    path = tmp_path / "plot.svg"
    path.write_text("good")
    ax = plots.keywords(result, ax=headless())
    ax.set_title(r"$\frac$")
    with pytest.raises(ValueError, match="frac"):
        plots.save(ax, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


def marks(ax):
    """By word, the marker of its estimate."""
    dots = [line for line in ax.lines if line.get_marker() == "o"]
    return dict(zip(row_names(ax), dots, strict=True))


def test_marks_are_the_leading_words_log_ratios(result):
    ax = plots.keywords(result, top=3, names=["Sailors", "Farmers"], ax=headless())
    sides = (result.table.filter(direction=side).head(3) for side in ("target", "reference"))
    leading = {word: size for side in sides for word, size in side["word", "log_ratio"].rows()}
    assert {word: mark.get_xdata()[0] for word, mark in marks(ax).items()} == leading
    hollow = {word for word, mark in marks(ax).items() if mark.get_markerfacecolor() == "white"}
    assert hollow == leading.keys() - {"sea", "land"}
    assert key(ax)[:4] == ["More in Sailors", "More in Farmers", "Confirmed", "Not significant"]


def test_chosen_words_have_their_intervals_and_a_zero_count_is_marked(result):
    ax = plots.keywords(result, words=["THE", "s?a"], ax=headless())
    assert row_names(ax) == ["the", "sea"]
    the, sea = (own.get_segments()[0][:, 0].tolist() for own in ax.collections)
    ends = {w: ends for w, *ends in result.table["word", "log_ratio_low", "log_ratio_high"].rows()}
    assert (the, sea) == (ends["the"], [ends["sea"][0], ax.get_xlim()[1]])
    assert [(text.get_text(), text.xy[1]) for text in ax.texts] == [("†", 1)]
    assert key(ax)[-2:] == ["Absent from one corpus", "The interval goes on"]
    plain = plots.keywords(result, words="the", ax=headless())
    assert (list(plain.texts), key(plain)[-1]) == ([], "Not significant")


def test_a_key_says_by_page_where_documents_are_too_few_to_confirm():
    few = [lp.Corpus.from_texts(samples.texts(1, word, documents=2)) for word in ("sea", "land")]
    ax = plots.keywords(lp.compare(*few, page_size=50), top=1, ax=headless())
    assert "Significant by page" in key(ax)


def test_the_volcano_names_its_highest_point_even_if_that_is_not_confirmed():
    result = samples.with_a_hero()
    ax = plots.volcano(result, top=1, ax=headless())
    assert {text.get_text() for text in ax.texts} - {""} == {"hero", "sea", "land"}


def test_a_result_without_intervals_claims_none():
    result = samples.every_kind()["word list"]()
    assert "interval" not in plots.keywords(result, ax=headless()).get_xlabel()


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


def strips(ax):
    """Each strip's rates and its edges, as a reader finds them from the axis."""
    tops = [float(top.replace(",", "")) for top in row_names(ax)[1::2]]
    bars = (patch.get_data() for patch in ax.patches)
    return [
        (((own.values - own.baseline) * top).round(6).tolist(), own.edges)
        for own, top in zip(bars, tops, strict=True)
    ]


def test_dispersion_puts_words_where_they_are_in_either_order():
    texts = [["a"] * 300, ["a", "b"] * 50, ["c"] * 100]
    corpus = lp.Corpus.from_tokens(texts, metadata={"year": [1900, 1850, None]})
    ax = plots.dispersion(corpus, ["b", "c"], ax=headless())
    (b, _), (c, _) = strips(ax)
    assert (b, c) == ([0] * 60 + [400, 600] * 10 + [0] * 20, [0] * 80 + [1000] * 20)
    assert ax.texts[0].get_text() == "“b” in the corpus: 50 times, in 1 of 3 documents"
    assert [start[0, 0] for start in ax.collections[2].get_segments()] == [0, 0.6, 0.8]
    ax = plots.dispersion(corpus, "b", order_by="year", ax=headless())
    assert strips(ax)[0][0] == [400, 600] * 10 + [0] * 80
    assert [text.get_text() for text in ax.texts[1:]] == ["1850", "1900", "unknown"]


def test_a_name_never_stands_under_another_part():
    texts = [["a"] * length for length in (490, 20, 490)]
    corpus = lp.Corpus.from_tokens(texts, metadata={"genre": ["drama", "letter", "novel"]})
    ax = plots.dispersion(corpus, "a", order_by="genre", ax=headless())
    assert [text.get_text() for text in ax.texts[1:]] == ["drama", "novel"]


@pytest.mark.parametrize(("tokens", "end"), [(1000, 0.5), (100, 1)])
def test_dispersion_has_one_scale_unless_a_corpus_would_be_a_sliver(tokens, end):
    corpora = [lp.Corpus.from_tokens([words]) for words in (["a"] * tokens, [*"abbb"] * 500)]
    ax = plots.dispersion(lp.compare(*corpora, page_size=50), "a", ax=headless())
    (first, edges), (second, _) = strips(ax)
    assert (set(first), set(second), edges[-1]) == ({1000}, {250}, end)
    assert row_names(ax) == ["0", "1,000"] * 2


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
        assert box.get_path().get_extents().intervalx == pytest.approx(
            np.percentile(values, [25, 75])
        )
    means = [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "D"]
    assert means == pytest.approx([result.mean_target, result.mean_reference])


def test_the_grid_has_each_p_in_its_place():
    result = lp.sensitivity(*samples.corpora(), words=["the", "sea"], page_sizes=[20, 50])
    ax = plots.sensitivity(result, ax=headless())
    assert [own.get_text() for own in ax.get_yticklabels()] == ["type-token ratio", "the", "sea"]
    assert [own.get_text() for own in ax.get_xticklabels()] == [
        "Pages of 20",
        "Pages of 50",
        "Documents",
    ]
    shown = cell_texts(ax)
    assert shown[2, 2] == f"{2 / 12870:.3g}"
    assert shown[0, 1] == f"{result.table.filter(feature='the', unit='20')['p'].item():.3g}"
    assert coloured(ax) == result.table["significant"].to_list()


def test_a_cell_without_a_test_says_so():
    result = lp.sensitivity(*samples.corpora(), words=["sea"], page_sizes=[50, 800])
    ax = plots.sensitivity(result, ax=headless())
    assert cell_texts(ax)[1, 0] == "not tested"
    assert (len(ax.texts), key(ax)[-1]) == (6, "Too little text to test")


def test_the_grid_of_groups_has_each_word_in_each_group():
    result = samples.every_kind()["groups"]()
    assert row_names(plots.groups(result, top=1, ax=headless())) == ["sea", "land", "air"]
    ax = plots.groups(result, words=["the", "air"], names=["A", "B", "C"], ax=headless())
    rows = result.table.filter(result.table["word"].is_in(["the", "air"]))
    for row in rows.iter_rows(named=True):
        place = [group.name for group in result.groups].index(row["group"]), row["word"] == "air"
        text = cell_texts(ax)[place].replace("−", "-")
        assert float(text.strip("†")) == round(row["log_ratio"], 1)
        assert text.endswith("†") == place[1]
    assert coloured(ax) == rows["confirmed"].to_list()


def test_pairs_of_richness_stand_under_their_names():
    result = samples.every_kind()["richness of groups"]()
    ax = plots.richness_pairs(result, ax=headless())
    values = dict(zip(result.names, result.values.values(), strict=True))
    assert len(ax.texts) == 3
    for (x, y), text in cell_texts(ax).items():
        higher, lower = ax.get_xticklabels()[x].get_text(), row_names(ax)[y]
        assert float(text) == pytest.approx(values[higher].mean() - values[lower].mean(), abs=1e-3)


def test_bars_of_collocations_follow_the_ranking():
    result = lp.collocations(samples.corpora()[0], rank_by="pmi", min_count=4)
    ax, rows = plots.collocations(result, top=3, ax=headless()), result.table.head(3)
    assert row_names(ax) == [" ".join(pair) for pair in rows["first", "second"].rows()]
    assert [bar.get_width() for bar in ax.patches] == rows["pmi"].to_list()


def test_the_plots_of_a_word_list_have_its_rates_and_ranks():
    result = lp.frequencies(lp.Corpus.from_tokens([[*"aaaaabbccddef"]]))
    ax = plots.frequencies(result, top=2, ax=headless())
    assert row_names(ax) == ["a", "b"]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([5e6 / 13, 2e6 / 13])
    curve = plots.ranks(result, ax=headless()).lines[0].get_xydata().tolist()
    assert curve == [[1, 5], [2, 2], [4, 2], [5, 1], [6, 1]]


def test_plots_use_the_names_that_the_analysis_was_given():
    result = samples.comparison(names=["Sailors", "party=Whig"])
    assert key(plots.keywords(result, ax=headless()))[:2] == [
        "More in Sailors",
        "More in party=Whig",
    ]
    assert "in Sailors:" in plots.dispersion(result, "sea", ax=headless()).texts[0].get_text()


@pytest.mark.parametrize("name", ["frequencies", "ranks", "collocations", "calibration"])
def test_a_plot_of_one_corpus_takes_its_name(name, tmp_path):
    sailors, _ = samples.write_folders(tmp_path)
    line = ["plot", name, sailors, "--name", "Logs, 1800", "-o", str(tmp_path / "a.svg")]
    line += ["--splits", "1"] * (name == "calibration")
    assert CliRunner().invoke(main, line).exit_code == 0
    assert "Logs, 1800" in (tmp_path / "a.svg").read_text("utf-8")


def test_single_documents_are_joined_by_their_distances():
    words = {"a": "sea", "b": "land", "c": "sea"}
    corpora = {
        name: lp.Corpus.from_texts(samples.texts(seed, word, documents=1))
        for seed, (name, word) in enumerate(words.items())
    }
    result = lp.distance(corpora)
    ax, (_, alike, _) = plots.dendrogram(result, ax=headless()), result.columns["distance"]
    assert min(max(line.get_xdata()) for line in ax.lines) == alike > 0
    assert (ax.get_xlabel(), row_names(ax)[1] != "b") == ("Distance in vocabulary", True)


@pytest.mark.parametrize(("years", "promises"), [(range(8), False), ([0, 1] * 4, True)])
def test_intervals_over_time_stand_apart_and_are_promised_only_if_drawn(years, promises):
    corpus = lp.Corpus.from_texts(samples.texts(1, "sea"), metadata={"year": list(years)})
    ax = plots.alternation_trend(
        lp.alternation_trend(corpus, "year", ["sea", "the"]), ax=headless()
    )
    first, second = (line.get_xdata() for line in ax.lines)
    assert (first < second).all()
    assert (first + second) / 2 == pytest.approx(sorted(set(years)))
    assert ("interval" in ax.get_ylabel()) == promises


def test_bars_of_calibration_are_its_shares():
    result = samples.every_kind()["calibration"]()
    widths = [bar.get_width() for bar in plots.calibration(result, ax=headless()).patches]
    assert widths == [*result.columns["false_alarms"], *result.columns["family_wise_error"]]


def test_agreement_sets_each_p_against_the_other(result):
    other = samples.comparison(method="t", rank_by="g2")
    ax = plots.agreement(lp.agreement(result, other), ax=headless())
    both = result.table.join(other.table, on="word")["log10_p", "log10_p_right"]
    assert {tuple(-dot) for own in ax.collections for dot in own.get_offsets()} == set(both.rows())
    assert "Significant in both (2)" in key(ax)


@pytest.mark.parametrize("kind", samples.with_long_names())
def test_no_figure_is_clipped_or_transparent(kind):
    result = samples.with_long_names()[kind]()
    assert result.figures
    for name in result.figures:
        figure = (ax := getattr(plots, name)(result, ax=headless())).figure
        assert not re.search(rb"opacity: 0\.", render(figure, "svg", 100))
        figure.draw_without_rendering()
        texts = filter(Text.get_text, [ax.xaxis.label, ax.yaxis.label, *ax.texts])
        for text in filter(None, [*texts, ax.get_legend()]):
            corners = text.get_window_extent().corners()
            assert figure.bbox.padded(1).count_contains(corners) == 4, (name, text)


def test_plots_that_cannot_be_drawn_say_why(result):
    with pytest.raises(ValueError, match="shuffles nothing"):
        plots.null(samples.comparison(method="t"), "sea")
    with pytest.raises(ValueError, match="'absent' is not among the words that were tested"):
        plots.null(result, "absent")
    with pytest.raises(ValueError, match="holds only counts"):
        plots.dispersion(samples.far_tail(), "far")
    with pytest.raises(ValueError, match="takes the result of compare, not DataFrame"):
        plots.keywords(result.table)
    with pytest.raises(ValueError, match="names takes a list with a name for each"):
        plots.keywords(result, names="AB")
    with pytest.raises(ValueError, match="from 1 to 200 words, not 0"):
        plots.keywords(result, words=[])
    with pytest.raises(ValueError, match="room for 1 to 50 of them, not 52"):
        plots.dispersion(result, range(26))
    with pytest.raises(ValueError, match="must be some text"):
        plots.dispersion(result)


def test_without_matplotlib_plots_name_the_library_and_the_report_is_written(tmp_path):
    program = "import sys; sys.modules['matplotlib'] = None; from lexperm.cli import main; main()"
    folders = samples.write_folders(tmp_path)

    def run(*arguments):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    failed = run("plot", "keywords", *folders, "-o", "plot.png")
    assert failed.stderr == "Error: plots need matplotlib: pip install matplotlib\n"
    assert run("compare", *folders, "-o", "report.html").returncode == 0
    assert "pip install matplotlib" in (tmp_path / "report.html").read_text("utf-8")


def test_volcano_marks_the_limit_of_a_sampled_p():
    ax = plots.volcano(samples.comparison(method="sample", n_resamples=199), ax=headless())
    [line] = [line for line in ax.lines if line.get_linestyle() == "--"]
    assert line.get_ydata()[0] == pytest.approx(2)  # Two-sided, p is at least 2 / 200.
    assert not plots.volcano(samples.comparison(), ax=headless()).lines
