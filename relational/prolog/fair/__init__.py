"""Which predicates are pure, and those under the fair search and the planner."""
