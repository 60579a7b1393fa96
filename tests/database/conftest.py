from tests.databases import board, db, lessons  # noqa: F401
