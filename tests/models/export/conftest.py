import os
from functools import partial
from types import SimpleNamespace

import pytest

from tests.models.export import engines

# Spark is too large for CI.
DIALECTS = ["sqlite", "duckdb", "postgres", *["spark"] * bool(os.environ.get("FPC_TEST_SPARK"))]


@pytest.fixture(scope="session")
def postgres():
    with engines.postgres_server() as port:
        yield port


@pytest.fixture(scope="session")
def spark():
    with engines.spark_session() as session:
        yield session


@pytest.fixture(params=DIALECTS)
def engine(request):
    dialect = request.param
    server = [request.getfixturevalue(dialect)] if dialect in ("postgres", "spark") else []
    run, table = partial(getattr(engines, f"in_{dialect}"), *server), engines.TABLE
    quoted = f"`{table}`" if dialect == "spark" else '"' + table.replace('"', '""') + '"'
    return SimpleNamespace(dialect=dialect, run=run, table=quoted)
