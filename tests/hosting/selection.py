"""A pytest plugin for `make test-hosted` that deselects the tests which never reach PostgreSQL or Redis."""

SERVICE_FIXTURES = {"db", "transactional_db", "create_server_environment"}
# These need a server, but assert only on layout and input handling.
BROWSER_ONLY_FILES = {"test_every_page.py", "test_console_layout.py", "test_console_input.py", "test_maps.py"}


def uses_services(item):
    if item.path.parent.name == "e2e" and item.path.name in BROWSER_ONLY_FILES:
        return False
    has_fixture = bool(SERVICE_FIXTURES & set(item.fixturenames))
    return has_fixture or item.get_closest_marker("django_db") or item.nodeid.startswith("tests/hosting/")


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not uses_services(item)])
    items[:] = filter(uses_services, items)
