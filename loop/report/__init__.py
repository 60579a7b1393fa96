"""A run as one self-contained HTML page. `docs/report.md` describes it."""
