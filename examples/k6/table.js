// One table of random players, on a fixed schedule that never waits for a slow server.

import exec from "k6/execution";
import { Counter, Trend } from "k6/metrics";
import { game, rate, seconds, tables } from "./settings.js";

/** @typedef {import("./client.js").Client} Client */
/** @typedef {import("./client.js").State} State */

export const GRACE_MS = 5000;
const INTERVAL_MS = (1000 * tables) / rate; // between one table's moves
const TIMER_STEP_MS = 1;
const USUAL_TURN_MS = 60_000;

const latency = new Trend("move_latency", true);
const moves = new Counter("moves");

/** In milliseconds. Unlike `Date.now`, it has fractions. */
const now = () => exec.instance.currentTestRunDuration;

/** @param {Client[]} clients */
export async function seat(clients) {
  for (const client of clients) await client.connect();
  const [owner, ...guests] = clients;
  await owner.request({
    type: "create",
    game,
    seats: clients.length,
    turn_seconds: INTERVAL_MS * clients.length < USUAL_TURN_MS / 2 ? null : 0,
    unlisted: true,
    practice: true,
  });
  for (const guest of guests) await guest.request({ type: "join", room: owner.room });
}

/**
 * Make every move that falls due, match after match.
 * @param {Client[]} clients
 * @param {number} share How far out of step this table is, so that all moves arrive evenly.
 */
export async function play(clients, share) {
  let finish = () => {};
  const schedule = new Schedule(share, () => finish());
  if (schedule.done) return;
  let deadline = 0;
  await new Promise((resolve, fail) => {
    finish = () => resolve(null);
    const late = new Error(`Moves were still to be made ${GRACE_MS / 1000} s after the end.`);
    deadline = setTimeout(() => fail(late), 1000 * seconds + GRACE_MS);
    for (const client of clients) playSeat(client, schedule, fail);
  }).finally(() => clearTimeout(deadline));
}

class Schedule {
  #underWay = 0;

  /**
   * @param {number} share
   * @param {() => void} onDone
   */
  constructor(share, onDone) {
    const start = now();
    this.next = (Math.ceil(start / INTERVAL_MS - share) + share) * INTERVAL_MS;
    this.end = start + 1000 * seconds;
    this.onDone = onDone;
  }

  get done() {
    return this.next >= this.end && this.#underWay === 0;
  }

  /** When the next move is due, if there is one. */
  claim() {
    if (this.next >= this.end) return null;
    const due = this.next;
    this.next += INTERVAL_MS;
    this.#underWay += 1;
    return due;
  }

  /** @param {number} since */
  answered(since) {
    latency.add(now() - since);
    moves.add(1);
    this.#underWay -= 1;
    if (this.done) this.onDone();
  }
}

/**
 * @param {Client} client
 * @param {Schedule} schedule
 * @param {(problem: Error) => void} fail
 */
function playSeat(client, schedule, fail) {
  /** @type {State} */
  let state;
  /** @type {number | null} */
  let due = null;
  /** @type {{ turn: number, since: number } | null} */
  let sent = null;
  let waiting = false;
  let finishedMatch = -1;

  function moveWhenDue() {
    if (sent || waiting || !state.legal.length) return;
    due ??= schedule.claim();
    if (due === null) return;
    // Early rather than late, or the timer's coarseness would count as the server's delay.
    const wait = due - now() - TIMER_STEP_MS;
    if (wait > 0) {
      waiting = true;
      setTimeout(() => {
        waiting = false;
        moveWhenDue();
      }, wait);
      return;
    }
    const { match, turn, legal } = state;
    const action = legal[Math.floor(Math.random() * legal.length)];
    sent = { turn, since: Math.min(due, now()) };
    client.post({ type: "act", match, turn, action });
  }

  client.onState = (latest) => {
    state = latest;
    if (sent && state.turn > sent.turn) {
      schedule.answered(sent.since);
      sent = due = null;
    }
    if (state.result?.aborted) fail(new Error(`A match was called off: ${state.result.aborted}`));
    if (state.result && state.match !== finishedMatch) {
      finishedMatch = state.match;
      client.post({ type: "ready" });
    }
    moveWhenDue();
  };
  client.onRefusal = (refusal) => {
    // A race may end while a move is on its way. That move is then made in the next match.
    if (sent && state.result) sent = null;
    else fail(new Error(`The server refused a command: ${refusal.message}`));
  };
  client.onLoss = fail;
  client.post({ type: "ready" });
}
