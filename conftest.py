import pytest

import relational.logic


@pytest.fixture(autouse=True)
def _names_for_doctests(request, doctest_namespace):
    """Docstrings take the public goals and a few variables as given. Pages import their own."""
    doctest_namespace.clear()
    if request.path.suffix == ".py":
        public = set(relational.logic.__all__) & set(relational.__all__)
        doctest_namespace.update({name: getattr(relational, name) for name in public})
        doctest_namespace.update({name: relational.var(name) for name in "xyz"})
