import pytest
from fastapi.testclient import TestClient

from steps.web.access import Access
from steps.web.app import create_app
from tests.standin.openai import KEY

ACCESS = Access.at(8765, "test-token-0123456789", ["https://team.example"])


@pytest.fixture
def visitor(site, monkeypatch):
    """A client without the token."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with TestClient(create_app(site.root, ACCESS), ACCESS.origins[0]) as client:
        client.token = ACCESS.token
        yield client


@pytest.fixture
def web(visitor):
    visitor.headers["Authorization"] = f"Bearer {visitor.token}"
    return visitor
