"""Tells the news as it comes, and after each batch of it, how things stand."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from rich.text import Text

from gamenight_client.connection.events import Reconnected, Reconnecting
from gamenight_client.plain import listings
from gamenight_client.plain.clocks import ClockTeller, in_words
from gamenight_client.plain.screen import Screen
from gamenight_client.scenes.pictures import picture
from gamenight_client.scenes.position import Position
from gamenight_client.session.model import Model
from gamenight_client.session.news import MatchChanged, News, ScreenChanged
from gamenight_protocol.messages import Error, Notice
from gamenight_protocol.scenes.scene import Prompt, leaves
from gamenight_protocol.screens import Banner, BigScreen, MainScreen, PodiumScreen, RoomScreen
from gamenight_protocol.wording import sentences

MOST_CHAT_RECALLED = 10
MOST_STATUS_LINES = 12
"""More are run together, so that a crowd does not scroll the question away."""
CROWD = 12
MOST_INTERRUPTIONS = 6
"""In a crowd, a player who is deciding hears only so many of the others' minor moves."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


def _is_crowd_gathering(room: RoomScreen | None, banner: Banner | None) -> bool:
    """The banner then changes with each guest who gets ready, which a notice tells already."""
    if room is None or banner is None or room.running:
        return False
    is_crowd = len(room.seats) + room.more_seats > CROWD
    return is_crowd and banner.mood == "wait" and banner.clock is not None


class Narrator:
    """With `solo` it says nothing of rooms, as there is nobody to invite or to wait for.

    An `onlooker` cannot type, and is not offered a seat.
    """

    def __init__(
        self, screen: Screen, model: Model, *, solo: bool = False, onlooker: bool = False
    ) -> None:
        self._screen, self._model, self._solo, self._onlooker = screen, model, solo, onlooker
        self._main: MainScreen = model.main
        """As of the news that is being told. The model may have moved on."""
        self._arrival: ScreenChanged | None = None
        self._place: str | None = None
        self._last_chat: dict[str | None, int] = {}
        self._drawn = Text()
        self._running: int | None = None
        """The match that was last told of, until its result has been."""
        self._standing: dict[str, object] = {}
        """By topic: what was last said of how things stand."""
        self._just_said = ""
        self._prompts: list[Prompt] = []
        self._interruptions = 0
        self._gathering = False
        self._heard: set[str] = set()
        """What has been said of the match since the prompts on its table last changed."""
        self._after_result: list[Notice] = []
        self._clock, self._alert_clock = ClockTeller(screen), ClockTeller(screen)

    def tell(self, news: News) -> None:
        match news:
            case ScreenChanged():
                self._tell_arrival()
                self._main = news.main
                self._arrival = None if news.chat is None else news
            case MatchChanged() if isinstance(self._main, BigScreen) and not self._main.boards:
                pass  # The evening's podium has the stage.
            case MatchChanged():
                self._tell_arrival()
                self._tell_match(news.before, news.position)
            case Notice() if self._is_result_due:
                self._after_result.append(news)
            case Notice():
                self._tell_notice(news)
            case Error():
                self._screen.say(news.message)
            case Reconnecting():
                self._screen.say(f"{news.reason.rstrip('.')}. Reconnecting...", style="bold")
                if (banner := self._model.banner) and banner.clock and banner.clock.own:
                    self._screen.say(f"You have {in_words(banner.clock.seconds_left)} left.")
            case Reconnected():
                anew = "The server no longer knew you, so you start afresh."
                self._screen.say(sentences("Reconnected.", anew if news.fresh_start else ""))

    def catch_up(self) -> None:
        """Say how things stand, unless there is more news to come first."""
        if self._model.in_step and not self._model.has_news:
            self._tell_arrival()
            while self._after_result:
                self._tell_notice(self._after_result.pop(0))
            if not self._solo:
                self._tell_how_things_stand()
            self._just_said = ""

    def describe_table(self, position: Position) -> None:
        self._draw(position, again=True)
        self._tell_status(position.scene.status)

    def introduce_turn(self, position: Position) -> None:
        """Under one prompt nothing is read twice, so that the time is left for answering."""
        if not self._prompts:
            self.describe_table(position)
            return
        self._draw(position)
        self._tell_status([line for line in position.scene.status if line not in self._heard])

    def tell_changes(self, before: Position) -> None:
        """What is new in the status, unless the news has said it or a question is about to."""
        now = self._model.position
        if now and not now.state.legal and _prompts_of(now) == _prompts_of(before):
            known = {*before.scene.status, *now.news_since(before)}
            self._tell_status([line for line in now.scene.status if line not in known])

    def _tell_status(self, lines: Sequence[str]) -> None:
        self._heard.update(lines)
        self._screen.say(*(lines if len(lines) <= MOST_STATUS_LINES else [sentences(*lines)]))
        self._screen.say(self._best())

    def say_if_new(self, topic: str, *lines: str, style: str = "") -> None:
        """Sentences that a notice or a result has only just said are left out."""
        if lines != self._standing.get(topic):
            self._standing[topic] = lines
            for line in lines:
                parts = [line] if line.startswith(" ") else _SENTENCE_END.split(line)
                fresh = (part for part in parts if part not in self._just_said)
                self._screen.say(sentences(*fresh), style=style)

    def close(self) -> None:
        self._clock.stop()
        self._alert_clock.stop()

    @property
    def _is_result_due(self) -> bool:
        """Seats change hands as a match ends, which is better told after its result."""
        room = self._main
        if not isinstance(room, RoomScreen) or self._running is None:
            return False
        return room.match == self._running and not room.running

    def _tell_notice(self, notice: Notice) -> None:
        if self._solo:
            return
        if notice.kind == "chat":
            self._tell_arrival()
            self._tell_chat([notice])
        elif notice.kind == "host":
            self._screen.say(f"[host] {notice.text}", style="bold")
        elif notice.kind != "turn":
            self._screen.say(notice.text, style="yellow" if notice.kind == "personal" else "")
            self._just_said += notice.text
        if notice.urgent:
            self._screen.ring()

    def _tell_chat(self, lines: Sequence[Notice]) -> None:
        where = "chat" if self._place else "lobby"
        for line in lines:
            self._screen.say(f"[{where}] {line.speaker}: {line.text}", style="cyan")
            self._last_chat[self._place] = line.number

    def _tell_arrival(self) -> None:
        """This waits for the notices that came with the screen, which say why the guest moved."""
        arrival, self._arrival = self._arrival, None
        if arrival is None:
            return
        room = arrival.main if isinstance(arrival.main, RoomScreen) else None
        if (place := room.room if room else None) != self._place:
            self._place, self._running = place, None
            self._standing |= {"banner": (), "note": ()}
            if room and not self._solo:
                self._screen.paragraph()
                self._screen.say(*listings.room(room))
        heard = self._last_chat.get(place, 0)
        if missed := [line for line in arrival.chat or () if line.number > heard]:
            self._screen.say("Said here earlier:")
            self._tell_chat(missed[-MOST_CHAT_RECALLED:])

    def _tell_how_things_stand(self) -> None:
        """A pause is left to its notice, and the guest's own turn to the dialogue's question."""
        model, room, banner = self._model, self._model.room, self._model.banner
        podium = (
            listings.ceremony(model.sheet.ceremony) if isinstance(model.sheet, PodiumScreen) else ()
        )
        self.say_if_new("podium", *podium)
        was_gathering, self._gathering = self._gathering, _is_crowd_gathering(room, banner)
        repeats = was_gathering and self._gathering
        if room and banner and not repeats:
            self._tell_banner(room, banner)
        alert = model.alert if model.alert and model.alert.mood != "paused" else None
        self.say_if_new("alert", listings.sentence(alert.title) if alert else "", style="bold")
        self._alert_clock.follow(alert)
        # The dialogue's question announces the clock of a turn.
        announce = bool(room and not room.running and not room.paused and not repeats)
        more_time = [offer for offer in room.offers if offer.name == "wait"] if room else []
        if more_time and banner and banner.mood == "wait":
            banner, announce = replace(banner, offers=more_time), True
        self._clock.follow(banner, announce=announce)

    def _tell_banner(self, room: RoomScreen, banner: Banner) -> None:
        is_within_a_pairing = room.tournament and room.match and not room.running
        if banner.mood == "turn" and not is_within_a_pairing:
            self._standing["banner"] = ()
        elif banner.mood != "paused":
            style = "dim" if banner.mood == "wait" else "bold"
            self.say_if_new("banner", listings.banner(banner), style=style)
        may_sit = not self._onlooker and any(offer.name == "join" for offer in room.offers)
        self.say_if_new(
            "note", sentences(room.note, "Type join to take a seat." if may_sit else "")
        )

    def _tell_match(self, before: Position | None, position: Position) -> None:
        state = position.state
        is_new = before is None or self._running != state.match
        self._running = None if state.result else state.match
        if is_new:
            before, self._drawn = None, Text()
            self._standing["banner"] = ()
            lead = "The last match of " if state.result and not self._solo else ""
            self._screen.paragraph()
            self._screen.say(
                f"{lead}{self._title()}, with {listings.names(position.names)}.", style="bold"
            )
        told = self._tell_news(before, position)
        if state.result:
            self._tell_result(position, just_told=told)
        elif not state.legal and (position.scene.banner or not self._solo):
            if before is None:
                self.describe_table(position)
            elif state.seat is None or before.state.legal:
                self._draw(position)
            self.say_if_new("banner", listings.banner(position.banner), style="dim")

    def _tell_news(self, before: Position | None, position: Position) -> list[str]:
        prompts = _prompts_of(position)
        if before is None or prompts != self._prompts or not prompts:
            self._prompts, self._heard, self._interruptions = prompts, set(), 0
        told = [
            line
            for line in position.news_since(before)
            if not (line in self._heard and any(prompt.text in line for prompt in prompts))
        ]
        if prompts and before and before.state.seat == position.state.seat:
            told = position.corrections_since(before) + self._spared(before, position, told)
        self._screen.say(*told)
        self._heard.update(told)
        if position.scene.banner:  # It may repeat the news.
            self._just_said += " ".join(told)
        return told

    def _spared(self, before: Position, position: Position, told: list[str]) -> list[str]:
        """The news, less what would keep interrupting a player in a crowd."""
        is_deciding = position.has_moves and before.state.turn == position.state.turn
        if not (told and is_deciding and len(position.names) > CROWD):
            return told
        self._interruptions += 1
        if self._interruptions <= MOST_INTERRUPTIONS:
            return told
        is_first = self._interruptions == MOST_INTERRUPTIONS + 1
        advice = ["More are moving. Type look to hear how it stands."] if is_first else []
        return position.news_since(before, minor=False) + advice

    def _tell_result(self, position: Position, just_told: list[str]) -> None:
        scene, result = position.scene, position.state.result
        self._screen.paragraph()
        self._draw(position, again=True)
        self._screen.say(*(line for line in scene.summary or () if line not in just_told))
        verdict = listings.banner(position.banner)
        is_impersonal = self._model.players.hot_seat or (result and result.aborted is not None)
        self._screen.say(scene.headline if is_impersonal else verdict, style="bold")
        self._screen.say(self._best())
        self._standing["banner"] = (verdict,)
        self._just_said += verdict + scene.headline
        room = self._main
        if isinstance(room, RoomScreen) and not (room.tournament or (self._solo and self._best())):
            self._screen.say(room.tally)

    def _title(self) -> str:
        if isinstance(self._main, BigScreen):
            return f"{self._main.boards[0].title} in room {self._main.boards[0].room}"
        return self._main.title if isinstance(self._main, RoomScreen) else "A match"

    def _draw(self, position: Position, *, again: bool = False) -> None:
        drawn = picture(position.scene, unicode=self._screen.unicode, width=self._screen.width)
        if again or drawn != self._drawn:
            self._screen.show(drawn)
        self._drawn = drawn

    def _best(self) -> str:
        best, shared = self._model.best_score, self._model.players.hot_seat
        # At a shared keyboard it would be the first player's.
        return "" if best is None or shared else f"Best score: {best}."


def _prompts_of(position: Position) -> list[Prompt]:
    return [node for node in leaves(position.scene) if isinstance(node, Prompt)]
