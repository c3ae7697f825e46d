/** @file The characters in view, and where to draw them. */

import { NO_WEAPON, sameId } from "./fields.js";

/** @import { Messages } from "./messages.js" */

/** @typedef {import("./fields.js").Id} Id */
/**
 * @typedef {object} Status
 * @property {number} team
 * @property {boolean} dead
 * @property {boolean} knockedOut
 * @property {boolean} frozen
 * @property {boolean} invulnerable
 * @property {Id} carrying
 * @property {Id} carriedBy
 * @property {number} carryPhase Of the carry: a {@link Phase}.
 * @property {number} speed The carrier's pace.
 */

export const Sort = Object.freeze({ player: 0, npc: 1, corpse: 2 });
export const Phase = Object.freeze({ none: 0, grab: 1, carry: 2, put: 3 });

const MAX_SAMPLES = 64;
/** After a longer silence a character has been standing still, not gliding. */
const MAX_GLIDE_MS = 500;

/**
 * Sets a key of some state, or removes it if the value is empty.
 * @param {Map<string, string>} state
 * @param {{key: string, value: string}} entry
 */
export function setState(state, { key, value }) {
  if (value === "") state.delete(key);
  else state.set(key, value);
}

/** Another player, an NPC or a corpse. */
export class Character {
  life = 0;
  /** @type {(import("./fields.js").Pose & {time: number, jumps: number})[]} Oldest first. */
  #samples = [];

  /** @param {Messages["Appear"]} appear */
  constructor(appear) {
    /** @type {Id} */
    this.id = appear.status.id;
    /** @type {Status} */
    this.status = appear.status;
    this.sort = appear.sort;
    this.name = appear.name;
    /** @type {Id} Whose corpse it is. */
    this.owner = appear.owner;
    /** @type {Map<string, string>} */
    this.state = new Map(appear.state.map(({ key, value }) => [key, value]));
    this.spawn(appear);
  }

  /**
   * Begins a life, from an Appear or a PlayerSpawned.
   * @param {Messages["Appear" | "PlayerSpawned"]} message
   */
  spawn({ life, look, place, time, jumps }) {
    this.life = life;
    this.look = look;
    this.sight(time, jumps, { position: place.position, heading: place.heading, weapon: NO_WEAPON, extra: new Uint8Array(0) });
  }

  /**
   * Adds a pose, unless a newer one is known.
   * @param {number} time
   * @param {number} jumps
   * @param {import("./fields.js").Pose} pose
   */
  sight(time, jumps, pose) {
    if (time < (this.#samples.at(-1)?.time ?? -Infinity)) return;
    this.#samples.push({ ...pose, time, jumps });
    if (this.#samples.length > MAX_SAMPLES) this.#samples.shift();
  }

  /** @param {import("./fields.js").Place} place Where a carry has left it. */
  rest({ position, heading }) {
    this.#samples = [{ ...this.#newest, position, heading }];
  }

  /**
   * @param {number} time On the server's clock.
   * @returns {import("./fields.js").Pose}
   */
  poseAt(time) {
    const next = this.#samples.findIndex((sample) => sample.time > time);
    if (next < 0) return this.#newest;
    if (next === 0) return this.#samples[0];
    const [from, to] = [this.#samples[next - 1], this.#samples[next]];
    const start = Math.max(from.time, to.time - MAX_GLIDE_MS);
    if (from.jumps !== to.jumps || time <= start) return from;
    const share = (time - start) / (to.time - start);
    /** @param {"x" | "y" | "z"} axis */
    const along = (axis) => from.position[axis] + (to.position[axis] - from.position[axis]) * share;
    const turned = Math.atan2(Math.sin(to.heading - from.heading), Math.cos(to.heading - from.heading));
    return { ...from, position: { x: along("x"), y: along("y"), z: along("z") }, heading: from.heading + turned * share };
  }

  get #newest() {
    return this.#samples[this.#samples.length - 1];
  }
}

/** Everyone in view. Iterate over it for each {@link Character}. */
export class View {
  /** @type {Map<number, Character>} */
  #bySlot = new Map();

  [Symbol.iterator]() {
    return this.#bySlot.values();
  }

  /**
   * @param {Id} id
   * @returns {Character | undefined}
   */
  get(id) {
    const character = this.#bySlot.get(id.slot);
    return character && sameId(character.id, id) ? character : undefined;
  }

  /** @param {import("./messages.js").Message} m Ignored unless it is about someone in view. */
  apply(m) {
    switch (m.type) {
      case "Appear":
        this.#bySlot.set(m.status.id.slot, new Character(m));
        break;
      case "Vanish":
        if (this.get(m.id)) this.#bySlot.delete(m.id.slot);
        break;
      case "PlayerSpawned":
        this.get(m.id)?.spawn(m);
        break;
      case "Snapshot":
        for (const { slot, jumps, pose } of m.sightings) this.#bySlot.get(slot)?.sight(m.time, jumps, pose);
        break;
      case "Status": {
        const character = this.get(m.id);
        if (character) character.status = m;
        break;
      }
      case "State": {
        const character = this.get(m.of);
        if (character) setState(character.state, m);
        break;
      }
      case "CarryEnd":
        this.get(m.body)?.rest(m.rest);
    }
  }
}
