"""Parsers that turn DATABASE_URL, REDIS_URL and CRAWL_PUBLIC_URL into settings."""

import hashlib
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

lazy import environ

POSTGRESQL_TIMEOUTS = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    # By default PostgreSQL waits indefinitely for a row that a suspended process has locked.
    "options": "-c lock_timeout=20s -c idle_in_transaction_session_timeout=60s",
}


class ConfigurationError(Exception):
    """Not ImproperlyConfigured, which Django defers and then masks with a secondary error."""


def require_hosted_extra(module_name: str, variable_name: str) -> None:
    if not find_spec(module_name):
        raise ConfigurationError(
            f'{variable_name} is set, which needs the hosted extra: pip install ".[hosted]" in a checkout.'
        )


def parse_database_url(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ConfigurationError(
            "DATABASE_URL must look like postgres://user:password@host/name. Unset it to use SQLite."
        )
    require_hosted_extra("psycopg", "DATABASE_URL")
    try:
        database: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise ConfigurationError(
            "DATABASE_URL cannot be parsed. Percent-encode any special characters in its password."
        ) from None
    return database | {
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": POSTGRESQL_TIMEOUTS | database.get("OPTIONS", {}),
    }


def parse_redis_url(url: str, secret_key: str) -> dict[str, Any]:
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ConfigurationError("REDIS_URL must look like redis://host:6379.")
    require_hosted_extra("channels_redis", "REDIS_URL")
    # Redis pub/sub spans all numbered databases, so each installation needs its own prefix.
    prefix = "crawl." + hashlib.sha256(f"redis {secret_key}".encode()).hexdigest()[:16]
    # With redis-py's default socket_timeout, an idle subscription is dropped.
    hosts = [{"address": url, "socket_timeout": None}]
    return {"BACKEND": "crawl.server.redis_layer.RedisLayer", "CONFIG": {"hosts": hosts, "prefix": prefix}}


def parse_public_url(url: str) -> str:
    """Return `url` in the form that a browser sends in an Origin header."""
    try:
        parts = urlsplit(url.strip())
        default_port, port = {"http": 80, "https": 443}[parts.scheme], parts.port
        hostname = (parts.hostname or "").encode("idna").decode()
    except KeyError, ValueError:
        hostname = ""
    if not hostname or parts.path.strip("/") or parts.query or parts.username:
        raise ConfigurationError(
            f"CRAWL_PUBLIC_URL must look like https://crawl.example.org, with no path, got {url!r}."
        )
    hostname = f"[{hostname}]" if ":" in hostname else hostname
    return f"{parts.scheme}://{hostname}" + (f":{port}" if port not in (None, default_port) else "")
