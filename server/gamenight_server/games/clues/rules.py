"""Clues: two teams race to find their words from their captains' one-word clues."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import (
    BotTurn,
    Deadline,
    Facts,
    Illegal,
    Item,
    PackFormat,
    Rules,
    Scene,
    Seat,
    Seed,
    Verdict,
    with_seat,
)
from gamenight_server.games.clues.scene import COVER, scene
from gamenight_server.games.clues.spec import (
    DEFER,
    MAX_NUMBER,
    MOST_CLUES_SHOWN,
    READY,
    SIDE,
    SPEC,
    STOP,
    TEAMS,
    Action,
    Clue,
    Ending,
    Event,
    Happening,
    Options,
    Owner,
    Phase,
    Team,
    View,
    other,
)
from gamenight_server.games.clues.wording import bare, checked_clue, spelled_by, spelling_clues

WORDS: Final = SIDE * SIDE
MAX_WORD_CHARACTERS: Final = 12
TEAMS_SECONDS: Final = 45
MAX_IDLE_TURNS: Final = 4
"""This many turns in a row without a guess end the match in a draw."""
MAX_EVENTS: Final = 32


class State(Struct, frozen=True):
    options: Options
    owners: tuple[Owner, ...]
    teams: tuple[Team, ...]
    captains: tuple[Seat, ...]
    team: Team
    pointing: tuple[int | None, ...]
    words: tuple[str, ...] = ()
    found: tuple[bool, ...] = (False,) * WORDS
    phase: Phase = "teams"
    turn: int = 0
    idle_turns: int = 0
    excused: frozenset[Seat] = frozenset()
    """Those who are ready, or have left this turn's guesses to the others."""
    gone: tuple[Seat, ...] = ()
    clues: tuple[Clue, ...] = ()
    events: tuple[Event, ...] = ()
    winner: Team | None = None
    ending: Ending | None = None

    def members(self, team: Team) -> list[Seat]:
        return [s for s, each in enumerate(self.teams) if each == team and s not in self.gone]

    def left(self, team: Team) -> int:
        words = zip(self.owners, self.found, strict=True)
        return sum(owner == team and not found for owner, found in words)

    def knows_the_owners(self, seat: Seat | None) -> bool:
        # Not while captains can change, or one could look and then step down to guess.
        return self.phase == "over" or (self.phase != "teams" and seat in self.captains)


class Clues(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    pack_format = PackFormat(
        standard=Path(__file__).with_name("words.txt"),
        most_characters=MAX_WORD_CHARACTERS,
        fewest_items=WORDS,
    )

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        first = TEAMS[round % 2]
        shares: dict[Owner, int] = {first: 9, other(first): 8, "neutral": 7, "trap": 1}
        owners = [owner for owner, count in shares.items() for _ in range(count)]
        order = seed.shuffled(range(seats), "teams")
        return State(
            options,
            owners=tuple(seed.shuffled(owners, "owners")),
            teams=tuple(TEAMS[order.index(seat) % 2] for seat in range(seats)),
            captains=tuple(order[:2]),
            team=first,
            pointing=(None,) * seats,
        )

    def items_needed(self, options: Options, seats: int) -> int:
        return WORDS

    def add_items(self, state: State, items: Sequence[Item]) -> State:
        return replace(state, words=tuple(word for (word,) in items))

    def check_item(self, item: Item) -> None:
        if not bare(item[0]):
            raise Illegal("A word needs a letter or a digit.")

    def to_act(self, state: State) -> tuple[Seat, ...]:
        if state.phase == "clue":
            return (state.captains[TEAMS.index(state.team)],)
        return _waiting(state)

    def legal_actions(self, view: View) -> Sequence[Action]:
        if view.phase == "teams":
            return (READY,)
        if view.phase == "clue":
            return (*spelling_clues(view), STOP)
        if view.seat is not None and (word := view.pointing[view.seat]) is not None:
            legal = [Action("guess", word)]
        else:
            legal = [Action("point", word) for word in range(WORDS) if not view.found[word]]
        if len(view.waiting) > 1:
            legal.append(DEFER)
        return [*legal, STOP] if view.clues[-1].guesses else legal

    def open_move(self, view: View, action: Action) -> Action:
        if action.move in ("swap", "captain"):
            if view.phase != "teams":
                raise Illegal("The captains have seen the board, so the teams are settled.")
            if action not in view.swaps():
                raise Illegal("That would change nothing, or make the teams uneven.")
            return action
        if action.move == "clue" and view.is_giving_a_clue():
            clue = checked_clue(action.clue, view.words)
            if not 1 <= action.number <= MAX_NUMBER:
                raise Illegal(f"Give a number from 1 to {MAX_NUMBER}.")
            return Action("clue", clue=clue, number=action.number)
        if action.move in ("point", "guess") and view.is_guessing():
            if action.word is None or action.word not in range(WORDS) or view.found[action.word]:
                raise Illegal("Choose a word that has not been guessed yet.")
            if action.move == "guess" and action.word not in view.pointing:
                raise Illegal("Point at the word first, so that your team can see.")
            return Action(action.move, action.word)
        if action == STOP and view.is_guessing():
            if not view.clues[-1].guesses:
                raise Illegal("Your team must make at least one guess.")
            return STOP
        raise Illegal("That move is not yours to make now.")

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        match action:
            case Action("swap", seat=partner):
                return _swap(state, seat, partner)
            case Action("captain"):
                return _appoint(state, seat)
            case Action("clue", clue=text, number=number):
                state = _tell(state, "clue", seat, len(state.clues))
                clues = (*state.clues, Clue(state.team, seat, text, number))
                return replace(state, phase="guess", clues=clues)
            case Action("point", word=int(word)):
                pointing = with_seat(state.pointing, seat, word)
                return _tell(replace(state, pointing=pointing), "point", seat, word)
            case Action("guess", word=int(word)):
                return _guess(state, seat, word)
            case Action("stop"):
                return _next_turn(_tell(state, "stop", seat))
        return _go_on(replace(state, excused=state.excused | {seat}))

    def deadline(self, state: State) -> Deadline | None:
        if state.phase == "over":
            return None
        if state.phase == "teams":
            return Deadline("teams", TEAMS_SECONDS, "Then the teams are settled.")
        # The first captain has the whole board to read, and so has one who takes over.
        captain = state.captains[TEAMS.index(state.team)] if state.phase == "clue" else None
        seconds = state.options.seconds * (2 if state.turn == 1 and state.phase == "clue" else 1)
        key = (state.turn, captain, sum(state.found))
        return Deadline(key, seconds, "Then it is the other team's turn.")

    def time_up(self, state: State) -> State:
        return _begin(state) if state.phase == "teams" else _next_turn(_tell(state, "late"))

    def withdraw(self, state: State, seat: Seat) -> State:
        if state.phase == "over" or seat in state.gone:
            return state
        team, pointing = state.teams[seat], with_seat(state.pointing, seat, None)
        state = replace(state, gone=(*state.gone, seat), pointing=pointing)
        rivals = state.members(other(team))
        if state.phase == "teams" and len(rivals) > len(state.members(team)) + 1:
            state = _swap(state, next(s for s in rivals if s not in state.captains), None)
        if len(state.members(team)) < 2:
            return _end(state, other(team), "short")
        return _go_on(_appoint(state, state.members(team)[0]) if seat in state.captains else state)

    def strike(self, state: State, seat: Seat) -> State:
        clues = (replace(clue, text="") if clue.captain == seat else clue for clue in state.clues)
        return replace(state, clues=tuple(clues))

    def author(self, state: State, number: int) -> Seat | None:
        shown = state.clues[-MOST_CLUES_SHOWN:]
        return shown[number - 1].captain if 1 <= number <= len(shown) else None

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        winner = TEAMS.index(state.winner) if state.winner else None
        return Verdict.by_team(list(map(TEAMS.index, state.teams)), winner, without=resigners)

    def view(self, state: State, viewer: Seat | None) -> View:
        knows, words = state.knows_the_owners(viewer), zip(state.owners, state.found, strict=True)
        return View(
            seat=viewer,
            phase=state.phase,
            words=() if state.phase == "teams" else state.words,
            owners=tuple(owner if found or knows else None for owner, found in words),
            found=state.found,
            left=tuple(map(state.left, TEAMS)),
            teams=state.teams,
            captains=state.captains,
            gone=state.gone,
            team=state.team,
            waiting=_waiting(state),
            pointing=state.pointing,
            clues=state.clues,
            events=state.events,
            winner=state.winner,
            ending=state.ending,
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        if state.knows_the_owners(viewer):
            return state
        hidden = [word for word in range(WORDS) if not state.found[word]]
        shuffled = seed.shuffled(sorted(state.owners[word] for word in hidden), "owners")
        dealt = dict(zip(hidden, shuffled, strict=True))
        return replace(state, owners=tuple(dealt.get(w, o) for w, o in enumerate(state.owners)))

    def choose_for_bot(self, turn: BotTurn[Options, Action, View]) -> Action:
        view, legal = turn.view, turn.legal
        if view.phase != "guess":
            return legal[0]
        # Only the last guesser cannot defer, so a person on the team is never beaten to it.
        if DEFER in legal:
            return DEFER
        if legal[0].move == "guess":
            return legal[0]
        clue = view.clues[-1]
        if len(clue.guesses) >= clue.number:
            return STOP
        points = [each for each in legal if each.move == "point"]
        meant = spelled_by(clue.text, view) or [w for w in view.pointing if w is not None]
        return turn.luck.choice([each for each in points if each.word in meant] or points)


def _waiting(state: State) -> tuple[Seat, ...]:
    seats = []
    if state.phase == "teams":
        seats = [seat for seat in range(len(state.teams)) if seat not in state.gone]
    elif state.phase == "guess":
        seats = [seat for seat in state.members(state.team) if seat not in state.captains]
    return tuple(seat for seat in seats if seat not in state.excused)


def _go_on(state: State) -> State:
    """With nobody left to wait for, the game begins, or all the guessers are asked again."""
    if _waiting(state):
        return state
    return _begin(state) if state.phase == "teams" else replace(state, excused=frozenset())


def _begin(state: State) -> State:
    return replace(state, phase="clue", turn=1, excused=frozenset())


def _swap(state: State, seat: Seat, partner: Seat | None) -> State:
    own = state.teams[seat]
    if partner is None:
        state = _tell(replace(state, teams=with_seat(state.teams, seat, other(own))), "swap", seat)
        return _appoint(state, state.members(own)[0]) if seat in state.captains else state
    if state.teams[partner] != own:
        teams = with_seat(with_seat(state.teams, seat, other(own)), partner, own)
        state = _tell(_tell(replace(state, teams=teams), "swap", seat), "swap", partner)
    traded = {seat: partner, partner: seat}
    for captain in state.captains:
        if captain in traded:
            state = _appoint(state, traded[captain])
    return state


def _appoint(state: State, seat: Seat) -> State:
    captains = with_seat(state.captains, TEAMS.index(state.teams[seat]), seat)
    pointing = with_seat(state.pointing, seat, None)
    return _tell(replace(state, captains=captains, pointing=pointing), "captain", seat)


def _guess(state: State, seat: Seat, word: int) -> State:
    clue = replace(state.clues[-1], guesses=(*state.clues[-1].guesses, word))
    state = replace(
        _tell(state, "guess", seat, word),
        found=with_seat(state.found, word, True),
        clues=(*state.clues[:-1], clue),
        pointing=(None,) * len(state.teams),
    )
    if state.owners[word] == "trap":
        return _end(state, other(state.team), "trap")
    for team in TEAMS:
        if not state.left(team):
            return _end(state, team, "found")
    if state.owners[word] != state.team or len(clue.guesses) > clue.number:
        return _next_turn(state)
    return state


def _next_turn(state: State) -> State:
    guessed = state.phase == "guess" and state.clues[-1].guesses
    state = replace(
        state,
        phase="clue",
        team=other(state.team),
        turn=state.turn + 1,
        idle_turns=0 if guessed else state.idle_turns + 1,
        excused=frozenset(),
        pointing=(None,) * len(state.teams),
    )
    return _end(state, None, "idle") if state.idle_turns >= MAX_IDLE_TURNS else state


def _end(state: State, winner: Team | None, ending: Ending) -> State:
    pointing = (None,) * len(state.teams)
    return replace(state, phase="over", winner=winner, ending=ending, pointing=pointing)


def _tell(state: State, kind: Happening, seat: Seat | None = None, about: int = 0) -> State:
    number = state.events[-1].number + 1 if state.events else 1
    event = Event(number, kind, state.team if seat is None else state.teams[seat], seat, about)
    return replace(state, events=(*state.events, event)[-MAX_EVENTS:])
