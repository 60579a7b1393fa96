"""The data that PlanLoop works on, and reading it from files."""
