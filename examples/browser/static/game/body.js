/** @file Walking, and picking up bodies. */

import { isNobody } from "../fray/fields.js";
import { Phase, Sort } from "../fray/view.js";
import { ahead, distance, headingTo, intoArena } from "./rules.js";

/** @typedef {import("../fray/session.js").Session} Session */

const RUN_SPEED = 7;
/** After a stall he carries on from where he is, and does not leap. */
const LONGEST_STEP_MS = 100;

/**
 * Turns the player to a point and takes one step.
 * @param {Session} session
 * @param {{x: number, y: number}} direction Of any length; zero to stand.
 * @param {import("../fray/fields.js").Vec} aim
 * @param {number} elapsed Milliseconds since the last step.
 */
export function walk(session, direction, aim, elapsed) {
  const { self } = session;
  if (!self.canMove && !self.canCrawl) return;
  self.heading = headingTo(self.position, aim);
  const stooping = self.status.carryPhase === Phase.grab || self.status.carryPhase === Phase.put;
  if (stooping || (direction.x === 0 && direction.y === 0)) return;
  const speed = Math.min(RUN_SPEED, 0.95 * self.speedLimit);
  const metres = (speed * Math.min(elapsed, LONGEST_STEP_MS)) / 1000;
  self.position = intoArena(session, ahead(self.position, headingTo({ x: 0, y: 0 }, direction), metres));
}

/**
 * @param {Session} session
 * @returns {import("../fray/view.js").Character | undefined} The nearest body that the player may grab.
 */
export function bodyInReach(session) {
  const { self, view, state } = session;
  if (!state.has("carry") || !self.canMove || self.carrying) return undefined;
  const rules = JSON.parse(state.get("carry"));
  const allowed = ({ sort, status }) => {
    if (sort === Sort.corpse || (sort === Sort.npc && status.dead)) return rules.corpses;
    return status.knockedOut && (sort === Sort.npc ? rules.npcs : rules.players);
  };
  const away = (body) => distance(self.position, session.poseOf(body).position);
  return [...view]
    .filter((body) => allowed(body) && isNobody(body.status.carriedBy) && body.state.get("carry") !== "no")
    .filter((body) => away(body) <= rules.range)
    .sort((a, b) => away(a) - away(b))[0];
}

/**
 * Puts down the body that the player carries, or grabs the nearest.
 * @param {Session} session
 * @returns {boolean} False if there was neither.
 */
export function grabOrPutDown(session) {
  const { self } = session;
  const body = bodyInReach(session);
  if (body) session.grab(body.id);
  else if (self.carrying) session.putDown({ position: intoArena(session, ahead(self.position, self.heading, 1.5)), heading: self.heading });
  return Boolean(body) || self.carrying;
}
