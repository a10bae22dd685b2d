"""Whatever can be saved can be uploaded, and only a teacher's upload may be that large."""

import io
import re
import socket
import tracemalloc
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from sqlalchemy import func, select

from exporters import ExportError, export, json_bank
from generator.corrections import Correction
from lti_app.models import Course, ReviewStatus, StoredQuestion
from lti_app.services.authoring import archives
from lti_app.services.authoring.archive_files import decode_archive, encode_archive
from lti_app.web.rate_limits import MAX_UPLOAD_REQUEST_BYTES
from tests.support.banks import make_bank, make_question, make_questions_of_every_kind
from tests.support.server import LocalTeacher, Server


def create_archive(bank_count, question_count=10, feedback_length=10):
    content = archives.as_archived(make_question(feedback="x" * feedback_length), ReviewStatus.APPROVED)
    banks = [archives.ArchivedBank(f"第{index}課", (content,) * question_count) for index in range(bank_count)]
    return archives.Archive(banks)


def upload_archive(teacher, data):
    return teacher.post(f"{teacher.home}copy/upload", file=(io.BytesIO(data), "course.json"))


def send_headers(server, path, content_length, cookie):
    """Send only the headers of a POST to `path`, and return the status code of the response."""
    headers = f"Host: localhost\r\nCookie: anaume={cookie}\r\nExpect: 100-continue\r\nContent-Length: {content_length}"
    with socket.create_connection(("localhost", server.port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        return int(connection.recv(100).split()[1])


def test_only_a_teachers_upload_passes_the_limits_of_other_requests(tmp_path):
    with Server(tmp_path, "--workers=0") as server:
        teacher = LocalTeacher(server)
        data = encode_archive(create_archive(9)).ljust(90_000_000)  # padded, which keeps the test quick
        assert teacher.post(f"{teacher.home}copy/upload", {"file": data}).status_code == 200
        saved = teacher.browser.get(f"{teacher.home}copy/course.json").content
        assert [len(archived.questions) for archived in decode_archive(saved).banks] == [10] * 9

        home = urlsplit(teacher.home).path
        cookie = teacher.browser.cookies["anaume"]
        assert send_headers(server, f"{home}copy/upload", MAX_UPLOAD_REQUEST_BYTES, cookie) == 100
        assert send_headers(server, f"{home}copy/upload", MAX_UPLOAD_REQUEST_BYTES + 1, cookie) == 413
        assert send_headers(server, f"{home}copy/upload", len(data), "expired") == 413
        assert send_headers(server, "/courses/99/copy/upload", len(data), cookie) == 413
        assert send_headers(server, f"{home}preview", len(data), cookie) == 413


def test_saving_and_uploading_have_the_same_limit(teacher, create_browser, monkeypatch):
    upload_archive(teacher, encode_archive(create_archive(3)))
    url = f"{teacher.home}copy/course.json"
    data = teacher.client.get(url).data
    other_teacher = create_browser().launch(user="8", course="4")
    monkeypatch.setattr(json_bank, "MAX_FILE_BYTES", len(data))
    assert (teacher.client.get(url).status_code, upload_archive(other_teacher, data).status_code) == (200, 303)
    monkeypatch.setattr(json_bank, "MAX_FILE_BYTES", len(data) - 1)
    assert (teacher.client.get(url).status_code, upload_archive(other_teacher, data).status_code) == (422, 422)
    with pytest.raises(ExportError, match="at most"):
        export(make_bank(make_question(feedback="x" * len(data))), "json")


def test_the_nginx_example_lets_the_largest_upload_through():
    config = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    pattern, mebibytes = re.search(r"location ~ (\S+) \{\s+client_max_body_size (\d+)m;", config).groups()
    assert re.match(pattern, "/courses/1/copy/upload")
    assert int(mebibytes) * 2**20 >= MAX_UPLOAD_REQUEST_BYTES


def test_an_import_holds_one_bank_in_memory(teacher, database):
    data = encode_archive(create_archive(40, feedback_length=50_000))
    tracemalloc.start()
    try:
        archives.import_archive(database, database.get(Course, 1), decode_archive(data))
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert database.scalar(select(func.count(StoredQuestion.id))) == 400
    assert peak_bytes < len(data) / 3


@pytest.mark.storage
def test_an_interrupted_upload_is_completed_by_a_second_one(teacher, database):
    for bank_count in (2, 5):
        upload_archive(teacher, encode_archive(create_archive(bank_count)))
    assert database.scalar(select(func.count(StoredQuestion.id))) == 50


def test_a_fault_in_the_last_bank_adds_nothing(teacher, database):
    data = encode_archive(create_archive(3))
    start, _, end = data.rpartition("着ました".encode())
    assert upload_archive(teacher, start + "飲みました".encode() + end).status_code == 422
    assert upload_archive(teacher, b"").status_code == 422
    assert database.scalar(select(func.count(StoredQuestion.id))) == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_a_windows_editor_is_read(encoding):
    assert (
        json_bank.read_bank(export(make_questions_of_every_kind(), "json").decode().encode(encoding))
        == make_questions_of_every_kind()
    )


def test_a_correction_of_an_unnormalised_option_is_read_back():
    archive = replace(create_archive(0), corrections=(Correction("never", "か\u3099く"),))
    assert decode_archive(encode_archive(archive)).corrections == archive.corrections
