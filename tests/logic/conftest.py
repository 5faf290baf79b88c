import pytest

from relational.engine import delays, order, planner


@pytest.fixture
def small_budgets(monkeypatch):
    """Small programs then meet each limit of the planner. Compiled modules keep their own."""
    for name in ("ONCE", "OFTEN"):
        monkeypatch.setattr(order, name, order.ONCE._replace(least=2))
    monkeypatch.setattr(planner, "MIN_GOALS", 2)
    monkeypatch.setattr(planner, "MAX_ROWS", 3)
    monkeypatch.setattr(planner, "MAX_ROWS_IN_PLAN", 5)
    monkeypatch.setattr(planner, "MAX_ENUMERATED", 1)
    monkeypatch.setattr(delays, "MAX_TRIAL_CALLS", 3)
    monkeypatch.setattr(delays, "MAX_TRIAL_STEPS", 20)
