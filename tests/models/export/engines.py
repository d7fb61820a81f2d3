"""Real databases, each as a function that runs a query on one table."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import pytest

TABLE = 'my "rows"; --'


def in_sqlite(query, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql(TABLE, database, index=False)
        return pd.read_sql(query, database)


def in_duckdb(query, rows):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("frame", rows)
        database.execute('CREATE TABLE "my ""rows""; --" AS FROM frame')
        return database.execute(query).df()


def in_postgres(port, query, rows):
    import psycopg
    from psycopg.sql import SQL, Identifier

    def type_of(own):
        kinds = {"f": "float8", "i": "bigint", "b": "boolean", "M": "timestamp", "m": "interval"}
        if isinstance(own, pd.DatetimeTZDtype):
            return "timestamptz"
        return "real" if own == "float32" else kinds.get(own.kind, "text")

    columns = [SQL("{} " + type_of(own)).format(Identifier(name)) for name, own in rows.dtypes.items()]
    with (
        psycopg.connect(host="127.0.0.1", port=port, user="postgres") as database,
        database.cursor() as cursor,
    ):
        cursor.execute(SQL("CREATE TEMP TABLE {} ({})").format(Identifier(TABLE), SQL(",").join(columns)))
        with cursor.copy(SQL("COPY {} FROM STDIN").format(Identifier(TABLE))) as copy:
            for row in rows.astype(object).where(rows.notna(), None).itertuples(index=False):
                copy.write_row(row)
        return pd.DataFrame(
            cursor.execute(query).fetchall(), columns=[own.name for own in cursor.description]
        )


@contextmanager
def spark_session():
    from pyspark.sql import SparkSession

    settings = {"driver.bindAddress": "127.0.0.1", "driver.host": "127.0.0.1", "ui.enabled": "false"}
    builder = SparkSession.builder.master("local[1]")
    with builder.config(
        map={f"spark.{name}": value for name, value in settings.items()}
    ).getOrCreate() as spark:
        yield spark


def in_spark(spark, query, rows):
    kinds = {"f": "double", "i": "bigint", "b": "boolean", "M": "timestamp_ntz"}
    types = ["float" if own == "float32" else kinds.get(own.kind, "string") for own in rows.dtypes]
    cells = [
        [cell.to_pydatetime() if isinstance(cell, pd.Timestamp) else cell for cell in row]
        for row in rows.astype(object).where(rows.notna(), None).itertuples(index=False)
    ]
    frame = spark.createDataFrame(cells, ", ".join(f"c{at} {own}" for at, own in enumerate(types)))
    frame.toDF(*rows).createOrReplaceTempView(f"`{TABLE}`")
    found = spark.sql(query)
    return pd.DataFrame(found.collect(), columns=found.columns)


def need(program, name):
    """In CI a missing program is a failure."""
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return program


@contextmanager
def postgres_server():
    """A new server on 127.0.0.1. Yields its port."""
    initdb = need(
        shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""),
        "PostgreSQL",
    )
    user = "postgres" if os.geteuid() == 0 else None  # It will not run as root.
    with tempfile.TemporaryDirectory() as folder, socket.socket() as free:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", folder, *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, timeout=120, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C")
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        run("pg_ctl", "start", "--log=log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield port
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
