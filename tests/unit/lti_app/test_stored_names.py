"""Field and enum names are the storage format. msgspec ignores unknown fields, so a rename would silently lose data."""

from pathlib import Path

import sqlalchemy as sa
from msgspec import inspect

from lti_app.models import Base
from lti_app.models.base import DataclassJSON
from lti_app.services.authoring.archive_files import _CourseFile
from lti_app.services.authoring.archives import ArchivedBank

EXPECTED_FILE = Path(__file__).with_name("stored_names.txt")


def iter_json_names(path, type_info, visited):
    """Yield the fields of each structure under the first path that reaches it, and the values of each literal."""
    match type_info:
        case inspect.DataclassType() | inspect.StructType() if type_info.cls not in visited:
            visited.add(type_info.cls)
            yield f"{path}: {' '.join(sorted(field.encode_name for field in type_info.fields))}"
            for field in sorted(type_info.fields, key=lambda field: field.encode_name):
                yield from iter_json_names(f"{path}.{field.encode_name}", field.type, visited)
        case inspect.UnionType():
            for member in type_info.types:
                yield from iter_json_names(path, member, visited)
        case inspect.TupleType():
            for item in type_info.item_types:
                yield from iter_json_names(path, item, visited)
        case inspect.CollectionType():
            yield from iter_json_names(path, type_info.item_type, visited)
        case inspect.LiteralType():
            yield f"{path} = {' '.join(sorted(map(repr, type_info.values)))}"
        case inspect.EnumType():
            yield f"{path} = {' '.join(sorted(repr(member.value) for member in type_info.cls))}"


def iter_stored_names():
    visited = set()
    for name, table in sorted(Base.metadata.tables.items()):
        yield f"{name}: {' '.join(sorted(table.columns.keys()))}"
        for column_name, column in sorted(table.columns.items()):
            path = f"{name}.{column_name}"
            if isinstance(column.type, sa.Enum):
                yield f"{path} = {' '.join(sorted(column.type.enums))}"
            elif isinstance(column.type, DataclassJSON):
                yield from iter_json_names(path, inspect.type_info(column.type.dataclass), visited)
    yield from iter_json_names("course_file", inspect.type_info(_CourseFile), visited)
    yield from iter_json_names("course_file.banks", inspect.type_info(ArchivedBank), visited)


def test_stored_names_are_pinned():
    """A line may gain names. Removing or changing one needs a migration."""
    assert list(iter_stored_names()) == EXPECTED_FILE.read_text("utf-8").splitlines()
