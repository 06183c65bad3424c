from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.harness")

from tests.harness.lab import Lab  # noqa: E402
from tests.harness.processes import Server, node, program  # noqa: E402
from tests.harness.redis_cluster import RedisCluster  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
Server.may_fork = True


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Slow tests go first and short ones last. Folders are mixed, as some mostly wait and others mostly compute."""
    sizes, seen, turns = Counter(item.path.parent for item in items), Counter(), {}
    for item in items:
        fixtures, folder = set(item.fixturenames), item.path.parent
        # The shared embedded server needs only Python.
        has_a_lab = fixtures & {"lab", "two_nodes"} or ("shared_lab" in fixtures and "server" not in fixtures)
        if has_a_lab or any(getattr(item.module, each.__name__, None) is each for each in (node, program)):
            item.add_marker("lab")
        seen[folder] += 1
        marks = {mark.name for mark in item.iter_markers()}
        turns[item] = "slow" not in marks, "lab" not in marks, seen[folder] / sizes[folder]
    items.sort(key=turns.get)


@pytest.fixture
async def lab(tmp_path):
    lab = Lab(tmp_path)
    yield lab
    await lab.close()


@pytest.fixture(scope="session")
async def shared_lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("shared"))
    yield lab
    await lab.close()


@pytest.fixture(scope="session")
async def server(shared_lab):
    """An embedded server, for tests that do it no harm."""
    return await shared_lab.server("--no-limits")


@pytest.fixture(scope="session")
async def made_up_server(shared_lab):
    """As `server`, with the made-up language too."""
    return await shared_lab.made_up_server("--no-limits")


@pytest.fixture(scope="session")
async def two_nodes(shared_lab):
    redis = await shared_lab.redis()
    return [await shared_lab.server("--redis", redis.url, "--no-limits") for _ in range(2)]


@pytest.fixture(scope="session")
async def shared_cluster(shared_lab):
    return await RedisCluster.start(shared_lab)


@pytest.fixture
async def redis_cluster(shared_cluster):
    """Whole and empty, whatever the last test did to it."""
    await shared_cluster.settle()
    await shared_cluster.master.call("FLUSHALL")
    return shared_cluster


@pytest.fixture(params=["sqlite", "redis"])
def store(request):
    return request.param


@pytest.fixture
def nodes(store, server, two_nodes):
    """Where the two players connect: one embedded server, or two nodes on one Redis."""
    return two_nodes if store == "redis" else [server, server]
