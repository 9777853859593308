"""Users' words and names, and numbers, as plots write them."""

import unicodedata
from collections.abc import Sequence

from matplotlib import font_manager
from matplotlib.text import Text
from matplotlib.ticker import Formatter
from rich.cells import cell_len, chop_cells, set_cell_size

from lexperm._base.wording import format_p, printable
from lexperm.results.cells import p_at
from lexperm.results.result import Result

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_NAME = 90


class Numbers(Formatter):
    """Spells an axis's numbers, all with the same decimals."""

    def __init__(self, factor: int = 1, unit: str = "", comma: str = ",") -> None:
        self.factor, self.unit, self.comma = factor, unit, comma

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        scaled = [self.factor * value for value in values]
        decimals = max((len(f"{x:.9f}".rstrip("0").partition(".")[2]) for x in scaled), default=0)
        return [minus(f"{x:z{self.comma}.{decimals}f}") + self.unit for x in scaled]


NUMBERS, PERCENT = Numbers(), Numbers(100, "%")


def label(text: str, most: int = 30) -> str:
    """A user's word or name in the width of `most` letters. A Chinese character takes two."""
    text = printable(text)
    if cell_len(text) > most:
        text = f"{set_cell_size(text, most - 1).rstrip()}…"
    # Left-to-right marks keep Arabic or Hebrew from pulling the numbers beside it along.
    return f"\u200e{text}\u200e" if runs_left(text) else text


def runs_left(text: str) -> bool:
    """Whether it has letters of a script that is written from right to left."""
    return any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)


def wrap(text: str, width: int) -> str:
    """The text on lines of at most that width."""
    lines = [""]
    for word in (part for whole in text.split(" ") for part in chop_cells(whole, width)):
        if lines[-1] and cell_len(f"{lines[-1]} {word}") > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip(" ")
    return "\n".join(lines)


def minus(number: str) -> str:
    return number.replace("-", "−")


def side_names(result: Result, given: Sequence[str] | None = None) -> list[str]:
    """What to call the corpora: as the user says, or as the result's tables do."""
    return labels(result.named(given).names, _LONGEST_NAME)


def labels(names: Sequence[str], most: int) -> list[str]:
    """Each name's `label`, with a number before it if shortening has made two of them one."""
    short = [label(name, most) for name in names]
    if len(set(short)) == len(set(names)):
        return short
    return [label(f"{number}. {name}", most) for number, name in enumerate(names, 1)]


def power_of_ten(power: int) -> str:
    return f"10{str(power).translate(_SUPERSCRIPTS)}"


def typeset_p(log10_p: float, is_bound: bool) -> str:
    """Such as "0.03" or "≤ 2.0 × 10⁻⁵"."""
    return "≤ " * is_bound + format_p(log10_p, lambda power: f" × {power_of_ten(power)}")


def stated_p(result: Result, column: str = "p", row: int = 0) -> str:
    """Such as "p = 0.03", which no line break may part."""
    log10_p, is_bound = p_at(result.columns, column, row)
    stated = "p " + "= " * (not is_bound) + typeset_p(log10_p, is_bound)
    return stated.replace(" ", "\N{NO-BREAK SPACE}")


def make_plain(texts: Sequence[Text]) -> None:
    """Keep mathtext and TeX from reading the texts, and find fonts for other scripts."""
    families = _families({char for text in texts for char in text.get_text()})
    for text in filter(Text.get_text, texts):
        text.set_usetex(False)
        if "$" in text.get_text():
            text.set_parse_math(False)
        if families:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))


def _families(characters: set[str]) -> list[str]:
    """Installed fonts for the characters that the default font lacks."""

    def lacking(path: str, codes: set[int]) -> set[int]:
        font = font_manager.get_font(path)
        return {code for code in codes if not font.get_char_index(code)}

    codes = {ord(char) for char in characters if not char.isspace()}
    missing = lacking(font_manager.findfont(font_manager.FontProperties()), codes)
    families = []
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda entry: entry.name):
        is_regular = entry.style == "normal" and entry.weight == 400
        # This font has a placeholder for every character.
        if missing and is_regular and not entry.name.startswith("Last Resort"):
            if (rest := lacking(entry.fname, missing)) != missing:
                families.append(entry.name)
            missing = rest
    return families
