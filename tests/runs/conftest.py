import pytest

from tests.databases import POSTGRES, db, new_database  # noqa: F401


@pytest.fixture(params=["folder", "sqlite", "postgres"] if POSTGRES else ["folder", "sqlite"])
def place(request, tmp_path):
    """The address of an empty place for runs, of each kind."""
    if request.param == "folder":
        yield str(tmp_path / "kept")
        return
    with new_database(request.param, tmp_path) as address:
        yield address
