import pytest

from tests.support.mcp import Agent


@pytest.fixture(autouse=True)
def _seen_by_other_threads(transactional_db):
    pass


@pytest.fixture
def agent(api_as):
    return Agent(api_as("deployer", is_agent=True).token)
