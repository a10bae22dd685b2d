"""Moodle XML."""

import io
from collections.abc import Iterator

from lxml import etree

from exporters import feedback, html
from exporters.items import Item, group_into_items
from exporters.moodle import cloze
from exporters.moodle.categories import escape_name, get_category, get_tags
from exporters.xml import Element, add_element, create_element, write_streamed
from generator.model import Bank, Question


def write_moodle_xml(bank: Bank) -> bytes:
    file = io.BytesIO()
    write_streamed(file, [create_element("quiz")], _iter_question_elements(bank))
    return file.getvalue()


def _iter_question_elements(bank: Bank) -> Iterator[Element]:
    current_category = None
    for item in group_into_items(bank):
        if (category := get_category(bank, item)) != current_category:
            current_category = category
            category_element = create_element("question", type="category")
            _add_text(add_element(category_element, "category"), category)
            yield category_element
        yield _build_question_element(item)


def _build_question_element(item: Item) -> Element:
    question = create_element("question", type="cloze" if item.has_several_gaps else "multichoice")
    _add_text(add_element(question, "name"), escape_name(item.name))
    stem = cloze.format_cloze_text(item) if item.has_several_gaps else html.render_stem(item)
    _add_html(question, "questiontext", stem)
    _add_html(question, "generalfeedback", html.render_paragraphs(feedback.format_general_feedback(item)))
    add_element(question, "idnumber", item.id)
    if not item.has_several_gaps:
        _add_answers(question, item.questions[0])
    tag_list = add_element(question, "tags")
    for tag in get_tags(item):
        add_element(tag_list, "tag/text", tag)
    return question


def _add_answers(parent: Element, question: Question) -> None:
    add_element(parent, "single", "true")
    add_element(parent, "shuffleanswers", "true")
    add_element(parent, "answernumbering", "123")
    add_element(parent, "showstandardinstruction", "0")
    for option in question.options:
        fraction = "100" if question.is_right(option) else "0"
        answer = _add_html(parent, "answer", html.render_segments(option.segments), fraction=fraction)
        _add_html(answer, "feedback", html.render_phrase(feedback.format_option_feedback(question, option)))


def _add_html(parent: Element, tag: str, content: str, **attributes: str) -> Element:
    field = add_element(parent, tag, **attributes, format="html")
    _add_text(field, content)
    return field


def _add_text(parent: Element, text: str) -> None:
    """Add `text` as CDATA. Otherwise Moodle's parser drops a single space between entities, as in &gt; &lt;."""
    add_element(parent, "text").text = etree.CDATA(text)
