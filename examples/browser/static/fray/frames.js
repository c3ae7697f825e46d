/** @file The frames inside a sealed datagram. */

import { Reader, Writer, orNull } from "./bytes.js";

export const FrameType = Object.freeze({
  unreliable: 1,
  last: 2,
  part: 3,
  held: 4,
  challenge: 5,
  response: 6,
  close: 7,
  closed: 8,
});

/** The most bytes of frames in one datagram. */
export const ROOM = 1165;

const segment = (r) => ({ number: r.u16(), kind: r.u8(), body: r.rest() });

const payloads = {
  [FrameType.unreliable]: (r) => ({ kind: r.u8(), body: r.rest() }),
  [FrameType.last]: segment,
  [FrameType.part]: segment,
  [FrameType.held]: (r) => ({ bitmap: r.rest() }),
  [FrameType.challenge]: (r) => ({ nonce: r.take(8) }),
  [FrameType.response]: (r) => ({ nonce: r.take(8) }),
  [FrameType.close]: (r) => ({ end: r.u16(), code: r.u8(), text: new TextDecoder().decode(r.rest()) }),
};

/**
 * @param {number} type
 * @param {Writer} [payload]
 */
export const frame = (type, payload = new Writer()) => new Writer().u8(type).bytes(payload.done()).done();

/**
 * @param {Uint8Array} plaintext
 * @returns {?{stamp: number, echo: number, ack: number, frames: object[]}} Null if any part is malformed.
 *   Each frame has its `type`, and its fields if the type is known.
 */
export function parsePlaintext(plaintext) {
  return orNull(() => {
    const r = new Reader(plaintext);
    const parsed = { stamp: r.u16(), echo: r.u16(), ack: r.u16(), frames: [] };
    while (r.remaining > 0) {
      const [type, payload] = [r.u8(), r.bytes()];
      parsed.frames.push({ type, ...payloads[type]?.(new Reader(payload)) });
    }
    return parsed;
  });
}

/**
 * Shares frames out, in order, among as many datagrams as they need, and at least one.
 * @param {Uint8Array[]} frames
 * @returns {Uint8Array[][]}
 */
export function pack(frames) {
  const datagrams = [[]];
  let used = 0;
  for (const next of frames) {
    if (used + next.length > ROOM) {
      datagrams.push([]);
      used = 0;
    }
    datagrams.at(-1).push(next);
    used += next.length;
  }
  return datagrams;
}
