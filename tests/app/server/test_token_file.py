import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kindof.app.server.access import OWNER, Unshared
from kindof.app.server.token_file import TokenFile
from kindof.engine.errors import KindofError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")


@pytest.fixture
def token_file(tmp_path):
    token_file = TokenFile(tmp_path / "state")
    token_file.prepare(reset=False)
    return token_file


@posix_only
def test_the_token_is_private_whatever_the_umask(tmp_path):
    token_file = TokenFile(tmp_path / "state")
    umask = os.umask(0)
    try:
        token_file.prepare(reset=False)
    finally:
        os.umask(umask)
    assert stat.S_IMODE(token_file.path.stat().st_mode) == 0o600
    assert stat.S_IMODE(token_file.path.parent.stat().st_mode) == 0o700


def test_servers_that_start_together_agree_on_the_token(tmp_path):
    def start(_):
        token_file = TokenFile(tmp_path / "state")
        token_file.prepare(reset=False)
        return token_file.read()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text(""), "is damaged"),
        (lambda path: path.write_bytes(b"\xff" * 64), "is damaged"),
        (lambda path: path.unlink(), "cannot be read"),
        pytest.param(lambda path: path.chmod(0o644), "is open to other users", marks=posix_only),
    ],
)
def test_a_spoilt_token_lets_nobody_in_until_it_is_reset(token_file, spoil, message):
    access = Unshared(token_file, 8501)
    cookies = [access.cookie_for(token_file.read()), access.cookie_for(""), ""]
    spoil(token_file.path)
    assert [access.role(cookie) for cookie in cookies] == [None, None, None]
    with pytest.raises(KindofError, match=f"{message}.*--reset-token"):
        token_file.read()

    token_file.prepare(reset=True)
    assert access.role(access.cookie_for(token_file.read())) == OWNER


def test_a_cookie_that_another_port_sees_is_no_token_and_suits_no_other_port(token_file):
    access = Unshared(token_file, 8501)
    cookie = access.cookie_for(token_file.read())
    assert access.role(cookie) == OWNER
    assert access.role(access.cookie_for(cookie)) is None
    assert Unshared(token_file, 8502).role(cookie) is None
