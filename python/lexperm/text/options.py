"""The choices that a tokenizer offers. This module imports nothing heavy."""

from typing import Literal, get_args

Apostrophes = Literal["unify", "split", "keep"]
Normalization = Literal["nfc", "nfkc", "none"]
WordRules = Literal["extended", "unicode"]
Layer = Literal["form", "lemma", "tag", "form_tag", "lemma_tag", "text"]

TOKEN_CHOICES: dict[str, tuple[str, ...]] = {
    "apostrophes": get_args(Apostrophes),
    "normalization": get_args(Normalization),
    "word_rules": get_args(WordRules),
    "layer": get_args(Layer),
}
