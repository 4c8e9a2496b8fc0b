"""Reads and checks the environment variables that the settings are made from."""

import ipaddress
import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def is_embedded() -> bool:
    if bool(text("DATABASE_URL")) != bool(text("REDIS_URL")):
        given, missing = ("DATABASE_URL", "REDIS_URL") if text("DATABASE_URL") else ("REDIS_URL", "DATABASE_URL")
        raise ImproperlyConfigured(
            f"{given} is set but {missing} is not. Set both to use PostgreSQL and Redis, "
            "or neither to run as one process on SQLite."
        )
    return not text("DATABASE_URL")


def data_folder() -> Path:
    folder = Path(text("FLOWYARD_DATA") or user_data_path("flowyard", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made ({error.strerror}). Set FLOWYARD_DATA to a folder you can write."
        ) from error
    return folder


def secret_key(folder: Path, *, embedded: bool) -> str:
    if key := text("FLOWYARD_SECRET_KEY"):
        return key
    if not embedded:
        raise ImproperlyConfigured(
            "FLOWYARD_SECRET_KEY is not set. With PostgreSQL and Redis every process needs the same key: "
            "make one with `openssl rand -hex 32` and keep it, because it encrypts stored secrets."
        )
    return _private_file(folder / "secret-key", secrets.token_urlsafe(48)).read_text().strip()


def _private_file(path: Path, content: str) -> Path:
    """Makes the file unless it exists. Linking means that racing processes all see one whole file."""
    if path.exists():
        return path
    try:
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    except OSError as error:
        raise ImproperlyConfigured(
            f"{path} cannot be written ({error.strerror}). Set FLOWYARD_DATA to a folder you can write."
        ) from error
    return path


def sqlite_database(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        # SQLite gives its -wal and -shm files the mode of this one.
        "NAME": _private_file(folder / "flowyard.sqlite3", ""),
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }


def postgres_database() -> dict[str, Any]:
    url = text("DATABASE_URL")
    try:
        database = dict(dj_database_url.parse(url)) if url.startswith(("postgres://", "postgresql://")) else None
    except ValueError:
        database = None
    if database is None:
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user:password@host:5432/name.")
    options: Any = database.get("OPTIONS", {})
    pool = {"min_size": 1, "max_size": whole_number("FLOWYARD_DATABASE_POOL", default=16)}
    pool |= {"timeout": 1, "reconnect_timeout": 1}  # The backend asks again and again.
    return {**database, "ENGINE": "editor.db.postgres", "OPTIONS": {"prepare_threshold": 0, **options, "pool": pool}}


def whole_number(name: str, *, default: int) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f'{name} is "{value}". Set it to a whole number, 1 or more.')
    return int(value)


def allowed_networks() -> list[Network]:
    try:
        return [ipaddress.ip_network(word, strict=False) for word in words("FLOWYARD_ALLOWED_NETWORKS")]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"FLOWYARD_ALLOWED_NETWORKS: {error}. List ranges such as 10.0.0.0/8, with commas between them."
        ) from error


def public_url() -> SplitResult | None:
    if not (value := text("FLOWYARD_PUBLIC_URL")):
        return None
    with suppress(ValueError):
        url = urlsplit(value.rstrip("/").lower())
        if url.scheme in ("http", "https") and url.hostname and not url.path:
            return url
    raise ImproperlyConfigured(
        f'FLOWYARD_PUBLIC_URL is "{value}". Set it to an address with no path, such as https://flowyard.example.com.'
    )


@dataclass(frozen=True, slots=True)
class OidcClient:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str


def oidc_client() -> OidcClient | None:
    given = {name: text(name) for name in (f"FLOWYARD_OIDC_{end}" for end in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET"))}
    if not any(given.values()):
        return None
    if missing := [name for name, value in given.items() if not value]:
        raise ImproperlyConfigured(f"Single sign-on is partly set up. Set {' and '.join(missing)} too.")
    address, client_id, secret = given.values()
    issuer = address.removesuffix("/.well-known/openid-configuration").rstrip("/")
    # TLS is what vouches for the provider's answers.
    is_vouched_for = re.fullmatch(r"(https://[^/\s]+|http://(localhost|127\.0\.0\.1)(:\d+)?)(/\S*)?", issuer)
    if not is_vouched_for or len(issuer) > 200:
        raise ImproperlyConfigured(
            f'FLOWYARD_OIDC_ISSUER is "{address}". Set it to an https address of at most 200 characters, '
            "such as https://id.example.com/realms/staff."
        )
    return OidcClient(issuer, client_id, secret, text("FLOWYARD_OIDC_NAME") or "single sign-on")


def proxy_count() -> int:
    return 0 if text("FLOWYARD_PROXIES") in ("", "0") else whole_number("FLOWYARD_PROXIES", default=1)


def mail_domain() -> str:
    """Empty while the server takes no mail."""
    domain = text("FLOWYARD_MAIL_DOMAIN").lower()
    if not re.fullmatch(r"([a-z0-9-]+(\.[a-z0-9-]+)*)?", domain):
        raise ImproperlyConfigured(f'FLOWYARD_MAIL_DOMAIN is "{domain}". Set it to a name such as flows.example.com.')
    return domain


def mail_listener() -> tuple[str, int] | None:
    if not (value := text("FLOWYARD_MAIL_LISTEN")):
        return None
    host, _, port = value.rpartition(":")
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise ImproperlyConfigured(f'FLOWYARD_MAIL_LISTEN is "{value}". Set it to HOST:PORT, such as 127.0.0.1:2525.')
    if not mail_domain():
        raise ImproperlyConfigured("FLOWYARD_MAIL_LISTEN is set but FLOWYARD_MAIL_DOMAIN is not. Set both.")
    return host or "127.0.0.1", int(port)
