"""The Chromium on PATH, driven by Playwright, for the page's tests, screenshots and benchmark."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from playwright.async_api import Browser, async_playwright

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The headless shell comes first, since it opens a page much more cheaply."""
DISABLED_FEATURES = (
    # Each window would start three more renderers, for the address bar and to spare.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    # This list replaces Playwright's, which has these.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
)
FLAGS = (
    f"--disable-features={','.join(DISABLED_FEATURES)}",
    # So that it speaks to nothing but the server on loopback.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def _screen(width: int, height: int, *, touch: bool) -> dict[str, Any]:
    return {"viewport": {"width": width, "height": height}, "is_mobile": touch, "has_touch": touch}


SCREENS = {
    "narrow": _screen(320, 568, touch=True),
    "phone": _screen(390, 760, touch=True),
    "sideways": _screen(760, 340, touch=True),
    "desktop": _screen(1280, 800, touch=False),
    "television": _screen(1920, 1080, touch=False),
}
"""Arguments of `Browser.new_context`."""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    path = find_chromium()
    if path is None:
        raise SystemExit(f"None of {', '.join(NAMES)} is on PATH. Install Chromium.")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        yield browser
