"""Chromium against a real `crawl` process. Tests share both, and each test plays its own campaign."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import TIMEOUT_MILLISECONDS, BrowserSession, open_sample_adventure
from tests.support.server import create_server

# Otherwise Chromium starts three more processes for each window, which costs a third of these tests' time.
DISABLE_SPARE_RENDERERS = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"


# Not session-scoped: Playwright keeps an event loop running, in which other tests could not use the ORM.
@pytest.fixture(scope="package")
def chromium():
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[DISABLE_SPARE_RENDERERS]) as browser,
    ):
        yield browser


@pytest.fixture(scope="package")
def server(tmp_path_factory, create_server_environment):
    with create_server(tmp_path_factory.mktemp("data"), environment=create_server_environment()) as server:
        yield server


@pytest.fixture
def browser_session(chromium, server):
    """Opens pages, and fails the test on a script error, a console error or a server traceback."""
    output_offset = len(server.output)
    session = BrowserSession(chromium, server)
    yield session
    session.close()
    assert session.errors == []
    assert "Traceback" not in server.output[output_offset:]


@pytest.fixture
def gm_page(browser_session):
    """The home page, signed in as the host."""
    return browser_session.open_signed_in_page()


@pytest.fixture
def console_page(gm_page):
    """The console of a new copy of the sample adventure."""
    return open_sample_adventure(gm_page)


@pytest.fixture
def player_page(browser_session, console_page):
    """The players' screen of `console_page`, in a signed-out browser context."""
    return browser_session.open_player_page(console_page)
