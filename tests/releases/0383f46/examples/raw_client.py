"""One match of Simple 21 against a house bot, with nothing but `websockets` and `msgpack`.

Run it as `python examples/raw_client.py ws://HOST:PORT`. docs/protocol.md has the messages.
"""

import sys

import msgpack
from websockets.sync.client import connect
from websockets.typing import Subprotocol


def play(url: str) -> None:
    with connect(url, subprotocols=[Subprotocol("gamenight.v1")], proxy=None) as socket:

        def send(**message: object) -> None:
            socket.send(msgpack.packb(message))

        send(type="hello", name="Raw client", bot=True)
        send(type="create", game="simple21", bots=1, practice=True)
        send(type="ready")
        answered = None
        while True:
            message = msgpack.unpackb(socket.recv(decode=False))
            if message["type"] == "error":
                sys.exit(f"{message['code']}: {message['message']}")
            if message["type"] != "state":
                continue
            if result := message["result"]:
                print(f"Result: {result['outcomes'][message['seat']]}. Totals: {result['scores']}")
                return send(type="leave")
            if message["legal"] and message["turn"] != answered:  # a state may be sent again
                answered, hand = message["turn"], message["view"]["hand"]
                move = "take" if sum(hand) < 17 else "pass"
                print(f"Holding {hand}: {move}")
                send(type="act", match=message["match"], turn=answered, action={"move": move})


if __name__ == "__main__":
    play(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:2121")
