"""QTI 2.1, which has neither ruby nor underline: both are spans styled by a stylesheet."""

from exporters.qti import common
from exporters.qti.package import Package
from exporters.xml import Element, add_element
from generator.model import Bank, Ruby

_STYLES = """\
.ruby { display: ruby; }
.rt { display: ruby-text; font-size: 50%; }
.rp { display: none; }
.underline { text-decoration: underline; }
.underline strong { font-weight: inherit; }
"""


def _add_ruby(parent: Element, ruby: Ruby) -> None:
    """Add `ruby` as nested spans. Without the stylesheet, they are displayed as 漢(かん)."""
    span = add_element(parent, "span", ruby.base, **{"class": "ruby"})
    for role, text in (("rp", "("), ("rt", ruby.reading), ("rp", ")")):
        add_element(span, "span", text, **{"class": role})


def _add_underline(parent: Element) -> Element:
    """Add an underlined span. Without the stylesheet it is bold, so the question can still be answered."""
    return add_element(add_element(parent, "span", **{"class": "underline"}), "strong")


_VERSION = common.Version(
    name="v2p1",
    namespace="http://www.imsglobal.org/xsd/imsqti_v2p1",
    # Canvas treats a package as 1.2 unless its schema contains "QTIv2.".
    create_package=lambda identifier: Package(identifier, "QTIv2.1 Package", "1.0.0"),
    styles=_STYLES,
    add_ruby=_add_ruby,
    add_underline=_add_underline,
)


def write_qti21(bank: Bank) -> bytes:
    return common.write_package(bank, _VERSION)
