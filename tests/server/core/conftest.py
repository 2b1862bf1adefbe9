import pytest


@pytest.fixture
async def friends(wire):
    """Ann, Bob and Cy, who have said hello."""
    return [await wire(name) for name in ("Ann", "Bob", "Cy")]
