"""Whether today's data still holds a release's. It may have gained fields, and nothing else."""

TIMERS = ("seconds_left", "ready_seconds_left", "pause_seconds_left")


def assert_holds(new, old, where):
    if isinstance(old, dict):
        assert isinstance(new, dict), where
        for field, value in old.items():
            assert field in new, f"{where}.{field} is gone"
            if field in TIMERS:
                assert (new[field] is None) == (value is None), f"{where}.{field}"
            else:
                assert_holds(new[field], value, f"{where}.{field}")
    elif isinstance(old, list):
        assert isinstance(new, list), where
        assert len(new) == len(old), where
        for index, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    else:
        assert (_kind(new), new) == (_kind(old), old), f"{where} was {old!r}, and is {new!r}"


async def assert_same_answers(person, history):
    for question, answer in history:
        await person.do(**question)
        assert_holds(person.last(answer["type"]), answer, answer["type"])


def _kind(value):
    return "number" if type(value) in (int, float) else type(value).__name__
