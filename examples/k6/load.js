// Loads a gamenight server with k6. Each virtual user is one table of random players.
//
//   k6 run -e GAMENIGHT_ADDRESS=192.168.1.20 -e GAMENIGHT_RATE=500 examples/k6/load.js
//
// docs/load-testing.md has the variables, the metrics and how to use many machines.

import exec from "k6/execution";
import { Counter } from "k6/metrics";
import { Client, PATIENCE_MS } from "./client.js";
import { game, maxP99Ms, rampSeconds, seconds, tables } from "./settings.js";
import { GRACE_MS, play, seat } from "./table.js";

const failures = new Counter("failed_tables");

/** @type {import("k6/options").Options} */
export const options = {
  scenarios: {
    tables: {
      executor: "per-vu-iterations",
      vus: tables,
      maxDuration: `${Math.ceil(1000 * (rampSeconds + seconds) + GRACE_MS + 20 * PATIENCE_MS)}ms`,
    },
  },
  thresholds: {
    move_latency: [`p(99)<=${maxP99Ms}`],
    moves: ["count>0"],
    failed_tables: ["count==0"],
  },
  summaryTrendStats: ["med", "p(95)", "p(99)", "max"],
};

/** Ask for the game once, so that a mistake is reported once. */
export async function setup() {
  const client = new Client();
  try {
    await client.connect();
    const found = client.games.find((each) => each.name === game);
    if (found) return { seats: found.min_seats };
    const offer = client.games.map((each) => each.name).join(", ");
    throw new Error(`There is no game "${game}". Choose from: ${offer}.`);
  } finally {
    await client.close();
  }
}

/** @param {{ seats: number }} plan */
export default async function ({ seats }) {
  const share = (exec.vu.idInTest - 1) / tables;
  const clients = Array.from({ length: seats }, () => new Client());
  await new Promise((resolve) => setTimeout(resolve, share * rampSeconds * 1000));
  try {
    await seat(clients);
    await play(clients, share);
  } catch (problem) {
    failures.add(1);
    console.error(String(problem));
  }
  await Promise.allSettled(clients.map((client) => client.close()));
}
