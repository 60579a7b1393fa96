from tests.databases import db, lessons  # noqa: F401
