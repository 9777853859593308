"""Full disks, closed streams, signals and narrow encodings end in one plain message or in none."""

import os
import signal
import subprocess
import sys

import pytest
import samples
from click.testing import CliRunner

from lexperm.cli import main
from lexperm.results.writers import separated

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, limits and /dev")
LEXPERM = [sys.executable, "-m", "lexperm"]
COMPARE = ["compare", "sailors", "farmers"]


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "out"))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    samples.write_folders(tmp_path)


def run(command, **settings):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(command, encoding="utf-8", timeout=120, **streams | settings)


def left_in(tmp_path):
    return sorted(path.name for path in (tmp_path / "out").iterdir())


@linux_only
def test_a_full_disk_costs_only_the_files_that_do_not_fit(tmp_path):
    import resource

    too_large = ["out/k.parquet", "out/k.xlsx", "out/k.json"]
    outputs = [f"--output={path}" for path in [*too_large, "out/k.md"]]
    outcome = run(
        [*LEXPERM, *COMPARE, "--head", "1", *outputs],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1200, 1200)),
    )
    reasons = "; ".join(f"cannot save {path}: File too large" for path in too_large)
    assert (outcome.returncode, outcome.stderr) == (1, f"Error: {reasons}\n")
    assert "and more frequent in sailors" in outcome.stdout
    assert left_in(tmp_path) == ["k.md"]


def test_a_fault_in_one_writer_costs_neither_the_others_nor_the_summary(tmp_path, monkeypatch):
    monkeypatch.setattr(separated, "write_csv", lambda *_: 1 / 0)
    outcome = CliRunner().invoke(main, [*COMPARE, "-o", "out/k.csv", "-o", "out/k.md"])
    assert isinstance(outcome.exception, ZeroDivisionError)
    assert "and more frequent in sailors" in outcome.stdout
    assert left_in(tmp_path) == ["k.md"]


@linux_only
def test_closed_standard_output(tmp_path):
    outcome = run([*LEXPERM, *COMPARE], preexec_fn=lambda: os.close(1))
    assert outcome.stderr == "Error: standard output is closed; save the result with -o FILE\n"
    outcome = run([*LEXPERM, *COMPARE, "-o", "out/k.csv"], preexec_fn=lambda: os.close(1))
    assert (outcome.returncode, outcome.stderr, left_in(tmp_path)) == (0, "", ["k.csv"])


@linux_only
@pytest.mark.parametrize("arguments", [COMPARE, [*COMPARE, "-o", "out/k.csv"], ["--help"]])
def test_standard_output_on_a_full_disk(arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        outcome = run([*LEXPERM, *arguments], stdout=full)
    assert outcome.returncode == 1
    assert outcome.stderr.count("Error") == 1
    assert outcome.stderr.endswith("No space left on device\n")


@linux_only
@pytest.mark.parametrize(
    ("saving", "message"),
    [
        ("main('compare sailors farmers -o out/k.xlsx'.split())", "Error: stopped by SIGTERM\n"),
        ("lexperm.compare('sailors', 'farmers').save('out/k.xlsx')", ""),
    ],
)
def test_sigterm_while_saving_leaves_only_the_old_file(saving, message, tmp_path):
    (tmp_path / "out/k.xlsx").write_text("old")
    script = f"""
import lexperm, os, signal
from lexperm.cli import main
from lexperm.results.writers import workbook
def write_half(excerpt, draft):
    draft.write_text("half")
    write(excerpt, draft)
write, workbook.write_xlsx = workbook.write_xlsx, write_half
workbook._with_rows = lambda *_: signal.raise_signal(signal.SIGTERM)
{saving}
"""
    outcome = run([sys.executable, "-c", script])
    assert (outcome.returncode, outcome.stderr) == (-signal.SIGTERM, message)
    assert left_in(tmp_path) == ["k.xlsx"]
    assert (tmp_path / "out/k.xlsx").read_text() == "old"


@linux_only
@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("loop.csv", "Too many levels of symbolic links"),
        ("loop.csv/k.csv", "Too many levels of symbolic links"),
        ("pipe.csv", "it is a pipe or a device"),
        ("astray.csv", "there is no folder"),
        ("~no-such-user/k.csv", "there is no folder"),
        ("sailors/0.txt/k.csv", "there is no folder"),
        pytest.param(f"{'k' * 300}.csv", "File name too long", id="long"),
    ],
)
def test_odd_destinations(path, reason, tmp_path):
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    (tmp_path / "astray.csv").symlink_to("nowhere/k.csv")
    os.mkfifo("pipe.csv")
    outcome = CliRunner().invoke(main, ["compare", "no", "such", "-o", path])
    assert outcome.stderr.startswith(f"Error: cannot save {path}: {reason}")


@pytest.mark.parametrize("arguments", [["--help"], ["plot", "--help"], ["collocates", "--help"]])
def test_help_in_a_narrow_encoding(arguments):
    outcome = run([*LEXPERM, *arguments], env=os.environ | {"PYTHONIOENCODING": "cp1251"})
    assert outcome.stdout == run([*LEXPERM, *arguments]).stdout
    assert (outcome.returncode, outcome.stderr) == (0, "")
