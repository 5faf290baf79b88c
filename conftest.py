import pytest

import relational.logic


@pytest.fixture(autouse=True)
def _names_for_doctests(request, doctest_namespace):
    """Docstrings take the logic library and a few variables as given. Pages import their own."""
    doctest_namespace.clear()
    if request.path.suffix == ".py":
        logic = relational.logic
        doctest_namespace.update({name: getattr(logic, name) for name in logic.__all__})
        doctest_namespace.update({name: logic.var(name) for name in "xyz"})
