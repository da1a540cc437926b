import hashlib
import os
from datetime import datetime
from pathlib import Path
from typing import Any

from django.http.request import split_domain_port
from django.utils.csp import CSP

from crawl.environment import parse_database_url, parse_public_url, parse_redis_url
from crawl.storage.directory import DATABASE_FILE_NAME, get_data_directory, load_secret_key

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSET_DIRECTORY = PACKAGE_DIRECTORY if (PACKAGE_DIRECTORY / "templates").is_dir() else PACKAGE_DIRECTORY.parent
DATA_DIRECTORY = get_data_directory()
DATA_DIRECTORY.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = False
SECRET_KEY = os.environ.get("CRAWL_SECRET_KEY") or load_secret_key(DATA_DIRECTORY)
# `crawl --lan` and `--host` extend ALLOWED_HOSTS and SHARED_ORIGINS.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
# The origins at which other devices reach this server, the preferred one first.
SHARED_ORIGINS: list[str] = []

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "campaigns",
    "crawl",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "crawl.urls"
ASGI_APPLICATION = "crawl.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSET_DIRECTORY / "templates"],
        "OPTIONS": {"environment": "campaigns.templating.environment"},
    }
]
FORM_RENDERER = "django.forms.renderers.Jinja2"
# GM notes may have 2,000,000 characters, each up to 9 bytes when URL-encoded. Anonymous bodies have a lower limit.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIRECTORY / "static"]

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIRECTORY / DATABASE_FILE_NAME,
        "CONN_MAX_AGE": None,  # Requests run on persistent threads: see crawl/server/handler.py.
        "OPTIONS": {
            # Acquire the write lock at BEGIN, and flush each commit to disk before its result is sent.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS: dict[str, Any] = {
    "default": {"BACKEND": "crawl.server.memory_layer.MemoryLayer", "CONFIG": {"capacity": 10_000}}
}

AUTH_USER_MODEL = "campaigns.User"
AUTHENTICATION_BACKENDS = ["crawl.authentication.LinkBackend", "crawl.authentication.PasswordBackend"]
SESSION_ENGINE = "crawl.authentication"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
LOGIN_URL = "sign_in"
# Short-lived rather than one-time, because a browser's prefetch would consume a one-time link.
SESAME_MAX_AGE = 10 * 60
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "crawl.views.handle_csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.SELF],
}

USE_I18N = False
# Read before Django sets the TZ variable. Commands date their file names with it.
SYSTEM_TIME_ZONE = datetime.now().astimezone().tzinfo
TIME_ZONE = "UTC"  # Pages convert timestamps to the browser's time zone.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"class": "crawl.log_formatting.RedactingFormatter"}},
    "handlers": {"terminal": {"class": "logging.StreamHandler", "level": "ERROR", "formatter": "redacting"}},
    "root": {"handlers": ["terminal"]},
    # A rejected request is not a server error.
    "loggers": {"django.security": {"level": "CRITICAL"}},
}

if url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = parse_database_url(url)
if url := os.environ.get("REDIS_URL"):
    CHANNEL_LAYERS["default"] = parse_redis_url(url, SECRET_KEY)
IS_MULTIPROCESS = bool(os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL"))

PUBLIC_URL = ""
if url := os.environ.get("CRAWL_PUBLIC_URL"):
    PUBLIC_URL = parse_public_url(url)
    SHARED_ORIGINS = [PUBLIC_URL]
    ALLOWED_HOSTS += [split_domain_port(PUBLIC_URL.partition("://")[2])[0]]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    # For old browsers only. Current ones use `frame-ancestors`, which lets the console frame its preview.
    MIDDLEWARE += ["django.middleware.clickjacking.XFrameOptionsMiddleware"]

# Cookies are not scoped by port, so each installation on a host needs its own cookie names.
INSTALLATION_ID = hashlib.sha256(f"cookies {SECRET_KEY} {PUBLIC_URL or DATA_DIRECTORY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"crawl_session_{INSTALLATION_ID}"
CSRF_COOKIE_NAME = f"crawl_csrf_{INSTALLATION_ID}"
