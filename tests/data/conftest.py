import pytest

from tests.support.factories import UserFactory


@pytest.fixture
def owner(db):
    return UserFactory()
