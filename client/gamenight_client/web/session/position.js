// One state of a match, with what is needed to show the motion that led to it.

export class Position {
  /** The table as it last looked otherwise. @type {Wire.Node[]} */
  earlier = [];
  /** How many pictures have gone before. */
  frame = 0;
  /** The names on the match's latest leaderboard, even if it is no longer shown. @type {string[]} */
  leaders = [];
  /** Those on the one before, from whose places the rows slide. @type {string[]} */
  earlierLeaders = [];

  /** @param {Wire.State} state @param {Position} [before] The same match's last. */
  constructor(state, before) {
    this.state = state;
    this.scene = state.scene;
    this.table = this.scene.table ?? [];
    this.choices = this.scene.choices ?? [];
    /** Names the turn that a move would be for. */
    this.turn = `${state.match} ${state.turn}`;
    /** Changes only when the picture does, unlike the state, which a rival's move renews too. */
    this.picture = JSON.stringify(this.table, (key, value) =>
      key === "action" ? undefined : value,
    );
    this.earlier = (before?.picture === this.picture ? before.earlier : before?.table) ?? [];
    this.frame = before ? before.frame + Number(before.picture !== this.picture) : 0;
    const shown = leadersOn(this.table);
    const isNew = shown && String(shown) !== String(leadersOn(before?.table ?? []));
    this.leaders = shown ?? before?.leaders ?? [];
    this.earlierLeaders = (isNew ? before?.leaders : before?.earlierLeaders) ?? [];
  }
}

/** @param {Wire.Node[]} nodes */
function leadersOn(nodes) {
  const lists = leaves(nodes).filter((node) => node.node === "answers");
  return lists.find(({ look }) => look === "leaders")?.answers.map(({ text = "" }) => text);
}

/** @param {Wire.Node[]} nodes */
export const leaves = (nodes) => nodes.flatMap((n) => (n.node === "group" ? n.nodes : [n]));
