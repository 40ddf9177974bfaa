"""The engines that run exported queries, with their default settings but for the time zone.

Servers are throw-away ones, on loopback and in a temporary folder.
"""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pytest

ZONE = "America/New_York"
LOOPBACK = "127.0.0.1"
STANDARD = {
    "text": "TEXT",
    "double": "DOUBLE PRECISION",
    "float": "REAL",
    "decimal": "DECIMAL(12, 3)",
    "int": "INTEGER",
    "bool": "BOOLEAN",
    "date": "DATE",
    "time": "TIMESTAMP",
    "zoned": "TIMESTAMPTZ",
}


class Database:
    """`types` has those that the engine can store."""

    def __init__(self, connection, dialect, error, types=STANDARD, mark="?", quote='"'):
        self.connection, self.dialect, self.error = connection, dialect, error
        self.types, self.mark, self.quote = types, mark, quote

    def name(self, name):
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def load(self, types, rows):
        columns = ", ".join(f"{self.name(name)} {self.types[x]}" for name, x in types.items())
        self.run("DROP TABLE IF EXISTS examples")
        self.run(f"CREATE TABLE examples ({columns})")
        line = f"({', '.join([self.mark] * len(types))})"
        cells = [str(x) if isinstance(x, date) else x for row in rows for x in row]
        self.run(f"INSERT INTO examples VALUES {', '.join([line] * len(rows))}", cells)

    def run(self, query, *parameters):
        """The names of the result's columns, and its rows."""
        cursor = self.connection.cursor()
        if isinstance(cursor, duckdb.DuckDBPyConnection):  # Its cursors are new sessions.
            cursor = self.connection
        cursor.execute(query, *parameters)
        if cursor.description is None:
            return [], []
        return [each[0] for each in cursor.description], list(cursor.fetchall())


class Spark(Database):
    def load(self, types, rows):
        """Through a file, as Python's workers are slow to start."""
        path = self.folder / f"{len(list(self.folder.iterdir()))}.json"
        texts = ({f"c{n}": None if x is None else str(x) for n, x in enumerate(y)} for y in rows)
        path.write_text("\n".join(map(json.dumps, texts)))
        schema = ", ".join(f"c{n} STRING" for n in range(len(types)))
        frame = self.connection.read.schema(schema).json(str(path))
        columns = (frame[n].cast(self.types[x]).alias(y) for n, (y, x) in enumerate(types.items()))
        frame.select(*columns).createOrReplaceTempView("examples")

    def run(self, query):
        result = self.connection.sql(query)
        return result.columns, list(map(tuple, result.collect()))


@contextmanager
def sqlite(dialect):
    types = {name: each for name, each in STANDARD.items() if name != "float"}
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Database(connection, dialect, sqlite3.Error, types)


@contextmanager
def duck(dialect):
    with duckdb.connect() as connection:
        connection.execute(f"SET TimeZone = '{ZONE}'")
        yield Database(connection, dialect, duckdb.Error)


def _program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


def _free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _served(folder, setup, server, connect, refusal):
    """Servers will not run as root."""
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        shutil.chown(folder, user)
    with open(Path(folder, "log"), "w+") as log:
        how = {"user": user, "cwd": folder, "stdout": log, "stderr": log}
        subprocess.run(setup, check=True, **how)
        process = subprocess.Popen(server, **how)
        try:
            while process.poll() is None:
                try:
                    connection = connect()
                    break
                except refusal:
                    time.sleep(0.1)
            else:
                pytest.fail(Path(log.name).read_text())
            with closing(connection):
                yield connection
        finally:
            process.terminate()
            process.wait()


@contextmanager
def postgres(dialect):
    client = pytest.importorskip("psycopg")
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    initdb, server, port = (
        _program("initdb", *folders),
        _program("postgres", *folders),
        _free_port(),
    )

    def connect():
        return client.connect(host=LOOPBACK, port=port, user="postgres", autocommit=True)

    with TemporaryDirectory() as folder:
        setup = [initdb, "-D", "data", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"]
        server = [server, "-D", "data", "-h", LOOPBACK, "-p", str(port), "-k", folder]
        with _served(folder, setup, server, connect, client.OperationalError) as connection:
            connection.execute(f"SET TimeZone = '{ZONE}'")
            yield Database(connection, dialect, client.Error, mark="%s")


@contextmanager
def mariadb(dialect):
    client = pytest.importorskip("pymysql")
    install, server = _program("mariadb-install-db"), _program("mariadbd", "/usr/sbin")
    port = _free_port()
    types = {name: each for name, each in STANDARD.items() if name != "zoned"}
    types |= {"float": "FLOAT", "time": "DATETIME(6)"}

    def connect():
        return client.connect(host=LOOPBACK, port=port, user="root", autocommit=True)

    with TemporaryDirectory() as folder:
        own = ["--no-defaults", f"--datadir={folder}/data"]
        setup = [install, *own, "--auth-root-authentication-method=normal", "--skip-name-resolve"]
        server = [
            server,
            *own,
            f"--socket={folder}/s",
            f"--bind-address={LOOPBACK}",
            f"--port={port}",
        ]
        with _served(folder, setup, server, connect, client.OperationalError) as connection:
            database = Database(connection, dialect, client.Error, types, "%s", "`")
            database.run("CREATE DATABASE scoring CHARACTER SET utf8mb4")
            database.run("USE scoring")
            yield database


@contextmanager
def spark(dialect):
    pyspark = pytest.importorskip("pyspark.sql")
    _program("java")
    from pyspark.errors import PySparkException

    types = STANDARD | {"text": "STRING", "double": "DOUBLE"}
    types |= {"time": "TIMESTAMP_NTZ", "zoned": "TIMESTAMP"}
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", LOOPBACK)
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.sql.warehouse.dir": folder,
            "spark.sql.session.timeZone": ZONE,
        }
        builder = pyspark.SparkSession.builder.master("local[2]").config(map=settings)
        with builder.getOrCreate() as session:
            database = Spark(session, dialect, PySparkException, types, quote="`")
            database.folder = Path(folder)
            yield database


ENGINES = [
    pytest.param((sqlite, None), id="default on sqlite"),
    pytest.param((duck, None), id="default on duckdb"),
    pytest.param((sqlite, "sqlite"), id="sqlite"),
    pytest.param((duck, "duckdb"), id="duckdb"),
    pytest.param((postgres, "postgres"), id="postgres", marks=pytest.mark.peer),
    pytest.param((mariadb, "mysql"), id="mariadb", marks=pytest.mark.peer),
    pytest.param((spark, "spark"), id="spark", marks=pytest.mark.peer),
]
