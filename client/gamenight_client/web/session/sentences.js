// Rooms and tournaments in words.

/** @type {Record<Wire.Format, string>} */
export const FORMATS = { knockout: "Knock-out", round_robin: "Round robin", swiss: "Swiss" };

/** @type {Record<string, string>} */
const LEAVINGS = { removed: "You were removed from", closed: "The server has closed" };

/** As in "Manny, Moe and Jack". @param {string[]} items */
export const listed = (items) =>
  items.length > 1
    ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`
    : (items[0] ?? "nobody");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** "move_limit" becomes "Move limit". @param {string} name */
export const labelled = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/** @param {string} variant */
export const variantInWords = (variant) => variant.replaceAll(" ", ", ").replace(/[_=]/g, " ");

/** @param {number} seconds */
export function clockTime(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {Wire.GameInfo} game */
export const seatRange = ({ min_seats: least, max_seats: most }) =>
  least === most ? counted(most, "player") : `${least}–${most} players`;

/** @param {string} code @param {string} reason */
export const leaving = (code, reason) =>
  `${LEAVINGS[reason] ?? "You are no longer in"} room ${code}.`;

/** What stands between a room and its next match. @param {Wire.Room} room */
export function waitingFor(room) {
  const missing = room.min_seats - room.seats.length;
  const late = room.seats.filter((seat) => !seat.ready && !seat.level).map((seat) => seat.name);
  if (room.phase === "playing") return "A match is under way.";
  if (missing > 0) return `Waiting for ${counted(missing, "more player")}.`;
  if (late.length) return `Waiting for ${listed(late)} to be ready.`;
  return room.gathering_seconds_left === null ? "Everyone is ready." : "Others may still join.";
}

/** @param {Wire.Room} room */
export const pausedBy = (room) => `${room.paused_by ?? "The host"} has paused the game.`;

/** Who came, went, dropped out or got ready. @param {Wire.Room} before @param {Wire.Room} after */
export function roomChanges(before, after) {
  /** @param {Wire.SeatInfo[]} seats @param {Wire.SeatInfo} seat */
  const among = (seats, seat) => seats.find((s) => s.name === seat.name && s.level === seat.level);
  const gone = before.seats.filter((seat) => !among(after.seats, seat));
  const lines = gone.map((seat) => `${seat.name} is no longer seated.`);
  for (const seat of after.seats) {
    const was = among(before.seats, seat);
    if (!was) lines.push(`${seat.name} sits down.`);
    else if (seat.connected !== was.connected) {
      lines.push(`${seat.name} ${seat.connected ? "is back" : "has lost connection"}.`);
    } else if (seat.ready && !was.ready && !seat.level && after.phase === "waiting") {
      lines.push(`${seat.name} is ready.`);
    }
  }
  for (const seat of after.queue) {
    if (!among(before.queue, seat)) lines.push(`${seat.name} waits for a seat.`);
  }
  if (after.owner !== before.owner) lines.push(`${after.owner} now owns the room.`);
  if (after.paused !== before.paused) lines.push(after.paused ? pausedBy(after) : "Play goes on.");
  return lines;
}

/** @param {Wire.RoomSummary} room */
export function vacancy(room) {
  const full = room.bots ? "a bot's seat is free" : "full";
  const seats = room.free_seats ? counted(room.free_seats, "free seat") : full;
  const doing = room.paused ? "Paused" : labelled(room.phase);
  if (room.tournament !== null) return `${doing}, in a tournament`;
  return `${doing}, ${room.queue ? `${room.queue} in the queue` : seats}`;
}

/** @param {Omit<Wire.TournamentSummary, "tournament">} tournament */
export function progress({ phase, entrants, round, planned_rounds, winners }) {
  if (phase === "entering") return `Open to enter, ${counted(entrants, "entrant")}`;
  if (phase === "playing") return `Round ${round} of ${planned_rounds}`;
  return winners.length ? `Won by ${listed(winners)}` : "Ended without a winner";
}
