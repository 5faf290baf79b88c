"""Terms, answers and errors cross into a worker process, and back."""

import importlib
import multiprocessing
import pickle
import pkgutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import relational
from relational import (
    PrologError,
    consult,
    eq,
    fresh,
    membero,
    neq,
    noto,
    pending,
    record,
    run,
    var,
)
from relational.engine.errors import PicklableError

House = record("House", "color pet")


@pytest.fixture(scope="module", params=multiprocessing.get_all_start_methods()[:2])
def worker(request):
    with ProcessPoolExecutor(1, multiprocessing.get_context(request.param)) as pool:
        yield lambda function, *args: pool.submit(function, *args).result()


def test_variables_that_two_processes_make_are_never_confused(worker):
    street = [worker(House), House()]
    theirs = worker(relational.vars, 3)
    # Those that this process gives the same serial numbers.
    namesakes = [var(variable.token.partition("@")[0]) for variable in theirs]
    apart = eq(theirs + namesakes, [1, 2, 3, 4, 5, 6])
    assert run(0, 0, apart) == worker(run, 0, 0, apart) == (0,)
    goals = membero(House(color="red"), street), membero(House(pet="cat"), street)
    assert repr(worker(run, 0, street, *goals)) == repr(run(0, street, *goals))


def test_a_variable_comes_back_as_itself(worker):
    term = [var(), var("named"), House()]
    assert worker(list, term) == term
    [answer] = worker(run, 0, term[0], neq(term[0], 1))
    assert run(0, term[0], *pending(answer), membero(term[0], (1, 2))) == (2,)


def test_a_goal_with_variables_of_its_own_crosses(worker):
    x = var()
    goal = noto(fresh(lambda y: membero((x, y), ((1, 2),))))
    assert worker(run, 0, x, goal, goal, membero(x, (1, 2))) == (2,)


@pytest.mark.parametrize(
    "directive", ["_ is foo + 1", 'throw(oops([1, _, "s"]))', "X = f(X), throw(X)", "halt(3)"]
)
def test_a_prolog_error_crosses(worker, tmp_path, directive):
    (path := tmp_path / "program.pl").write_text(f"go :- {directive}.")
    with pytest.raises(PrologError) as raised:
        next(consult(path).query("go"))
    [copy] = worker(list, [raised.value])
    assert (type(copy), copy.place) == (type(raised.value), raised.value.place)
    assert str(copy) == str(raised.value)


def test_an_error_that_a_worker_raises_arrives(worker, tmp_path):
    with pytest.raises(PrologError, match="cannot be read"):
        worker(consult, tmp_path / "absent.pl")
    with pytest.raises(relational.PuzzleError) as raised:
        relational.parse("pet: cat, dog\ncat = cow\n")
    with pytest.raises(type(raised.value)) as arrived:
        worker(relational.parse, "pet: cat, dog\ncat = cow\n")
    assert (str(arrived.value), arrived.value.line) == (str(raised.value), raised.value.line)


def test_every_error_with_a_constructor_of_its_own_says_how_it_is_pickled():
    names = [module.name for module in pkgutil.walk_packages(relational.__path__, "relational.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    things = {id(thing): thing for module in modules for thing in vars(module).values()}
    errors = [cls for cls in things.values() if type(cls) is type and issubclass(cls, Exception)]
    ours = [cls for cls in errors if cls.__module__.startswith("relational.")]
    assert len(ours) > 10
    for cls in ours:
        if not issubclass(cls, PicklableError) and not cls.__name__.startswith("_"):
            assert str(pickle.loads(pickle.dumps(cls(2**20)))) == str(cls(2**20)), cls


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc and `ulimit -v`")
def test_an_endless_table_ends_in_our_error_when_the_system_has_less_than_our_limit():
    script = """
import resource
from relational import MemoryLimitError, conde, eq, num, relation, run, var

@relation(tabled=True)
def natural(n):
    m = var()
    return conde([eq(n, 0)], [natural(m), num(n) == num(m) + 1])

x, pages = var(), int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 2**26,) * 2)
try:
    run(0, x, natural(x))
except MemoryLimitError:
    print(run(2, x, natural(x)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "(0, 1)\n"
