"""Runs the statements that every action repeats, with SQL that the ORM compiles once.

Compiling one of these takes several times as long as executing it.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.sql import InsertQuery, UpdateQuery

from campaigns.models.fields import TypedJSONField

# Stands for a value that is supplied when the statement runs.
PLACEHOLDER = RawSQL("%s", [None])


def _prepare_value(field: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(field, TypedJSONField):
        return field.get_prep_value(value)
    return value if isinstance(value, (int, str)) else field.get_db_prep_save(value, connection)


@cache
def _compile_insert(model: Any) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    query = InsertQuery(model)
    query.insert_values(fields, [model(**{field.attname: None for field in fields})], raw=True)
    compiler: Any = query.get_compiler(connection=connection)
    compiler.returning_fields = [model._meta.pk]
    [(sql, _)] = compiler.as_sql()
    return sql, fields


def insert_instance(instance: Model) -> None:
    """Insert an instance of a model with an automatic primary key, and set that key."""
    sql, fields = _compile_insert(type(instance))
    with connection.cursor() as cursor:
        cursor.execute(sql, [_prepare_value(field, getattr(instance, field.attname)) for field in fields])
        [instance.pk] = cursor.fetchone()


@cache
def _compile_update(model: Any, field_names: tuple[str, ...]) -> tuple[str, list[Any]]:
    query = model._base_manager.filter(pk=PLACEHOLDER).query.chain(UpdateQuery)
    query.add_update_values(dict.fromkeys(field_names, PLACEHOLDER))
    sql, _ = query.get_compiler(connection=connection).as_sql()
    return sql, [model._meta.get_field(name) for name in field_names]


def update_columns(model: Any, primary_key: int | str, values: Mapping[str, Any]) -> None:
    """Update one row. `values` must name only columns of the model's own table."""
    sql, fields = _compile_update(model, tuple(values))
    with connection.cursor() as cursor:
        cursor.execute(sql, [*map(_prepare_value, fields, values.values(), strict=True), primary_key])


def compile_query[ModelType: Model](
    create_queryset: Callable[[], QuerySet[ModelType]],
) -> Callable[..., list[ModelType]]:
    """Return a function that runs the queryset, with its arguments in place of each `PLACEHOLDER`."""

    @cache
    def compile_once() -> tuple[Any, str, list[str], Any]:
        compiler: Any = create_queryset().query.get_compiler(connection=connection)
        sql, _ = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        return compiler, sql, [column.target.attname for column in columns], compiler.get_converters(columns)

    def run_query(*parameters: Any) -> list[ModelType]:
        compiler, sql, field_names, converters = compile_once()
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            rows = compiler.apply_converters(cursor.fetchall(), converters)
        return [compiler.query.model.from_db(connection.alias, field_names, row) for row in rows]

    return run_query
