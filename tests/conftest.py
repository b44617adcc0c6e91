import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if os.environ.get("CI") and "real_data" in item.fixturenames and not os.environ.get("STUMPER_TEST_DATA"):
        pytest.fail("CI must set STUMPER_TEST_DATA")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public datasets."""
    if not os.environ.get("STUMPER_TEST_DATA"):
        pytest.skip("set STUMPER_TEST_DATA to run the tests on real data")
    return Path(os.environ["STUMPER_TEST_DATA"]).resolve()
