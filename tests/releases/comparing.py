"""Whether today's data still holds a release's. It may have gained fields, and nothing else."""


def assert_holds(new, old, where, special=None):
    """`special` maps the name of a field to a check that takes the place of this one."""
    if isinstance(old, dict):
        assert isinstance(new, dict), where
        for field, value in old.items():
            assert field in new, f"{where}.{field} is gone"
            check = (special or {}).get(field, assert_holds)
            check(new[field], value, f"{where}.{field}", special)
    elif isinstance(old, list):
        assert isinstance(new, list), where
        assert len(new) == len(old), where
        for index, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{where}[{index}]", special)
    else:
        assert (_kind(new), new) == (_kind(old), old), f"{where} was {old!r}, and is {new!r}"


def assert_same_shape(new, old, where, special=None):
    """The same fields with the same types, whatever their values."""
    assert _kind(new) == _kind(old), f"{where} was {old!r}, and is {new!r}"
    if isinstance(old, dict):
        assert_holds(new, old, where, dict.fromkeys(old, assert_same_shape))
    elif isinstance(old, list) and old and isinstance(old[0], dict):
        assert new, f"{where} is empty"
        assert_same_shape(new[0], old[0], f"{where}[0]")


def _kind(value):
    return "number" if type(value) in (int, float) else type(value).__name__
