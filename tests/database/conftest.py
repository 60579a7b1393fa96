from tests.databases import db  # noqa: F401
