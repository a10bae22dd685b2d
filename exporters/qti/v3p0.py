"""QTI 3.0: the structure of 2.1 with other element names, and with native ruby."""

import re
from functools import cache

from exporters.qti import common
from exporters.qti.package import Package
from exporters.xml import Element, add_element, create_element
from generator.model import Bank, Ruby

_HTML_TAGS = {"p", "br", "span", "ruby", "rb", "rp", "rt"}


def _add_ruby(parent: Element, ruby: Ruby) -> None:
    ruby_element = add_element(parent, "ruby")
    for tag, text in (("rb", ruby.base), ("rp", "("), ("rt", ruby.reading), ("rp", ")")):
        add_element(ruby_element, tag, text)


def _convert_to_qti3(root: Element) -> Element:
    """Convert the QTI 2.1 tree `root` to 3.0 in place, and return it."""
    for modal_feedback in root.iterfind("modalFeedback"):
        body = create_element("contentBody")
        body.extend(list(modal_feedback))
        modal_feedback.append(body)
    for element in root.iter():
        if element.tag not in _HTML_TAGS:
            attributes = [(_to_kebab_case(name), value) for name, value in element.items()]
            element.tag = f"qti-{_to_kebab_case(element.tag)}"
            element.attrib.clear()
            element.attrib.update(attributes)
    return root


@cache
def _to_kebab_case(name: str) -> str:
    return name if name.startswith("{") else re.sub("[A-Z]", r"-\g<0>", name).lower()


_VERSION = common.Version(
    name="v3p0",
    namespace="http://www.imsglobal.org/xsd/imsqtiasi_v3p0",
    create_package=lambda identifier: Package(
        identifier, "QTI Package", "3.0.0", "http://www.imsglobal.org/xsd/qti/qtiv3p0/imscp_v1p1"
    ),
    styles=".qti-underline { text-decoration: underline; }\n",
    add_ruby=_add_ruby,
    add_underline=lambda parent: add_element(parent, "span", **{"class": "qti-underline"}),  # the standard's own class
    convert_tree=_convert_to_qti3,
)


def write_qti3(bank: Bank) -> bytes:
    return common.write_package(bank, _VERSION)
