import pytest

from tests.factories import new_dataset


@pytest.fixture
def dataset(db):
    return new_dataset()
