import pytest

from tests.site import Site


@pytest.fixture
def site(tmp_path):
    made = Site(tmp_path / "site")
    yield made
    made.close()


@pytest.fixture
def built(site):
    site.doit()
    return site
