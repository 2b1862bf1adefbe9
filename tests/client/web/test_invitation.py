import pytest

from gamenight_protocol.messages import SshInvitation

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_big_screen_shows_the_ssh_command_and_its_key(server, visit):
    invitation = SshInvitation(
        "ssh -p 2121 192.168.1.20", "SHA256:VJFTE1VzSP0Z56j/JD0/jALJ5UqPSNzFSyouGuvIJiM"
    )
    server.server.addresses = ["192.168.1.20:2121"]
    server.server.publish_ssh(invitation)
    tv = await visit(path="#tv", screen="desktop")
    await tv.sees(invitation.command)
    await tv.sees(invitation.fingerprint)
