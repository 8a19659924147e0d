import type { Outcome } from "./outcome.ts";
import { PyObject, type Value } from "./values.ts";

/** An iterator's next item, or `undefined` at its end. */
export type Step = Outcome<Value | undefined>;

/** Kept out of iteration.ts, whose imports lead round to a subclass that needs this to be defined already. */
export abstract class PyIterator extends PyObject {
  abstract next(): Step;
}
