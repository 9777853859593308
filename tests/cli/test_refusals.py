"""What a command refuses, and that it does so before the work."""

import os
import sys
from types import SimpleNamespace

import click
import pytest
import samples
from click.testing import CliRunner

from lexperm.cli import main

COMMANDS = {name: each for name, each in main.commands.items() if name != "plot"} | {
    f"plot {name}": each for name, each in main.commands["plot"].commands.items()
}


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.write_folders(tmp_path)


def refusal(line):
    outcome = CliRunner().invoke(main, line, catch_exceptions=False)
    assert outcome.exit_code
    return outcome.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_keeps_only_its_last_value(name):
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option) and not option.multiple:
            values = "" if option.is_flag else " 1" * option.nargs
            first, last = option.opts[0], (option.secondary_opts or option.opts)[-1]
            line = f"{name} a {first}{values} b {last}{values}"
            assert f"{last} can be given only once" in refusal(line)


def test_a_value_that_looks_like_an_option_is_no_repeat():
    assert "No such file" in refusal("compare no such --text --text --pos A --pos B")


def test_quoted_globs_stay_whole_on_windows(monkeypatch):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["lexperm", "richness", "sailors/*.txt", "farmers/*.txt"])
    assert main(standalone_mode=False) is None


@pytest.mark.parametrize("other", ["k.csv", "./K.csv", "sailors/../k.csv"])
def test_two_outputs_with_one_path(other):
    assert "name one file" in refusal(f"compare no such -o k.csv -o {other}")
    assert "name one file" in refusal("plot volcano no such -o k.svg -o k.svg")
