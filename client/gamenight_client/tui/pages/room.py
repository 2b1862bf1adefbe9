"""A room, before, during and after its matches. It is one page, so chat is never interrupted."""

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import wrap

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Offset
from textual.widgets import Static

from gamenight_client.session.actions import Actions
from gamenight_client.session.screens import offers_in
from gamenight_client.tui.controls import Controls
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.layout import (
    ASIDE_COLUMNS,
    BLANK,
    MUTED,
    PRESS,
    Picture,
    bullets,
    stacked,
)
from gamenight_client.tui.drawing.qr_code import qr_code
from gamenight_client.tui.drawing.scene import aside_in_brief, is_staged
from gamenight_client.tui.entry import Entry
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page
from gamenight_client.tui.pages.dialogs import Ask, Rules
from gamenight_client.tui.pages.offers import Look, offer_keys
from gamenight_client.tui.rows import put
from gamenight_client.tui.status import Status
from gamenight_client.tui.transcript import Transcript
from gamenight_client.tui.widgets import Board, Log, TopBar, table_layout
from gamenight_protocol.screens import Banner, RoomScreen
from gamenight_protocol.text import printable
from gamenight_protocol.wording import sentences

LOG_ROWS = 8
SWIPE_COLUMNS = 4
# A narrower window gives the table all its width. Scores are worth more room than seats are.
FEWEST_COLUMNS_FOR_SEATS = 70
FEWEST_COLUMNS_FOR_SCORES = 55
_LOOKS = {
    "change": Look("game"),
    "bot": Look("add bot"),
    "new": Look("new game", "enter r"),
    "pause": Look(spare=True),
    "strike": Look("strike"),
    "tournament": Look(spare=True),
    "wait": Look("more time"),
}
_SOLO_LOOKS = _LOOKS | {"leave": Look("games"), "pause": Look(""), "strike": Look("")}
_NEED_COMPANY = ("change", "remove", "watch")
"""Solo play changes its game in the lobby, and has nobody to remove or to watch."""


class RoomPage(Page):
    shown: RoomScreen

    def __init__(self, actions: Actions, transcript: Transcript) -> None:
        super().__init__()
        self._model, self._actions = actions.model, actions
        self._solo = actions.launch.solo
        self._controls = Controls(actions, self._ask_for_move, self.redraw)
        self._board, self._status = Board(), Status()
        self._entry = Entry(actions)
        self._aside = Static(id="aside", classes="panel")
        say = None if self._solo else self._model.client.chat
        self._talk = Log("Moves" if self._solo else "Table talk", transcript, say)
        self._grabbed: Offset | None = None

    def compose(self) -> ComposeResult:
        return table_layout(self._board, self._aside, self._talk, self._entry, self._status)

    def draw(self) -> None:
        model, room = self._model, self.shown
        self._entry.show()
        is_wide = False
        if (position := model.position) is None:
            self._board.show(picture := self._invitation(room))
        else:
            pointer, form = self._controls.pointer(position), self._controls.form_lines(position)
            if is_wide := self._board.needs_the_side(position):
                form = [*form, *aside_in_brief(position.scene, self._board.size.width)]
            picture = self._board.show_match(position, pointer, model.best_score, form)
        self._draw_aside(room, picture, gives_way=is_wide)
        self._talk.show()

    def draw_clocks(self) -> None:
        model, room = self._model, self.shown
        title = Content.assemble((room.title, "bold"), f" · {room.terms}" if room.terms else "")
        code = "" if self._solo else f"  room {room.room}"
        audience = f"  {room.watching} watching" if room.watching else ""
        names = " and ".join(client.name for client in model.players.clients)
        self.query_one(TopBar).show(model, title + code + audience, names)
        if banner := model.banner:
            self._status.show(self._as_shown_here(banner), self._hint())

    def _invitation(self, room: RoomScreen) -> Picture:
        code, columns = room.room, self._board.size.width - 4
        rules = bullets(self._model.client.game(room.game).rules, columns)
        if room.tournament:
            pair = Content.styled(" v ".join(seat.name for seat in room.seats), "bold")
            billing = Content.styled(room.terms, "$text-accent")
            return Picture([billing, pair, BLANK, *rules], prose=True)
        lines = [
            Content.assemble("Room code  ", (f" {' '.join(code)} ", "bold reverse $text-accent")),
            Content.styled("Friends pick it in the lobby, or type:", MUTED),
            Content(f"{self._model.join_line} --room {code}"),
        ]
        if page := self._model.client.welcome.page:
            link = f"{printable(page)}#{code}"
            lines.append(Content.assemble(("On a phone: ", MUTED), link))
            taken = 1 + sum(len(wrap(line.plain, max(columns, 1))) for line in lines)
            lines += qr_code(link, columns, self._board.size.height - taken)
        return Picture(rules if self._solo else [*lines, BLANK, *rules], prose=True)

    def _draw_aside(self, room: RoomScreen, picture: Picture, *, gives_way: bool) -> None:
        seats, lines = lists.seats(room, ASIDE_COLUMNS), list(picture.aside)
        between = not room.running and len(room.seats) > 1
        if not lines:
            lines = seats
        elif between and len(lines) + len(seats) + LOG_ROWS < self._board.size.height:
            lines += [BLANK, *seats]
        else:
            lines += lists.queue(room, ASIDE_COLUMNS)
        self._aside.border_title = "Match" if picture.aside else "Seats"
        put(self._aside, stacked(lines))
        fewest = FEWEST_COLUMNS_FOR_SCORES if picture.aside else FEWEST_COLUMNS_FOR_SEATS
        fits = self.size.width >= fewest and not gives_way
        self.query_one("#side").display = self._talk.typing or fits

    def _as_shown_here(self, banner: Banner) -> Banner:
        position, hot_seat = self._model.position, self._model.players.hot_seat
        if position is None:
            return banner
        if position.state.result:
            return Banner("over", position.scene.headline) if hot_seat else banner
        # The top bar tells of a pause. Play may go on, so this bar still says whose turn it is.
        banner, seat = replace(position.banner, clock=banner.clock), position.state.seat
        if banner.mood != "turn":
            return banner
        name = f", {position.names[seat]}" if hot_seat and seat is not None else ""
        return replace(banner, title=f"▶ {banner.title}{name}")

    def _hint(self) -> str:
        room, position = self.shown, self._model.position
        if room.playing and self._talk.typing:
            return "You are typing in the chat. Esc gives the keys back to the game."
        if self._entry.typing and position:
            return position.scene.hint or position.scene.question
        if room.playing and position:
            is_log_hidden = is_staged(position.scene) and not self.query_one("#side").display
            return self._controls.hint(position) or (position.latest_news if is_log_hidden else "")
        main = (offer for offer in room.offers if offer.place == "main" and offer.key)
        steps = [f"{offer.key.capitalize()}: {offer.label}." for offer in main]
        return sentences(room.note, *steps, "" if room.running or room.tournament else room.tally)

    def keys(self) -> list[Key]:
        model, room, position = self._model, self.shown, self._model.position
        if self._talk.typing:
            return self._talk.keys()
        if self._entry.typing:
            return self._entry.keys()
        offers = list(offers_in([room.offers, room.seats, room.queue]))
        if self._solo:
            offers = [offer for offer in offers if offer.name not in _NEED_COMPANY]
        looks = _SOLO_LOOKS if self._solo else _LOOKS
        if room.running:
            looks = looks | {"bot": Look("add bot", spare=True), "remove": Look(spare=True)}
        if room.playing and position and is_staged(position.scene):
            looks = looks | {"new": Look("new game", "r")}  # Enter is for answers here.
        rules = partial(Rules, model.client.game(room.game), self._controls.help(position))
        return [
            *self._entry.keys(),
            # The moves come first, so that a letter which the game has taken goes to the game.
            *(self._controls.keys(position) if position and room.playing else ()),
            *offer_keys(self.app, self._actions, offers, looks),
            Key("question_mark", lambda: self.app.push_screen(rules()), "rules"),
            *self._talk.keys(),
            Key("q", self._actions.quit, "quit", once=True),
            Key("up", self._board.scroll_up),
            Key("down", self._board.scroll_down),
        ]

    @property
    def keys_while_typing(self) -> Sequence[str]:
        # The next input must have the keyboard before the next letter comes.
        return [*super().keys_while_typing, *(("enter", "tab") if self._entry.typing else ())]

    def press(self, name: str, *, doubled: bool = False) -> bool:
        return self._entry.swallows(name) or super().press(name, doubled=doubled)

    def _ask_for_move(self, question: str, answered: Callable[[str], object]) -> None:
        self.app.push_screen(Ask("Your move", question, answered))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        on_board = self._board.region.contains_point(event.screen_offset)
        if on_board and self._controls.point_at(event.style.meta.get(PRESS, "")):
            self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        on_board = self._board.region.contains_point(event.screen_offset)
        self._grabbed = event.screen_offset if on_board else None
        if on_board and not self._entry.typing:
            self.set_focus(None)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        grabbed, self._grabbed = self._grabbed, None
        if grabbed is None or not self._controls.swipes:
            return
        columns, rows = event.screen_offset - grabbed
        down = 2 * rows  # a cell is twice as tall as it is wide
        if abs(columns) > abs(down) and abs(columns) >= SWIPE_COLUMNS:
            self.press("right" if columns > 0 else "left")
        elif abs(down) >= SWIPE_COLUMNS:
            self.press("down" if down > 0 else "up")
