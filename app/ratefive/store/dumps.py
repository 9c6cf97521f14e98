"""One consistent view of a database, as a SQLite file. It needn't have today's schema."""

from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, MetaData, Table, delete, insert, select

from ratefive.store import site_values, tables
from ratefive.store.database import BATCH_SIZE, Connection, Database
from ratefive.store.moving import continue_ids
from ratefive.store.schema import revision_of, upgrade

FILE_NAME = "ratefive.db"
DATA_SET_TABLES = ("data_sets", "listings", "users", "ratings")


def dump(database: Database, folder: Path, *, whole: bool) -> Path:
    """Unless `whole`, a data set that can be fetched again is left out. Its films stay."""
    with database.reading() as source:
        if not whole and site_values.get(source, site_values.Name.FETCHABLE_DATA_SET):
            _copy(source, folder, without=DATA_SET_TABLES)
        elif source.dialect.name != "sqlite":
            _copy(source, folder, without=())
        else:
            source.rollback()  # VACUUM takes a view of its own, and is many times quicker
            source.exec_driver_sql("VACUUM INTO ?", (str(folder / FILE_NAME),))
    with closing(Database(folder, None)) as dumped, dumped.writing() as target:
        target.execute(delete(tables.attempts))  # they hold clients' addresses, for hours only
    return folder / FILE_NAME


def is_sound(dumped: Database) -> bool:
    with dumped.reading() as connection:
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        return verdict == "ok" and revision_of(connection) is not None


def make_ready_to_serve(dumped: Database) -> None:
    """Turns the write-ahead log on, and forgets an active data set that was left out."""
    values = tables.site_values
    with dumped.changing_schema() as connection:
        if connection.scalar(select(tables.data_sets.c.id)) is None:
            connection.execute(delete(values).filter_by(name=site_values.Name.ACTIVE_DATA_SET))


def holds_anything(database: Database) -> bool:
    with database.reading() as connection:
        return any(connection.execute(select(each).limit(1)).first() for each in _found(connection))


def _copy(source: Connection, folder: Path, without: Collection[str]) -> None:
    with closing(Database(folder, None)) as dumped, dumped.changing_schema() as target:
        upgrade(target, revision_of(source) or "base")
        originals = {table.name: table for table in _found(source)}
        for table in _found(target):
            if table.name not in without:
                query = select(originals[table.name]).execution_options(yield_per=BATCH_SIZE)
                for rows in source.execute(query).mappings().partitions():
                    target.execute(insert(table), [dict(row) for row in rows])
        for declared in tables.metadata.sorted_tables:
            if declared.name in originals:
                continue_ids(source, target, declared)


def _found(connection: Connection) -> list[Table]:
    """The tables as they are, which before a migration is not as they are declared."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    for table in metadata.tables.values():
        for column in table.columns:
            if column.nullable and isinstance(column.type, JSON):
                column.type = JSON(none_as_null=True)  # or NULL would be copied as JSON's null
    return list(metadata.tables.values())
