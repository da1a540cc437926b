"""Chromium, then nginx with the configuration in docs/hosting.md, then two server processes."""

import re
import shutil
import signal
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from campaigns.accounts.rate_limit import MAX_FAILURES_PER_ADDRESS
from tests.support.browser import LAPTOP_VIEWPORT, TIMEOUT_MILLISECONDS, get_player_path, open_sample_adventure
from tests.support.http_client import HttpClient
from tests.support.server import create_server, run_command
from tests.support.services import Service, find_program

HOSTNAME = "crawl.example.org"
MANUAL_PATH = Path(__file__).parents[2] / "docs" / "hosting.md"


class Nginx(Service):
    stop_signal = signal.SIGTERM  # This stops its workers too.
    upstream_servers = ()

    def prepare_directory(self):
        self.directory.chmod(0o755)
        options = f"-x509 -newkey rsa:2048 -nodes -subj /CN={HOSTNAME} -keyout privkey.pem -out fullchain.pem"
        subprocess.run(["openssl", "req", *options.split()], cwd=self.directory, check=True, capture_output=True)

    def build_command(self):
        site = re.search(r"```nginx\n(.*?)```", MANUAL_PATH.read_text(), re.DOTALL)[1]
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        site = re.sub(r"/etc/letsencrypt/live/[^/]+|/var/log/nginx", str(self.directory), site)
        for port, server in zip((8420, 8421), self.upstream_servers, strict=True):
            site = site.replace(f"127.0.0.1:{port}", server.host)
        modules = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary_paths = "".join(f"{module}_temp_path {module};" for module in modules)
        (self.directory / "nginx.conf").write_text(
            f"daemon off; pid pid; events {{}} http {{ access_log access; {temporary_paths}\n{site} }}"
        )
        return [find_program("nginx"), "-p", self.directory, "-c", "nginx.conf", "-e", "stderr"]

    def start(self):
        # Crawl needs nginx's port before it starts, and nginx needs Crawl's.
        if self.upstream_servers:
            super().start()


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, create_server_environment):
    data_directory = tmp_path_factory.mktemp("data")
    with Nginx() as nginx:
        nginx.origin = f"https://{HOSTNAME}:{nginx.port}"
        environment = create_server_environment() | {"CRAWL_PUBLIC_URL": nginx.origin}
        with (
            create_server(data_directory, environment=environment) as first,
            create_server(data_directory, environment=environment) as second,
        ):
            nginx.upstream_servers = first, second
            nginx.start()
            nginx.sign_in_url = run_command("link", "--data", data_directory, environment=environment).stdout.strip()
            yield nginx
            assert "Traceback" not in first.output + second.output


def roll_dice(page, faces):
    field = page.get_by_role("textbox", name="type the dice")
    field.fill(faces)
    field.press("Enter")


def test_play_over_https_survives_the_loss_of_a_process(proxy):
    assert proxy.sign_in_url.startswith(f"{proxy.origin}/sign-in/")
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    arguments = ["--no-proxy-server", f"--host-resolver-rules=MAP {HOSTNAME} 127.0.0.1"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments) as browser,
    ):
        options = {"ignore_https_errors": True, "viewport": LAPTOP_VIEWPORT, "base_url": proxy.origin}
        console_page, player_page, socket_urls = browser.new_page(**options), browser.new_page(**options), []
        for page in (console_page, player_page):
            page.on("websocket", lambda socket: socket_urls.append(socket.url))
        assert "max-age" in console_page.goto(proxy.sign_in_url).headers["strict-transport-security"]
        player_path = get_player_path(open_sample_adventure(console_page))
        player_page.goto(player_path)
        roll_dice(console_page, "5 4")
        expect(player_page.locator("body")).to_contain_text("5 + 4 = 9")

        proxy.upstream_servers[0].kill()
        console_page.get_by_role("button", name="Undo").click()
        roll_dice(console_page, "6 5")
        expect(player_page.locator("body")).to_contain_text("6 + 5 = 11")

        assert {url.partition("://")[0] for url in socket_urls} == {"wss"}
        assert [cookie["secure"] for cookie in console_page.context.cookies()] == [True, True]
        console_page.get_by_role("button", name="1 screen").click()
        expect(console_page.locator("#link")).to_have_text(proxy.origin + player_path.rstrip("/"))
    log_paths = [path for path in proxy.directory.iterdir() if path.name in ("access", "output", "crawl.log")]
    logs = "".join([*map(Path.read_text, log_paths), *(server.output for server in proxy.upstream_servers)])
    assert player_path not in logs
    assert "key=" not in logs


def get_status(proxy, path, source_address="127.0.0.1", **headers):
    context = ssl.create_default_context(cafile=proxy.directory / "fullchain.pem")
    context.check_hostname = False
    connection = HTTPSConnection("127.0.0.1", proxy.port, source_address=(source_address, 0), context=context)
    with closing(connection):
        connection.request("GET", path, headers={"Host": f"{HOSTNAME}:{proxy.port}"} | headers)
        return connection.getresponse().status


def test_client_address_comes_from_the_proxy_and_not_from_the_client(proxy):
    for index in range(MAX_FAILURES_PER_ADDRESS):
        assert get_status(proxy, f"/p/guess{index}/", "127.0.0.2", **{"X-Forwarded-For": f"192.0.2.{index}"}) == 404
    assert [get_status(proxy, "/p/another/", address) for address in ("127.0.0.2", "127.0.0.3")] == [429, 404]


def test_unknown_host_is_rejected_and_http_redirects_to_the_public_url(proxy):
    assert get_status(proxy, "/sign-in/", Host="unknown.example") == 400
    with HttpClient(proxy.upstream_servers[1].host) as client:
        assert client.get("/sign-in/", {"X-Forwarded-Proto": "http"}).headers["Location"] == f"{proxy.origin}/sign-in/"
        assert client.get("/health/").text == "ok"
