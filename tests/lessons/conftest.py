import pytest

from tests.lessons.claims import Claims


@pytest.fixture
def step(request):
    """In test_DECK.py, test_NAME gets the step of that name, and must account for every decimal in its text."""
    claims = Claims(request.path.stem.removeprefix("test_"), request.function.__name__.removeprefix("test_"))
    yield claims
    assert not claims.unchecked
