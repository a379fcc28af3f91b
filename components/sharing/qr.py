"""A link as a QR code, where a phone could use one."""

import ipaddress
from urllib.parse import urlsplit

import segno

from models.errors import Refusal

FINEST_VERSION = 25  # 117 squares a side; finer codes cannot be scanned across a room


def qr_picture(link: str) -> str:
    """An SVG, as an address for an <img>. It is always dark on white, which is what cameras expect."""
    address = urlsplit(link)
    if _is_loopback(address.hostname or ""):
        raise Refusal(
            "This address works on this computer only, so a QR code would lead nowhere. To let a class in, start "
            "the playground with --host 0.0.0.0, open it by this computer's name or network address, and share again."
        )
    try:
        code = segno.make_qr(link, error="L")
    except segno.DataOverflowError:
        code = None
    if code is None or int(code.version) > FINEST_VERSION:
        raise Refusal("This link is too long for a QR code that a phone could scan. Send the link, or the file.")
    return code.svg_data_uri(light="white", omitsize=True)


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
