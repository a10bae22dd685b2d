"""Helpers for building and writing XML with lxml.

Elements are built without a namespace, and the root declares the default one in an `xmlns` attribute. A subtree can
therefore be written separately, and a large file is never one tree in memory.
"""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import IO

from lxml import etree

Element = etree._Element


def create_element(tag: str, /, **attributes: str) -> Element:
    return etree.Element(tag, attributes)


def add_element(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Append a new chain of elements such as `a/b/c`. The last gets the text and attributes, and is returned."""
    while "/" in path:
        tag, _, path = path.partition("/")
        parent = etree.SubElement(parent, tag)
    child = etree.SubElement(parent, path, attributes or None)
    if text:
        child.text = text
    return child


def to_bytes(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def write_streamed(file: IO[bytes], ancestors: Sequence[Element], children: Iterable[Element]) -> None:
    """Write a document of nested `ancestors`, outermost first, with `children` inside the innermost."""
    with etree.xmlfile(file, encoding="UTF-8") as document, ExitStack() as stack:
        document.write_declaration()
        for ancestor in ancestors:
            stack.enter_context(document.element(ancestor.tag, ancestor.attrib))
        for child in children:
            document.write("\n", child)
