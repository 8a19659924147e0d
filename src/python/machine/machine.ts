import { DiagnosticError, LimitError, type Span } from "#ir/diagnostic.ts";
import { checkInterrupt, Interruption } from "#ir/interrupt.ts";
import type { Task } from "#ir/task.ts";
import { NO_REGISTER, Op } from "../compile/bytecode.ts";
import { isRaised, PyException, pyError, Traceback, unsupported } from "../errors.ts";
import { isStackOverflow, limitExceeded, MAX_NESTING } from "../limits.ts";
import type { Allocation, MemoryMeter } from "../memory.ts";
import { type Outcome, settle } from "../outcome.ts";
import { LONG_SEQUENCE, LONG_STRING } from "../run.ts";
import type { Value } from "../values.ts";
import { execute } from "./execute.ts";
import { Frame, NativeFrame } from "./frame.ts";
import { callerNotes } from "./report.ts";

/** The most steps between chances to pause. There are fewer while steps are slow. */
const LONGEST_SLICE = 1024;
/** Each level of `complete` or `enter` takes JavaScript stack. */
const MAX_COMPLETIONS = 60;
const MAX_REENTRIES = 24;
/** For a frame that only catches a result, and is never run. */
const NO_TASK: Task<null> = settle(null);

function tooDeep(): PyException {
  return pyError("RecursionError", "maximum recursion depth exceeded");
}

/** The stack of frames, and the loop that runs whichever is on top. */
export class Machine {
  top: Frame | NativeFrame | undefined = undefined;
  recursionLimit = 1000;
  /** Steps left before the next chance to pause. */
  fuel = 16;
  /** Where to report a fault when none of the user's code is running. */
  fallbackSpan: Span = { source: "", start: 0, end: 0 };
  private slice = { steps: this.fuel, began: performance.now() };
  private steps = 0;
  private completions = 0;
  private reentries = 0;
  /** An exception on its way to the top frame. */
  private failure: unknown = undefined;

  /** Where the program was when its memory fell due to be measured. */
  private measuredAt: Span | undefined = undefined;

  constructor(
    private readonly maxSteps: number,
    private readonly meter: MemoryMeter,
    /** What the program holds besides its frames. */
    private readonly roots: () => unknown[],
  ) {}

  /** Counts steps of a built-in's work, and says whether it is time to `yield`. */
  tick(steps = 1): boolean {
    this.fuel -= steps;
    return this.fuel <= 0;
  }

  noteAllocation(kind: Allocation, bytes: number): void {
    this.meter.note(kind, bytes);
    if (bytes < LONG_SEQUENCE || !this.meter.isDue(performance.now())) return;
    this.measuredAt ??= this.span();
    this.tick(Math.max(this.fuel, 0));
  }

  /** A string that a built-in gives may or may not be new. */
  noteResult(result: unknown): void {
    if (typeof result === "string" && result.length > LONG_STRING)
      this.noteAllocation("longStrings", result.length);
  }

  *userFrames(): Generator<Frame> {
    for (let frame = this.top; frame; frame = frame.parent)
      if (frame instanceof Frame && !frame.code.isLibrary) yield frame;
  }

  span(): Span {
    let frame = this.top;
    while (frame && !(frame instanceof Frame && !frame.code.isLibrary)) frame = frame.parent;
    return frame ? frame.code.instructions[frame.position].at : this.fallbackSpan;
  }

  /** The exception that the innermost `except` or `finally` is dealing with. */
  handled(): PyException | undefined {
    for (let frame = this.top; frame; frame = frame.parent) {
      if (!(frame instanceof Frame)) continue;
      const { handling } = frame.code.instructions[frame.position];
      if (handling !== NO_REGISTER) return frame.registers[handling] as PyException;
    }
    return undefined;
  }

  push(frame: Frame): void {
    const parent = this.top as Frame | NativeFrame;
    frame.depth = frame.code.isInline ? parent.depth : parent.depth + 1;
    if (frame.depth > this.recursionLimit) {
      if (frame.generator) frame.generator.state = "finished";
      throw tooDeep();
    }
    if (frame.generator) frame.generator.state = "running";
    frame.nesting = 0;
    frame.parent = parent;
    this.top = frame;
  }

  pushTask(task: Task<unknown>): NativeFrame {
    const frame = new NativeFrame(task);
    frame.parent = this.top;
    frame.depth = this.top?.depth ?? 0;
    frame.nesting = (this.top?.nesting ?? 0) + 1;
    if (frame.nesting > MAX_NESTING) throw tooDeep();
    this.top = frame;
    return frame;
  }

  /**
   * Calls Python from a native. Most such calls are short, so the frame is tried here and now. If it raises, needs
   * a built-in's task or runs out of fuel, its part of the stack is lifted off and carried on by a task.
   */
  enter(frame: Frame): Outcome {
    if (this.reentries >= MAX_REENTRIES || this.tick()) return this.resume(frame);
    const caller = this.top;
    const receiver = this.pushTask(NO_TASK);
    let failure: unknown;
    this.reentries++;
    try {
      this.push(frame);
      execute(this, frame);
    } catch (error) {
      failure = this.classify(error);
    }
    this.reentries--;
    const { top } = this;
    this.top = caller;
    if (top !== receiver) return this.resume(frame, failure, top);
    if (failure !== undefined) throw failure;
    return receiver.received as Value;
  }

  /**
   * Puts a frame on the stack, with any that it had called up to `top`, and raises `failure` in the topmost.
   * The bare `yield` hands over to `drive`, which comes back with the frame's result.
   */
  *resume(frame: Frame, failure?: unknown, top: Frame | NativeFrame = frame): Task<Value> {
    this.push(frame);
    this.top = top;
    this.failure = failure;
    return (yield) as Value;
  }

  *nest<Result>(task: Task<Result>): Task<Result> {
    this.pushTask(task);
    return (yield) as Result;
  }

  /** Runs a task to its end here and now, passing up its chances to pause. */
  complete<Result>(task: Task<Result>): Result {
    if (this.completions >= MAX_COMPLETIONS) throw tooDeep();
    this.completions++;
    let wouldHavePaused = false;
    try {
      const driver = this.drive(task);
      let step = driver.next();
      while (!step.done) {
        wouldHavePaused = true;
        step = step.value
          ? driver.throw(unsupported("A first import from inside this special method"))
          : driver.next();
      }
      return step.value;
    } finally {
      this.completions--;
      if (wouldHavePaused) this.tick(this.fuel);
    }
  }

  /** Runs a task, and all the Python that it calls. */
  *drive<Result>(task: Task<Result>): Task<Result> {
    const root = this.pushTask(task);
    try {
      for (;;) {
        const frame = this.top as Frame | NativeFrame;
        const { failure } = this;
        this.failure = undefined;
        if (frame instanceof Frame) {
          try {
            if (failure !== undefined) this.unwind(frame, failure);
            else if (this.fuel > 0) execute(this, frame);
            else {
              this.refuel();
              if (this.measuredAt) yield* this.measureMemory(this.measuredAt);
              // A fresh copy stays in the collector's young space, where storing new objects costs no write barrier.
              frame.registers = frame.registers.slice();
              yield;
            }
          } catch (error) {
            this.failure = this.classify(error);
          }
          continue;
        }
        let step: ReturnType<Task<unknown>["next"]>;
        try {
          step = failure === undefined ? frame.task.next(frame.received) : frame.task.throw(failure);
        } catch (error) {
          const classified = this.classify(error);
          this.top = frame.parent;
          if (frame === root) throw classified;
          this.failure = classified;
          continue;
        }
        if (step.done) {
          this.top = frame.parent;
          if (frame === root) return step.value as Result;
          if (this.top instanceof Frame) this.noteResult(step.value);
          this.top?.receive(step.value);
        } else if (this.top === frame) {
          try {
            this.refuel();
            if (this.measuredAt) yield* this.measureMemory(this.measuredAt);
            frame.receive(yield step.value);
          } catch (error) {
            this.failure = error;
          }
        }
      }
    } finally {
      // When the run is abandoned, natives still get to release what they hold.
      for (; this.top && this.top !== root.parent; this.top = this.top.parent) {
        if (this.top instanceof NativeFrame) this.top.task.return(undefined);
      }
    }
  }

  private refuel(): void {
    const { steps, began } = this.slice;
    const now = performance.now();
    this.steps += steps - this.fuel;
    if (this.fuel <= 0)
      this.fuel = now - began > 2 ? Math.ceil(steps / 4) : Math.min(steps * 2, LONGEST_SLICE);
    this.slice = { steps: this.fuel, began: now };
    if (this.steps > this.maxSteps) throw limitExceeded("The program was stopped at", this.maxSteps, "steps");
    if (this.completions > 0) checkInterrupt();
    if (this.meter.isDue(now)) this.measuredAt ??= this.span();
  }

  private *measureMemory(at: Span): Task<void> {
    this.measuredAt = undefined;
    const message = yield* this.meter.measure([this.top, ...this.roots()]);
    if (message) throw new DiagnosticError({ severity: "error", code: "limit", message, at });
  }

  /** Sends an exception to the frame's handler, or else pops the frame and passes it on. */
  private unwind(frame: Frame, error: unknown): void {
    const { op, at, handler, handling } = frame.code.instructions[frame.position];
    this.failure = error;
    if (error instanceof PyException) {
      const { isLibrary, isInline, name } = frame.code;
      if (op !== Op.Reraise && !isLibrary)
        error.traceback = new Traceback(at, isInline ? "" : name, error.traceback);
      const handled = handling === NO_REGISTER ? undefined : (frame.registers[handling] as PyException);
      if (handled && handled !== error && handled.context !== error) error.context ??= handled;
      if (handler) {
        frame.registers[handler.register] = error;
        frame.position = handler.label.position;
        this.failure = undefined;
        return;
      }
    }
    this.top = frame.parent;
    if (!frame.generator) return;
    frame.generator.state = "finished";
    if (isRaised(error, "StopIteration")) {
      const replacement = pyError("RuntimeError", "generator raised StopIteration");
      this.failure = Object.assign(replacement, { cause: error, traceback: error.traceback });
    }
  }

  /** Makes whatever was thrown a Python exception, or a diagnostic at the current line that no `except` can catch. */
  private classify(error: unknown): PyException | DiagnosticError {
    if (error instanceof PyException || error instanceof DiagnosticError) return error;
    if (isStackOverflow(error)) return tooDeep();
    const callers = [...this.userFrames()].map(({ code, position }) => ({
      at: code.instructions[position].at,
      functionName: code.isInline ? "" : code.name,
    }));
    const place = { severity: "error", at: this.span(), notes: callerNotes(callers) } as const;
    if (error instanceof Interruption)
      return new DiagnosticError({ ...place, code: "stopped", message: error.message });
    if (error instanceof LimitError)
      return new DiagnosticError({ ...place, code: "limit", message: error.message });
    if (error instanceof RangeError && /length|size|allocation|memory|too large/.test(error.message)) {
      return new DiagnosticError({
        ...place,
        code: "limit",
        message: `This value is too large (${error.message}).`,
      });
    }
    const fault = new DiagnosticError({
      ...place,
      code: "internal-error",
      message: `Placemat failed while evaluating this: ${String(error)}`,
      hint: "The fault is in Placemat, not in your program.",
    });
    return Object.assign(fault, { cause: error });
  }
}
