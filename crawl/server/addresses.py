"""The addresses at which the server listens and can be reached."""

import re
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
from django.conf import settings

DEFAULT_PORT = 8420
ORIGIN_FILE_NAME = "address"
# VPNs, containers and virtual machines, which other devices at the table cannot reach.
VIRTUAL_ADAPTER_PATTERN = re.compile(
    r"^(br-|bridge1|cni|docker|ipsec|lx[cd]|podman|ppp|tap|u?tun|veth|virbr|wg|zt)"
    r"|hyper-v|nordlynx|tailscale|vbox|virtual|vmnet|vmware|vpn|wintun|wireguard|zerotier",
    re.IGNORECASE,
)
# These capture the interface of each default route: its name, or on Windows its address.
DEFAULT_ROUTE_PATTERNS = {
    "linux": r"(?m)^(\S+)\t00000000\t(?:\S+\t){5}00000000\t",
    "darwin": r"(?m)^default +\S+ +\S+ +(\S+)",
    "win32": r"(?m)^ *0\.0\.0\.0 +0\.0\.0\.0 +\S+ +([\d.]+)",
}


def probe_port(host: str, port: int) -> int:
    """Return `port`, or a free port if it is 0. Raise OSError if it cannot be bound."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as probe:
        return int(probe.getsockname()[1])


def read_routing_table() -> str:
    try:
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text()
        return subprocess.check_output(["netstat", "-rn"], text=True, errors="replace", timeout=5)
    except OSError, subprocess.SubprocessError:
        return ""


def list_lan_addresses(platform: str = sys.platform) -> list[str]:
    """List this machine's IPv4 addresses: physical adapters first, and among them the default route's."""
    pattern = DEFAULT_ROUTE_PATTERNS.get(platform, DEFAULT_ROUTE_PATTERNS["darwin"])
    default_interfaces = set(re.findall(pattern, read_routing_table()))
    sort_keys = {}
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not address.is_loopback and not address.is_link_local:
                is_virtual = bool(VIRTUAL_ADAPTER_PATTERN.search(adapter.nice_name))
                has_default_route = bool(default_interfaces & {adapter.name, str(address)})
                sort_keys[str(address)] = (is_virtual, not has_default_route, not address.is_private)
    return sorted(sort_keys, key=sort_keys.__getitem__)


def save_origin(origin: str) -> None:
    # On a full disk the server must still start, so that campaigns can be read.
    with suppress(OSError):
        (settings.DATA_DIRECTORY / ORIGIN_FILE_NAME).write_text(origin)


def load_origin() -> str:
    """Return the public URL, or else the origin of the latest server on this data directory."""
    path = settings.DATA_DIRECTORY / ORIGIN_FILE_NAME
    return settings.PUBLIC_URL or (path.exists() and path.read_text()) or f"http://127.0.0.1:{DEFAULT_PORT}"
