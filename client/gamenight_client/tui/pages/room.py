"""A room, before, during and after its matches. It is one page, so chat is never interrupted."""

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import wrap

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Offset
from textual.widgets import Static

from gamenight_client import evening_sentences, sentences
from gamenight_client.scenes.position import Position
from gamenight_client.session.actions import Actions
from gamenight_client.session.auto_watch import join_line
from gamenight_client.session.model import Model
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
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page, put
from gamenight_client.tui.pages.change_game import ChooseGame
from gamenight_client.tui.pages.dialogs import Ask, Choose, Rules
from gamenight_client.tui.pages.evening_dialogs import tournament_dialog
from gamenight_client.tui.transcript import Line
from gamenight_client.tui.widgets import TICK_SECONDS, Board, Log, Status, TopBar, table_layout
from gamenight_protocol.messages import Room
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted

LOG_ROWS = 8
SWIPE_COLUMNS = 4
# A narrower window gives the table all its width. Scores are worth more room than seats are.
FEWEST_COLUMNS_FOR_SEATS = 70
FEWEST_COLUMNS_FOR_SCORES = 55


class RoomPage(Page):
    def __init__(self, model: Model, actions: Actions, log: Sequence[Line]) -> None:
        super().__init__()
        assert model.room is not None
        self.code = model.room.room
        self._model = model
        self._actions = actions
        self._solo = actions.launch.solo
        self._controls = Controls(actions, self._ask_for_move)
        self._board, self._status = Board(), Status()
        self._aside = Static(id="aside", classes="panel")
        self._talk = Log("Moves", log) if self._solo else Log("Table talk", log, model.client.chat)
        self._grabbed: Offset | None = None

    def compose(self) -> ComposeResult:
        return table_layout(self._board, self._aside, self._talk, self._status)

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        if self._model.seconds_left is not None or self._model.paused:
            self.redraw()

    def draw(self) -> None:
        model, room = self._model, self._model.room
        if room is None:
            return
        title = Content.styled(printable(f"{model.game.title} {room.variant}"), "bold")
        code = "" if self._solo else f"  room {printable(room.room)}"
        audience = f"  {watching} watching" if (watching := sentences.audience(room)) else ""
        names = printable(" and ".join(client.name for client in model.players.clients))
        self.query_one(TopBar).show(model, title + code + audience, names)
        if (position := model.position) is None:
            self._board.show(picture := self._invitation(room))
        else:
            pointer, form = self._controls.pointer(position), self._controls.form_lines(position)
            picture = self._board.show_match(position, pointer, model.best_score, form)
        self._draw_aside(room, picture)
        self._talk.show()
        self._draw_status(room)

    def _invitation(self, room: Room) -> Picture:
        game, code, columns = self._model.game, printable(room.room), self._board.size.width - 4
        if room.tournament:
            return Picture([*self._billing(room), BLANK, *bullets(game.rules, columns)], prose=True)
        lines = [
            Content.assemble("Room code  ", (f" {' '.join(code)} ", "bold reverse $text-accent")),
            Content.styled("Friends pick it in the lobby, or type:", MUTED),
            Content(f"{join_line(self._model.client)} --room {code}"),
        ]
        if page := self._model.client.welcome.page:
            link = f"{printable(page)}#{code}"
            lines.append(Content.assemble(("On a phone: ", MUTED), link))
            taken = 1 + sum(len(wrap(line.plain, max(columns, 1))) for line in lines)
            lines += qr_code(link, columns, self._board.size.height - taken)
        lines.append(BLANK)
        rules = bullets(game.rules, columns)
        return Picture(rules if self._solo else lines + rules, prose=True)

    def _billing(self, room: Room) -> list[Content]:
        pair = Content.styled(printable(" v ".join(seat.name for seat in room.seats)), "bold")
        if (shown := self._model.tournament) is None:
            return [pair]
        stage = evening_sentences.round_name(shown, len(shown.rounds)).capitalize()
        return [Content.styled(f"{stage}, best of {shown.best_of}", "$text-accent"), pair]

    def _draw_aside(self, room: Room, picture: Picture) -> None:
        seats, lines = lists.seats(room, ASIDE_COLUMNS), list(picture.aside)
        between = not self._model.in_match and len(room.seats) > 1
        if not lines:
            lines = seats
        elif between and len(lines) + len(seats) + LOG_ROWS < self._board.size.height:
            lines += [BLANK, *seats]
        else:
            lines += lists.queue(room, ASIDE_COLUMNS)
        self._aside.border_title = "Match" if picture.aside else "Seats"
        put(self._aside, stacked(lines))
        fewest = FEWEST_COLUMNS_FOR_SCORES if picture.aside else FEWEST_COLUMNS_FOR_SEATS
        self.query_one("#side").display = self._talk.typing or self.size.width >= fewest

    def _draw_status(self, room: Room) -> None:
        model, position = self._model, self._model.position
        if position is None:
            self._status.show(model, sentences.waiting_for(room), self._next_step(room))
        elif (state := position.state).result is None:
            mood = "turn" if state.legal else ""
            self._status.show(model, self._whose_turn(position), self._hint(position), mood)
        else:
            own = "" if model.players.hot_seat else position.own_outcome()
            won = state.seat is not None and state.result.outcomes[state.seat] == "win"
            tally = sentences.tally(room) if len(room.seats) > 1 or own else ""
            headline = f"{own} {position.headline()}".strip()
            hint = f"{self._next_step(room)} {tally}".strip()
            self._status.show(model, headline, hint, "won" if won and own else "over")

    def _whose_turn(self, position: Position) -> str:
        state = position.state
        if state.legal and state.seat is not None and self._model.players.hot_seat:
            return f"▶ Your turn, {position.names[state.seat]}."
        return "▶ " * bool(state.legal) + position.whose_turn()

    def _hint(self, position: Position) -> str:
        if self._talk.typing:
            return "You are typing in the chat. Esc gives the keys back to the game."
        if position.state.seat is None:
            seated = self._model.seat is not None
            watching = self._model.queueing or "You are watching."
            return "You are watching, and play the next match." if seated else watching
        return self._controls.hint(position)

    def _next_step(self, room: Room) -> str:
        seat, seconds = self._model.seat, self._model.seconds_left
        played = self._model.state is not None
        if room.tournament and (seat is None or not self._model.pairing_at_stake):
            return self._outcome_of_pairing(room)
        if seat is None:
            return self._model.queueing or f"You are watching. J {self._way_in(room)[1]}."
        if not seat.ready:
            again = "Enter starts the next match." if room.tournament else "Enter plays again."
            step = again if self._had_a_seat else "Press Enter when you are ready."
        elif len(room.seats) < room.min_seats and room.owner == self._me:
            step = "Wait for friends, or press B to add a bot."
        else:
            step = sentences.waiting_for(room) if played else "You are ready."
        return step if seconds is None else f"{step} {sentences.countdown(room, seconds)}"

    def _outcome_of_pairing(self, room: Room) -> str:
        shown, seat = self._model.tournament, self._model.seat
        pairings = shown.rounds[-1] if shown and shown.rounds else ()
        decided = (each for each in pairings if each.decided and each.room == room.room)
        told = "".join(map(evening_sentences.describe_pairing, decided))
        return f"{told or 'You are watching.'}{' Enter goes on.' * bool(seat and not seat.ready)}"

    def _way_in(self, room: Room) -> tuple[str, str]:
        """For a spectator: the key's label, and what it does."""
        full = sum(not seat.level for seat in room.seats) >= room.max_seats
        if full:
            return "queue", "joins the queue"
        return "take a seat", "takes a seat"

    @property
    def _had_a_seat(self) -> bool:
        return self._model.state is not None and self._model.state.seat is not None

    @property
    def _me(self) -> str:
        return self._model.client.name

    def keys(self) -> list[Key]:
        model, actions = self._model, self._actions
        if model.room is None or not self._drawable:
            return []
        if self._talk.typing:
            return self._talk.keys()
        if model.position and model.playing:
            own = self._match_keys(model.position)
        else:
            own = self._seat_keys(model.room)
        rules = partial(Rules, model.game, self._controls.help(model.position))
        return [
            *own,
            *self._pause_keys(model.room),
            *self._tournament_keys(model.room),
            Key("question_mark", lambda: self.app.push_screen(rules()), "rules"),
            *self._talk.keys(),
            Key("l", actions.leave, "games" if self._solo else "leave"),
            Key("q", actions.quit, "quit", once=True),
            Key("up", self._board.scroll_up),
            Key("down", self._board.scroll_down),
        ]

    def _ask_for_move(self, question: str, answered: Callable[[str], object]) -> None:
        self.app.push_screen(Ask("Your move", question, answered))

    def _match_keys(self, position: Position) -> list[Key]:
        keys = self._controls.keys(position)
        if position.is_puzzle:
            return [*keys, Key("enter", self._actions.restart, "new game", once=True)]
        return [*keys, Key("r", self._actions.resign, "resign")]

    def _seat_keys(self, room: Room) -> list[Key]:
        client, seat = self._model.client, self._model.seat
        if room.tournament:
            label = "ready" if self._model.pairing_at_stake else "go on"
            ready = Key("enter", self._actions.get_ready, label, once=True)
            return [ready] if self._model.may_get_ready else []
        if seat is None and not self._model.queueing:
            return [Key("j", partial(self._actions.join, room.room), self._way_in(room)[0])]
        if room.phase == "playing":
            return []
        keys = []
        if seat and not seat.ready:
            label = "play again" if self._had_a_seat else "ready"
            keys.append(Key("enter", self._actions.get_ready, label, once=True))
        if self._model.may_change_game and not self._solo:
            keys.append(Key("g", lambda: self.app.push_screen(ChooseGame(self._actions)), "game"))
        if room.owner == self._me and len(room.seats) < room.max_seats:
            keys.append(Key("b", client.add_bot, "add bot"))
        others = [each.name for each in (*room.seats, *room.queue) if each.name != self._me]
        if room.owner == self._me and others and not self._solo:
            heading = f"Remove which of {counted(len(others), 'player')}?"
            choice = partial(Choose, heading, others, client.remove)
            keys.append(Key("x", lambda: self.app.push_screen(choice()), "remove"))
        return keys

    def _tournament_keys(self, room: Room) -> list[Key]:
        async def show(id: int) -> None:
            await self._actions.look_at(id)
            self.app.push_screen(tournament_dialog(self._model, id))

        id = room.tournament
        return [Key("t", partial(show, id), "tournament", once=True, spare=True)] if id else []

    def _pause_keys(self, room: Room) -> list[Key]:
        if not self._model.may_pause:
            return []
        if room.paused:
            return [Key("z", self._model.client.resume, "resume", once=True)]
        label = "" if self._solo else "pause"
        return [Key("z", self._model.client.pause, label, once=True, spare=True)]

    def on_mouse_move(self, event: events.MouseMove) -> None:
        on_board = self._board.region.contains_point(event.screen_offset)
        if on_board and self._controls.point_at(event.style.meta.get(PRESS, "")):
            self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        on_board = self._board.region.contains_point(event.screen_offset)
        self._grabbed = event.screen_offset if on_board else None
        if on_board:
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
