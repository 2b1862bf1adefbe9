import asyncio
import itertools
import random

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from gamenight_tools.load.guests.page_socket import PageSocket

SIZES = (0, 5, 200, 70_000)
MESSAGES = [random.Random(size).randbytes(size).hex() for size in SIZES]


class Trickling(PageSocket):
    def data_received(self, data):
        cuts = [0, 1, 3, 9, len(data) // 2 + 9, len(data) + 9]
        for start, end in itertools.pairwise(cuts):
            if part := data[start:end]:
                super().data_received(part)


async def test_messages_come_whole_and_in_order_however_they_are_cut():
    async def talk(socket):
        await socket.recv()
        for message in MESSAGES:
            await socket.send(message)
            await (await socket.ping())
        await socket.send(["in ", "parts"])
        await socket.send("last")
        await socket.wait_closed()

    heard = asyncio.Queue()
    async with serve(talk, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(url, proxy=None, create_connection=Trickling) as socket:
            socket.count_with(lambda size: None)
            listening = asyncio.create_task(socket.listen(heard.put_nowait))
            await socket.send("hello")
            for message in (*MESSAGES, "in parts", "last"):
                assert (await asyncio.wait_for(heard.get(), 20)).decode() == message
            listening.cancel()
