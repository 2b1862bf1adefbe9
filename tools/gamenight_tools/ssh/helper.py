"""The process that speaks SSH and draws every SSH guest's screen."""

import asyncio
import gc
import logging
import os
import sys
import threading
import time
from typing import Final

from gamenight_tools.ssh.handover import GOODBYE_SECONDS, Parent

GC_THRESHOLDS: Final = (10_000, 5, 5)
"""Drawing makes many objects that soon die, so Python's usual 700 would collect too often."""


def main() -> None:
    # The first guest is waiting, and collecting during these imports would only slow them down.
    gc.disable()
    from gamenight_client.process import fastest_loop
    from gamenight_tools.ssh.service import Service

    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    gc.enable()
    parent = Parent()
    # The handler keeps this stream, though each Textual app puts its own in `sys.stderr`.
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s SSH: %(message)s", datefmt="%X")
    loop = fastest_loop()
    asyncio.set_event_loop(loop)
    service = Service(parent.setup, loop)

    def listen() -> None:
        try:
            for guest in parent.sockets():
                loop.call_soon_threadsafe(service.accept, guest)
            loop.call_soon_threadsafe(service.stop)
            time.sleep(GOODBYE_SECONDS)
        finally:
            os._exit(1)  # This ends the process even if its loop is stuck.

    threading.Thread(target=listen, daemon=True).start()
    loop.run_until_complete(service.run())
    os._exit(0)


if __name__ == "__main__":
    main()
