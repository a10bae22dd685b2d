"""Moodle's Cloze question type, whose text embeds the options."""

from exporters import feedback, html
from exporters.items import Item
from generator.model import Question

# Moodle decodes an option's entities once, and then drops a backslash before # or }, so a backslash is encoded twice.
# From Moodle 5.1 on, a # starts the feedback unless it directly follows a bare &.
_OPTION_ESCAPES = str.maketrans(
    {"&": "&amp;", "\\": "&amp;&#35;92;", "~": "&#126;", "#": "&#35;", "{": "&#123;", "}": "&#125;"}
)


def format_cloze_text(item: Item) -> str:
    if item.suits_drop_downs:
        return html.render_stem_with_controls(
            item, [_format_subquestion(question, "MCS") for question in item.questions], "{"
        )
    option_lists = (
        f"<div>({number}) {_format_subquestion(question, 'MCHS')}</div>"
        for number, question in enumerate(item.questions, start=1)
    )
    return html.render_stem_with_controls(item, [], "{") + "".join(option_lists)


def _format_subquestion(question: Question, layout: str) -> str:
    options = []
    for option in question.options:
        # The span around each option also keeps a leading = or % from being read as a weight.
        option_html = html.render_segments(option.segments).translate(_OPTION_ESCAPES)
        feedback_html = html.render_phrase(feedback.format_option_feedback(question, option)).translate(_OPTION_ESCAPES)
        prefix = "=" if question.is_right(option) else ""
        suffix = f"#{feedback_html}" if feedback_html else ""
        options.append(prefix + option_html + suffix)
    return f"{{1:{layout}:{'~'.join(options)}}}"
