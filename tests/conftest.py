from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora, which is not part of the repository."""
    if not (SHARED / "corpora").is_dir():
        pytest.skip("the real corpora are not beside this checkout")
    return SHARED / "corpora"
