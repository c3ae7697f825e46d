/** @file What this client knows of the game in advance. A game whose weapons can change reads `session.weapons` instead. */

import { Sort } from "../fray/view.js";

/** @typedef {import("../fray/fields.js").Vec} Vec */
/** @typedef {{id: number, name: string, damage: number, range: number, interval: number, radius?: number}} Weapon */

/** @type {Weapon} */
export const RIFLE = { id: 31, name: "rifle", damage: 25, range: 120, interval: 200 };
/** @type {Weapon} */
export const GRENADE = { id: 16, name: "grenade", damage: 80, range: 40, interval: 1000, radius: 6 };
const FISTS = { id: 0, name: "fists", damage: 5, range: 1.5, interval: 400 };
const FALL = { id: 54, name: "fall", damage: 20, range: 0, interval: 0 };

export const WEAPONS = new Map([RIFLE, GRENADE, FISTS, FALL].map((weapon) => [weapon.id, weapon]));
export const FUSE_MS = 1000;
export const Part = Object.freeze({ none: 0, torso: 3, leg: 7, head: 9 });

const TEAMS = { 1: "red", 2: "blue" };

/** @param {{status: {team: number}}} [who] */
export const teamName = (who) => TEAMS[who?.status.team] ?? "none";

/** @param {import("../fray/session.js").Session} session The arena is a square around the origin. */
export const arenaSize = (session) => Number(session.state.get("arena")) || 80;

/** @type {(session: import("../fray/session.js").Session, point: Vec) => Vec} */
export function intoArena(session, { x, y, z }) {
  const edge = arenaSize(session) / 2 - 0.5;
  const clamp = (value) => Math.min(Math.max(value, -edge), edge);
  return { x: clamp(x), y: clamp(y), z };
}

/** @type {(a: Vec, b: Vec) => number} Along the ground. */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(from: Vec, to: Vec) => number} */
export const headingTo = (from, to) => Math.atan2(from.x - to.x, to.y - from.y);

/** @type {(from: Vec, heading: number, metres: number) => Vec} */
export const ahead = ({ x, y, z }, heading, metres) => ({ x: x - Math.sin(heading) * metres, y: y + Math.cos(heading) * metres, z });

/** @param {{sort?: number, status: {dead: boolean}}} who */
export const isLiving = (who) => who.sort !== Sort.corpse && !who.status.dead;

/** Two without a team are not teammates. */
export const areAllies = (a, b) => a.status.team !== 0 && a.status.team === b.status.team;
