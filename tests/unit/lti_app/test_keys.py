import time

import jwt

from lti_app import keys
from lti_app.settings import Settings


def get_key_ids(settings):
    """Return the id of the signing key, and the ids of all published keys."""
    token = keys.sign_claims(settings, {})
    public_keys = {key["kid"]: key for key in keys.get_public_keys(settings)}
    signing_id = jwt.get_unverified_header(token)["kid"]
    jwt.decode(token, jwt.PyJWK(public_keys[signing_id]), options={"verify_iat": False})
    return signing_id, set(public_keys)


def test_a_new_key_is_published_before_it_signs_and_the_old_key_expires_later(tmp_path, monkeypatch):
    settings = Settings(home=tmp_path)
    start = time.time()
    old_id, _ = get_key_ids(settings)
    keys.rotate_key(settings, immediately=False)
    [new_id] = get_key_ids(settings)[1] - {old_id}
    for hours, expected in (
        (0, (old_id, {old_id, new_id})),
        (2, (new_id, {old_id, new_id})),
        (8 * 24, (new_id, {new_id})),
    ):
        monkeypatch.setattr(time, "time", lambda hours=hours: start + hours * 3600)
        assert get_key_ids(settings) == expected
    assert [path.stat().st_mode & 0o077 for path in tmp_path.glob("*.pem")] == [0]


def test_immediate_rotation_revokes_all_previous_keys(tmp_path):
    settings = Settings(home=tmp_path)
    keys.rotate_key(settings, immediately=False)
    _, previous_ids = get_key_ids(settings)
    keys.rotate_key(settings, immediately=True)
    signing_id, public_keys = get_key_ids(settings)
    assert public_keys == {signing_id}
    assert signing_id not in previous_ids
