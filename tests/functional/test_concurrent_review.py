"""Two teachers, or two tabs, that act on the same question."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from lti_app.services.authoring import regeneration
from tests.support.banks import make_question
from tests.support.classroom import make_questions, read_picker_form

pytestmark = pytest.mark.storage

ROUND_COUNT = 10


@pytest.fixture
def colleague(create_browser):
    return create_browser().launch(user="8")


def post_concurrently(*requests):
    """Post each (browser, url, fields) of `requests` at the same time, and return the status codes in order."""
    barrier = Barrier(len(requests))

    def post_request(request):
        sender, url, fields = request
        barrier.wait()
        return sender.post(url, **fields).status_code

    with ThreadPoolExecutor(len(requests)) as executor:
        return list(executor.map(post_request, requests))


def test_no_change_from_an_older_page_reverts_a_verdict(teacher, colleague, database, load_question):
    bank = teacher.create_bank(database)
    teacher.post_action(bank, 1, "verdict", verdict="rejected")
    for action, fields in [
        ("swap", {"option": "着ました"}),
        ("type", {"option": "着ました", "text": "見ました"}),
        ("also-right", {"option": "着ました"}),
        ("ban", {"option": "着ました"}),
        ("rewrite", {"source": "お茶を【飲む】。"}),
        ("verdict", {"verdict": "pending"}),
    ]:
        assert colleague.post(f"{bank}/questions/1/1/{action}", **fields).status_code == 409, action
    assert (load_question(1).verdict, load_question(1).content) == ("rejected", make_question())


def test_undo_approve_all_and_a_ban_increment_the_revision(teacher, colleague, database, load_question):
    bank = teacher.create_bank(database, make_question(), make_question(id="q2"))
    for path, fields in [
        ("approve", {"seen": "1:1"}),
        ("undo", {}),
        ("questions/2/1/ban", {"option": "飲みました"}),
    ]:
        stale_url = f"{bank}/questions/1/{load_question(1).revision}/swap"
        assert teacher.post(f"{bank}/{path}", **fields).status_code == 303
        assert colleague.post(stale_url, option="着ました").status_code == 409, path


def test_one_of_two_simultaneous_verdicts_is_refused(teacher, colleague, database, load_question):
    bank = teacher.create_bank(database, *make_questions(ROUND_COUNT))
    for question_id in range(1, ROUND_COUNT + 1):
        url = f"{bank}/questions/{question_id}/1/verdict"
        statuses = post_concurrently((teacher, url, {"verdict": "approved"}), (colleague, url, {"verdict": "rejected"}))
        assert (statuses, load_question(question_id).verdict) in (([303, 409], "approved"), ([409, 303], "rejected"))


def test_one_of_a_simultaneous_undo_and_verdict_is_refused(teacher, colleague, database, load_question):
    bank = teacher.create_bank(database, *make_questions(ROUND_COUNT))
    for question_id in range(1, ROUND_COUNT + 1):
        teacher.approve(bank, question_id)
        statuses = post_concurrently(
            (teacher, f"{bank}/undo", {}),
            (colleague, f"{bank}/questions/{question_id}/2/verdict", {"verdict": "rejected"}),
        )
        assert (statuses, load_question(question_id).verdict) in (([303, 409], "pending"), ([409, 303], "rejected"))


def test_simultaneous_moves_both_count_and_invalidate_no_verdict(teacher, colleague, database, load_question):
    bank = teacher.create_bank(database, *make_questions(ROUND_COUNT + 1))
    move = f"{bank}/questions/1/move", {"to": "later"}
    for _ in range(ROUND_COUNT // 2):
        assert post_concurrently((teacher, *move), (colleague, *move)) == [303, 303]
    assert sorted(load_question(question_id).position for question_id in range(2, ROUND_COUNT + 2)) == list(
        range(ROUND_COUNT)
    )
    assert load_question(1).position == ROUND_COUNT
    assert colleague.post(f"{bank}/questions/1/1/verdict", verdict="approved").status_code == 303


def test_undoing_a_verdict_keeps_the_order(teacher, colleague, database):
    bank = teacher.create_bank(database, *make_questions(4))
    teacher.approve(bank, 4)
    colleague.post(f"{bank}/questions/1/move", to="later")
    assert teacher.post(f"{bank}/undo").status_code == 303
    card_ids = teacher.get_page(f"{bank}?order=quiz").xpath("//article/@id")
    assert card_ids == [f"question-{question_id}" for question_id in (2, 1, 3, 4)]


def test_undo_from_an_older_page_reverts_nothing(teacher, database, load_question):
    bank = teacher.create_bank(database, *make_questions(2))
    teacher.approve(bank, 1)
    action_id = teacher.get_page(bank).get_element_by_id("undo-action").value
    teacher.post_action(bank, 2, "verdict", verdict="rejected")
    assert teacher.post(f"{bank}/undo", action_id=action_id).status_code == 409
    assert [load_question(question_id).verdict for question_id in (1, 2)] == ["approved", "rejected"]


def test_approving_again_does_not_make_a_question_new(teacher, colleague, database):
    bank = teacher.create_bank(database)
    teacher.approve(bank, 1)
    teacher.download(bank, format="moodle")
    form = read_picker_form(teacher)
    versions = form.xpath(".//*[@name='question']/@value")
    colleague.post_action(bank, 1, "verdict", verdict="pending")
    colleague.approve(bank, 1)
    assert "downloaded before" in teacher.post(f"{bank}/downloads", new="moodle").text
    assert teacher.post(form.action, question=versions).status_code == 200

    form = read_picker_form(teacher)
    colleague.post_action(bank, 1, "swap", option="着ました")
    colleague.approve(bank, 1)
    assert "has changed" in teacher.post(form.action, question=versions).text


def test_a_question_that_was_rejected_after_the_picker_opened_is_not_published(teacher, colleague, database):
    bank = teacher.create_bank(database)
    teacher.approve(bank, 1)
    form = read_picker_form(teacher)
    colleague.post_action(bank, 1, "verdict", verdict="rejected")
    response = teacher.post(form.action, question=form.xpath(".//*[@name='question']/@value"))
    assert (response.status_code, "no longer approved" in response.text) == (409, True)


def test_verdicts_during_a_check_do_not_use_up_its_attempts(teacher, database, run_queued_jobs, load_question):
    bank = teacher.submit_text("意見を【統一】する。", kind="reading")
    run_queued_jobs()
    teacher.post_action(bank, 1, "type", option=load_question(1).content.distractors[0].text, text="とうし")
    for verdict in ("rejected", "pending", "rejected", "pending"):
        in_progress = regeneration.start_work(database, 1)
        teacher.post_action(bank, 1, "verdict", verdict=verdict)
        regeneration.finish_work(database, in_progress, in_progress.content, None)
    run_queued_jobs()
    assert (load_question(1).is_waiting, load_question(1).content.warning_messages) == (False, [])
