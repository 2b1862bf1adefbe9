"""Werewolf, with the server as its moderator."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import (
    BotTurn,
    Deadline,
    Facts,
    Illegal,
    Rules,
    Scene,
    Seat,
    Seed,
    Verdict,
    with_seat,
)
from gamenight_server.games.werewolf.scene import COVER, scene
from gamenight_server.games.werewolf.spec import (
    SPEC,
    Action,
    Event,
    Happening,
    Options,
    Phase,
    Role,
    View,
    Winner,
    is_playing,
    moves,
)

FEWEST_SEATS_FOR_A_DOCTOR: Final = 7
ROLES_SECONDS: Final = 12
ANNOUNCEMENT_SECONDS: Final = 8
LAST_CALL_SECONDS: Final = 8
MAX_SILENT_DAYS: Final = 2
MAX_NIGHTS: Final = 30
MAX_EVENTS: Final = 32
VILLAGE, WOLVES = 0, 1


class State(Struct, frozen=True):
    options: Options
    seed: Seed
    roles: tuple[Role, ...]
    alive: tuple[bool, ...]
    showing: tuple[bool, ...]
    chosen: tuple[Action | None, ...]
    """Each seat's pick by night, or vote by day."""
    hunches: tuple[int, ...]
    phase: Phase = "roles"
    night: int = 0
    last_call: bool = False
    victim: Seat | None = None
    leaving: tuple[Seat, ...] = ()
    """They have withdrawn during this phase, and their roles are secret until its end."""
    seen: tuple[Seat, ...] = ()
    """Those whom the seer has looked at."""
    silent_days: int = 0
    events: tuple[Event, ...] = ()

    def living(self, *roles: Role) -> list[Seat]:
        seats = (seat for seat, alive in enumerate(self.alive) if alive)
        return [seat for seat in seats if not roles or self.roles[seat] in roles]

    def pick(self, seat: Seat) -> Seat | None:
        action = self.chosen[seat]
        return action.target if action and self.phase == "night" else None

    def picks(self, role: Role) -> list[Seat]:
        return [pick for seat in self.living(role) if (pick := self.pick(seat)) is not None]

    def is_revealed(self, seat: Seat) -> bool:
        return self.phase == "over" or not (self.alive[seat] or seat in self.leaving)


def cast(seats: int) -> tuple[Role, ...]:
    roles: list[Role] = ["doctor", "seer"] if seats >= FEWEST_SEATS_FOR_A_DOCTOR else ["seer"]
    wolves = (seats + 1) // 4
    roles += ["villager"] * (seats - wolves - len(roles))
    roles += ["wolf"] * wolves
    return tuple(roles)


def winner(state: State) -> Winner | None:
    wolves = len(state.living("wolf"))
    if not wolves:
        return "village"
    return "wolves" if 2 * wolves >= len(state.living()) else None


def most_chosen(targets: Iterable[Seat | None]) -> list[Seat | None]:
    tally = Counter(targets)
    return [target for target, count in tally.items() if count == max(tally.values())]


class Werewolf(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        roles, everyone = tuple(seed.shuffled(cast(seats), "roles")), (True,) * seats
        return State(options, seed, roles, everyone, everyone, (None,) * seats, (0,) * seats)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        living = state.living()
        if state.phase not in ("night", "day") or len(living) < 2:
            return ()
        return tuple(seat for seat in living if state.chosen[seat] is None)

    def legal_actions(self, view: View) -> Sequence[Action]:
        return moves(view)

    def open_move(self, view: View, action: Action) -> Action:
        if not is_playing(view):
            raise Illegal("You are out of this game, and can only watch.")
        if action.move in ("show", "hide"):
            return Action(action.move)
        if action.move == "pick" and view.phase != "night":
            raise Illegal("You can pick only by night.")
        if action.move == "vote" and view.phase != "day":
            raise Illegal("You can vote only by day.")
        if action not in moves(view):
            raise Illegal("Choose another player who is still alive.")
        return action

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        return self.apply_timed(state, seat, action, 0)

    def apply_timed(self, state: State, seat: Seat, action: Action, seconds: float) -> State:
        if action.move in ("show", "hide"):
            return replace(state, showing=with_seat(state.showing, seat, action.move == "show"))
        if action == state.chosen[seat]:
            return state
        state = replace(state, chosen=with_seat(state.chosen, seat, action))
        if state.phase == "night":
            return state
        state = _tell(state, "vote", seat, action.target)
        saves_time = seconds + LAST_CALL_SECONDS < state.options.seconds
        return replace(state, last_call=True) if saves_time and not self.to_act(state) else state

    def deadline(self, state: State) -> Deadline | None:
        key = (state.night, state.phase, state.last_call)
        match state.phase:
            case "roles":
                return Deadline(key, ROLES_SECONDS, "Then night falls.")
            case "night":
                return Deadline(key, state.options.night_seconds, "Then the village wakes.")
            case "dawn":
                return Deadline(key, ANNOUNCEMENT_SECONDS, "Then the vote opens.")
            case "day":
                seconds = LAST_CALL_SECONDS if state.last_call else state.options.seconds
                return Deadline(key, seconds, "Then the votes are counted.")
            case "dusk":
                return Deadline(key, ANNOUNCEMENT_SECONDS, "Then night falls.")
        return None

    def time_up(self, state: State) -> State:
        for seat in state.leaving:
            state = _tell(state, "left", seat)
        state = replace(state, leaving=(), last_call=False)
        if winner(state):
            return replace(state, phase="over")
        if state.phase in ("roles", "dusk"):
            return _begin(replace(state, night=state.night + 1), "night")
        if state.phase == "dawn":
            return _begin(state, "day")
        state = _end_night(state) if state.phase == "night" else _end_day(state)
        stalled = state.silent_days >= MAX_SILENT_DAYS or state.night >= MAX_NIGHTS
        return replace(state, phase="over") if winner(state) or stalled else state

    def withdraw(self, state: State, seat: Seat) -> State:
        """The phase runs on whoever has gone: to end it now would tell what they were."""
        if state.phase == "over" or not state.alive[seat]:
            return state
        chosen = state.chosen
        if state.phase in ("night", "day"):
            chosen = tuple(None if each and each.target == seat else each for each in chosen)
            chosen = with_seat(chosen, seat, None)
        alive = with_seat(state.alive, seat, False)
        return replace(state, alive=alive, chosen=chosen, leaving=(*state.leaving, seat))

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        teams = [WOLVES if role == "wolf" else VILLAGE for role in state.roles]
        team = {"village": VILLAGE, "wolves": WOLVES, None: None}[winner(state)]
        return Verdict.by_team(teams, team, without=resigners)

    def view(self, state: State, viewer: Seat | None) -> View:
        seats, over = range(len(state.roles)), state.phase == "over"
        public = View(
            seat=viewer,
            role=None if viewer is None else state.roles[viewer],
            phase=state.phase,
            night=state.night,
            alive=state.alive,
            roles=tuple(state.roles[seat] if state.is_revealed(seat) else None for seat in seats),
            cast=cast(len(seats)),
            votes=state.chosen if state.phase in ("day", "dusk") else (None,) * len(seats),
            last_call=state.last_call,
            victim=state.victim,
            events=state.events,
            winner=winner(state) if over else None,
            hunches=state.hunches if over else (),
        )
        if viewer is None or not is_playing(public):
            return public
        pack = state.living("wolf") if public.role == "wolf" else ()
        seen = state.seen if public.role == "seer" else ()
        return replace(
            public,
            showing=state.showing[viewer],
            pick=state.pick(viewer),
            pack=tuple((wolf, state.pick(wolf)) for wolf in pack if wolf != viewer),
            visions=tuple((seat, state.roles[seat] == "wolf") for seat in seen),
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        if state.phase == "over":
            return replace(state, seed=seed)
        view = self.view(state, viewer)
        hidden = [seat for seat, role in enumerate(view.roles) if not role and seat != viewer]
        roles = state.roles
        if not (is_playing(view) and view.role == "wolf"):
            unseen = [seat for seat in hidden if seat not in dict(view.visions)]
            roles = _shuffled_among(roles, unseen, seed.derive("wolves"))
        roles = _shuffled_among(roles, [seat for seat in hidden if roles[seat] != "wolf"], seed)
        chosen = state.chosen
        for seat in hidden:
            if state.pick(seat) is not None and seat not in dict(view.pack):
                others = [other for other in state.living() if other != seat]
                chosen = with_seat(chosen, seat, Action("pick", seed.choice(others, "pick", seat)))
        seen, hunches = tuple(seat for seat, _ in view.visions), (0,) * len(roles)
        return replace(state, seed=seed, roles=roles, chosen=chosen, seen=seen, hunches=hunches)

    def choose_for_bot(self, turn: BotTurn[Options, Action, View]) -> Action:
        pack, visions = dict(turn.view.pack), dict(turn.view.visions)
        unknown = [each for each in turn.legal if each.target not in (None, *pack, *visions)]
        if turn.view.phase == "night":
            best = [each for each in unknown if each.target in pack.values()]
        else:
            best = [each for each in turn.legal if (each.target, True) in visions.items()]
        return turn.luck.choice(best or unknown or turn.legal)


def _begin(state: State, phase: Literal["night", "day"]) -> State:
    """Secrets are covered by day, when people look up and put their phones down."""
    seats, night = len(state.roles), phase == "night"
    state = replace(state, chosen=(None,) * seats, showing=(night,) * seats, victim=None)
    return _tell(replace(state, phase=phase), phase)


def _end_night(state: State) -> State:
    prey = state.living("seer", "doctor", "villager")
    wanted = most_chosen(pick for pick in state.picks("wolf") if pick in prey)
    # Wolves who pick nobody still kill: a quiet night would point at whoever is away.
    victim = state.seed.choice([s for s in prey if s in wanted] or prey, "victim", state.night)
    wolves, guarded = state.living("wolf"), state.picks("doctor")
    state = replace(
        state,
        phase="dawn",
        chosen=(None,) * len(state.roles),
        seen=tuple(dict.fromkeys((*state.seen, *state.picks("seer")))),
        hunches=tuple(n + (state.pick(seat) in wolves) for seat, n in enumerate(state.hunches)),
    )
    return _tell(state, "quiet") if victim in guarded else _kill(state, victim, "killed")


def _end_day(state: State) -> State:
    leaders = most_chosen(vote.target for vote in state.chosen if vote)
    state = replace(state, phase="dusk", silent_days=0 if leaders else state.silent_days + 1)
    if len(leaders) == 1 and leaders[0] is not None:
        return _kill(state, leaders[0], "out")
    return _tell(state, "spared")


def _kill(state: State, seat: Seat, how: Happening) -> State:
    return _tell(replace(state, alive=with_seat(state.alive, seat, False), victim=seat), how, seat)


def _tell(
    state: State, kind: Happening, seat: Seat | None = None, target: Seat | None = None
) -> State:
    number = state.events[-1].number + 1 if state.events else 1
    events = (*state.events, Event(number, state.night, kind, seat, target))
    return replace(state, events=events[-MAX_EVENTS:])


def _shuffled_among(roles: tuple[Role, ...], seats: list[Seat], seed: Seed) -> tuple[Role, ...]:
    dealt = dict(zip(seats, seed.shuffled(sorted(roles[seat] for seat in seats)), strict=True))
    return tuple(dealt.get(seat, role) for seat, role in enumerate(roles))
