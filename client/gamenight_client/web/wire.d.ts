// What the page reads of the server's messages, as JSON. See docs/protocol.md and docs/scenes.md.

declare namespace Wire {
  type Level = "easy" | "normal" | "hard";
  type Phase = "waiting" | "playing";
  type Format = "knockout" | "round_robin" | "swiss";
  type TournamentPhase = "entering" | "playing" | "finished";
  type Command = { type: string; [field: string]: unknown };
  type Hello = { name: string; token?: string; password?: string; code?: string; bot?: boolean };

  type Schema = {
    type?: string;
    enum?: unknown[];
    anyOf?: Schema[];
    minimum?: number;
    maximum?: number;
    default?: unknown;
    description?: string;
    properties?: Record<string, Schema>;
  };

  interface GameInfo {
    name: string;
    title: string;
    summary: string;
    min_seats: number;
    max_seats: number;
    rules: string;
    options: Schema;
    house_bots: number;
    needs_consent: boolean;
    random_bots: boolean;
    cover?: Scene.Leaf | null;
  }

  interface BestScore {
    name: string;
    game: string;
    variant: string;
    score: number;
  }

  interface Welcome {
    type: "welcome";
    name: string;
    token: string;
    revision: number;
    room: string | null;
    games: GameInfo[];
    best_scores: BestScore[];
    addresses: string[];
    paused: boolean;
    page: string | null;
  }

  interface RoomSummary {
    room: string;
    game: string;
    phase: Phase;
    players: string[];
    free_seats: number;
    bots: number;
    variant: string;
    queue: number;
    tournament: number | null;
    paused: boolean;
  }

  interface TournamentSummary {
    tournament: number;
    game: string;
    format: Format;
    phase: TournamentPhase;
    organiser: string;
    entrants: number;
    round: number;
    planned_rounds: number;
    winners: string[];
  }

  interface Rooms {
    type: "rooms";
    rooms: RoomSummary[];
    people: string[];
    tournaments: TournamentSummary[];
  }

  interface SeatInfo {
    name: string;
    bot: boolean;
    connected: boolean;
    ready: boolean;
    level: Level | null;
    wins: number;
  }

  interface Room {
    type: "room";
    room: string;
    game: string;
    options: Record<string, unknown>;
    variant: string;
    phase: Phase;
    owner: string;
    seats: SeatInfo[];
    commitment: string;
    min_seats: number;
    max_seats: number;
    spectators: number;
    round: number;
    turn_seconds: number;
    ready_seconds_left: number | null;
    tournament: number | null;
    random_bots: boolean;
    queue: SeatInfo[];
    gathering_seconds_left: number | null;
    paused: boolean;
    paused_by: string | null;
    pause_seconds_left: number | null;
  }

  interface Withdrawal {
    seat: number;
    reason: string;
  }

  interface Result {
    outcomes: ("win" | "loss" | "draw")[];
    scores: number[];
    aborted?: string | null;
  }

  interface State {
    type: "state";
    match: number;
    players: string[];
    seat: number | null;
    view: unknown;
    to_act: number[];
    turn: number;
    legal: unknown[];
    seconds_left: number | null;
    result: Result | null;
    withdrawn: Withdrawal[];
    scene?: Scene.Scene | null;
  }

  interface Left {
    type: "left";
    room: string;
    reason: string;
    by_host?: boolean;
  }

  interface Chat {
    type: "chat";
    name: string;
    text: string;
    room: string | null;
  }

  interface Announcement {
    type: "announcement";
    text: string;
    paused?: boolean;
  }

  interface Standing {
    name: string;
    game: string;
    wins: number;
    draws: number;
    losses: number;
  }

  interface Standings {
    type: "standings";
    standings: Standing[];
    best_scores: BestScore[];
    more: boolean;
  }

  interface ScoreboardRow {
    name: string;
    place: number;
    points: number;
    wins: number;
    draws: number;
    losses: number;
  }

  interface Scoreboard {
    type: "scoreboard";
    rows: ScoreboardRow[];
    podium: ScoreboardRow[];
    more: boolean;
  }

  interface Podium {
    type: "podium";
    rows: ScoreboardRow[];
  }

  interface Entrant {
    name: string;
    place: number;
    points: number;
    level: Level | null;
    out: boolean;
  }

  interface Pairing {
    players: string[];
    room: string | null;
    winner: string | null;
    decided: boolean;
    wins: number[];
    forfeited: string[];
  }

  interface Tournament {
    type: "tournament";
    tournament: number;
    game: string;
    format: Format;
    phase: TournamentPhase;
    standings: Entrant[];
    rounds: Pairing[][];
    organiser: string;
    variant: string;
    best_of: number;
    planned_rounds: number;
    winners: string[];
    cancelled: boolean;
    paused: boolean;
  }

  interface ReclaimCode {
    type: "reclaim_code";
    code: string;
    seconds_left: number;
  }

  interface Ok {
    type: "ok";
    id: number;
  }

  interface Error {
    type: "error";
    code: string;
    message: string;
    id?: number;
  }

  type Message =
    | Welcome
    | Rooms
    | Room
    | State
    | Left
    | Chat
    | Announcement
    | Standings
    | Scoreboard
    | Podium
    | Tournament
    | ReclaimCode
    | Ok
    | Error;
}

declare namespace Scene {
  type Direction = "up" | "down" | "left" | "right";

  type Piece = {
    colour?: string;
    words?: string;
    emphasis?: "last" | "win";
    action?: unknown;
    key?: string;
  };

  interface Cell extends Piece {
    text?: string;
    rank?: number;
  }

  interface Card extends Piece {
    rank?: string;
    suit?: "spades" | "hearts" | "diamonds" | "clubs";
    secret?: boolean;
  }

  interface Die extends Piece {
    face?: number;
  }

  interface Grid {
    node: "grid";
    rows: Cell[][];
    look?: "marks" | "discs" | "tiles";
    drop?: boolean;
    slid?: Direction;
  }

  interface Cards {
    node: "cards";
    cards: Card[];
    caption?: string;
  }

  interface Dice {
    node: "dice";
    dice: Die[];
    caption?: string;
  }

  interface Figure {
    node: "figure";
    label: string;
    value: number | string;
    note?: string;
    colour?: string;
    active?: boolean;
    share?: number;
  }

  interface Text {
    node: "text";
    text: string;
    colour?: string;
  }

  type Leaf = Grid | Cards | Dice | Figure | Text;

  interface Group {
    node: "group";
    title: string;
    nodes: Leaf[];
    active?: boolean;
    prominent?: boolean;
  }

  type Node = Leaf | Group;

  interface Choice {
    action: unknown;
    label: string;
    keys?: string[];
    fields?: Record<string, number | string>;
    note?: string;
    default?: boolean;
    refusal?: string;
  }

  interface News {
    number: number;
    text: string;
    minor?: boolean;
  }

  interface Scene {
    table?: Node[];
    aside?: (Figure | Text)[];
    status?: string[];
    news?: News[];
    choices?: Choice[];
    question?: string;
    hint?: string;
    rapid?: boolean;
    score?: number;
    headline?: string;
    summary?: string[];
  }
}
