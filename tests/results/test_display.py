import numpy as np
import pytest

from lexperm.results import fields
from lexperm.results.display import Block, Display
from lexperm.results.names import brief, check_names


def display():
    counts = np.array([5, 0, 1200])
    count = fields.of_numbers("Count", counts, group="A", meaning="Counts are tokens.")
    columns = [
        fields.of_texts("Word", ["a", "b", "c"]),
        fields.on_zero(count, lambda rows: counts[rows] == 0, "so beware"),
        fields.of_numbers("Share", [0.5, np.nan, 1], ".0%", group="A"),
        fields.of_texts("Side", ["x", "x", "y"], shown="in the report"),
    ]
    return Display("Words", columns, [Block("x", np.array([0, 1])), Block("y", np.array([2]))])


def test_a_caption_explains_only_the_marks_that_are_shown():
    whole, first = display().printed(), display().printed(1)
    assert whole.lines(np.arange(3)) == [("a", "5", "50%"), ("b", "0†", ""), ("c", "1,200", "100%")]
    assert whole.caption.startswith("Counts are tokens. † marks")
    assert first.caption == "Counts are tokens."


def test_a_block_says_how_much_was_cut():
    assert [block.heading for block in display().printed(1).blocks] == ["x (first 1 of 2)", "y"]
    assert [block.heading for block in display().head(1).printed().blocks] == ["x (first 1 of 2)"]


def test_like_neighbours_share_their_upper_heading():
    assert display().groups == [("", range(1)), ("A", range(1, 3)), ("", range(3, 4))]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["austen", "eliot"], ["austen", "eliot"]),
        (["texts", "texts"], ["the target", "the reference"]),
        (["", "eliot"], ["the target", "eliot"]),
        ([""], ["the corpus"]),
        (["a", "a", "b"], ["a (1)", "a (2)", "b (3)"]),
        (["year>1900, party=Whig", "year>1900, party=Tory"], ["Whig", "Tory"]),
        (["gender=f", "gender=m"], ["gender=f", "gender=m"]),
        (["spoken=yes", "spoken=false"], ["spoken=yes", "spoken=false"]),
        (["year<1900", "year=1900..1950"], ["year<1900", "year=1900..1950"]),
        (["party=Whig", "party=Whig, year<1850"], ["party=Whig", "party=Whig, year<1850"]),
        (["by=Ann,Bob,Cay,Dan,Eve", "by=Fay,Gus"], ["Ann & 4 more", "Fay/Gus"]),
        (["x" * 50 + "a", "x" * 50 + "b"], ["the target", "the reference"]),
    ],
)
def test_names_are_short_and_differ(names, expected):
    assert brief(names) == expected


@pytest.mark.parametrize("names", ["ab", ["a"], ["a", "a"], ["a", " "], ["a", 1], 3])
def test_bad_names_are_refused(names):
    with pytest.raises(ValueError, match="names"):
        check_names(names, 2)
