/** @file Runs a handshake, a link and a session over any carrier of datagrams. */

import { Code } from "./codes.js";
import { Handshake } from "./handshake.js";
import { Link } from "./link.js";
import { decode, encode } from "./messages.js";
import { newKeyPair } from "./noise.js";
import { Session } from "./session.js";

/** @import { Bytes } from "./bytes.js" */
/** @import { Packet } from "./link.js" */
/** @import { Message } from "./messages.js" */

/**
 * @typedef {object} Login
 * @property {string} name
 * @property {Bytes} [credential] Send one only with a pin.
 * @property {Bytes} [pin] The key that the server must have.
 * @property {boolean} [carry] False if the game cannot show a carry.
 */

const STEP_MS = 10;
/** Datagrams that may wait to be opened. Later ones are dropped, as UDP would. */
const MAX_WAITING = 1024;

const now = () => performance.now();

export class Client {
  /** @type {Session} */
  session;
  /** @type {Promise<import("./codes.js").End>} Resolves when the connection is over, or could not be made. */
  ended;

  #transmit;
  /**
   * Made by the first piece of work, which all the rest waits for.
   * @type {Handshake}
   */
  // @ts-expect-error The checker cannot know that order.
  #handshake;
  /** @type {?Link} */
  #link = null;
  /** @type {Packet[]} Packets from before there was a link. */
  #early = [];
  /** @type {Promise<unknown>} WebCrypto is asynchronous, so each piece of work waits here for the one before it. */
  #work;
  #waiting = 0;
  #stepping = false;
  #timer;
  #over = false;
  /** @type {(end: import("./codes.js").End) => void} */
  #resolve = () => {};

  /**
   * Begins to connect. Listen to `session` and `ended` for what comes of it.
   * @param {Login} login
   * @param {(datagram: Bytes) => void} transmit
   */
  constructor(login, transmit) {
    this.#transmit = transmit;
    this.ended = new Promise((resolve) => (this.#resolve = resolve));
    /** @param {Message} message */
    const send = (message) => (this.#link ? this.#link.send(encode(message)) : this.#early.push(encode(message)));
    this.session = new Session(login, send, now);
    this.#work = Promise.resolve();
    this.#queue(async () => (this.#handshake = new Handshake(now(), await newKeyPair(), login.pin)));
    this.#timer = setInterval(() => this.#step(), STEP_MS);
  }

  /** In milliseconds; null until it is known. */
  get roundTrip() {
    return this.#link?.roundTrip ?? null;
  }

  /** @param {Bytes} datagram From the server. */
  receive(datagram) {
    if (this.#waiting >= MAX_WAITING) return;
    this.#queue(() => (this.#link ? this.#deliver(this.#link, datagram) : this.#greet(datagram)));
    // A hidden tab's timers may fire once a minute. Its datagrams still come, and keep the link alive.
    this.#step();
  }

  /** Leaves, after sending what is queued. */
  quit() {
    if (!this.#link) return this.abandon({ code: Code.quit, text: "" });
    this.#link.close(now(), Code.quit);
    this.#step();
  }

  /**
   * Ends without a word to the server, as when the socket is lost. What has already arrived is read first.
   * @param {import("./codes.js").End} end
   */
  abandon(end) {
    this.#queue(() => this.#finish(this.#link?.end ?? this.#handshake.end ?? end));
  }

  /** @param {Bytes} datagram */
  async #greet(datagram) {
    await this.#handshake.receive(datagram);
    if (!this.#handshake.keys) return;
    this.#link = new Link(now(), this.#handshake.keys);
    for (const packet of this.#early.splice(0)) this.#link.send(packet);
  }

  /**
   * @param {Link} link
   * @param {Bytes} datagram
   */
  async #deliver(link, datagram) {
    for (const packet of await link.receive(now(), datagram)) {
      const message = decode(packet);
      // A stale snapshot may hold someone's newest pose, and the session can tell which.
      if (message && (!packet.stale || message.type === "Snapshot" || message.type === "LeanSnapshot")) this.session.receive(message);
    }
  }

  #step() {
    if (this.#stepping) return;
    this.#stepping = true;
    this.#queue(async () => {
      this.#stepping = false;
      this.session.step();
      const stage = this.#link ?? this.#handshake;
      for (const datagram of await stage.flush(now())) this.#transmit(datagram);
      if (stage.end) this.#finish(stage.end);
    });
  }

  /** @param {() => unknown} task */
  #queue(task) {
    this.#waiting++;
    this.#work = this.#work
      .then(() => (this.#over ? null : task()))
      .catch((error) => {
        // Messages may have been lost with it, so the session cannot go on.
        console.error(error);
        this.#finish({ code: Code.protocol, text: `The client failed: ${error.message}` });
      })
      .then(() => this.#waiting--);
  }

  /** @param {import("./codes.js").End} end */
  #finish(end) {
    this.#over = true;
    clearInterval(this.#timer);
    this.#resolve(end);
  }
}
