/** @file Draws the arena and everyone in it. */

import { isNobody } from "../fray/fields.js";
import { Sort } from "../fray/view.js";
import { bodyInReach } from "./body.js";
import { GOLD, TEAM_COLOURS } from "./canvas.js";
import { ahead, isLiving, teamName } from "./rules.js";

/** @typedef {import("./canvas.js").Canvas} Canvas */
/** @typedef {import("../fray/session.js").Session} Session */

const RADIUS = 0.75;
const GRID = 4;

const above = ({ x, y }, metres) => ({ x, y: y + metres });

/**
 * @param {Canvas} canvas
 * @param {number} size Metres a side.
 */
export function drawArena(canvas, size) {
  const { pen } = canvas;
  const edge = size / 2;
  for (const [x, colour] of [[-edge, "#1a171e"], [0, "#121a25"]]) {
    pen.fillStyle = colour;
    pen.fillRect(x, -edge, edge, size);
  }
  for (let at = -edge + GRID; at < edge; at += GRID) {
    canvas.line({ x: at, y: -edge }, { x: at, y: edge }, "#ffffff0b", 0.06);
    canvas.line({ x: -edge, y: at }, { x: edge, y: at }, "#ffffff0b", 0.06);
  }
  canvas.line({ x: 0, y: -edge }, { x: 0, y: edge }, "#ffffff1c", 0.14);
  canvas.ring({ x: 0, y: 0 }, 2 * GRID, "#ffffff1c", 0.14);
  Object.assign(pen, { strokeStyle: "#45546a", lineWidth: 0.3 });
  pen.strokeRect(-edge, -edge, size, size);
}

/**
 * @param {Canvas} canvas
 * @param {Session} session
 */
export function drawCharacters(canvas, session) {
  const { self, view } = session;
  // A dead player stays in view, but it is his corpse that is drawn.
  const shown = [...view, ...(self.spawned ? [self] : [])].filter((who) => isLiving(who) || who.sort > Sort.player);
  const standing = (who) => isLiving(who) && !who.status.knockedOut;
  const carried = (who) => !isNobody(who.status.carriedBy);

  for (const who of shown) if (!standing(who) && !carried(who)) drawLying(canvas, session, who);
  for (const who of shown) if (standing(who) && !carried(who)) drawStanding(canvas, session, who);
  for (const who of shown) if (carried(who)) drawLying(canvas, session, who);

  const body = bodyInReach(session);
  if (body) {
    const { position } = session.poseOf(body);
    canvas.ring(position, 1.5, GOLD);
    canvas.label(above(position, -2.5), `E: grab ${body.name}`, GOLD);
  }
}

function drawStanding(canvas, session, who) {
  const { position, heading } = session.poseOf(who);
  const colour = TEAM_COLOURS[teamName(who)];
  const own = who === session.self;
  canvas.disc(position, RADIUS + 0.35, `${colour}22`);
  if (isNobody(who.status.carrying)) canvas.line(position, ahead(position, heading, RADIUS + 0.75), "#e8edf4", 0.24);
  canvas.disc(position, RADIUS, colour);
  canvas.disc(position, 0.35, "#0a0e1366");
  if (own) canvas.ring(position, RADIUS, "#ffffff", 0.14);
  if (who.status.invulnerable) canvas.ring(position, RADIUS + 0.55, "#ffffff88");
  canvas.label(above(position, RADIUS + 0.95), who.status.away ? `${who.name} (away)` : who.name, own ? "#ffffff" : colour);
}

/** Draws a body on the ground, or across its carrier's arms. */
function drawLying(canvas, session, who) {
  let { position, heading } = session.poseOf(who);
  const carried = !isNobody(who.status.carriedBy);
  if (carried) [position, heading] = [ahead(position, heading, RADIUS + 0.2), heading + Math.PI / 2];
  const colour = TEAM_COLOURS[teamName(session.find(who.owner ?? who.id) ?? who)];
  canvas.faded(carried || isLiving(who) ? 0.9 : 0.4, () => {
    canvas.line(ahead(position, heading, -0.7), ahead(position, heading, 0.15), colour, 0.65);
    canvas.disc(ahead(position, heading, 0.85), 0.3, colour);
  });
}
