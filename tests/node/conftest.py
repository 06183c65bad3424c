import pytest

from tests.harness.admin import PUBLIC


@pytest.fixture(scope="session")
async def public_sites(shared_lab):
    (words := shared_lab.place()).write_text("\ufeffrude\r\nvery bad, a$$ # and so on\r\n")
    options, redis = (*PUBLIC, "--no-limits", "--blocked-words", words), await shared_lab.redis()
    embedded = await shared_lab.server(*options)
    return {
        "sqlite": [embedded, embedded],
        "redis": [await shared_lab.server("--redis", redis.url, *options) for _ in range(2)],
    }


@pytest.fixture
def site(public_sites, store):
    """As `nodes`, with an admin and blocked words. Tests share it, so each brings its own names and addresses."""
    return public_sites[store]
