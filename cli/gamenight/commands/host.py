"""`gamenight host`"""

from pathlib import Path
from typing import Annotated

from gamenight.commands import flags
from gamenight.commands.flags import flag
from gamenight_protocol import limits

Bind = Annotated[
    str | None, flag("BIND", "ADDR", "Listen on this address only.  [default: all, IPv4 and IPv6]")
]
Port = Annotated[int, flag("PORT", "N", "0 picks a free one.", min=0, max=65535)]
Data = Annotated[
    Path | None,
    flag("DATA", "DIR", "The server's data folder.  [default: `server` in gamenight's own folder]"),
]
Advertise = Annotated[
    str | None,
    flag(
        "ADVERTISE",
        "HOST[:PORT]",
        "The address to give friends, for a server in a container or behind a proxy.",
    ),
]
NoAnnounce = Annotated[
    bool,
    flag(
        "NO_ANNOUNCE",
        None,
        "Do not let `gamenight join` find this server without its address.",
        "--no-announce",
    ),
]
NoWeb = Annotated[bool, flag("NO_WEB", None, "Do not serve the page for browsers.", "--no-web")]
NoSsh = Annotated[bool, flag("NO_SSH", None, "Do not let guests join by `ssh`.", "--no-ssh")]
Origins = Annotated[
    list[str] | None,
    flag("ALLOW_ORIGIN", "URL", "Let web pages from this origin connect. May be repeated."),
]
TlsCert = Annotated[
    Path | None, flag("TLS_CERT", "FILE", "Encrypt browsers too, with this PEM certificate.")
]
TlsKey = Annotated[Path | None, flag("TLS_KEY", "FILE", "The certificate's private key.")]
MaxConnections = Annotated[int, flag("MAX_CONNECTIONS", "N", "At one time.", min=1)]
MaxRooms = Annotated[int, flag("MAX_ROOMS", "N", "At one time.", min=1)]
MaxSpectators = Annotated[int, flag("MAX_SPECTATORS", "N", "In each room.", min=0)]


def host(
    bind: Bind = None,
    port: Port = limits.DEFAULT_PORT,
    data: Data = None,
    password: flags.Password = None,
    advertise: Advertise = None,
    no_announce: NoAnnounce = False,
    no_web: NoWeb = False,
    no_ssh: NoSsh = False,
    plugins: flags.Plugins = None,
    packs: flags.Packs = None,
    allow_origin: Origins = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
    max_connections: MaxConnections = limits.DEFAULT_MAX_CONNECTIONS,
    max_rooms: MaxRooms = limits.DEFAULT_MAX_ROOMS,
    max_spectators: MaxSpectators = limits.DEFAULT_MAX_SPECTATORS,
) -> None:
    """Run a server for friends on this network."""
    from gamenight.hosting import admin_key, serving
    from gamenight.hosting.invitation import read_advertised
    from gamenight.hosting.page_files import read_page
    from gamenight.hosting.tls import load_certificate
    from gamenight_client.process import raise_file_limit
    from gamenight_server.packs import add_packs
    from gamenight_server.plugins import load_games
    from gamenight_server.settings import Settings

    tls = load_certificate(tls_cert, tls_key)
    advertised = read_advertised(advertise, secure=tls is not None) if advertise else None
    settings = Settings(
        data=admin_key.data_folder(data),
        bind=(bind or "").strip("[] ") or None,
        port=port,
        games=add_packs(load_games(plugins or []), packs or [], print),
        password=password or None,
        origins=allow_origin or [],
        page={} if no_web else read_page(),
        tls=tls,
        admin_key=admin_key.new_key(),
        max_connections=max_connections,
        max_rooms=max_rooms,
        max_spectators=max_spectators,
        file_limit=raise_file_limit(),
        dedicated=True,
    )
    serving.serve(settings, advertised, announce=not no_announce, ssh=not no_ssh)
