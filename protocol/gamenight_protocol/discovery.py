"""What a server announces by multicast DNS, and a client searches for."""

from typing import Final

SERVICE_TYPE: Final = "_gamenight._tcp.local."
