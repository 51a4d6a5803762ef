"""A ballot's envelope. It stops a glance, and makes no claim to stop anyone who wants to look."""

from base64 import b64decode, b64encode
from hashlib import sha256, shake_256

_CHECK_BYTES = 4
MOST_POINTS = 255
"""A song's points are one byte, so all the ballots of an album have one length."""


def sealed(points: tuple[int, ...], entry_id: str) -> str:
    plain = bytes(points)
    return b64encode(_masked(plain + _check(plain), entry_id)).decode()


def unsealed(text: str, entry_id: str) -> tuple[int, ...]:
    """Raises ValueError if it is damaged."""
    content = _masked(b64decode(text, validate=True), entry_id)
    plain, check = content[:-_CHECK_BYTES], content[-_CHECK_BYTES:]
    if check != _check(plain):
        raise ValueError
    return tuple(plain)


def _check(plain: bytes) -> bytes:
    return sha256(plain).digest()[:_CHECK_BYTES]


def _masked(content: bytes, entry_id: str) -> bytes:
    mask = shake_256(entry_id.encode()).digest(len(content))
    return bytes(a ^ b for a, b in zip(content, mask, strict=True))
