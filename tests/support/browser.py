"""Browser contexts that record errors, for the tests in tests/e2e."""

import re
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import Page

TIMEOUT_MILLISECONDS = 15_000
LAPTOP_VIEWPORT = {"width": 1366, "height": 768}
FULL_HD_VIEWPORT = {"width": 1920, "height": 1080}
HD_VIEWPORT = {"width": 1280, "height": 720}
PHONE_VIEWPORT = {"width": 360, "height": 740}
NETWORK_ERROR_PATTERN = r"net::ERR_|^WebSocket connection to .* failed|Failed to fetch"


class BrowserSession:
    """Each page has its own cookies. Script errors, console errors and requests to other hosts go to `errors`."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.contexts, self.errors, self.allowed_error_patterns = [], [], []

    def open_page(self, viewport=LAPTOP_VIEWPORT, **context_options):
        context = self.browser.new_context(viewport=viewport, base_url=self.server.origin, **context_options)
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        context.on("weberror", lambda event: self.record_error(str(event.error)))
        context.on("console", self.check_console_message)
        context.on("request", self.check_request_host)
        context.on("page", lambda page: page.on("websocket", self.check_request_host))
        self.contexts.append(context)
        return context.new_page()

    def open_signed_in_page(self, viewport=LAPTOP_VIEWPORT, **context_options):
        page = self.open_page(viewport, **context_options)
        page.goto(self.server.sign_in_url)
        return page

    def open_player_page(self, console_page, viewport=HD_VIEWPORT, **context_options):
        page = self.open_page(viewport, **context_options)
        page.goto(get_player_path(console_page))
        return page

    def allow_errors(self, pattern):
        """Ignore errors that match `pattern` for the rest of the test, such as "status of 409"."""
        self.allowed_error_patterns.append(pattern)

    def record_error(self, message):
        if not any(re.search(pattern, message) for pattern in self.allowed_error_patterns):
            self.errors.append(message)

    def check_console_message(self, message):
        if message.type == "error":
            self.record_error(f"{message.text} ({message.location['url']})")

    def check_request_host(self, request):
        if not request.url.startswith("blob:") and urlsplit(request.url).netloc != self.server.host:
            self.record_error(f"Request to another host: {request.url}")

    @contextmanager
    def simulate_outage(self):
        """Kill the server, and restart it after the block."""
        self.allow_errors(NETWORK_ERROR_PATTERN)
        self.server.kill()
        try:
            yield
        finally:
            self.server.start()

    def close(self):
        for context in self.contexts:
            context.close()


def open_sample_adventure(page: Page) -> Page:
    page.get_by_role("button", name="Try the sample adventure").click()
    page.wait_for_url(re.compile(r"/c/\d+/$"))
    return page


def get_player_path(console_page: Page) -> str:
    match = re.search(r"/p/[-\w]+/", console_page.content())
    assert match, f"{console_page.url} has no player link."
    return match[0]
