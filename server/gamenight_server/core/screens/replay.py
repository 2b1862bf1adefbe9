"""One step of a finished match, and the ways to the others."""

import logging
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from gamenight_protocol.commands import Open
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.scenes.scene import News, Scene
from gamenight_protocol.screens import Offer, ReplayScreen
from gamenight_protocol.wording import date_in_words
from gamenight_server.core.screens.club_tables import few_named
from gamenight_server.core.screens.guest import Guest
from gamenight_server.core.screens.replays import Replays

log = logging.getLogger("gamenight")


def replay_screen(
    guest: Guest, opened: Open, replays: Replays, has_time: Callable[[], bool]
) -> ReplayScreen:
    if (summary := guest.world.journal.results.summary(opened.number or 0)) is None:
        raise Refused(ErrorCode.NO_SUCH_MATCH, "No finished match has that number.")
    about = (few_named(summary.players), date_in_words(summary.finished_at))
    empty = ReplayScreen(
        match=summary.match,
        title=f"{guest.world.title_of(summary.game)}, match {summary.match}",
        about=", ".join([*about, "void"] if summary.voided else about),
        loading=False,
        step=0,
        last_step=0,
        scene=None,
        news=(),
        offers=(),
    )
    seat = opened.seat if (opened.seat or 0) < len(summary.players) else None
    try:
        replay = replays.of(summary, has_time)
        if not (replay and replay.can_show(opened.step)):
            return replace(
                empty, loading=True, news=[f"Loading: {replay.per_cent if replay else 0}%"]
            )
        last = len(replay.stops) - 1
        step = min(opened.step, last)
        before, scene = replay.scenes(step, seat)
    except GamenightError as error:
        return replace(empty, news=["This match cannot be replayed here.", str(error)])
    except Exception:
        log.warning("Match %d could not be replayed.", summary.match, exc_info=True)
        return replace(empty, news=["This match cannot be replayed: its game's code failed."])
    turns = [("first", "First", 0, "home"), ("previous", "Previous", step - 1, "left")]
    turns += [("next", "Next", step + 1, "right"), ("last", "Last", last, "end")]
    offers = [
        Offer(name, label, replace(opened, step=to), key)
        for name, label, to, key in turns
        if to != step and 0 <= to <= last
    ]
    news = _news(before, scene)
    return replace(
        empty,
        loading=not replay.loaded,
        step=step,
        last_step=last,
        scene=scene,
        news=news,
        offers=offers,
    )


def _news(before: Scene, scene: Scene) -> Sequence[str]:
    """The result comes first, since a phone shows only a few lines."""
    told = {each.number for each in before.news or () if isinstance(each, News)}
    fresh = [e.text for e in scene.news or () if isinstance(e, News) and e.number not in told]
    return list(dict.fromkeys(filter(None, [scene.headline, *fresh, *(scene.summary or ())])))
