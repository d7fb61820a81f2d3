from functools import partial
from types import SimpleNamespace

import pytest

from tests.models.export.engines import in_duckdb, in_postgres, in_sqlite, postgres_server


@pytest.fixture(scope="session")
def postgres_port():
    with postgres_server() as port:
        yield port


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def engine(request):
    if request.param == "postgres":
        return SimpleNamespace(
            dialect="postgres", run=partial(in_postgres, request.getfixturevalue("postgres_port"))
        )
    return SimpleNamespace(
        dialect=request.param, run={"sqlite": in_sqlite, "duckdb": in_duckdb}[request.param]
    )
