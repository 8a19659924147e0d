import type { Task } from "#ir/task.ts";
import { exceptionTypes, isRaised, PyException, pyError, typeError, valueError } from "../errors.ts";
import { PyIterator, type Step } from "../iterator.ts";
import { settle } from "../outcome.ts";
import { currentRun, currentSpan } from "../run.ts";
import { builtinType, type Value } from "../values.ts";
import type { Frame } from "./frame.ts";

export const generatorType = builtinType("generator");

/** A frame that leaves the stack at each `yield`, and is pushed again to go on. */
export class PyGenerator extends PyIterator {
  type = generatorType;
  state: "created" | "running" | "suspended" | "finished" = "created";
  /** What it returned. */
  result: Value = null;

  /** The call that made it. */
  readonly madeAt = currentSpan();

  constructor(readonly frame: Frame) {
    super();
    frame.generator = this;
  }

  /** Readies the frame to be pushed, or gives `undefined` if it has finished. */
  wake(sent: Value | undefined): Frame | undefined {
    if (this.state === "running") throw valueError("generator already executing");
    if (this.state === "finished") {
      this.result = null;
      return undefined;
    }
    if (this.state === "suspended" && sent !== undefined) this.frame.receive(sent);
    return this.frame;
  }

  next(): Step {
    return this.send(null);
  }

  send(value: Value): Step {
    if (this.state === "created" && value !== null) {
      throw typeError("can't send non-None value to a just-started generator");
    }
    const frame = this.wake(value);
    return frame && currentRun().machine.enter(frame);
  }

  throw(exception: PyException): Step {
    if (this.state === "created") this.state = "finished";
    const frame = this.wake(undefined);
    if (!frame) throw exception;
    return currentRun().machine.resume(frame, exception);
  }

  *close(): Task<null> {
    try {
      const item = yield* settle(this.throw(new PyException(exceptionTypes.GeneratorExit, [])));
      if (item === undefined) return null;
    } catch (error) {
      if (isRaised(error, "GeneratorExit")) return null;
      throw error;
    }
    throw pyError("RuntimeError", "generator ignored GeneratorExit");
  }
}
