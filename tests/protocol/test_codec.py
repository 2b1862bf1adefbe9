import tracemalloc

import pytest
from msgpack import packb

from gamenight_protocol.codec import BadCommand, BadMessage, decode_command, decode_message
from gamenight_protocol.messages import Left


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "whole MessagePack"),
        (packb({"type": "leave"})[:-1], "whole MessagePack"),
        (packb({"type": "leave"}) * 2, "whole MessagePack"),
        (b"\xdd\xff\xff\xff\xff", "whole MessagePack"),
        (packb({1: 2}), "string keys"),
        (packb({"type": "act", "action": 0})[:-1] + b"\x81\x80\x00", "string keys"),
        (packb([]), "map"),
        (b"\x91" * 5000 + b"\x00", "64 levels"),
        (b"\x81\xa1a" + b"\x91" * 64 + b"\x00", "64 levels"),
        (packb({"type": "dance"}), "one of: hello"),
        (packb({"type": "join", "rom": "X"}), "rom"),
        (packb({"type": "resign", "match": True}), "got `bool`"),
        (packb({"type": "resign", "match": 1.0}), "got `float`"),
        (packb({"type": "ready", "entropy": "A" * 43 + "="}), "got `str`"),
        (packb({"type": "ready", "entropy": b"short"}), "32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_command_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadCommand, match=cause):
        decode_command(data)


@pytest.mark.parametrize(
    "command", [{"type": "act", "action": []}, {"type": "create", "options": {"size": []}}]
)
def test_a_list_is_given_no_memory_on_the_strength_of_its_claimed_length(command):
    boast = packb(command)[:-1] + b"\xdd" + (50_000_000).to_bytes(4)
    tracemalloc.start()
    try:
        with pytest.raises(BadCommand, match="whole MessagePack"):
            decode_command(boast)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("levels", [64, 500, 15_000])
@pytest.mark.parametrize(
    "command",
    [
        {"type": "act", "match": 1, "turn": 0, "action": 0},
        {"type": "quick_match", "game": "2048", "options": {"size": 0}},
    ],
)
def test_a_free_form_field_may_not_nest_too_deeply(command, levels):
    with pytest.raises(BadCommand, match="64 levels"):
        decode_command(packb(command)[:-1] + b"\x91" * levels + b"\x00")


@pytest.mark.parametrize("padding", [0, 100])
def test_what_an_action_holds_is_for_its_game_to_judge_whatever_its_length(padding):
    action = {1: "x" * padding}
    assert (
        decode_command(packb({"type": "act", "match": 1, "turn": 0, "action": action})).action
        == action
    )


def test_sixty_four_levels_are_allowed_and_keys_count_too():
    act = packb({"type": "act", "match": 1, "turn": 0, "action": 0})[:-1]
    assert decode_command(act + b"\x91" * 63 + b"\x00").turn == 0
    with pytest.raises(BadCommand, match="64 levels"):
        decode_command(act + b"\x81" + b"\x91" * 63 + b"\x00\x00")


def test_a_bad_command_keeps_its_id_for_the_answer():
    with pytest.raises(BadCommand) as refusal:
        decode_command(packb({"type": "join", "id": 7}))
    assert refusal.value.id == 7


def test_clients_ignore_types_and_fields_from_a_newer_server():
    assert decode_message(packb({"type": "fireworks"})) is None
    left = {"type": "left", "room": "CFGH", "reason": "left", "mood": "fine"}
    assert decode_message(packb(left)) == Left("CFGH", "left")
    with pytest.raises(BadMessage):
        decode_message(packb({"type": "left"}))
