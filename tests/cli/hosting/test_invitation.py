import pytest

from gamenight.hosting.invitation import Invitation, read_advertised


@pytest.mark.parametrize(
    ("advertise", "secure", "offered"),
    [
        ("192.168.1.20", False, "192.168.1.20:4000"),
        (" den.local ", True, "wss://den.local:4000"),
        ("den.local:2121", False, "den.local:2121"),
        ("fd00::20", False, "[fd00::20]:4000"),
        ("[fd00::20]", False, "[fd00::20]:4000"),
        ("[fd00::20]:80", False, "[fd00::20]:80"),
        ("wss://den.local:443/", False, "wss://den.local:443"),
        ("wss://den.local/play/", False, "wss://den.local:443/play/"),
        ("wss://den.local", False, "wss://den.local:443"),
        ("wss://den.local", True, "wss://den.local:4000"),
    ],
)
def test_an_advertised_address_gets_the_port_and_scheme_that_it_lacks(advertise, secure, offered):
    advertised = read_advertised(advertise, secure=secure)
    invitation = Invitation.to("127.0.0.1", 4000, secure=secure, advertised=advertised)
    assert invitation.lines(password=False)[0].endswith(f"gamenight join {offered}")
    assert invitation.local.authority == "127.0.0.1:4000"
