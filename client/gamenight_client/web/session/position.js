// One state of a match, with what is needed to show the motion that led to it.

export class Position {
  /** The table as it last looked otherwise. @type {Wire.Node[]} */
  earlier = [];
  /** How many pictures have gone before. */
  frame = 0;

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
  }
}

/** @param {Wire.Node[]} nodes */
export const leaves = (nodes) => nodes.flatMap((n) => (n.node === "group" ? n.nodes : [n]));
