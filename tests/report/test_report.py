"""Drives the report in headless Chromium."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import samples
from playwright.sync_api import expect, sync_playwright

import lexperm as lp
from lexperm._base.wording import printable
from lexperm.plots.canvas import headless
from lexperm.results.result import Result

PHONE, LAPTOP = {"width": 340, "height": 640}, {"width": 1280, "height": 800}
# Whatever reaches beyond the window, or has more in it than it shows. A menu opens to show all.
CLIPPED = """() => [...document.querySelectorAll("body *:not(select, select *)")]
    .filter((part) => {
        const { left, right, width } = part.getBoundingClientRect();
        const overflows = part.clientWidth && part.scrollWidth > part.clientWidth + 1;
        return width && (left < 0 || right > document.documentElement.clientWidth || overflows);
    })
    .map((part) => part.outerHTML.slice(0, 100))"""
WITHOUT_WORDS = {
    "richness trend", "distances", "productivity", "richness", "richness of groups", "concordance",
    "calibration",
}  # fmt: skip


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_context(offline=True)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a result's report, and then checks that it raised no error and fetched nothing."""
    page, path = browser.new_page(), tmp_path / "report.html"
    problems, requests = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_it(result, **options):
        result.save(path, **options)
        page.goto(path.as_uri())
        expect(status(page)).not_to_be_empty()
        return page

    yield open_it
    page.close()
    assert problems == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


@pytest.fixture
def no_figures(monkeypatch):
    """They take most of a small report's time."""
    monkeypatch.setattr("lexperm.report.figures.figures", lambda _: ("", []))


def clipped(page, size):
    page.set_viewport_size(size)
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate(CLIPPED)


def main_table(page):
    return page.locator("#rows")


def status(page):
    return main_table(page).locator("[role=status]")


def column(page, number=1):
    return main_table(page).locator(f"tbody td:nth-child({number})").all_text_contents()


def sort_by(page, heading):
    main_table(page).get_by_role("button", name=heading).first.click()


def found(page, query):
    main_table(page).get_by_label("Search").fill(query)
    return column(page)


def test_the_samples_have_every_class_of_result():
    exported = (getattr(lp, name) for name in lp.__all__)
    classes = {own for own in exported if isinstance(own, type) and issubclass(own, Result)}
    assert {type(make()) for make in samples.with_long_names().values()} == classes


@pytest.mark.parametrize("kind", samples.with_long_names())
def test_every_analysis_has_a_whole_report_that_fits_any_window(kind, open_report):
    result = samples.with_long_names()[kind]()
    page = open_report(result)
    expect(page.locator("#findings p").first).to_have_text(result.findings()[0])
    loaded = page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)")
    assert loaded == [True] * max(len(result.figures), 1)
    assert len(column(page)) == min(len(result.for_people().display()), 25)
    assert page.locator("pre").count() == 1  # The settings.
    words = page.locator("td button")
    assert bool(words.count()) == (kind not in WITHOUT_WORDS)
    page.locator("summary").click()
    for size in (LAPTOP, PHONE):
        assert clipped(page, size) == []
        assert size is PHONE or not page.locator(".cards").count()
        if words.count():
            word = words.first.text_content()
            words.first.click()
            assert word in page.locator("dialog li b").all_text_contents()
            assert page.evaluate(CLIPPED) == []
            page.keyboard.press("Escape")


@pytest.mark.parametrize(
    "kind", sorted(samples.every_kind().keys() - samples.with_long_names().keys())
)
def test_the_other_forms_of_results_have_a_working_table(kind, open_report, no_figures):
    result = samples.every_kind()[kind]()
    page = open_report(result)
    assert len(column(page)) == min(len(result.for_people().display()), 25)
    assert clipped(page, LAPTOP) == clipped(page, PHONE) == []


def test_the_check_for_clipping_finds_a_table_that_does_not_fit(open_report, no_figures):
    page = open_report(samples.comparison())
    page.add_style_tag(content="table { min-width: 400px }")
    assert not clipped(page, LAPTOP)
    assert any(part.startswith("<table") for part in clipped(page, PHONE))


def test_turn_sort_filter_and_open_a_word(open_report, no_figures):
    result = samples.comparison()
    page, table = open_report(result, names=["Sailors", "Farmers"]), result.table
    words = column(page)
    page.get_by_role("button", name="Next").click()
    assert (words[:2], sorted(words + column(page))) == (["sea", "land"], sorted(table["word"]))
    assert page.locator("table").get_attribute("class") != "cards"

    sort_by(page, "Log Ratio")
    sizes = dict(table["word", "log_ratio"].rows())
    assert [sizes[word] for word in column(page)] == sorted(sizes.values())[:25]
    sort_by(page, "Log Ratio")
    assert column(page)[0] == "sea"
    sort_by(page, "Word")
    assert column(page) == sorted(sizes)[:25]

    page.get_by_label("Show").select_option(label="Confirmed, and more frequent in Farmers")
    assert column(page) == ["land"]
    page.get_by_label("Show").select_option(label="All")
    assert found(page, "SE") == ["sea"]

    page.get_by_role("button", name="sea", exact=True).click()
    dialog = page.get_by_role("dialog")
    count = table.filter(word="sea")["count_target"].item()
    expect(dialog).to_contain_text(f"Sailors: {count} times, in 8 of 8 documents")
    lines = result.concordance("sea", sample=10, width=45).table
    assert dialog.locator("li span:first-child").all_text_contents() == lines["left"].to_list()
    assert dialog.locator(".bars div").count() == 100  # The other corpus lacks it.


def test_wildcards_find_what_they_find_in_a_query(open_report, no_figures):
    words = ["kindness", "ness", "nessie", "sing", "song", "songs", "sng", "größe", "a.c", "abc"]
    result = samples.comparison_of([*words, "what?", "whats", "𐌰𐌱"])
    page = open_report(result)
    for query in ["*ness", "+ness", "s?ng", "s*g*", "gr??e", "a.?", "what\\?", "??", "*"]:
        assert set(found(page, query)) == set(result.concordance(query).columns["word"]), query
    assert found(page, "([") == []
    expect(status(page)).to_have_text("No rows match")


def test_a_concordance_is_searched_and_sorted_by_its_context(open_report, no_figures):
    texts = ["A zebra, cat sat.", "The young cat left.", "Zoo's able cat ran."]
    corpus = lp.Corpus.from_texts(texts + [f"{word} cat." for word in ("My", "No", "One")])
    page = open_report(lp.Concordance.of(corpus, "cat"))
    found(page, "*bra")
    assert column(page, 2) == ["A zebra,"]
    found(page, "")
    page.locator("thead .right button").click()
    before = page.locator("tbody .right").all_text_contents()
    assert [text.split()[-1] for text in before] == ["able", "My", "No", "One", "young", "zebra,"]


def test_groups_are_filtered_by_name_and_show_their_lines(open_report, no_figures):
    favourites = ["sea", "land", "air", "fire", "wood"]
    groups = {
        f"Of {word}": lp.Corpus.from_texts(samples.texts(seed, word))
        for seed, word in enumerate(favourites)
    }
    page = open_report(lp.compare_groups(groups, page_size=50))
    main_table(page).get_by_role("combobox", name="Group").select_option(label="Of wood")
    assert column(page)[0] == "wood"
    main_table(page).locator("td button").first.click()
    assert page.locator("dialog h3").count() == 4
    assert page.locator("dialog section:has-text('Of wood') b").count() == 5


def test_a_column_of_metadata_is_not_taken_for_the_word_of_its_name(open_report, no_figures):
    corpus = lp.Corpus.from_texts(["The year ends.", "A year."], metadata={"year": [1900, 1901]})
    page = open_report(lp.frequencies(corpus))
    assert page.get_by_role("cell", name="year", exact=True).count() == 2
    assert page.get_by_role("button", name="year", exact=True).count() == 1


def test_the_lines_of_a_collocate_are_those_near_the_node(open_report, no_figures):
    corpus = lp.Corpus.from_texts(["Strong tea. Strong men."] * 5)
    page = open_report(lp.collocates(corpus, "tea", window=1))
    page.get_by_role("button", name="strong").click()
    assert page.locator("dialog b + span").all_text_contents() == [" tea. Strong men."] * 5


def test_a_point_in_a_plot_opens_its_word(open_report):
    result = samples.comparison()
    page, ax = open_report(result), lp.plots.volcano(result, ax=headless())
    ax.figure.draw_without_rendering()
    row = result.table.filter(word="land").row(0, named=True)
    x, y = ax.transData.transform([row["log_ratio"], -row["log10_p"]]) / ax.figure.bbox.size
    box = (volcano := page.locator(".frame").last).bounding_box()
    volcano.click(position={"x": x * box["width"], "y": (1 - y) * box["height"]})
    expect(page.locator("#word")).to_have_text("land")
    expect(page.locator("dialog dl")).to_contain_text(f"{row['count_reference']:,}")
    page.keyboard.press("Escape")
    volcano.click(position={"x": 1, "y": 1})
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_word_that_a_plot_names_has_lines_even_if_it_does_not_lead(open_report, monkeypatch):
    monkeypatch.setattr("lexperm.report.page.WORDS", 2)
    page = open_report(samples.with_a_hero())
    found(page, "hero")
    page.get_by_role("button", name="hero").click()
    expect(page.locator("dialog li b").first).to_have_text("hero")


def test_the_keyboard_reaches_everything_at_phone_width(open_report):
    page = open_report(samples.comparison())
    page.set_viewport_size(PHONE)

    def tab_to(locator):
        for _ in range(30):
            page.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab does not get there")

    tab_to(page.locator(".frame").first)
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#word")).to_have_text("sea")
    page.keyboard.press("Escape")
    tab_to(page.get_by_label("Search"))
    page.keyboard.type("the")
    assert column(page) == ["the", "other"]
    tab_to(word := page.get_by_role("button", name="the", exact=True))
    page.keyboard.press("Enter")
    expect(page.locator("#word")).to_have_text("the")
    page.keyboard.press("Escape")
    expect(word).to_be_focused()


def test_markup_stays_text(open_report):
    result = samples.comparison_of([*samples.MARKUP, "__proto__"])
    name = "</title></pre><img src=x>$style"
    result = replace(result, target=replace(result.target, name=name), notes=(name,))
    page = open_report(result)
    assert page.title() == f"Keywords in {name} and the reference"
    expect(page.locator("#notes + p")).to_have_text(name)
    assert sorted(column(page)) == sorted(map(printable, result.columns["word"]))
    page.get_by_role("button", name=samples.MARKUP[5]).click()
    expect(page.locator("dialog li b").first).to_have_text(samples.MARKUP[5])
    assert (page.locator("img").count(), page.locator("script").count()) == (2, 2)
    assert json.loads(page.locator("#settings").text_content()) == result.settings()


def test_p_sorts_beyond_the_smallest_float(open_report, no_figures):
    is_target = np.arange(2000) < 1000
    counts = np.column_stack([np.arange(2000) < end for end in (900, 1000, 950)]).astype(int)
    page = open_report(lp.compare_counts(counts, is_target, ["c", "a", "b"], sizes=10))
    for expected in ("abc", "cba"):
        sort_by(page, "Adjusted")
        assert column(page) == list(expected)


def test_rows_that_were_left_out_are_not_quoted(open_report, no_figures):
    page = open_report(samples.comparison(), head=2, select=["word", "g2"])
    assert page.locator("th[scope=col]").all_text_contents() == ["Word", "G²"]
    uses = json.loads(page.locator("#data").text_content())["uses"]
    assert [word for word, _ in uses] == column(page) == ["sea", "land"]


def test_a_huge_table_is_cut_and_says_so(tmp_path, no_figures):
    small = samples.far_tail()
    columns = {name: np.resize(values, 150_000) for name, values in small.columns.items()}
    columns["word"] = np.array([f"{row:0>100}" for row in range(150_000)], object)
    replace(small, columns=columns).save(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 6e6
    assert "of 150,000 rows" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_outlives_its_texts(tmp_path, no_figures):
    folders = samples.write_folders(tmp_path)
    result = lp.compare(*folders)
    shutil.rmtree(folders[0])
    result.save(tmp_path / "report.html")
    assert "could not be read again" in (tmp_path / "report.html").read_text("utf-8")


def test_the_report_of_the_papers_job_is_small(corpora, open_report, tmp_path):
    result = lp.compare(corpora / "austen", corpora / "shakespeare")
    page = open_report(result)
    expect(status(page)).to_contain_text(f"of {len(result):,}")
    assert page.locator("table").get_attribute("class") == ""
    assert (tmp_path / "report.html").stat().st_size < 3e6
