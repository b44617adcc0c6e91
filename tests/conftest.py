import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.live import compose_site, embedded_site
from tests.services import running_postgres, running_redis

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips. {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def real_data():
    """The folder of public datasets."""
    if not os.environ.get("STUMPER_TEST_DATA"):
        pytest.skip("set STUMPER_TEST_DATA to run the tests on real data")
    return Path(os.environ["STUMPER_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    from django.conf import settings

    if "postgres" in settings.DATABASES["default"]["ENGINE"]:
        settings.DATABASES["default"]["HOST"] = request.getfixturevalue("postgres").folder


@pytest.fixture(params=["embedded", "postgres-redis"])
def site(request, tmp_path):
    """A new install, with real workers, once in each of the two ways that Stumper runs."""
    if request.param == "embedded":
        with embedded_site(tmp_path) as running:
            yield running
    else:
        database = request.getfixturevalue("postgres").new_database()
        with running_redis() as broker, compose_site(tmp_path, database, broker) as running:
            yield running
