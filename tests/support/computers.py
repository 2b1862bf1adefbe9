"""`gamenight` in processes of its own, and computers on a LAN made of network namespaces."""

import asyncio
import io
import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager, redirect_stdout

import pytest

from gamenight.app import app


class Computer:
    """Runs the command on this computer, or with `prefix` inside a namespace."""

    def __init__(self, home, stack, prefix=()):
        self.home, self.stack, self.prefix = home, stack, list(prefix)

    def python(self, *arguments, env=None, **options):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GAMENIGHT_") and name not in ("container", "PYTHONUNBUFFERED")
        }
        process = subprocess.Popen(
            [*self.prefix, sys.executable, *map(str, arguments)],
            env={**inherited, "GAMENIGHT_HOME": str(self.home), "PYTHONUTF8": "1", **(env or {})},
            encoding="utf-8",
            **{
                "stdin": subprocess.DEVNULL,
                "stdout": subprocess.PIPE,
                "stderr": subprocess.PIPE,
                **options,
            },
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def run(self, *arguments, **options):
        return finish(self.python("-m", "gamenight", *arguments, **options))

    def host(self, *arguments, start=("-m", "gamenight"), **options):
        """A server that has printed its `banner`, in which it offers its `address`."""
        bind = [] if self.prefix else ["--bind", "127.0.0.1"]  # tests stay off the real network
        process = self.python(*start, "host", "--port", "0", *bind, *arguments, **options)
        process.banner = ""
        while "Ctrl-C" not in process.banner:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            process.banner += line
        process.address = re.search(r"gamenight join (\S+)", process.banner)[1]
        return process

    def ip(self, *commands):
        batch = "\n".join(commands)
        subprocess.run([*self.prefix, "ip", "-batch", "-"], input=batch, text=True, check=True)


async def printed_by(*arguments):
    """Runs the command in this process, which is quicker, and lets its errors through."""
    with redirect_stdout(io.StringIO()) as out:
        await asyncio.to_thread(app, list(map(str, arguments)), standalone_mode=False)
    return out.getvalue()


def finish(process):
    out, err = process.communicate(timeout=60)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


class Lan:
    """A switch with no way out. Nothing sent here reaches the real network."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.switch = self._namespace(["unshare", "--user", "--map-root-user", "--net"])
        self.switch.ip("link add switch type bridge", "link set switch up")

    def computer(self, *addresses, device="wlan0"):
        computer = self._namespace([*self.switch.prefix, "unshare", "--net"])
        computer.ip("link set lo up")
        if addresses:
            cable = f"to{computer.pid}"
            self.switch.ip(
                f"link add {cable} type veth peer name {device} netns {computer.pid}",
                f"link set {cable} master switch up",
            )
            added = (f"address add {a} dev {device}{' nodad' * (':' in a)}" for a in addresses)
            computer.ip(*added, f"link set {device} up")
        return computer

    def _namespace(self, unshare):
        # `cat` keeps the namespace alive, and ends with the test run however that ends.
        holder = self.stack.enter_context(
            subprocess.Popen(
                [*unshare, "sh", "-c", "echo made; exec cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        )
        if not holder.stdout.readline():
            raise OSError("unshare was refused")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]
        computer = Computer(self.folder / str(holder.pid), self.stack, enter)
        computer.pid = holder.pid
        return computer


@contextmanager
def this_computer(folder):
    with ExitStack() as stack:
        yield Computer(folder, stack)


@contextmanager
def private_lan(folder):
    with ExitStack() as stack:
        try:
            lan = Lan(folder, stack)
        except (OSError, subprocess.CalledProcessError) as error:
            pytest.skip(f"Cannot make network namespaces here: {error}")
        yield lan
