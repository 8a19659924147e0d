import { type Graph, isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { findVisibility } from "#lower/plan.ts";

/** What an edge carries. Where several edges are drawn as one, the latest in this list wins. */
export const SECRECIES = ["key", "public", "clear", "secret"] as const;

export type Secrecy = (typeof SECRECIES)[number];

export const KEY = 0;
export const PUBLIC = 1;
const CLEAR = 2;
export const SECRET = 3;

const OF_VISIBILITY = { public: PUBLIC, private: CLEAR, secret: SECRET };

/** The secrecy of each node of the physical graph if there is one, and otherwise of the logical graph. */
export function* findSecrecy(logical: Graph, physical?: Graph): Task<Uint8Array> {
  const declared = Uint8Array.from(yield* findVisibility(logical), (visibility) => OF_VISIBILITY[visibility]);
  if (!physical) return declared;

  // A mask is secret, and so is all that is made from one, until a reveal hands it to an op in the clear.
  const secrecy = new Uint8Array(physical.size);
  for (let node = 0; node < physical.size; node++) {
    if (isPausePoint(node)) yield;
    if (physical.type(node).kind === "key") continue;
    const ofOrigin = declared[physical.origin(node)];
    const isInClear = ofOrigin !== SECRET && physical.step(node) === physical.rootStep;
    let strongest = PUBLIC;
    for (let position = physical.operandCount(node) - 1; position >= 0; position--) {
      const operand = physical.operand(node, position);
      strongest = Math.max(strongest, secrecy[operand] === KEY ? SECRET : secrecy[operand]);
      const isRevealed = isInClear && secrecy[operand] === SECRET;
      if (isRevealed && physical.step(operand) !== physical.rootStep) secrecy[operand] = ofOrigin;
    }
    secrecy[node] = isInClear ? ofOrigin : strongest;
  }
  return secrecy;
}
