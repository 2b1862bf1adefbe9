"""Each connection is an open file, and the usual limit on those is as low as 256."""

import sys
from contextlib import suppress

MOST_FILES_WANTED = 1024 * 1024


def raise_file_limit() -> int | None:
    """Raise this process's limit as far as allowed, and return it. None: there is no such limit."""
    if sys.platform == "win32":
        return None
    try:
        import resource
    except ImportError:
        return None
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return None
    wanted = MOST_FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, MOST_FILES_WANTED)
    # macOS calls its hard limit infinite, and then refuses anything above a limit of its own.
    while wanted > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
        wanted = wanted * 3 // 4
    return soft
