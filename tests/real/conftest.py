"""Fixtures for the real servers and the browser."""

import pytest

from tests.real.browser import browser, page  # noqa: F401
from tests.real.cms import cms  # noqa: F401
from tests.real.running import running


def _server(name):
    @pytest.fixture(scope="session", name=f"{name}_server")
    def fixture():
        with running(name) as settings:
            yield settings

    return fixture


wordpress_server = _server("wordpress")
ghost_server = _server("ghost")
s3_server = _server("s3")
hugo_server = _server("hugo")
