"""Saved settings load and run, also those of an earlier version."""

import json
from pathlib import Path

import pytest
import samples

import lexperm as lp

SAVED = json.loads((Path(__file__).parents[1] / "data" / "settings-0.1.0.json").read_text("utf-8"))


@pytest.mark.parametrize("analysis", SAVED)
def test_settings_of_the_first_release_repeat_their_run(analysis, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in samples.write_folders(tmp_path):
        rows = "".join(f"{number}.txt,{number % 2}\n" for number in range(8))
        Path(folder, "metadata.csv").write_text(f"file,half\n{rows}")
    settings = SAVED[analysis]["settings"]
    corpora = [lp.Corpus.read(corpus["name"], **corpus["read"]) for corpus in settings["corpora"]]
    options = {name: value for name, value in settings["options"].items() if value is not None}
    again = getattr(lp, analysis)(*corpora, **options)
    p = again.columns["p_fisher" if analysis == "collocations" else "p"]
    assert p[:3].tolist() == pytest.approx(SAVED[analysis]["p"], rel=1e-9)
    assert again.settings()["corpora"] == settings["corpora"]
    assert again.settings()["options"].items() >= settings["options"].items()


@pytest.mark.parametrize(
    ("analysis", "corpora", "options"),
    [
        (lp.calibrate, 1, {"splits": 2, "min_count": 9}),
        (lp.sensitivity, 2, {"words": ["sea"], "richness": "hapax", "page_sizes": [50]}),
        (lp.sensitivity, 2, {"min_count": 30, "page_sizes": [50]}),
    ],
)
def test_the_options_in_the_settings_repeat_a_check(analysis, corpora, options):
    result = analysis(*samples.corpora()[:corpora], **options)
    saved = json.loads(json.dumps(result.settings()))
    again = analysis(*samples.corpora()[:corpora], **saved["options"])
    assert again.table.equals(result.table)
