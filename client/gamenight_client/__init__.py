"""The typed async API that every gamenight client and bot is built on.

async with Client("192.168.1.20", name="Ann") as client:
    await client.quick_match("simple21")
    await client.ready()
    async for event in client:
        if isinstance(event, State) and event.result:
            break
        if client.state and client.my_turn:
            await client.act(client.state.legal[0])
"""

from gamenight_client.connection.address import Address
from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import CannotConnect, Disconnected, Interrupted
from gamenight_client.connection.events import Event, Pledged, Reconnected, Reconnecting
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import (
    Announcement,
    Chat,
    Left,
    Podium,
    Room,
    Rooms,
    Scoreboard,
    State,
    Tournament,
    Welcome,
)

__all__ = [
    "Address",
    "Announcement",
    "CannotConnect",
    "Chat",
    "Client",
    "Disconnected",
    "ErrorCode",
    "Event",
    "GamenightError",
    "Interrupted",
    "Left",
    "Pledged",
    "Podium",
    "Reconnected",
    "Reconnecting",
    "Refused",
    "Room",
    "Rooms",
    "Scoreboard",
    "State",
    "Tournament",
    "Welcome",
]
