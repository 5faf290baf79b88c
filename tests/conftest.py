import contextlib
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import relational
from relational.kernel import Stress

ROOT = Path(__file__).parents[1]
PUBLIC_PUZZLES = ROOT.parent / "shared" / "puzzles"
PUBLIC_SETS = "classic, einstein, grid-5x5 to grid-15x15, gridpuzzle, livebench and zebralogic"

# For the tests' own helpers. It goes last, so that an installed build is the one that is tested.
sys.path.append(str(ROOT))

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--stress", action="store_true", help="collect the heap at every chance")


def pytest_configure(config):
    Stress.is_on = config.getoption("--stress")
    # A shell that runs the tests in the background has them ignore Ctrl-C, which some of them send.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def fail_if_lacking(report):
    """A user's machine may lack a program or a package, but CI must have them all."""
    is_lacking = report.skipped and re.search("not installed|not import", str(report.longrepr))
    if is_lacking and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI must have this. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_lacking((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_lacking((yield))


def pytest_terminal_summary(terminalreporter):
    terminalreporter.line(f"Tested {Path(relational.__file__).parent}")
    if not PUBLIC_PUZZLES.is_dir():
        terminalreporter.line(f"Went without the public puzzle sets: {PUBLIC_SETS}")


@pytest.fixture(scope="session", autouse=True)
def _outside_the_checkout(tmp_path_factory):
    """In the checkout, `python -m relational` would run the source and not the installed build."""
    with contextlib.chdir(tmp_path_factory.mktemp("cwd")):
        yield


def program(name):
    """The path of a program that a user's machine may lack."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="session")
def swipl():
    return program("swipl")


@pytest.fixture(scope="session")
def chromium():
    return program("chromium")


@pytest.fixture(scope="session")
def public_puzzles():
    """The folder of public puzzle sets, which are not ours to ship."""
    if not PUBLIC_PUZZLES.is_dir():
        pytest.skip("the public puzzle sets are not beside this checkout")
    return PUBLIC_PUZZLES
