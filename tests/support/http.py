"""One HTTP request, sent just as it is written."""

import asyncio
from email import message_from_bytes
from types import SimpleNamespace

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Protocol": "gamenight.v1.json",
}


async def fetch(port, path, headers=None, method="GET", **options):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, **options)
    fields = {"Host": f"127.0.0.1:{port}"} | (headers or {})
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    writer.write("\r\n".join([*lines, "", ""]).encode())
    status = int((await reader.readline()).split()[1])
    head = message_from_bytes(await reader.readuntil(b"\r\n\r\n"))
    body = b"" if status == 101 else await reader.read()
    writer.close()
    return SimpleNamespace(status=status, headers=head, body=body)
