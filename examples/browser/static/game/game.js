/** @file One visit to the arena: ties the input, the rules and the drawing to a client. */

import { grabOrPutDown, walk } from "./body.js";
import { Effects } from "./effects.js";
import { Fight } from "./fight.js";
import { Hud } from "./hud.js";
import { Input } from "./input.js";
import { arenaSize } from "./rules.js";
import { drawArena, drawCharacters } from "./scene.js";
import { Talk } from "./talk.js";

/**
 * Plays until the client has ended. Call it when the ServerHello has come.
 * @param {import("../fray/client.js").Client} client
 * @param {import("./canvas.js").Canvas} canvas
 */
export function play(client, canvas) {
  const { session } = client;
  const over = new AbortController();
  client.ended.then(() => over.abort());

  const effects = new Effects(canvas);
  const fight = new Fight(session, (...shot) => effects.shot(...shot));
  const hud = new Hud(client);
  const talk = new Talk(session, over.signal);
  const aim = () => canvas.toWorld(input.pointer);
  const input = new Input(canvas.pen.canvas, {
    fire: () => fight.fire(aim()),
    grenade: () => fight.throwGrenade(aim()),
    grab: () => grabOrPutDown(session) || hud.notify("There is no body in reach."),
    chat: () => talk.open(),
  }, over.signal);

  session.on("Hit", ({ victim, health, armour, blocked }) => {
    const who = session.find(victim);
    if (who && !blocked) effects.damage(session.poseOf(who).position, health + armour);
  });

  // A hidden tab gets no animation frames, so its player stands still. The client keeps him connected.
  let last = performance.now();
  requestAnimationFrame(function frame() {
    if (over.signal.aborted) return;
    const now = performance.now();
    walk(session, input.direction, aim(), now - last);
    session.moved();
    last = now;
    canvas.begin(session.poseOf(session.self).position);
    if (input.firing) fight.fire(aim());

    drawArena(canvas, arenaSize(session));
    drawCharacters(canvas, session);
    effects.draw();
    hud.draw();
    requestAnimationFrame(frame);
  });
}
