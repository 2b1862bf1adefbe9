import pytest

from gamenight_client import Address, GamenightError


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("den", "wss://den:2121"),
        (" Den.local:80 ", "wss://den.local:80"),
        ("[::1]:9", "wss://[::1]:9"),
        ("[::1]", "wss://[::1]:2121"),
        ("::1", "wss://[::1]:2121"),
        ("ws://den:9/", "ws://den:9"),
        ("den/games", "wss://den:2121/games"),
        ("wss://den", "wss://den:2121"),
        ("wss://den/games", "wss://den:443/games"),
        ("ws://den/games/?a=1", "ws://den:80/games/?a=1"),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, url):
    address = Address.parse(typed)
    assert address.url == url
    assert Address.parse(str(address)) == address


def test_a_token_that_was_filed_for_a_plain_address_is_found_with_tls_too():
    assert Address.parse("ws://den").place == Address.parse("den").place == "den:2121"


def test_a_token_that_was_filed_without_the_last_slash_is_found_with_it():
    assert Address.parse("ws://den/games/").place == "ws://den:80/games"


@pytest.mark.parametrize(
    "typed", ["", ":9", "den:0", "den:99999", "den:x", "ftp://den", "a..b", "[:"]
)
def test_what_is_no_address_gets_advice(typed):
    with pytest.raises(GamenightError, match="HOST:PORT"):
        Address.parse(typed)
