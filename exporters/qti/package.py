"""An IMS content package: a zip with a manifest."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from exporters.xml import Element, add_element, create_element, to_bytes

CONTENT_PACKAGING = "http://www.imsglobal.org/xsd/imscp_v1p1"


class Package:
    def __init__(self, identifier: str, schema: str, version: str, namespace: str = CONTENT_PACKAGING) -> None:
        self._file = io.BytesIO()
        self._archive = zipfile.ZipFile(self._file, "w")
        self.manifest = create_element("manifest", xmlns=namespace, identifier=identifier)
        metadata = add_element(self.manifest, "metadata")
        add_element(metadata, "schema", schema)
        add_element(metadata, "schemaversion", version)
        add_element(self.manifest, "organizations")
        self._resources = add_element(self.manifest, "resources")

    @contextmanager
    def open_resource(
        self, identifier: str, resource_type: str, path: str, dependencies: Iterable[str] = ()
    ) -> Iterator[IO[bytes]]:
        """List a file in the manifest, and open it for writing."""
        resource = add_element(self._resources, "resource", identifier=identifier, type=resource_type, href=path)
        add_element(resource, "file", href=path)
        for dependency in dependencies:
            add_element(resource, "dependency", identifierref=dependency)
        with self._open_member(path) as file:
            yield file

    def add_xml_resource(
        self, identifier: str, resource_type: str, path: str, root: Element, dependencies: Iterable[str] = ()
    ) -> None:
        with self.open_resource(identifier, resource_type, path, dependencies) as file:
            file.write(to_bytes(root))

    def close(self) -> bytes:
        with self._archive, self._open_member("imsmanifest.xml") as file:
            file.write(to_bytes(self.manifest))
        return self._file.getvalue()

    def _open_member(self, path: str) -> IO[bytes]:
        member = zipfile.ZipInfo(path)  # dated 1980, so that the output is deterministic
        member.compress_type = zipfile.ZIP_DEFLATED
        member.create_system = 3  # Unix
        member.external_attr = 0o644 << 16
        return self._archive.open(member, "w")
