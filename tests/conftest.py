import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def program(name):
    """The path of a program that CI must have and a user's machine may lack."""
    if path := shutil.which(name):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} must be installed in CI")
    pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def swipl():
    return program("swipl")


@pytest.fixture(scope="session")
def chromium():
    return program("chromium")


@pytest.fixture(scope="session")
def public_puzzles():
    """The folder of public puzzle sets, which are not ours to ship."""
    folder = Path(__file__).parents[2] / "shared" / "puzzles"
    if not folder.is_dir():
        pytest.skip("the public puzzle sets are not beside this checkout")
    return folder
