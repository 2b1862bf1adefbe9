// One state of a match with its scene, in words.

import { listed } from "./sentences.js";

/** @type {Record<string, string>} */
const WITHDRAWALS = {
  resigned: "resigned",
  left: "left the match",
  timeout: "ran out of time",
  removed: "was removed",
  closed: "was withdrawn when the room closed",
};
/** @type {Record<string, string>} */
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };

export class Position {
  /** The table as it last looked otherwise, for showing motion. @type {Scene.Node[]} */
  earlier = [];
  /** How many pictures have gone before. */
  frame = 0;

  /** @param {Wire.State} state @param {Position | null} before The same match's last. */
  constructor(state, before) {
    this.state = state;
    this.scene = state.scene ?? {};
    this.table = this.scene.table ?? [];
    this.choices = this.scene.choices ?? [];
    /** Changes only when the picture does, unlike the state, which a rival's move renews too. */
    this.picture = JSON.stringify(this.table, (key, value) =>
      key === "action" ? undefined : value,
    );
    this.earlier = (before?.picture === this.picture ? before.earlier : before?.table) ?? [];
    this.frame = before ? before.frame + Number(before.picture !== this.picture) : 0;
  }

  /** Played alone and fast, for a score: nobody loses one. */
  get isPuzzle() {
    return Boolean(this.scene.rapid) && this.state.players.length === 1;
  }

  /** The viewer's, if there is one to tell. */
  get outcome() {
    const { result, seat } = this.state;
    if (!result || result.aborted || seat === null) return undefined;
    return this.isPuzzle && result.outcomes[seat] !== "win" ? undefined : result.outcomes[seat];
  }

  /** @param {Position | null} before @returns {{text: string, minor?: boolean}[]} */
  newsSince(before) {
    const withdrawals = this.#withdrawals().slice(before?.state.withdrawn.length ?? 0);
    const told = new Set(before?.scene.news?.map((news) => news.number));
    const news = this.scene.news?.filter((each) => !told.has(each.number));
    return [...withdrawals.map((text) => ({ text })), ...(news ?? this.#changes(before))];
  }

  /** How the match stands, for whoever cannot see the picture. */
  status() {
    const { status, aside = [] } = this.scene;
    return status ?? [...this.table, ...aside].map(inWords).filter(Boolean);
  }

  whoseTurn() {
    const { legal, to_act, players, seat } = this.state;
    const names = listed(to_act.map((each) => players[each]));
    if (legal.length) return "Your turn";
    return seat === null ? `${names} to play` : `Waiting for ${names}`;
  }

  /** The result in a word or two. */
  verdict() {
    if (this.state.result?.aborted) return "Called off";
    return { win: "You win!", loss: "You lose", draw: "A draw", "": "Game over" }[
      this.outcome ?? ""
    ];
  }

  /** Who won, and why. */
  headline() {
    const { result, players } = this.state;
    if (!result) return "";
    if (result.aborted) return `The match counts for nobody: ${result.aborted.replace(/\.$/, "")}.`;
    if (this.scene.headline) return this.scene.headline;
    const [winners, level] = ["win", "draw"].map((outcome) =>
      players.filter((_, seat) => result.outcomes[seat] === outcome),
    );
    if (winners.length) return `${listed(winners)} ${winners.length > 1 ? "win" : "wins"}.`;
    return level.length ? `It is a draw for ${listed(level)}.` : "Nobody wins.";
  }

  /** How each player finished. */
  summary() {
    const { result, players } = this.state;
    if (!result || result.aborted) return [];
    const finish = (/** @type {string} */ name, /** @type {number} */ seat) =>
      `${name}: ${result.outcomes[seat]}, with a score of ${result.scores[seat]}.`;
    return this.scene.summary ?? players.map(finish);
  }

  #withdrawals() {
    const { withdrawn, players } = this.state;
    return withdrawn.map((w) => `${players[w.seat]} ${WITHDRAWALS[w.reason] ?? "withdrew"}.`);
  }

  /** For a scene without news: who moved, and what now reads otherwise. @param {Position?} before */
  #changes(before) {
    if (!before || JSON.stringify(before.state.view) === JSON.stringify(this.state.view)) return [];
    const { to_act, withdrawn, players } = before.state;
    const moved = to_act.length === 1 && withdrawn.length === this.state.withdrawn.length;
    const known = before.status();
    const changed = this.status().filter((line) => !known.includes(line));
    const lines = moved ? [`${players[to_act[0]]} moves`, ...changed] : changed;
    return lines.length ? [{ text: lines.map((line) => line.replace(/\.?$/, ".")).join(" ") }] : [];
  }
}

/** @param {Scene.Node[]} nodes */
export const leaves = (nodes) => nodes.flatMap((n) => (n.node === "group" ? n.nodes : [n]));

/** @param {Scene.Card & Scene.Die} piece */
export function pieceInWords({ words, rank, suit, colour, face }) {
  if (rank && suit) return words ?? `${RANKS[rank] ?? rank} of ${suit}`;
  if (rank && colour) return words ?? `${colour} ${rank}`;
  return words ?? String(rank ?? face ?? "hidden");
}

/** A grid has no words but the news of its moves. @param {Scene.Node} node @returns {string} */
function inWords(node) {
  switch (node.node) {
    case "group": {
      const inside = node.nodes.map(inWords).filter(Boolean).join(", ");
      return inside && `${node.title}: ${inside}`;
    }
    case "cards":
    case "dice": {
      const names = (node.node === "cards" ? node.cards : node.dice).map(pieceInWords);
      const hidden = names.every((name) => name === "hidden");
      return `${hidden ? `${names.length} hidden` : listed(names)} ${node.caption ?? ""}`.trim();
    }
    case "figure":
      return `${node.label && `${node.label}: `}${node.value} ${node.note ?? ""}`.trim();
    default:
      return node.node === "text" ? node.text : "";
  }
}
