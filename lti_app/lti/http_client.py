"""Sends all of Anaume's HTTP requests, with limits on time and size and without following redirects."""

import time
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Any

import msgspec
import requests
import urllib3
from werkzeug.http import parse_date

from generator.messages import Message
from lti_app.errors import LmsError, LmsPageError
from lti_app.urls import get_origin, redact_url

TIMEOUT = 10.0  # seconds
MAX_RESPONSE_BYTES = 5_000_000


@dataclass(frozen=True)
class HttpResponse:
    redacted_url: str
    body: bytes
    next_page: str | None
    date: datetime | None  # the Date header

    def as_json[T](self, response_type: type[T]) -> T:
        """Decode the body as `response_type`. The content type is ignored, because Moodle serves JSON as text/html."""
        try:
            return msgspec.json.decode(self.body, type=response_type, strict=False)
        except msgspec.ValidationError as error:
            raise LmsError(
                Message(
                    "The LMS's response from {url} does not match the LTI schema ({detail}).",
                    url=self.redacted_url,
                    detail=str(error)[:200],
                )
            ) from error
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise LmsError(
                Message("The LMS's response from {url} is not valid JSON.", url=self.redacted_url)
            ) from error


def send_request(method: str, url: str, headers: dict[str, str] | None = None, **request_options: Any) -> HttpResponse:
    deadline = time.monotonic() + TIMEOUT
    body = bytearray()
    headers = {"User-Agent": "Anaume", "Accept": "application/json"} | (headers or {})
    try:
        with requests.request(
            method, url, headers=headers, timeout=TIMEOUT, allow_redirects=False, stream=True, **request_options
        ) as response:
            while chunk := response.raw.read1(65536, decode_content=True):
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    raise LmsError(
                        Message(
                            "The LMS's response from {url} exceeds the limit of {limit:,} bytes.",
                            url=redact_url(url),
                            limit=MAX_RESPONSE_BYTES,
                        )
                    )
                if time.monotonic() > deadline:
                    raise _build_timeout_error(url)
    except (requests.Timeout, urllib3.exceptions.ReadTimeoutError) as error:
        raise _build_timeout_error(url) from error
    except requests.exceptions.SSLError as error:
        raise LmsError(
            Message(
                "The TLS connection to the LMS at {origin} failed. Ask your admin to check its certificate.",
                origin=get_origin(url),
            )
        ) from error
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        raise LmsError(Message("The LMS at {origin} does not answer.", origin=get_origin(url))) from error
    if not HTTPStatus.OK <= response.status_code < HTTPStatus.MULTIPLE_CHOICES:
        raise _build_status_error(response.status_code, bytes(body))
    next_page = response.links.get("next", {}).get("url")
    return HttpResponse(redact_url(url), bytes(body), next_page, parse_date(response.headers.get("Date")))


def _build_status_error(status: int, body: bytes) -> LmsError:
    message = Message("The LMS answered with status {status}.", status=status)
    excerpt = " ".join(body[:300].decode(errors="replace").split())
    if excerpt.startswith("<"):
        return LmsPageError(message, status)
    return LmsError(message, status, "" if excerpt in ("[]", "{}") else excerpt)


def _build_timeout_error(url: str) -> LmsError:
    seconds = f"{TIMEOUT:g}"
    return LmsError(
        Message(
            "The request to the LMS at {url} exceeded the timeout of {seconds} seconds.",
            url=redact_url(url),
            seconds=seconds,
        )
    )
