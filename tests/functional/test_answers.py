"""The latest selection for each question wins, in any order of arrival."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import Engine, event

from lti_app.services.quizzes.answers import get_time_ms
from tests.support.classroom import Student, make_questions

pytestmark = pytest.mark.storage


def save_answer(student, option, chosen_at_ms):
    [(name, index)] = student.get_form_fields(option).items()
    fields = {"csrf_token": student.browser.csrf_token, name: index, f"chosen_at_{name}": chosen_at_ms}
    return student.client.post(student.form.get("data-save-url"), data=fields, headers={"Accept": "application/json"})


def submit_plain_form(student, *changed_options):
    """Post every field of the page as it was loaded, like a browser without JavaScript."""
    return student.client.post(
        student.form.action, data=dict(student.form.form_values()) | student.get_form_fields(*changed_options)
    )


def get_checked_options(student):
    return [label.text_content() for label in student.page.xpath("//label[input/@checked]")]


def test_plain_submit_from_a_stale_page_keeps_later_answers(publish_quiz, create_browser):
    item = publish_quiz(make_questions(4))
    phone = Student(create_browser(), item).start()
    phone.choose("あ1", "あ2", "あ3")
    stale_tab = Student(create_browser(), item).start()
    phone.choose("正1", "正2", "い3", "正4")
    assert submit_plain_form(stale_tab, "正3").status_code == 303
    assert "4 / 4" in phone.text


def test_saves_commute_and_are_idempotent(publish_quiz, create_browser):
    student = Student(create_browser(), publish_quiz(make_questions(6))).start()
    start_ms = get_time_ms() - 60_000
    selections = [("あ", start_ms), ("い", start_ms + 1), ("正", start_ms + 2)]
    for number, permutation in enumerate(itertools.permutations(selections), start=1):
        for prefix, chosen_at_ms in (*permutation, permutation[0]):
            assert save_answer(student, f"{prefix}{number}", chosen_at_ms).status_code == 200
    assert get_checked_options(student) == [f"正{number}" for number in range(1, 7)]


def test_concurrent_saves_keep_the_latest_selection(publish_quiz, create_browser):
    item = publish_quiz()
    tabs = [Student(create_browser(), item).start() for _ in range(4)]
    start_ms = get_time_ms()
    with ThreadPoolExecutor(4) as pool:
        responses = pool.map(save_answer, tabs, ["正1", "あ1", "い1", "う1"], range(start_ms, start_ms - 4, -1))
    assert [response.status_code for response in responses] == [200] * 4
    assert get_checked_options(tabs[0]) == ["正1"]


def test_a_stale_save_returns_the_stored_answers(publish_quiz, create_browser):
    student = Student(create_browser(), publish_quiz()).start()
    student.choose("正1", "う2")
    stored_answers = save_answer(student, "あ1", get_time_ms() - 60_000).json["answers"]
    assert {name: str(answer["index"]) for name, answer in stored_answers.items()} == student.get_form_fields(
        "正1", "う2"
    )


@pytest.mark.parametrize("timestamp", [10**30, -(10**30), "NaN", "", "9" * 5000], ids=lambda value: str(value)[:6])
def test_an_invalid_timestamp_neither_loses_nor_locks_the_answer(publish_quiz, create_browser, timestamp):
    student = Student(create_browser(), publish_quiz()).start()
    assert save_answer(student, "あ1", timestamp).status_code == 200
    assert get_checked_options(student) == ["あ1"]
    save_answer(student, "正1", get_time_ms())
    assert get_checked_options(student) == ["正1"]


def test_the_storage_key_is_unique_per_student_and_attempt(publish_quiz, create_browser):
    item = publish_quiz(attempts=2)
    student = Student(create_browser(), item).start()
    first_key = student.form.get("data-storage-key")
    assert Student(create_browser(), item).start().form.get("data-storage-key") == first_key
    student.submit("正1")
    other_forms = student.start().form, Student(create_browser(), item, "22").start().form
    assert len({first_key, *(form.get("data-storage-key") for form in other_forms)}) == 3


def test_a_save_takes_four_statements(publish_quiz, create_browser):
    student = Student(create_browser(), publish_quiz(make_questions(8))).start()
    statements = []

    def record_statement(_connection, _cursor, statement, *_):
        statements.append(statement.split()[0])

    event.listen(Engine, "before_cursor_execute", record_statement)
    try:
        save_answer(student, "正1", get_time_ms())
    finally:
        event.remove(Engine, "before_cursor_execute", record_statement)
    assert statements == ["SELECT", "UPDATE", "SELECT", "INSERT"]
