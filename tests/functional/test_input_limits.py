"""Input past a limit is refused by a process with limited memory and CPU time."""

import io
import resource
import socket
import subprocess
import sys
import zipfile

import psutil
import pytest
import requests

from tests.support.server import LocalTeacher, Server, build_environment

MAX_MEMORY_BYTES = 600_000_000
MAX_CPU_SECONDS = 8


def build_zip_bomb():
    data = io.BytesIO()
    with (
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        for _ in range(700):
            member.write(bytes(10**6))
    return data.getvalue()


OVERSIZED_FILES = {
    "large.txt": (lambda: bytes(21_000_000), "too large"),
    "bomb.docx": (build_zip_bomb, "Unpacked"),
    "long.txt": (lambda: "水を飲む。\n".encode() * 100_000, "too long"),
    "lines.txt": (lambda: "水。\n".encode() * 20_000, "limit"),
    "sentence.txt": (lambda: ("とても" * 90_000 + "【高い】。").encode(), "200"),
}


def set_resource_limits():
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


@pytest.mark.parametrize("file_name", OVERSIZED_FILES)
def test_the_command_refuses_an_oversized_file(tmp_path, file_name):
    build_content, expected_error = OVERSIZED_FILES[file_name]
    (tmp_path / file_name).write_bytes(build_content())
    command = [sys.executable, "-m", "lti_app", "generate", tmp_path / file_name]
    result = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=set_resource_limits,
        env=build_environment(tmp_path, OPENBLAS_NUM_THREADS="1"),
    )
    assert (expected_error in result.stderr, "Traceback" in result.stderr, result.returncode >= 0) == (
        True,
        False,
        True,
    )


def test_the_server_refuses_oversized_files_and_requests(tmp_path):
    with Server(tmp_path, "--workers=0") as server:
        teacher = LocalTeacher(server)
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + MAX_MEMORY_BYTES,) * 2)
        process.rlimit(psutil.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + MAX_CPU_SECONDS,) * 2)
        for file_name, (build_content, expected_error) in OVERSIZED_FILES.items():
            assert (
                expected_error in teacher.post(f"{teacher.home}preview", {"file": (file_name, build_content())}).text
            ), file_name
        assert teacher.post(f"{teacher.home}preview", {"file": bytes(41_000_000)}).status_code == 413
        assert requests.post(f"{server.url}/lti/launch", {"id_token": "x" * 300_000}).status_code == 413
        with socket.create_connection(("localhost", server.port)) as connection:
            connection.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10000000000\r\n\r\n")
            assert b" 413 " in connection.recv(100)
