import pytest

from crawl.environment import ConfigurationError, parse_database_url, parse_public_url, parse_redis_url
from tests.support.server import run_command


def test_deployment_check_passes_with_a_public_url():
    environment = {"CRAWL_PUBLIC_URL": "https://crawl.example.org"}
    result = run_command("check", "--deploy", "--fail-level=DEBUG", environment=environment)
    assert (result.returncode, result.stdout) == (0, "System check identified no issues (0 silenced).\n")


def test_invalid_setting_is_reported_with_the_expected_format():
    result = run_command("--no-browser", environment={"CRAWL_PUBLIC_URL": "crawl.example.org"})
    assert result.returncode == 1
    assert result.stderr.startswith("CRAWL_PUBLIC_URL must look like https://crawl.example.org")


@pytest.mark.parametrize(
    ("url", "expected_origin"),
    [
        ("https://Crawl.Example.org:443/", "https://crawl.example.org"),
        ("http://192.168.1.5:8420", "http://192.168.1.5:8420"),
        ("https://höhle.example", "https://xn--hhle-5qa.example"),
        ("https://[::1]:8443", "https://[::1]:8443"),
    ],
)
def test_public_url_is_normalized_to_an_origin(url, expected_origin):
    assert parse_public_url(url) == expected_origin


@pytest.mark.parametrize("url", ["https://example.org/crawl", "ftp://example.org", "https://example.org:port"])
def test_unusable_public_url_is_rejected(url):
    with pytest.raises(ConfigurationError, match="with no path"):
        parse_public_url(url)


@pytest.mark.parametrize("parse_url", [parse_database_url, lambda url: parse_redis_url(url, "key")])
def test_wrong_url_scheme_is_rejected_without_echoing_the_password(parse_url):
    with pytest.raises(ConfigurationError, match="must look like") as error:
        parse_url("mysql://crawl:hunter2@localhost/crawl")
    assert "hunter2" not in str(error.value)
