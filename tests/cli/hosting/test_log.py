import io
import logging
import threading

from gamenight.hosting.log import MAX_LINES_PER_WINDOW, WINDOW_SECONDS, QuietLog


def record(text, at=1000, level=logging.INFO):
    return logging.makeLogRecord({"msg": text, "created": at, "levelno": level})


def test_a_flood_is_counted_instead_of_shown_and_hides_no_warning():
    log = QuietLog(stream := io.StringIO())
    for _ in range(MAX_LINES_PER_WINDOW + 2000):
        log.emit(record("Someone arrived."))
    log.emit(record("The disk is full.", level=logging.ERROR))
    log.emit(record("Ann arrived.", at=1000 + WINDOW_SECONDS))
    log.finish()
    lines = [line.split(" ", 1)[1] for line in stream.getvalue().splitlines()]
    assert lines[MAX_LINES_PER_WINDOW:] == [
        "(2,000 more not shown)",
        "The disk is full.",
        "Ann arrived.",
    ]


def test_a_paused_terminal_does_not_hold_up_whoever_logs():
    resumed = threading.Event()

    class Paused(io.StringIO):
        def write(self, text):
            resumed.wait()
            return super().write(text)

    log = QuietLog(stream := Paused())
    log.emit(record("Ann arrived."))
    assert stream.getvalue() == ""
    resumed.set()
    log.finish()
    assert stream.getvalue().endswith("Ann arrived.\n")
