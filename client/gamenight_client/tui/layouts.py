"""Keys on a keyboard that is not set to Latin letters."""

# By where they lie: the Russian layout, with the letters that Ukrainian has in other places.
_LATIN = dict(zip("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms", strict=True))

ADVICE = "That key means nothing here. Switch the keyboard to Latin, or use the arrows and Enter."


def as_latin(key: str) -> str:
    return _LATIN.get(key, key)


def is_foreign(character: str | None) -> bool:
    return character is not None and character.isalpha() and not character.isascii()
