import pytest

from tests.crowd import assert_consistent
from tests.factories import new_dataset


@pytest.fixture
def dataset(db):
    yield new_dataset()
    assert_consistent()
