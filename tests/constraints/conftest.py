import pytest

from relational.engine.labelling import label, model, pieces
from relational.finite import encoding


@pytest.fixture(params=["whole", "pieces", "cpsat"])
def solver(request, monkeypatch):
    """Small problems go to one solver: ours, ours as if their domains were wide, or CP-SAT."""
    if request.param == "pieces":
        monkeypatch.setattr(encoding, "MAX_ROWS", 4)
        for module in (encoding, label, pieces):
            monkeypatch.setattr(module, "MAX_BITS", 2)
    if request.param != "cpsat":
        monkeypatch.setattr(model, "PATIENCE", float("inf"))
        return request.param
    pytest.importorskip("ortools")
    start, change = model.Model.__init__, model.Model._change_solver

    def stalled(self, *args):
        start(self, *args)
        change(self, model._StalledError())

    def refused(self, error):
        assert "wrong" not in str(error) and "contradicted" not in str(error)
        change(self, error)

    monkeypatch.setattr(model.Model, "__init__", stalled)
    monkeypatch.setattr(model.Model, "_change_solver", refused)
    return request.param
