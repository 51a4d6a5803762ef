"""Where the server listens, and by which names it may be reached."""

from __future__ import annotations

import errno
import ipaddress
import re
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from generators.music.errors import CompanionError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8440
_PORTS_TRIED = 20
_SIOCGIFADDR = 0x8915 if sys.platform == "linux" else 0xC0206921
"""Asks for an interface's IPv4 address."""


@dataclass(frozen=True)
class Addresses:
    """Each is a host and port, as a browser sends it in `Host`."""

    owner: str
    """On this computer. It is the only one at which the owner's key works."""
    guests: tuple[str, ...] = ()
    """On the local network, the likeliest first, or where the proxy connects."""
    proxy: str | None = None
    """The origin of an HTTPS proxy, such as https://band.example.org."""

    @property
    def owner_port(self) -> int:
        return int(self.owner.rpartition(":")[2])

    @property
    def is_shared(self) -> bool:
        """Whether another device can reach the server."""
        return bool(self.guests or self.proxy)

    @property
    def guest_origin(self) -> str:
        """What the links for players begin with."""
        return self.proxy or f"http://{(*self.guests, self.owner)[0]}"

    @property
    def own_hosts(self) -> set[str]:
        return _spellings(self.owner, f"localhost:{self.owner_port}")

    @property
    def direct_hosts(self) -> set[str]:
        """Where browsers come in without the proxy, which connects at the first of `guests`."""
        return self.own_hosts | _spellings(*(self.guests[1:] if self.proxy else self.guests))

    def answers_to(self, host: str) -> bool:
        """Whether this `Host` is ours. A proxy sends its name with any port, or our address."""
        if host in self.direct_hosts or not self.proxy:
            return host in self.direct_hosts
        port = self.guests[0].rpartition(":")[2]
        is_ours = host in _spellings(self.guests[0], f"localhost:{port}")
        return is_ours or _without_port(host) == _without_port(urlsplit(self.proxy).netloc)

    @property
    def origins(self) -> set[str]:
        """Where our own pages may be. Plain HTTP at the proxy's name is not one of them."""
        plain = self.own_hosts | _spellings(*self.guests)
        return {f"http://{host}" for host in plain} | ({self.proxy} if self.proxy else set())


def read_listen(text: str) -> tuple[str, int]:
    """Read HOST:PORT, :PORT or PORT. Port 0 asks the system for a free one."""
    host, _, port = text.strip().rpartition(":")
    if not (port.isascii() and port.isdecimal() and len(port) < 6 and int(port) < 1 << 16):
        raise CompanionError(f"'{text}' has no port. Write it like {LOOPBACK}:{USUAL_PORT}.")
    host = LOOPBACK if host.lower() in ("", "localhost") else host.strip("[]")
    try:
        return str(ipaddress.ip_address(host)), int(port)
    except ValueError:
        raise CompanionError(
            f"'{host}' is not an IP address. Write it like {LOOPBACK}:{USUAL_PORT}."
        ) from None


def read_proxy(text: str) -> str:
    """Read an HTTPS address with no path, as an origin."""
    with suppress(ValueError):
        url = urlsplit(text.strip().lower())
        is_bare = url.path in ("", "/") and not (url.query or url.fragment or url.username)
        if url.scheme == "https" and url.hostname and is_bare and url.port != 0:
            return f"https://{url.netloc.removesuffix(':443').encode('idna').decode()}"
    raise CompanionError(
        f"'{text}' is not an HTTPS address without a path. Write it like https://band.example.org."
    )


def open_sockets(
    listen: tuple[str, int] | None, share: bool, proxy: str | None
) -> tuple[list[socket.socket], Addresses]:
    """Start listening. The owner always has a socket on this computer that no proxy points at."""
    host, port = listen or (LOOPBACK, USUAL_PORT)
    address = ipaddress.ip_address(host)
    hosts = [LOOPBACK if address.is_unspecified else host]
    if share or address.is_unspecified:
        if not (shared := network_addresses()):
            raise CompanionError(
                "This computer is on no local network. Join the Wi-Fi, or leave out ‹share›."
            )
        hosts += [other for other in shared if other not in hosts]
    sockets = _bound(hosts, port, 1 if listen else _PORTS_TRIED)
    if proxy or not ipaddress.ip_address(hosts[0]).is_loopback:
        # A proxy on this computer can look just like the owner's browser, but for the port.
        beside = sockets[0].getsockname()[1] + bool(proxy)
        sockets = _bound([LOOPBACK], beside, _PORTS_TRIED) + sockets
    owner, *guests = (_name(each) for each in sockets)
    return sockets, Addresses(owner, tuple(guests), proxy)


def network_addresses() -> list[str]:
    """List this computer's IPv4 addresses on local networks, those typical of Wi-Fi first."""
    found = []
    if sys.platform == "win32":
        with suppress(OSError):
            found = socket.gethostbyname_ex(socket.gethostname())[2]
    else:
        import fcntl

        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):
                    answer = fcntl.ioctl(handle, _SIOCGIFADDR, name.encode().ljust(256, b"\0"))
                    found.append(socket.inet_ntoa(answer[20:24]))
    local = [
        str(each)
        for each in map(ipaddress.ip_address, dict.fromkeys(found))
        if not (each.is_global or each.is_loopback or each.is_link_local)
    ]
    return sorted(local, key=lambda text: (not text.startswith("192."), not text.startswith("10.")))


def _bound(hosts: list[str], first_port: int, tries: int) -> list[socket.socket]:
    """A socket for each host, all on the first port that is free."""
    last = min(first_port + tries, 1 << 16) - 1
    for port in range(min(first_port, last), last + 1):
        sockets: list[socket.socket] = []
        try:
            for host in hosts:
                family = socket.AF_INET6 if ":" in host else socket.AF_INET
                same = sockets[0].getsockname()[1] if sockets else port
                sockets.append(socket.create_server((host, same), family=family))
                # Accepted connections inherit this, so that no answer waits for an acknowledgement.
                sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except OSError as error:
            for each in sockets:
                each.close()
            if error.errno != errno.EADDRINUSE:
                reason = (error.strerror or str(error)).partition(" (while")[0]
                raise CompanionError(
                    f"Cannot listen on {host}:{port}: {reason}. Name another place with ‹listen›."
                ) from None
        else:
            return sockets
    raise CompanionError(f"Port {first_port} is in use. Name another with ‹listen›.")


def _name(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _without_port(host: str) -> str:
    return re.sub(r":\d+$", "", host)


def _spellings(*hosts: str) -> set[str]:
    """Browsers leave out port 80."""
    return {spelled for host in hosts for spelled in (host, host.removesuffix(":80"))}
