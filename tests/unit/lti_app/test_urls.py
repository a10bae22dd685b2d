import pytest

from lti_app.urls import redact_url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://lms.example/config?registration_token=secret", "https://lms.example/config"),
        ("https://lms.example:8443/results;jsessionid=secret#secret", "https://lms.example:8443/results"),
        ("https://user:secret@lms.example/", ""),
    ],
)
def test_a_url_in_an_error_message_has_no_secret(url, expected):
    assert redact_url(url) == expected
