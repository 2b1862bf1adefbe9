"""The QR code of a link, for the phones in the room."""

from textual.content import Content

from gamenight_client.qr import DARK, LIGHT, qr_rows

MARGINS = (4, 2, 1)  # in modules: the standard's, and then what cameras put up with
MAX_LINK_BYTES = 200


def qr_code(link: str | None, columns: int, rows: int) -> list[Content]:
    """Lines of equal width, or none if there is no link or it does not fit."""
    if link and len(link.encode()) <= MAX_LINK_BYTES:
        for margin in MARGINS:
            lines = qr_rows(link, margin)
            if len(lines) <= rows and len(lines[0]) <= columns:
                return [Content.styled(line, f"{LIGHT} on {DARK}") for line in lines]
    return []
