from ipaddress import ip_address, ip_network

import pytest

from providers.http.addresses import is_permitted

INTERNAL = """
127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 198.18.0.1 192.0.0.192 224.0.0.1
255.255.255.255 168.63.129.16 :: ::1 fe80::1 fd00:ec2::254 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:169.254.169.254
::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1
"""


@pytest.mark.parametrize("address", INTERNAL.split())
def test_internal_addresses_are_refused(address):
    assert not is_permitted(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.215.14", "172.32.0.1", "2606:2800::1", "64:ff9b::93.184.215.14"])
def test_public_addresses_are_permitted(address):
    assert is_permitted(ip_address(address))


def test_an_allowed_network_opens_only_itself():
    allowed = [ip_network("10.1.0.0/16")]

    assert is_permitted(ip_address("10.1.2.3"), allowed)
    assert is_permitted(ip_address("::ffff:10.1.2.3"), allowed)
    assert not is_permitted(ip_address("10.2.0.1"), allowed)
    assert not is_permitted(ip_address("::1"), allowed)
