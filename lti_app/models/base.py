"""The declarative base, column types and defaults shared by all tables."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import JSON, Dialect, MetaData, String, TypeDecorator
from sqlalchemy.orm import DeclarativeBase

from generator.message_codec import decode_text, decode_text_field, encode_message
from generator.messages import Message

# Sessions, open pages and queued jobs refer to rows by id, so SQLite must never reuse one.
AUTOINCREMENT_TABLE_ARGS: dict[str, Any] = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    # SQLite can only migrate constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )


class DataclassJSON[T](TypeDecorator[T]):
    """A frozen dataclass, stored as JSON. Its field names are the storage format."""

    impl = JSON
    cache_ok = True

    def __init__(self, dataclass: type[T]) -> None:
        super().__init__(none_as_null=True)
        self.dataclass = dataclass

    def process_bind_param(self, value: T | None, dialect: Dialect) -> Any:
        return msgspec.to_builtins(value, enc_hook=encode_message)

    def process_result_value(self, value: Any, dialect: Dialect) -> T | None:
        return None if value is None else msgspec.convert(value, self.dataclass, dec_hook=decode_text_field)


class MessageText(TypeDecorator[str]):
    """A `Message` or a plain text in a string column.

    A message is stored as a JSON object. A plain text is stored unchanged, so that SQL can compare it with "",
    unless it begins like JSON: then it is stored as a JSON string.
    """

    impl = String
    cache_ok = True
    _JSON_PREFIXES = ("{", '"')

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is not None and (isinstance(value, Message) or value.startswith(self._JSON_PREFIXES)):
            return msgspec.json.encode(value, enc_hook=encode_message).decode()
        return value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if value is not None and value.startswith(self._JSON_PREFIXES):
            with suppress(ValueError, msgspec.DecodeError):
                return decode_text(msgspec.json.decode(value))
        return value


def get_utc_now() -> datetime:
    """Return the current UTC time as a naive datetime, which is what SQLite returns."""
    return datetime.now(UTC).replace(tzinfo=None)
