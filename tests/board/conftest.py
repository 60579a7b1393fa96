from tests.databases import board, db  # noqa: F401
