"""Telling of a clock when it starts, and again shortly before it ends."""

import asyncio
import math
from contextlib import suppress

from gamenight_client.plain.screen import Screen
from gamenight_protocol.screens import Banner, Clock
from gamenight_protocol.wording import counted, sentences

WARNING_SECONDS = 10
GRACE_SECONDS = 0.5
"""In a quick match everyone is ready within the moment, and need not be hurried."""


def in_words(seconds: float) -> str:
    return counted(math.ceil(round(seconds, 1)), "second")


class ClockTeller:
    """It follows one banner's clock. That of another guest is told only when it starts."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._told = ""
        self._warned = False
        self._timers: list[asyncio.TimerHandle] = []

    def follow(self, banner: Banner | None, *, announce: bool = True) -> None:
        """Call this whenever the banner may have changed, with the time that is left now."""
        self.stop()
        if banner is None or (clock := banner.clock) is None:
            self._told, self._warned = "", False
            return
        until_warning = clock.seconds_left - WARNING_SECONDS
        if until_warning > GRACE_SECONDS:
            self._warned = False
        if clock.own and clock.seconds > WARNING_SECONDS and not self._warned:
            self._after(max(until_warning, 0), banner, clock, warning=True)
        if announce and clock.text != self._told and until_warning > 0:
            delay = GRACE_SECONDS - (clock.seconds - clock.seconds_left)
            self._after(max(delay, 0), banner, clock, warning=False)

    def stop(self) -> None:
        while self._timers:
            self._timers.pop().cancel()

    def _after(self, seconds: float, banner: Banner, clock: Clock, *, warning: bool) -> None:
        ways = (f"Type {offer.name} to {offer.label.lower()}." for offer in banner.offers)
        text = sentences(clock.text, f"{in_words(clock.seconds_left - seconds)} left.", *ways)

        def tell() -> None:
            self._told, self._warned = clock.text, warning
            with suppress(OSError):  # The next line that is written ends the client for that.
                self._screen.say(text, style="bold" if clock.own else "dim")
                if warning:
                    self._screen.ring()

        self._timers.append(asyncio.get_running_loop().call_later(seconds, tell))
