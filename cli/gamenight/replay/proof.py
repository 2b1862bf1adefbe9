"""Checks a server's record of a match against the rules and the player's own receipt."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from gamenight_client.saved.receipts import Pledge, Receipt
from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.records import MatchRecord, Setup
from gamenight_protocol.text import excerpt
from gamenight_server.games.rules import AnyRules
from gamenight_tools.replay.states import States


class NotVerified(GamenightError):
    def __init__(self, problem: str) -> None:
        super().__init__(
            f"NOT VERIFIED: {problem}\nThe record was altered, the server did not play fair or was "
            "restored from a backup, or the game's file has been edited since."
        )


def choose_receipt(
    kept: list[Receipt], address: str | None, server_id: str | None, match: int | None
) -> Receipt | None:
    def is_from_there(terms: Pledge) -> bool:
        return terms.server_id == server_id if terms.server_id else terms.address == address

    there = [receipt for receipt in kept if address is None or is_from_there(receipt.terms)]
    if match is not None:
        return next((receipt for receipt in there if receipt.match == match), None)
    # A server without an id may go by another address, and a player may have left before the end.
    there = there or [receipt for receipt in kept if not receipt.terms.server_id]
    finished = [receipt for receipt in there if receipt.sights[-1].result]
    return next(iter(finished or there), None)


def is_for(receipt: Receipt, setup: Setup) -> bool:
    """Any one sign will do, so that a record cannot shake off its receipt by a small change."""
    return (
        (receipt.match, receipt.terms.room) == (setup.match, setup.room)
        or receipt.terms.commitment == commitment_to(setup.secret)
        or receipt.terms.entropy in setup.entropies
    )


def verify(rules: AnyRules, record: MatchRecord, receipts: Sequence[Receipt]) -> Iterator[str]:
    """Yields a sentence for each thing confirmed, and raises at the first that is not."""
    for receipt in receipts:
        yield from _check_pledge(rules, record.setup, receipt)
    states = States(rules, record)
    for receipt in receipts:
        yield _check_sights(record, states, receipt)
    yield _check_result(record, states)


def first_mismatch(record: MatchRecord, states: States, receipt: Receipt) -> str | None:
    """Describe the first of the receipt's views that does not follow from the record, if any."""
    called_off = record.result.aborted is not None
    # A client misses the positions that pass while it is away, but sees the rest in order.
    position, seen_the_last = 0, False
    for sight in receipt.sights:
        if called_off and (sight.result or seen_the_last):
            break  # The record of a restored match ends where the backup was made.
        nearest: list[str] = []
        for at in range(states.last if sight.result else position, states.last + 1):
            differences = _differences(sight.view, _as_kept(states.view(at, sight.seat)))
            if not differences:
                position, seen_the_last = at, at == states.last
                break
            nearest = min(nearest or differences, differences, key=len)
        else:
            return f"{_name(receipt)} was shown {nearest[0]}."
    return None


def _check_pledge(rules: AnyRules, setup: Setup, receipt: Receipt) -> Iterator[str]:
    terms, seat = receipt.terms, receipt.sights[0].seat
    if commitment_to(setup.secret) != terms.commitment:
        raise NotVerified("the secret is not the one that the server had committed to.")
    name = _name(receipt)
    yield f"The secret matches the commitment that {name} saw before the deal."
    if not any(pledge.entropy in setup.entropies[seat : seat + 1] for pledge in receipt.pledges):
        raise NotVerified(f"the entropy that {name} sent was left out of the deal.")
    yield f"The entropy that {name} sent went into the deal."
    # Free to change any of these, a server could choose among deals after seeing the entropy.
    agreed = (terms.game, terms.round, _options(rules, terms.options))
    if agreed != (setup.game, setup.round, _options(rules, setup.options)):
        raise NotVerified(f"the game, its options or the round are not those that {name} accepted.")


def _check_sights(record: MatchRecord, states: States, receipt: Receipt) -> str:
    setup, name, seat = record.setup, _name(receipt), receipt.sights[0].seat
    for sight in receipt.sights:
        if (sight.match, sight.seat, [*sight.players]) != (setup.match, seat, [*setup.players]):
            raise NotVerified(f"the match's number or players are not those that {name} was shown.")
    if problem := first_mismatch(record, states, receipt):
        raise NotVerified(problem)
    results = (as_sent(sight.result) for sight in receipt.sights if sight.result)
    if any(result != as_sent(record.result) for result in results):
        raise NotVerified(f"the result is not the one that {name} was shown.")
    until = "" if record.result.aborted is None else ", as far as the record goes"
    return f"Every position that {name} was shown follows from that deal{until}."


def _check_result(record: MatchRecord, states: States) -> str:
    setup, result = record.setup, record.result
    if (result.secret, [*result.entropies]) != (setup.secret, [*setup.entropies]):
        raise NotVerified("the result reveals another secret or entropy than the deal used.")
    if problem := states.wrong_result():
        raise NotVerified(problem)
    if result.aborted is not None:
        return f"Every move was legal until the match was called off: {excerpt(result.aborted)}"
    return "Every move was legal, and the result follows from the moves."


def _differences(shown: Any, due: Any) -> list[str]:
    if not (isinstance(shown, dict) and isinstance(due, dict)):
        shown, due = {"view": shown}, {"view": due}
    # A later release may add fields to a view, so only those that both sides know are compared.
    if shown.keys().isdisjoint(due) and shown != due:
        return ["a view that is not of this game"]
    return [
        f"`{excerpt(field)}` as {excerpt(repr(value))}, "
        f"but the deal and the moves give {excerpt(repr(due[field]))}"
        for field, value in shown.items()
        if field in due and value != due[field]
    ]


def _as_kept(view: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(as_sent(view)))


def _options(rules: AnyRules, given: dict[str, Any]) -> Any:
    try:
        return rules.spec.read_options(given)
    except Refused:
        return given


def _name(receipt: Receipt) -> str:
    first = receipt.sights[0]
    return excerpt(first.players[first.seat]) if 0 <= first.seat < len(first.players) else "you"
