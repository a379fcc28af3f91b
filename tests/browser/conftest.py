import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Playground, launch, serving


@pytest.fixture(scope="session")
def url():
    with serving() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, url):
    """Opens the page in a fresh browser profile. A script error, or a request to anywhere else, fails the test."""
    visitors = []

    def open_page(path="", at=url, **options):
        visitors.append(Playground(browser, at, path, **options))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def app(visit):
    return visit()
