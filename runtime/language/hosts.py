"""Which addresses `permissions.hosts` covers."""

from collections.abc import Iterable
from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}


def is_granted(url: str, hosts: Iterable[str]) -> bool:
    """`host` covers the scheme's usual port, and `host:port` exactly that port."""
    try:
        target = urlsplit(url)
        usual_port = DEFAULT_PORTS[target.scheme]
        wanted = (target.hostname, target.port or usual_port)
        grants = [urlsplit(f"//{host}") for host in hosts]
        return bool(target.hostname) and any((grant.hostname, grant.port or usual_port) == wanted for grant in grants)
    except (KeyError, ValueError):
        return False
