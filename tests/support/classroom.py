"""A published quiz, and students who take it."""

import re
from datetime import UTC, datetime, timedelta

from lxml import html

from generator.model import Choice
from tests.support.banks import make_question
from tests.support.lms import STUDENT


def make_questions(count=3):
    """Return `count` questions. The key of question 2 is 正2, and its distractors are あ2, い2 and う2."""
    return [
        make_question(
            id=f"n{number}",
            before=f"第{number}文の",
            answer=f"正{number}",
            feedback=f"meaning {number}",
            distractors=tuple(Choice(f"{kana}{number}", feedback=f"why not {kana}") for kana in "あいう"),
        )
        for number in range(1, count + 1)
    ]


def format_time_from_now(**duration):
    return (datetime.now(UTC) + timedelta(**duration)).strftime("%Y-%m-%dT%H:%M:%S")


def post_confirmed(teacher, url, **fields):
    """Post a quiz's settings or a student's extension, and confirm the change if the server asks."""
    response = teacher.post(url, **fields)
    if response.status_code == 409:
        [token] = html.fromstring(response.text).xpath("//button[@name='confirmed']/@value")
        response = teacher.post(url, **fields, confirmed=token)
    assert response.status_code == 303, response.text
    return response


def can_see_keys(student):
    """Return whether the HTML of the first attempt has feedback of `make_questions` or a per-question result."""
    source = student.client.get(f"{student.url}?attempt=1").text
    return re.search(r'meaning \d|why not|class="answer (right|wrong)|✓|✗|>(Right|Wrong)<', source) is not None


def read_picker_form(teacher, accept_type="ltiResourceLink", **launch):
    """Launch the picker for the item type `accept_type`, and return the form of the course's latest bank."""
    picker = teacher.get_page(teacher.finish_launch(teacher.start_launch(accept_type=accept_type, **launch)).location)
    return teacher.get_page(picker.xpath("//a[text()='Choose']/@href")[0]).forms[0]


def pick_questions(teacher, accept_type="ltiResourceLink", launch=None, **fields):
    """Submit the picker's form with all questions selected, and return the content item that the LMS receives."""
    form = read_picker_form(teacher, accept_type, **launch or {})
    response = teacher.post(form.action, **{"question": form.xpath(".//*[@name='question']/@value")} | fields)
    assert response.status_code == 200, response.text
    [item] = teacher.lms.decode_content_items(html.fromstring(response.text).forms[0].fields["JWT"])
    return item


class Student:
    """A learner who launches the content item `item` in `browser`."""

    def __init__(self, browser, item, user="21", **launch):
        self.browser = browser
        self.client = browser.client
        form = browser.start_launch(user=user, roles=[STUDENT], item=item, **launch)
        self.launch_response = browser.finish_launch(form)
        self.url = self.launch_response.location

    @property
    def page(self):
        return self.browser.get_page(self.url)

    @property
    def text(self):
        return " ".join(self.page.text_content().split())

    def start(self):
        """Start an attempt unless one is in progress, and keep its form in `self.form`."""
        form = self.page.forms[0]
        self.browser.csrf_token = form.fields["csrf_token"]
        if form.get("id") != "attempt":
            self.browser.post(form.action)
        self.form = self.page.forms[0]
        return self

    def get_form_fields(self, *options):
        radios = {label.text_content(): label.find("input") for label in self.form.iter("label")}
        return {radios[option].name: radios[option].get("value") for option in options}

    def choose(self, *options):
        return self.browser.post(self.form.get("data-save-url"), **self.get_form_fields(*options))

    def submit(self, *options):
        return self.browser.post(self.form.action, **self.get_form_fields(*options))

    def complete_attempt(self, *options):
        self.start().submit(*options)
        return self
