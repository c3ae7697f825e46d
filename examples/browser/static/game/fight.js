/** @file Shooting and being shot, in whichever way the server takes damage. It touches no page. */

import { NOBODY, sameId } from "../fray/fields.js";
import { Sort } from "../fray/view.js";
import { FUSE_MS, GRENADE, Part, RIFLE, WEAPONS, ahead, areAllies, distance, headingTo, intoArena, isLiving } from "./rules.js";

/** @typedef {import("../fray/fields.js").Vec} Vec */
/** @typedef {(shooter: object, weapon: import("./rules.js").Weapon, from: Vec, to: Vec) => void} ShowShot */

/** How near to someone, in metres, a shot must pass to hit him, and the pointer must be to hit his head. */
const [HIT_RADIUS, HEAD_RADIUS] = [1, 0.35];
/** How near to its victim a shot must end for him to report it. It arrives late, when he has run on. */
const REPORT_RADIUS = 1.5;
/** A shot's height above its victim's feet tells him where it landed. */
const [HEAD_HEIGHT, TORSO_HEIGHT] = [1.7, 1.2];
const partAt = (height) => (height > 1.53 ? Part.head : height > 0.81 ? Part.torso : Part.leg);

export class Fight {
  #session;
  #show;
  #readyAt = new Map();

  /**
   * @param {import("../fray/session.js").Session} session
   * @param {ShowShot} show Called for each shot and throw, the player's own included.
   */
  constructor(session, show) {
    this.#session = session;
    this.#show = show;
    session.self.weapon = RIFLE.id;
    session.on("Shot", (shot) => this.#witness(shot));
  }

  /** @param {Vec} pointer Fires toward it, if the rifle is ready. */
  fire(pointer) {
    if (!this.#use(RIFLE)) return;
    const session = this.#session;
    const from = session.self.position;
    const heading = headingTo(from, pointer);
    const victim = this.#firstInLine(from, heading);
    const feet = victim ? this.#at(victim) : ahead(from, heading, RIFLE.range);
    const height = victim && distance(pointer, feet) < HEAD_RADIUS ? HEAD_HEIGHT : TORSO_HEIGHT;
    session.shoot(RIFLE.id, { ...feet, z: feet.z + height });
    if (victim) this.#claim(victim, RIFLE, partAt(height));
    this.#show(session.self, RIFLE, from, feet);
  }

  /** @param {Vec} pointer Throws a grenade there, or as far as it goes, if one is ready. */
  throwGrenade(pointer) {
    if (!this.#use(GRENADE)) return;
    const session = this.#session;
    const from = session.self.position;
    const centre = intoArena(session, ahead(from, headingTo(from, pointer), Math.min(distance(from, pointer), GRENADE.range)));
    session.shoot(GRENADE.id, centre);
    this.#light(session.self, GRENADE, centre);
    this.#show(session.self, GRENADE, from, centre);
  }

  /** Reports whether the weapon can be used now, and if so starts its wait. */
  #use({ id, interval }) {
    const { self } = this.#session;
    const now = performance.now();
    if (!self.canMove || self.carrying || self.health === 0 || !self.inventory.get(id) || now < this.#readyAt.get(id)) return false;
    this.#readyAt.set(id, now + interval);
    return true;
  }

  #at(who) {
    return this.#session.poseOf(who).position;
  }

  #enemies() {
    return [...this.#session.view].filter((other) => isLiving(other) && !areAllies(other, this.#session.self));
  }

  #firstInLine(from, heading) {
    const inLine = (point) => {
      const [range, angle] = [distance(from, point), headingTo(from, point) - heading];
      return range <= RIFLE.range && Math.cos(angle) > 0 && Math.abs(Math.sin(angle)) * range <= HIT_RADIUS;
    };
    return this.#enemies()
      .filter((enemy) => inLine(this.#at(enemy)))
      .sort((a, b) => distance(from, this.#at(a)) - distance(from, this.#at(b)))[0];
  }

  /** Claims a hit, unless it is for the victim to report. */
  #claim(victim, weapon, part) {
    if (victim.status.invulnerable || (this.#session.server.reported && victim.sort === Sort.player && !victim.status.away)) return;
    this.#session.claim(victim, { weapon: weapon.id, part });
  }

  #suffer(attacker, weapon, part) {
    if (this.#session.self.status.invulnerable) return;
    this.#session.report({ attacker, weapon: weapon.id, part, amount: weapon.damage });
  }

  /** Shows someone else's shot and, in the reported way, works out whether it lands on the player. */
  #witness({ attacker, weapon: id, aim }) {
    const { self, view, server } = this.#session;
    const [shooter, weapon] = [view.get(attacker), WEAPONS.get(id)];
    if (!shooter || !weapon) return;
    this.#show(shooter, weapon, this.#at(shooter), aim);
    if (!server.reported || areAllies(shooter, self)) return;
    if (weapon.radius) return this.#light(shooter, weapon, aim);

    // One shot hurts one victim: the nearest to where it ends.
    const miss = distance(this.#at(self), aim);
    const shielded = [...view].some((other) => other !== shooter && isLiving(other) && distance(this.#at(other), aim) < miss);
    if (miss <= REPORT_RADIUS && !shielded) this.#suffer(attacker, weapon, partAt(aim.z - this.#at(self).z));
  }

  /** Sets a timer, which fires in a hidden tab too, where nothing is drawn. */
  #light(thrower, weapon, centre) {
    const { self } = this.#session;
    const { life } = self;
    const caught = (who) => distance(this.#at(who), centre) < weapon.radius;
    setTimeout(() => {
      if (self !== this.#session.self || self.life !== life) return;
      const own = sameId(thrower.id, self.id);
      if (own) for (const enemy of this.#enemies().filter(caught)) this.#claim(enemy, weapon, Part.none);
      if (caught(self)) this.#suffer(own ? NOBODY : thrower.id, weapon, Part.none);
    }, FUSE_MS);
  }
}
