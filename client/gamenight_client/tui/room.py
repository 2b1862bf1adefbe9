"""A room, before, during and after its matches. It is one page, so chat is never interrupted."""

from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Offset
from textual.widgets import Static

from gamenight_client import rooms
from gamenight_client.tour import join_line
from gamenight_client.tui.controls import Slides, controls_for
from gamenight_client.tui.dialogs import Choose, Confirm, Rules
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.scene import (
    ASIDE_COLUMNS,
    BLANK,
    MUTED,
    PRESS,
    Picture,
    bullets,
    stacked,
)
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page, put
from gamenight_client.tui.widgets import TICK_SECONDS, Board, Log, Masthead, Status
from gamenight_client.wording import counted
from gamenight_protocol.messages import Room, State
from gamenight_protocol.text import printable

if TYPE_CHECKING:
    from gamenight_client.tui.app import GameNight

LOG_ROWS = 8
SWIPE_COLUMNS = 4
# A narrower window gives the table all its width. Scores are worth more room than seats are.
FEWEST_COLUMNS_FOR_SEATS = 70
FEWEST_COLUMNS_FOR_SCORES = 55


class RoomPage(Page):
    def __init__(self, night: "GameNight", room: Room) -> None:
        super().__init__()
        self.code = room.room
        self._night = night
        self._session = night.session
        self._solo = night.plan.solo
        self._controls = controls_for(room.game)(night)
        self._board, self._status = Board(), Status()
        self._aside = Static(id="aside", classes="panel")
        self._talk = Log("Moves") if self._solo else Log("Table talk", night.say)
        self._grabbed: Offset | None = None

    def compose(self) -> ComposeResult:
        yield Masthead()
        with Horizontal(id="main"):
            yield self._board
            yield Vertical(self._aside, self._talk, id="side")
        yield self._status
        yield Static(id="keys")

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        if self._session.seconds_left is not None:
            self.redraw()

    def draw(self) -> None:
        session, room = self._session, self._session.room
        if room is None:
            return
        title = Content.styled(printable(f"{session.game.title} {room.variant}"), "bold")
        code = "" if self._solo else f"  room {printable(room.room)}"
        audience = f"  {room.spectators} watching" if room.spectators else ""
        names = printable(" and ".join(client.name for client in session.party.clients))
        self.query_one(Masthead).show(session, title + code + audience, names)
        if session.state is None:
            self._board.show(picture := self._invitation(room))
        else:
            moving = session.party.playing and bool(session.state.legal)
            picture = self._board.show_match(session, self._controls.cursor if moving else None)
        self._draw_aside(room, picture)
        self._talk.show(session.room_log)
        self._draw_status(room)

    def _invitation(self, room: Room) -> Picture:
        game, code, columns = self._session.game, printable(room.room), self._board.size.width - 4
        lines = [
            Content.assemble("Room code  ", (f" {' '.join(code)} ", "bold reverse $text-accent")),
            Content.styled("Friends pick it in the lobby, or type:", MUTED),
            Content(f"{join_line(self._session.client)} --room {code}"),
            BLANK,
        ]
        rules = bullets(game.rules, columns)
        return Picture(rules if self._solo else lines + rules, prose=True)

    def _draw_aside(self, room: Room, picture: Picture) -> None:
        seats, lines = lists.seats(room, ASIDE_COLUMNS), list(picture.aside)
        between = not self._session.running and len(room.seats) > 1
        if not lines:
            lines = seats
        elif between and len(lines) + len(seats) + LOG_ROWS < self._board.size.height:
            lines += [BLANK, *seats]
        self._aside.border_title = "Match" if picture.aside else "Seats"
        put(self._aside, stacked(lines))
        fewest = FEWEST_COLUMNS_FOR_SCORES if picture.aside else FEWEST_COLUMNS_FOR_SEATS
        self.query_one("#side").display = self._talk.typing or self.size.width >= fewest

    def _draw_status(self, room: Room) -> None:
        session, state = self._session, self._session.state
        if state is None:
            self._status.show(session, rooms.waiting_for(room), self._next_step(room))
        elif state.result is None:
            mood = "turn" if state.legal else ""
            self._status.show(session, self._whose_turn(room, state), self._hint(state), mood)
        else:
            own = "" if session.party.hot_seat else session.presenter.own_outcome(state)
            won = state.seat is not None and state.result.outcomes[state.seat] == "win"
            tally = rooms.tally(room) if len(room.seats) > 1 or own else ""
            headline = f"{own} {session.presenter.headline(state)}".strip()
            hint = f"{self._next_step(room)} {tally}".strip()
            self._status.show(session, headline, hint, "won" if won and own else "over")

    def _whose_turn(self, room: Room, state: State) -> str:
        if state.legal and state.seat is not None and self._session.party.hot_seat:
            return f"▶ Your turn, {printable(state.players[state.seat])}."
        return "▶ " * bool(state.legal) + self._session.presenter.whose_turn(state)

    def _hint(self, state: State) -> str:
        if self._talk.typing:
            return "You are typing in the chat. Esc gives the keys back to the game."
        if state.seat is None:
            seated = self._session.room and rooms.seat_of(self._session.room, self._me)
            return "You are watching, and play the next match." if seated else "You are watching."
        return self._controls.hint(state)

    def _next_step(self, room: Room) -> str:
        seat, seconds = rooms.seat_of(room, self._me), self._session.seconds_left
        played = self._session.state is not None
        if seat is None:
            return "You are watching. J takes a seat."
        if not seat.ready:
            step = "Enter plays again." if played else "Press Enter when you are ready."
        elif len(room.seats) < room.min_seats and room.owner == self._me:
            step = "Wait for friends, or press B to add a bot."
        else:
            step = rooms.waiting_for(room) if played else "You are ready."
        return step if seconds is None else f"{step} {rooms.countdown(seconds)}"

    @property
    def _me(self) -> str:
        return self._session.client.name

    def keys(self) -> list[Key]:
        session, night = self._session, self._night
        if session.room is None or not self._drawable:
            return []
        if self._talk.typing:
            return self._talk.keys()
        if session.state and session.running and session.party.playing:
            own = self._match_keys(session.state)
        else:
            own = self._seat_keys(session.room)
        rules = partial(Rules, session.game, self._controls.help)
        return [
            *own,
            Key("question_mark", lambda: night.push_screen(rules()), "rules"),
            *self._talk.keys(),
            Key("l", night.ask_to_leave, "games" if self._solo else "leave"),
            Key("q", night.ask_to_quit, "quit", once=True),
            Key("up", self._board.scroll_up),
            Key("down", self._board.scroll_down),
        ]

    def _match_keys(self, state: State) -> list[Key]:
        keys = self._controls.keys(state)
        if isinstance(self._controls, Slides) and len(state.players) == 1:
            again = partial(self._confirm, "New game", "Give up this game and start a new one?")
            return [*keys, Key("enter", partial(again, restart=True), "new game", once=True)]
        resign = partial(self._confirm, "Resign", "Withdraw from this match?", restart=False)
        return [*keys, Key("r", resign, "resign")]

    def _confirm(self, heading: str, question: str, *, restart: bool) -> None:
        async def withdraw() -> None:
            await self._session.party.resign()
            if restart:
                await self._session.party.ready()

        self._night.push_screen(Confirm(heading, question, lambda: self._night.attempt(withdraw())))

    def _seat_keys(self, room: Room) -> list[Key]:
        night, client = self._night, self._session.client
        seat = rooms.seat_of(room, self._me)
        if seat is None:
            return [Key("j", lambda: night.attempt(client.join(room.room)), "take a seat")]
        if room.phase == "playing":
            return []
        label = "play again" if self._session.state else "ready"
        keys = [] if seat.ready else [Key("enter", night.get_ready, label, once=True)]
        if room.owner == self._me and len(room.seats) < room.max_seats:
            keys.append(Key("b", lambda: night.attempt(client.add_bot()), "add bot"))
        others = [other.name for other in room.seats if other is not seat]
        if room.owner == self._me and others and not self._solo:
            heading = f"Remove which of {counted(len(others), 'player')}?"
            choice = partial(Choose, heading, others, lambda n: night.attempt(client.remove(n)))
            keys.append(Key("x", lambda: night.push_screen(choice()), "remove"))
        return keys

    def on_mouse_move(self, event: events.MouseMove) -> None:
        key, before = event.style.meta.get(PRESS, ""), self._controls.cursor
        if key.isdecimal() and self._board.region.contains_point(event.screen_offset):
            self._controls.point_at(key)
            if self._controls.cursor != before:
                self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        on_board = self._board.region.contains_point(event.screen_offset)
        self._grabbed = event.screen_offset if on_board else None
        if on_board:
            self.set_focus(None)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        grabbed, self._grabbed = self._grabbed, None
        if grabbed is None or not isinstance(self._controls, Slides):
            return
        columns, rows = event.screen_offset - grabbed
        down = 2 * rows  # a cell is twice as tall as it is wide
        if abs(columns) > abs(down) and abs(columns) >= SWIPE_COLUMNS:
            self.press("right" if columns > 0 else "left")
        elif abs(down) >= SWIPE_COLUMNS:
            self.press("down" if down > 0 else "up")
