import ifaddr
import pytest

from crawl.management.commands.serve import configure_origins
from crawl.server import addresses

LINUX_ROUTES = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
eth1\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
wlan0\t00000000\t010014AC\t0003\t0\t0\t600\t00000000\t0\t0\t0
docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0
"""
MACOS_ROUTES = """Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                utun4
default            172.20.0.1         UGScIg                en0
192.168.64         link#20            UC              bridge100      !
"""
WINDOWS_ROUTES = """Network Destination        Netmask          Gateway       Interface  Metric
          0.0.0.0          0.0.0.0       172.20.0.1       172.20.0.9     35
     192.168.56.0    255.255.255.0         On-link      192.168.56.1    281
"""


def mock_network(monkeypatch, routes, adapter_names):
    adapter_addresses = ["127.0.0.1", "192.168.56.1", "10.8.0.2", "192.168.7.2", "172.20.0.9", "169.254.3.3"]
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in zip(["lo", *adapter_names, "unplugged"], adapter_addresses, strict=True)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "read_routing_table", lambda: routes)


@pytest.mark.parametrize(
    ("platform", "routes", "adapter_names"),
    [
        ("linux", LINUX_ROUTES, ["docker0", "tun0", "eth1", "wlan0"]),
        ("darwin", MACOS_ROUTES, ["bridge100", "utun4", "en5", "en0"]),
        ("win32", WINDOWS_ROUTES, ["VirtualBox Host-Only Adapter", "WireGuard Tunnel", "USB Ethernet", "Intel Wi-Fi"]),
    ],
    ids=["linux", "macos", "windows"],
)
def test_default_route_comes_first_and_virtual_adapters_last(monkeypatch, platform, routes, adapter_names):
    mock_network(monkeypatch, routes, adapter_names)
    results = addresses.list_lan_addresses(platform)
    assert results[:2] == ["172.20.0.9", "192.168.7.2"]
    assert set(results[2:]) == {"192.168.56.1", "10.8.0.2"}


def test_lan_without_a_default_route_offers_and_allows_every_address(monkeypatch, settings):
    settings.ALLOWED_HOSTS, settings.SHARED_ORIGINS = [], []
    mock_network(monkeypatch, "", ["vboxnet0", "wg0", "wlan0", "virbr0"])
    assert configure_origins("0.0.0.0", 8420) == "http://127.0.0.1:8420"
    assert settings.SHARED_ORIGINS[0] == "http://192.168.7.2:8420"
    assert len(settings.SHARED_ORIGINS) == 4
    assert "10.8.0.2" in settings.ALLOWED_HOSTS
