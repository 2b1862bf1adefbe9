"""A link as a QR code in text, two modules to a character so that they come out square."""

from functools import lru_cache
from itertools import zip_longest

# Not the terminal's own black and white, which a theme may have made anything.
LIGHT, DARK = "#ffffff", "#000000"

_BLOCKS = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}


@lru_cache(maxsize=16)
def qr_rows(link: str, margin: int) -> tuple[str, ...]:
    """To be written in `LIGHT` on `DARK`, which is also how most terminals show plain text."""
    import segno

    modules = list(segno.make_qr(link).matrix_iter(border=margin))
    pairs = zip_longest(modules[::2], modules[1::2], fillvalue=[0] * len(modules))
    return tuple("".join(_BLOCKS[cell] for cell in zip(*pair, strict=True)) for pair in pairs)
