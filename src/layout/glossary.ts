// The protocol in plain words, for readers who have never met it.
import type { Purpose } from "#ir/ops/messages.ts";
import type { Secrecy } from "./secrecy.ts";

/** A caption, short enough for a header, and what else there is to say. */
const STEPS: Readonly<Record<string, readonly [caption: string, more?: string]>> = {
  keys: [
    "agree on keys for random masks",
    "Two hosts with the same key draw the same random numbers without talking. This happens once, before any data is needed.",
  ],
  share: [
    "hide an input under a random mask",
    "The owner adds a random mask to its value and sends only the sum. No other host has both the sum and the whole mask, so none learns the value.",
  ],
  deal: [
    "prepare what depends on masks alone",
    "The dealer knows the masks but never sees a masked value. It works out what the other two will need, such as the product of two masks, and splits it between them.",
  ],
  open: [
    "join two halves under fresh masks",
    "Each of the two evaluators has half of the result. They hide their halves under new masks, swap them and add them up to the masked result. If only one needs it, only one half travels.",
  ],
  reveal: [
    "hand the result to one host",
    "The receiver gets the part of the secret that it lacks, and takes the masks off. No other host learns anything.",
  ],
  reshare: ["move a secret to other hosts", "Its parts are shared afresh, so that it is never in the clear."],
  move: ["send a value in the clear", "The receiver can read it."],
  "cross terms": [
    "multiply the parts that each host holds",
    "A product of two secrets is a sum of products of their parts, and each host works out those that it can.",
  ],
  divide: ["divide one secret by another"],
  lift: ["carry a secret into a wider ring"],
  widen: ["give a secret more bits"],
  extend: ["turn a secret into a wider integer"],
  truncate: ["drop the fraction exactly"],
  sign: ["find whether a secret is negative"],
  "zero test": ["find whether a secret is zero"],
  choose: ["pick one of two by a secret bit"],
  duels: ["compare in pairs and keep the winners"],
  maximum: ["find the largest element"],
  layer: ["run one layer of a circuit on secret bits"],
  "look up": ["read a table at a secret index"],
  spline: ["approximate a curve piece by piece"],
  recentre: ["move the piece's polynomial to the masked value"],
  powers: ["raise the mask to each power"],
  evaluate: ["sum the polynomial's terms"],
  normalise: ["find the leading bit"],
  exponent: ["turn the leading bit into an exponent"],
  scale: ["shift the secret into a known range"],
  refine: ["improve a guess by Newton's method"],
  unscale: ["shift the result back"],
  power: ["raise two to a secret power"],
  clamp: ["keep a secret within range"],
  reciprocal: ["divide one by a secret"],
  cipher: ["run the cipher on secret bits"],
  compose: ["join secret bits into a number"],
};

export function stepCaption(name: string): string {
  return Object.hasOwn(STEPS, name) ? STEPS[name][0] : "";
}

export function explainStep(name: string): string {
  if (!Object.hasOwn(STEPS, name)) return "A step of the protocol.";
  const [caption, more = ""] = STEPS[name];
  return `In this step the hosts ${caption}. ${more}`.trimEnd();
}

export const PURPOSES: Readonly<Record<Purpose, string>> = {
  key: "A key, from which sender and receiver will draw the same random masks. It says nothing of any data.",
  masked: "Hidden under a random mask that the receiver does not know, so to the receiver it is noise.",
  dealt:
    "Made by the dealer from masks alone, and hidden under another. It could be sent before the data exists.",
  reveal:
    "The part that the receiver lacks of a secret that the program reveals to it. If that part is a mask, it can travel before the secret has been computed.",
  clear: "A value that the program moves in the clear: the receiver can read it.",
  size: "A length that depends on data. The receiver learns it.",
};

export const SECRECY_WORDS: Readonly<Record<Secrecy, string>> = {
  key: "a key",
  public: "public",
  clear: "in the clear",
  secret: "secret",
};
