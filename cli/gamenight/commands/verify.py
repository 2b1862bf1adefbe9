"""`gamenight verify`: confirm on this computer that a match was dealt fairly."""

from typer import Exit

from gamenight.commands import flags
from gamenight.commands.replay import Match, Source
from gamenight.exits import NO_RECEIPT
from gamenight_protocol.errors import GamenightError


def verify(
    source: Source = None,
    match: Match = None,
    plugins: flags.Plugins = None,
    password: flags.Password = None,
    tls_ca: flags.TlsCa = None,
) -> None:
    """Confirm that your last match, or another, was dealt fairly.

    Exit codes: 0 verified, 1 not verified, 6 this computer has no receipt of the match.
    """
    import asyncio
    import sys

    from gamenight.home import home
    from gamenight.replay import proof
    from gamenight.replay.archive import Archive, as_file, saved_record
    from gamenight_client import Address
    from gamenight_client.saved.receipts import last_address, read_receipts
    from gamenight_protocol.text import printable
    from gamenight_server.plugins import rules_for

    kept = list(read_receipts(home() / "receipts"))
    expected = None
    if source and (file := as_file(source)):
        record = saved_record(file, match)
    else:
        address = source and str(Address.parse(source))
        there = asyncio.run(Archive(address, password, tls_ca).server_id()) if address else None
        if expected := proof.choose_receipt(kept, address, there, match):
            match = expected.match
        if expected and not address:
            address = last_address(expected, kept)
            there = asyncio.run(Archive(address, password, tls_ca).server_id())
            if expected.terms.server_id not in (None, there):
                raise GamenightError(
                    f"NOT VERIFIED: the server at {address} is not the one that dealt match "
                    f"{match}. Give the address that that one has now, or a saved record."
                )
        if not address or match is None:
            print(
                "This computer has no receipt of such a match: they are kept by `gamenight join`. "
                "To check any other, give a saved record, or ADDRESS --match N.",
                file=sys.stderr,
            )
            raise Exit(NO_RECEIPT)
        record = asyncio.run(Archive(address, password, tls_ca).record(match))
    setup = record.setup
    receipts = [each for each in kept if each is expected or proof.is_for(each, setup)]
    rules = rules_for(setup, plugins or ())
    print(printable(f"Match {setup.match}, {rules.spec.title}: {', '.join(setup.players)}"))
    for confirmed in proof.verify(rules, record, receipts):
        print(f"  ok  {confirmed}")
    if setup.items or any(move.milliseconds is not None for move in record.moves):
        print("What was drawn from a pack, and the time that moves took, are the server's word.")
    if not receipts:
        print(
            "The record agrees with the rules, but this computer has no receipt of the match,\n"
            "so that does not prove a fair deal. Run this on a computer where it was played."
        )
        raise Exit(NO_RECEIPT)
    print("Verified: the deal was fixed before the first move.")
