from itertools import combinations

import numpy as np
import pytest
import samples
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main
from lexperm.plots.canvas import headless


@pytest.fixture(scope="module")
def texts():
    """Two genres with as many words, and one with far more."""
    rng = np.random.default_rng(0)
    words = [[f"w{n}" for n in rng.integers(most, size=200)] for most in [50] * 12 + [500] * 6]
    return lp.Corpus.from_tokens(words, metadata={"genre": [*"a" * 6, *"b" * 6, *"c" * 6]})


@pytest.mark.parametrize("options", [{}, {"unit": "document"}, {"method": "welch"}])
def test_every_pair_is_tested_as_it_is_alone_and_corrected_by_holm(texts, options):
    options = {"page_size": 50} | options
    table = lp.richness(texts, by="genre", **options).table
    alone = [lp.richness(*pair, **options) for pair in combinations(texts.split("genre"), 2)]
    assert table["p"].to_list() == pytest.approx([own.pvalue for own in alone], rel=1e-9, abs=0)
    assert table["method"].to_list() == [own.method for own in alone]
    assert table["mean_second"].to_list() == [own.mean_reference for own in alone]
    assert table["p_documents"].to_list() == [own.p_documents for own in alone]
    for name in ("p", "p_documents"):
        assert table[f"{name}_adjusted"].min() == pytest.approx(3 * table[name].min(), 1e-9, 0)
    assert table["confirmed"].to_list() == [False, True, True]


def test_the_finding_and_the_plot_name_the_groups(texts):
    result = lp.richness(texts, by="genre", page_size=50)
    assert result.summary().startswith(
        "Of the 3 pairs of corpora, 2 differ significantly in type-token"
    )
    assert "highest in genre=c" in result.findings()[0]
    ax = lp.plots.richness(result, ax=headless())
    assert [name.get_text().split()[0][-1] for name in ax.get_yticklabels()] == [*"abc"]


def test_pairs_with_too_few_documents_are_not_confirmed(texts):
    groups = [own.select(np.arange(6) < 2, own.name) for own in texts.split("genre")]
    table = lp.richness(groups, page_size=20).table
    assert table["p_adjusted"].min() < 0.05
    assert table["p_documents_adjusted"].null_count() == 3
    assert not table["confirmed"].any()


def test_two_groups_give_the_usual_result(texts):
    pair = texts.where(genre=["a", "c"])
    result = lp.richness(pair, by="genre", page_size=50)
    assert result.pvalue == lp.richness(*pair.split("genre"), page_size=50).pvalue


def test_refusals(texts):
    with pytest.raises(ValueError, match="needs two corpora"):
        lp.richness(texts, by="genre", alternative="less")
    with pytest.raises(ValueError, match="splits one corpus"):
        lp.richness(texts, texts, by="genre")
    with pytest.raises(ValueError, match="'genre=a' corpus is shorter than one page"):
        lp.richness(texts, by="genre")


def test_the_command_takes_three_corpora(tmp_path):
    folders = [*samples.write_folders(tmp_path)] * 2
    done = CliRunner().invoke(main, ["richness", *folders[:3], "--page-size", "50"])
    assert "Of the 3 pairs of corpora" in done.output
