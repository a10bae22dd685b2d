"""Convert stored English texts to message ids and parameters.

A text is converted if it parses in exactly one way as a sequence of the templates in `0008_message_templates.txt`.
Any other text is left unchanged, and is displayed as stored.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

type EncodedMessage = dict[str, Any]

_BATCH_SIZE = 500
_SNAPSHOT_BATCH_SIZE = 1  # one row holds a whole bank
_MAX_TEXT_LENGTH = 1000
# The JSON fields that hold a message, or an array of them, at any depth of a question, skipped line or bank.
_MESSAGE_FIELDS = frozenset(("reason", "feedback", "warning", "message", "label", "credits"))

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# A parameter without spaces cannot contain part of another template.
_DEFAULT_PATTERN = "[^ ]+"
_INTEGER_PARAMETERS = frozenset(("line", "limit", "status"))
_PARAMETER_PATTERNS = {
    **dict.fromkeys(_INTEGER_PARAMETERS, "0|[1-9][0-9]{0,8}"),
    "kind": "vocabulary|reading|orthography|particle",
    "spellings": "[^ ]+(?: or [^ ]+)+",
    "examples": "【.+】",
    # Free English text, which may contain full stops. These are in the last template of a text.
    "credit": ".+$",
    "hint": ".+(?=”$)",
    "meaning": r".+(?=\.$)",
}
_LIST_SEPARATORS = {"spellings": " or ", "examples": "(?<=】) or (?=【)"}


def upgrade() -> None:
    for table_name, key_names, column_names in (
        ("question", ["id"], ["content", "failure"]),
        ("earlier_question", ["action_id", "question_id"], ["content", "failure"]),
        ("quiz_question", ["id"], ["content"]),
        ("acceptance_edit", ["acceptance_id", "question_id"], ["old_content", "new_content"]),
        ("skipped_line", ["id"], ["content"]),
    ):
        for column_name in column_names:
            _convert_column(table_name, key_names, sa.column(column_name, sa.JSON), _convert_json)
    _convert_column("snapshot", ["id"], sa.column("content", sa.JSON), _convert_json, _SNAPSHOT_BATCH_SIZE)
    _convert_column("job", ["id"], sa.column("error", sa.String), _convert_string)
    _convert_column("grade", ["sitting_id"], sa.column("cause", sa.String), _convert_string)
    _convert_column("course", ["id"], sa.column("roster_trouble", sa.String), _convert_string)


def _convert_column(
    table_name: str,
    key_names: list[str],
    column: sa.ColumnClause[Any],
    convert_value: Callable[[Any], Any],
    batch_size: int = _BATCH_SIZE,
) -> None:
    """Apply `convert_value` to each non-null value of `column`, paginating by the primary key `key_names`."""
    connection = op.get_bind()
    keys = [sa.column(name, sa.Integer) for name in key_names]
    table = sa.table(table_name, column, *keys)
    query = sa.select(column, *keys).where(column.is_not(None)).order_by(*keys).limit(batch_size)
    key_parameters = [f"key_{name}" for name in key_names]
    conditions = (key == sa.bindparam(name) for key, name in zip(keys, key_parameters, strict=True))
    update = table.update().where(*conditions).values({column: sa.bindparam("new_value", type_=column.type)})
    rows = connection.execute(query).all()
    while rows:
        changes = [
            {"new_value": new_value, **dict(zip(key_parameters, key_values, strict=True))}
            for old_value, *key_values in rows
            if (new_value := convert_value(old_value)) != old_value
        ]
        if changes:
            connection.execute(update, changes)
        rows = connection.execute(query.where(sa.tuple_(*keys) > sa.tuple_(*rows[-1][1:]))).all()


def _convert_json(value: Any, field_name: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _convert_json(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_convert_json(item, field_name) for item in value]
    if isinstance(value, str) and field_name in _MESSAGE_FIELDS:
        return convert_text(value)
    return value


def _convert_string(text: str) -> str:
    """Return `text` in the format of the column type `MessageText`."""
    converted = convert_text(text)
    if isinstance(converted, dict) or text.startswith(("{", '"')):
        return json.dumps(converted, ensure_ascii=False)
    return text


@lru_cache(maxsize=65536)
def convert_text(text: str) -> EncodedMessage | str:
    if not 0 < len(text) <= _MAX_TEXT_LENGTH:
        return text
    match list(islice(_iterate_parses(text, 0), 2)):
        case [[message]]:
            return message
        case [messages]:
            return {"id": "{first} {second}", "items": messages}
    return text


def _iterate_parses(text: str, start: int) -> Iterator[list[EncodedMessage]]:
    """Yield each sequence of space-separated messages whose English text is `text[start:]`."""
    for template, longest_literal, pattern in _load_templates():
        if longest_literal in text and (match := pattern.match(text, start)):
            message: EncodedMessage = {"id": template}
            if values := match.groupdict():
                message["parameters"] = {name: _convert_parameter(name, value) for name, value in values.items()}
            if match.end() == len(text):
                yield [message]
            else:
                yield from ([message, *rest] for rest in _iterate_parses(text, match.end() + 1))


def _convert_parameter(name: str, value: str) -> EncodedMessage | str | int:
    if name in _INTEGER_PARAMETERS:
        return int(value)
    if name == "kind":
        return {"id": value}
    if name in _LIST_SEPARATORS and len(items := re.split(_LIST_SEPARATORS[name], value)) > 1:
        return {"id": "{first} or {second}", "items": items}
    return value


@cache
def _load_templates() -> list[tuple[str, str, re.Pattern[str]]]:
    """Return each template with its longest literal part, which is a fast prefilter, and its regular expression."""
    templates = []
    for template in Path(__file__).with_name("0008_message_templates.txt").read_text("utf-8").splitlines():
        parts = _PLACEHOLDER.split(template)
        literals, names = parts[::2], parts[1::2]
        pattern = re.escape(literals[0])
        for name, literal in zip(names, literals[1:], strict=True):
            pattern += f"(?P<{name}>{_PARAMETER_PATTERNS.get(name, _DEFAULT_PATTERN)}){re.escape(literal)}"
        templates.append((template, max(literals, key=len), re.compile(pattern + r"(?= |\Z)")))
    return templates
