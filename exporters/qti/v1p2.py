"""A QTI 1.2 package that Canvas imports as a quiz, or as a question bank only."""

from collections.abc import Iterator
from itertools import chain

from exporters.items import Item, get_bank_id, group_into_items
from exporters.qti import v1p2_items
from exporters.qti.package import Package
from exporters.validation import create_export_error
from exporters.xml import Element, add_element, create_element, write_streamed
from generator.messages import Message
from generator.model import Bank

_QTI_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_CANVAS_NAMESPACE = "http://canvas.instructure.com/xsd/cccv1p0"
_QUESTIONS_RESOURCE_TYPE = "imsqti_xmlv1p2"
_SETTINGS_RESOURCE_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_MAX_STEM_LENGTH = 16_384  # Canvas replaces a longer stem by a "too long" message


def write_quiz(bank: Bank) -> bytes:
    ident = f"quiz_{get_bank_id(bank)}"
    package = _create_package(ident)
    ancestors = [
        create_element("assessment", ident=ident, title=bank.title),
        create_element("section", ident="root_section"),
    ]
    with package.open_resource(ident, _QUESTIONS_RESOURCE_TYPE, f"{ident}/{ident}.xml", [f"{ident}_meta"]) as file:
        write_streamed(
            file, [create_element("questestinterop", xmlns=_QTI_NAMESPACE), *ancestors], _iter_item_elements(bank)
        )
    # Canvas drops the settings unless their directory and identifier are the assessment's.
    package.add_xml_resource(
        f"{ident}_meta", _SETTINGS_RESOURCE_TYPE, f"{ident}/assessment_meta.xml", _build_settings(ident, bank)
    )
    return package.close()


def write_bank(bank: Bank) -> bytes:
    ident = f"bank_{get_bank_id(bank)}"
    package = _create_package(ident)
    ancestors = [create_element("questestinterop", xmlns=_QTI_NAMESPACE), create_element("objectbank", ident=ident)]
    with package.open_resource(ident, _QUESTIONS_RESOURCE_TYPE, f"{ident}/{ident}.xml") as file:
        write_streamed(
            file, ancestors, chain([v1p2_items.build_metadata(bank_title=bank.title)], _iter_item_elements(bank))
        )
    return package.close()


def _create_package(ident: str) -> Package:
    return Package(f"{ident}_manifest", "IMS Content", "1.1.3")


def _build_settings(ident: str, bank: Bank) -> Element:
    quiz = create_element("quiz", xmlns=_CANVAS_NAMESPACE, identifier=ident)
    add_element(quiz, "title", bank.title)
    add_element(quiz, "shuffle_answers", "true")
    add_element(quiz, "quiz_type", "assignment")
    add_element(quiz, "points_possible", str(len(bank.questions)))
    return quiz


def _has_single_answers(item: Item) -> bool:
    """Return whether each gap of `item` has one correct option, as a drop-down requires."""
    return not any(question.also_accepted for question in item.questions)


def _iter_item_elements(bank: Bank) -> Iterator[Element]:
    for item in group_into_items(bank, can_combine=_has_single_answers):
        stem = v1p2_items.render_stem(item)
        if len(stem) > _MAX_STEM_LENGTH:
            problem = Message(
                "Its stem has {length:,} characters with its furigana's markup, and Canvas takes {limit:,}. "
                "Split the passage, or use less furigana.",
                length=len(stem),
                limit=_MAX_STEM_LENGTH,
            )
            raise create_export_error(bank, item.questions[0], problem)
        if item.has_several_gaps:
            yield v1p2_items.build_drop_downs(item, stem)
        else:
            yield v1p2_items.build_multiple_choice(item, stem)
