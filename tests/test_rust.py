"""Runs the crate's own tests, so that one command covers both languages."""

import os
import shutil
import subprocess
from pathlib import Path

from puccinialin import setup_rust


def test_the_rust_tests_pass():
    # Without a toolchain, this finds the one that maturin fetched to build the extension.
    environment = os.environ | ({} if shutil.which("cargo") else setup_rust())
    cargo = shutil.which("cargo", path=environment["PATH"])
    done = subprocess.run(
        [cargo, "test", "--locked", "--lib"], cwd=Path(__file__).parents[1], env=environment
    )
    assert done.returncode == 0
