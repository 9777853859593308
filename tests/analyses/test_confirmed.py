"""Words that pass by page and by document, and how every view leads with them."""

import numpy as np
import pytest
import samples

import lexperm as lp


def with_hero(documents=12):
    """`sea` is in all of the target's documents. `hero` is far more frequent, but in one only."""
    target = samples.texts(1, "sea", documents)
    target[0] = target[0].replace(" ", " hero ", 380)
    target[0] *= 12
    return lp.Corpus.from_texts(target), lp.Corpus.from_texts(samples.texts(2, "land", documents))


@pytest.fixture(scope="module")
def result():
    return lp.compare(*with_hero(), page_size=50, rank_by="g2")


@pytest.mark.parametrize("correction", ["holm-tarone", "holm", "bh", "westfall-young", "none"])
@pytest.mark.parametrize("statistic", ["mean_difference", "presence"])
def test_the_check_is_the_test_by_document(correction, statistic):
    options = {"correction": correction, "statistic": statistic, "n_resamples": 999}
    pages = lp.compare(*with_hero(), page_size=50, **options).table.sort("word")
    documents = lp.compare(*with_hero(), unit="document", **options).table.sort("word")
    assert pages["log10_p_documents"].equals(documents["log10_p"])
    assert pages["p_documents_adjusted"].equals(documents["p_adjusted"])
    both = (pages["p_adjusted"] <= 0.05) & (documents["p_adjusted"] <= 0.05)
    assert pages["confirmed"].equals(both & (pages["direction"] == documents["direction"]))
    assert documents["confirmed"].equals(documents["p_adjusted"] <= 0.05)


def test_the_table_keeps_its_ranking_and_the_summary_leads_with_confirmed_words(result):
    assert result.columns["word"][0] == "hero"
    assert set(result.columns["word"][result.columns["confirmed"]]) == {"sea", "land"}
    leading, by_page = result.summary().split("by page only, and more frequent in the target")
    assert leading.startswith("2 words differ between the target and the reference")
    assert ("\nsea" in leading, "hero" in leading, "\nhero" in by_page) == (True, False, True)


def test_tables_for_people_and_plots_lead_with_confirmed_words(result, tmp_path):
    from lexperm.plots.canvas import headless

    for extension, has_hero in [("md", False), ("tex", False), ("csv", True)]:
        result.save(tmp_path / f"a.{extension}", head=2)
        assert ("hero" in (tmp_path / f"a.{extension}").read_text("utf-8")) == has_hero
    ax = lp.plots.keywords(result, top=1, ax=headless())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["sea", "land"]


def test_too_few_documents_are_said_to_be_so_and_the_pages_lead():
    few = lp.compare(*with_hero(4), page_size=50, rank_by="g2")
    assert "The documents are too few to confirm any word" in few.summary()
    assert not few.fails_by_document.any()
    assert few.columns["word"][few.tables(1)[0].blocks[0].rows] == ["hero"]


def test_only_significant_words_stand_under_more_frequent(result):
    for found in (result, samples.comparison(unit="document"), samples.every_kind()["groups"]()):
        shown = {
            word
            for block in found.display().blocks
            if not block.title.startswith("Not significant")
            for word in found.columns["word"][block.rows]
        }
        assert shown and shown <= set(found.columns["word"][found.is_significant])


def test_groups_are_confirmed_under_one_correction():
    groups = [*with_hero(), lp.Corpus.from_texts(samples.texts(3, "air", 12))]
    pages, documents = (
        lp.compare_groups(groups, page_size=50, unit=unit).table.sort("word", "group")
        for unit in ("page", "document")
    )
    assert pages["p_documents_adjusted"].equals(documents["p_adjusted"])
    assert "hero" not in pages.filter("confirmed")["word"]


@pytest.mark.parametrize("correction", ["holm", "bh", "westfall-young"])
def test_an_adjusted_p_that_rests_on_the_floor_is_a_bound(correction):
    sampled = samples.comparison(method="sample", n_resamples=9999, correction=correction)
    is_bound = sampled.columns["at_floor_adjusted"]
    assert set(sampled.columns["word"][is_bound]) == {"sea", "land"}
    cells = sampled.field("p_adjusted").cells(np.arange(len(sampled)))
    assert [cell.startswith("≤") for cell in cells] == is_bound.tolist()
    assert not np.any(samples.comparison(correction="holm").columns["at_floor_adjusted"])
