"""Drives the report in headless Chromium."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import samples
from playwright.sync_api import expect, sync_playwright

import lexperm as lp
from lexperm._base.wording import printable


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a result's report, and then checks that it raised no error and fetched nothing."""
    page, path = browser.new_page(offline=True), tmp_path / "report.html"
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_it(result):
        result.save(path)
        page.goto(path.as_uri())
        expect(page.locator("#status")).not_to_be_empty()
        return page

    yield open_it
    page.close()
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


def column(page, number):
    return page.locator(f"#table td:nth-child({number})").all_text_contents()


def test_search_sort_filter_and_open_a_word(open_report):
    result = samples.comparison()
    page, table = open_report(result), result.table
    words = table["word"].to_list()
    assert column(page, 1) == words[:25]
    assert (
        page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 2
    )
    page.get_by_role("button", name="Next").click()
    assert column(page, 1) == words[25:]

    heading = page.get_by_role("button", name="Log Ratio")
    heading.click()
    assert column(page, 1) == table.sort("log_ratio", maintain_order=True)["word"].to_list()[:25]
    heading.click()
    assert column(page, 1)[0] == "sea"
    heading.click()
    page.get_by_role("button", name="Word", exact=True).click()
    assert column(page, 1) == sorted(words)[:25]

    page.get_by_label("Show").select_option(label="Significant, more in the reference")
    assert column(page, 1) == ["land"]
    page.get_by_label("Show").select_option(label="All")
    page.get_by_label("Search").fill("SE")
    assert column(page, 1) == ["sea"]

    page.get_by_role("button", name="sea", exact=True).click()
    dialog = page.get_by_role("dialog")
    count = table.filter(word="sea")["count_target"].item()
    expect(dialog).to_contain_text(f"the target: {count} times, in 8 of 8 documents")
    lines = result.concordance("sea", sample=10, width=45).table
    assert dialog.locator("li span:first-child").all_text_contents() == lines["left"].to_list()
    assert dialog.locator(".bars div").count() == 200


def test_the_keyboard_reaches_everything_at_phone_width(open_report):
    page = open_report(samples.comparison())
    page.set_viewport_size({"width": 340, "height": 640})

    def tab_to(locator):
        for _ in range(30):
            page.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab does not get there")

    tab_to(page.get_by_label("Search"))
    page.keyboard.type("the")
    assert column(page, 1) == ["the", "other"]
    word = page.get_by_role("button", name="the", exact=True)
    tab_to(word)
    page.keyboard.press("Enter")
    dialog = page.get_by_role("dialog")
    assert dialog.evaluate("element => element.scrollWidth <= element.clientWidth")
    page.keyboard.press("Escape")
    expect(word).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_markup_stays_text(open_report):
    result = samples.comparison_of(samples.MARKUP)
    name = "</title></pre><img src=x>$style"
    result = replace(result, target=replace(result.target, name=name), notes=(name,))
    page = open_report(result)
    assert page.title() == f"Keywords: {name} against the reference"
    assert column(page, 1) == [printable(word) for word in result.columns["word"]]
    page.get_by_role("button", name=samples.MARKUP[5]).click()
    expect(page.locator("dialog li b").first).to_have_text(samples.MARKUP[5])
    assert page.locator("img").count() == 2
    assert page.locator("script").count() == 3


def test_names_are_not_reworded(open_report):
    result, name = samples.comparison(), "help_documents"
    page = open_report(replace(result, target=replace(result.target, name=name), notes=(name,)))
    expect(page.locator(".lead")).to_contain_text(f"between {name} and")
    expect(page.get_by_text(f"Note: {name}")).to_be_visible()


def test_p_sorts_beyond_the_smallest_float(open_report):
    is_target = np.arange(2000) < 1000
    counts = np.column_stack([np.arange(2000) < end for end in (900, 1000, 950)]).astype(int)
    page = open_report(lp.compare_counts(counts, is_target, ["c", "a", "b"], sizes=10))
    for expected in ("abc", "cba"):
        page.get_by_role("button", name="p", exact=False).filter(has_text="Adjusted").click()
        assert column(page, 1) == list(expected)


@pytest.mark.parametrize("kind", samples.every_kind())
def test_every_result_has_a_working_table(kind, open_report):
    result = samples.every_kind()[kind]()
    assert len(column(open_report(result), 1)) == min(len(result), 25)


def test_a_huge_table_is_cut_and_says_so(tmp_path):
    small = samples.far_tail()
    columns = {name: np.resize(values, 150_000) for name, values in small.columns.items()}
    columns["word"] = np.array([f"{row:0>100}" for row in range(150_000)], object)
    replace(small, columns=columns).save(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 6e6
    assert "of 150,000 rows" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_outlives_its_texts(tmp_path):
    folders = samples.write_folders(tmp_path)
    result = lp.compare(*folders)
    shutil.rmtree(folders[0])
    result.save(tmp_path / "report.html")
    assert "could not be read again" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_of_the_papers_job_is_small(corpora, open_report, tmp_path):
    result = lp.compare(corpora / "austen", corpora / "shakespeare")
    expect(open_report(result).locator("#status")).to_contain_text(f"of {len(result):,}")
    assert (tmp_path / "report.html").stat().st_size < 10e6
