import subprocess
import sys

import pytest

SCRIPT = """
import resource
from gamenight_client.process import raise_file_limit
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 200))
print(raise_file_limit(), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_the_soft_limit_is_raised_to_the_hard_one():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT]).split() == [b"200", b"200"]
