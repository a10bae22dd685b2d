"""The lossless format: a bank's own fields, under a version number.

Messages are written as their English text. The optional `messages` table maps each such text to its id and parameters,
so a text that was edited in the file has no entry, and is read as plain text.
"""

import json
from collections.abc import Buffer, Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from exporters.validation import ExportError
from generator.message_codec import decode_text, encode_message
from generator.messages import Message
from generator.model import Bank

FORMAT_VERSION = 1
# Applies to writing and reading, so that every written file can be read back. The upload limits derive from it.
MAX_FILE_BYTES = 500_000_000
# An entry of `messages` is stored again with each use of its text, so its size is limited by the text's length.
_MAX_ENTRY_BASE_BYTES = 256
_MAX_ENTRY_BYTES_PER_CHARACTER = 8


class _Header(msgspec.Struct):
    format: int


class _MessageTable(msgspec.Struct):
    messages: dict[str, msgspec.Raw] = {}


def write_bank(bank: Bank) -> bytes:
    return write_versioned(vars(bank), indent=2)


def write_versioned(fields: Mapping[str, object], indent: int | None) -> bytes:
    data = encode_fields({"format": FORMAT_VERSION, **fields})
    if indent is not None:
        data = msgspec.json.format(data, indent=indent)
    data += b"\n"
    check_size(len(data))
    return data


def encode_fields(fields: Mapping[str, object]) -> bytes:
    """Encode `fields` as a JSON object, with a `messages` table if they contain any message."""
    messages: dict[str, Message] = {}

    def collect_message(message: Message) -> str:
        english_text = str(message)
        messages[english_text] = message
        return english_text

    try:
        encoded = {
            name: msgspec.Raw(msgspec.json.encode(value, enc_hook=collect_message)) for name, value in fields.items()
        }
        if messages:
            encoded["messages"] = msgspec.Raw(msgspec.json.encode(messages, enc_hook=encode_message))
    except UnicodeEncodeError as error:
        message = Message("A text has half of a surrogate pair: {text}. Remove it.", text=repr(error.object[:40]))
        raise ExportError(message) from error
    return msgspec.json.encode(encoded)


def read_bank(data: bytes) -> Bank:
    return decode_json(open_versioned(data), Bank)


def check_size(byte_count: int) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise ExportError(
            Message(
                "The file has at least {size:,} bytes, and a bank's or a course's file can have {limit} MB at most. "
                "Divide the questions among several banks or courses.",
                size=byte_count,
                limit=MAX_FILE_BYTES // 10**6,
            )
        )


def open_versioned(data: Buffer) -> Buffer:
    """Check the size and the version, and return `data` in UTF-8. Windows editors add a BOM, or write UTF-16."""
    view = memoryview(data)
    check_size(len(view))
    if (encoding := json.detect_encoding(bytes(view[:4]))) != "utf-8":
        try:
            data = str(view, encoding).encode()
        except UnicodeError as error:
            raise _create_decode_error(error) from error
    if (version := decode_without_messages(data, _Header).format) != FORMAT_VERSION:
        raise ExportError(
            Message(
                "The file has format {version}, and this release reads {supported_version}. Upgrade Anaume.",
                version=version,
                supported_version=FORMAT_VERSION,
            )
        )
    return data


def decode_json[T](data: Buffer, value_type: type[T]) -> T:
    """Decode `data` as `value_type`, restoring messages. This is the inverse of `encode_fields`."""
    entries = decode_without_messages(data, _MessageTable).messages

    @cache
    def resolve_message(text: str) -> str:
        return _decode_entry(text, entries[text]) if text in entries else text

    def decode_text_field(_field_type: type, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError(f"Expected `str`, got `{type(value).__name__}`")
        return resolve_message(value)

    return _decode_json(data, value_type, decode_text_field)


def decode_without_messages[T](data: Buffer, value_type: type[T]) -> T:
    """Decode `data` as a `value_type` that has no `Text` field."""
    return _decode_json(data, value_type, None)


def _decode_json[T](data: Buffer, value_type: type[T], hook: Callable[[type, Any], str] | None) -> T:
    try:
        return msgspec.json.decode(data, type=value_type, dec_hook=hook)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise _create_decode_error(error) from error


def _decode_entry(text: str, entry: msgspec.Raw) -> str:
    """Return the message in `entry` if it is valid and its English text is `text`; otherwise return `text`."""
    max_size = _MAX_ENTRY_BASE_BYTES + _MAX_ENTRY_BYTES_PER_CHARACTER * len(text)
    with suppress(ValueError, RecursionError, msgspec.DecodeError):
        compact_entry = msgspec.json.format(entry, indent=-1)
        if len(compact_entry) <= max_size and (message := decode_text(msgspec.json.decode(compact_entry))) == text:
            return message
    return text


def _create_decode_error(cause: Exception) -> ExportError:
    return ExportError(
        Message("This is not a JSON bank or course as Anaume writes it, in UTF-8: {cause}", cause=str(cause))
    )
