import logging
import subprocess
import sys

import pytest

from gamenight_client.process import quiet_resets

SCRIPT = """
import resource
from gamenight_client.process import raise_file_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 200))
print(raise_file_limit(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_the_soft_limit_is_raised_to_the_hard_one():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT]).split() == [b"200", b"200"]


def test_a_reset_on_windows_is_not_logged_and_a_bug_is(caplog, monkeypatch):
    log, closing = logging.getLogger("asyncio"), "_ProactorBasePipeTransport._call_connection_lost"
    monkeypatch.setattr(log, "filters", [])
    quiet_resets()
    log.error("Exception in callback %s(None)", closing, exc_info=ConnectionResetError())
    log.error("Exception in callback %s(None)", closing, exc_info=KeyError())
    log.error("Exception in callback ours()", exc_info=ConnectionResetError())
    assert [record.exc_info[0] for record in caplog.records] == [KeyError, ConnectionResetError]
