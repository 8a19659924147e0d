import { readAttribute, writeAttribute } from "../attributes.ts";
import { isMethod, startCall } from "../calls.ts";
import { type Helper, type Instruction, Op } from "../compile/bytecode.ts";
import { PyDict } from "../dict.ts";
import { type Cell, PyFunction } from "../functions.ts";
import { type PyIterator, RangeIterator } from "../iteration.ts";
import { checkItems } from "../limits.ts";
import {
  type BinaryOperator,
  type Comparison,
  compare,
  getItem,
  operate,
  setItem,
  truth,
} from "../operators.ts";
import { isTask } from "../outcome.ts";
import { codePoints } from "../strings.ts";
import {
  dictType,
  floatType,
  listType,
  type Namespace,
  PyFloat,
  PyList,
  PyObject,
  PyTuple,
  PyType,
  tupleType,
  typeOf,
  type Value,
} from "../values.ts";
import { Frame, type NativeFrame } from "./frame.ts";
import { PyGenerator } from "./generator.ts";
import { checkConstructor, unpackInto } from "./helpers.ts";
import type { Machine } from "./machine.ts";
import { loadBuiltin, unboundVariable } from "./variables.ts";

const MAX_SAFE = Number.MAX_SAFE_INTEGER;

/** Whether a value is a `float` and no subclass. */
function isFloat(value: Value): value is PyFloat {
  return typeof value === "object" && value !== null && value.type === floatType;
}

/** `+`, `-`, `*` or `/` on floats and small integers, if that gives a finite float. */
function floatArithmetic(op: number, left: Value, right: Value): PyFloat | undefined {
  let x: number;
  let y: number;
  if (isFloat(left)) x = +left.value;
  else if (typeof left === "number") x = +left;
  else return undefined;
  if (isFloat(right)) y = +right.value;
  else if (typeof right === "number") y = +right;
  else return undefined;
  const result = op === Op.Add ? x + y : op === Op.Subtract ? x - y : op === Op.Multiply ? x * y : x / y;
  return Number.isFinite(result) ? new PyFloat(result) : undefined;
}

/**
 * Runs Python frames until a native one is on top or the fuel is spent. This is the hot loop: a case that can
 * finish its instruction does so and `continue`s; the others leave a `result` that may need a frame of its own.
 * Cases are literals because the engine builds a jump table only for those.
 */
export function execute(machine: Machine, first: Frame): void {
  let frame = first;
  frames: for (;;) {
    const { instructions } = frame.code;
    const registers = frame.registers as Value[];
    let next = frame.position;
    for (;;) {
      frame.position = next;
      const instruction = instructions[next++];
      const { op, a, b, c } = instruction;
      let result: unknown;
      switch (op) {
        case 0 satisfies typeof Op.Move:
          registers[a] = registers[b];
          continue;
        case 1 satisfies typeof Op.CheckBound:
          if (registers[b] === undefined) throw unboundVariable(frame, instruction.name);
          continue;
        case 2 satisfies typeof Op.LoadGlobal: {
          const value = frame.globals.get(instruction.name);
          registers[a] = value === undefined ? loadBuiltin(instruction.name) : value;
          continue;
        }
        case 3 satisfies typeof Op.StoreGlobal:
          frame.globals.set(instruction.name, registers[b]);
          continue;
        case 4 satisfies typeof Op.LoadCell: {
          const { value } = registers[b] as Cell;
          if (value === undefined) throw unboundVariable(frame, instruction.name);
          registers[a] = value;
          continue;
        }
        case 5 satisfies typeof Op.StoreCell:
          (registers[b] as Cell).value = registers[c];
          continue;
        case 6 satisfies typeof Op.Jump:
          next = instruction.target.position;
          continue;
        case 7 satisfies typeof Op.Loop:
          if (machine.fuel <= 0) return;
          machine.fuel--;
          next = instruction.target.position;
          continue;
        case 8 satisfies typeof Op.JumpIfFalse:
          result = typeof registers[b] === "boolean" ? registers[b] : truth(registers[b]);
          if (result === false) next = instruction.target.position;
          if (typeof result === "boolean") continue;
          break;
        case 9 satisfies typeof Op.JumpIfTrue:
          result = typeof registers[b] === "boolean" ? registers[b] : truth(registers[b]);
          if (result === true) next = instruction.target.position;
          if (typeof result === "boolean") continue;
          break;
        case 10 satisfies typeof Op.JumpIfUnbound:
          if (registers[b] === undefined) next = instruction.target.position;
          continue;
        case 11 satisfies typeof Op.ForNext: {
          const iterator = registers[b] as PyIterator;
          if (iterator instanceof RangeIterator) {
            const item = iterator.next();
            if (item === undefined) next = instruction.target.position;
            else registers[a] = item;
            continue;
          }
          result = iterator instanceof PyGenerator ? iterator.wake(null) : iterator.next();
          if (result !== undefined) break;
          next = instruction.target.position;
          continue;
        }
        case 12 satisfies typeof Op.Add:
        case 13 satisfies typeof Op.Subtract:
        case 14 satisfies typeof Op.Multiply:
        case 15 satisfies typeof Op.Divide: {
          const x = registers[b];
          const y = registers[c];
          if (typeof x === "number" && typeof y === "number" && op !== Op.Divide) {
            const whole = op === Op.Add ? x + y : op === Op.Subtract ? x - y : x * y + 0;
            if (Math.abs(whole) <= MAX_SAFE) {
              registers[a] = whole;
              continue;
            }
          } else {
            const float = floatArithmetic(op, x, y);
            if (float !== undefined) {
              registers[a] = float;
              continue;
            }
          }
          result = operate(instruction.name as BinaryOperator, x, y, instruction.inPlace);
          // A string that grows by `+=` keeps its characters where they are.
          if (op !== Op.Add || !instruction.inPlace) machine.noteResult(result);
          break;
        }
        case 16 satisfies typeof Op.FloorDivide: {
          const x = registers[b];
          const y = registers[c];
          if (typeof x === "number" && typeof y === "number" && y > 0) {
            registers[a] = Math.floor(x / y);
            continue;
          }
          result = operate("//", x, y, instruction.inPlace);
          break;
        }
        case 17 satisfies typeof Op.Modulo: {
          const x = registers[b];
          const y = registers[c];
          if (typeof x === "number" && typeof y === "number" && x >= 0 && y > 0) {
            registers[a] = x === (x | 0) && y === (y | 0) ? (x | 0) % (y | 0) : x - Math.floor(x / y) * y;
            continue;
          }
          result = operate("%", x, y, instruction.inPlace);
          machine.noteResult(result);
          break;
        }
        case 18 satisfies typeof Op.Operate:
          result = operate(
            instruction.name as BinaryOperator,
            registers[b],
            registers[c],
            instruction.inPlace,
          );
          break;
        case 19 satisfies typeof Op.Less: {
          const x = registers[b];
          const y = registers[c];
          result = typeof x === "number" && typeof y === "number" ? x < y : compare("<", x, y);
          break;
        }
        case 20 satisfies typeof Op.Greater: {
          const x = registers[b];
          const y = registers[c];
          result = typeof x === "number" && typeof y === "number" ? x > y : compare(">", x, y);
          break;
        }
        case 21 satisfies typeof Op.Equal: {
          const x = registers[b];
          const y = registers[c];
          result = typeof x === "number" && typeof y === "number" ? x === y : compare("==", x, y);
          break;
        }
        case 22 satisfies typeof Op.Compare:
          result = compare(instruction.name as Comparison, registers[b], registers[c]);
          break;
        case 23 satisfies typeof Op.Is:
          registers[a] = (registers[b] === registers[c]) === (instruction.name === "is");
          continue;
        case 24 satisfies typeof Op.GetItem: {
          const item = plainItem(registers[b], registers[c]);
          if (item !== undefined) {
            registers[a] = item;
            continue;
          }
          result = getItem(registers[b], registers[c]);
          break;
        }
        case 25 satisfies typeof Op.SetItem: {
          const container = registers[b];
          const key = registers[c];
          if (container instanceof PyList && container.type === listType && typeof key === "number") {
            if (key >= 0 && key < container.items.length) {
              container.items[key] = registers[a];
              continue;
            }
          } else if (container instanceof PyDict && container.type === dictType) {
            container.set(key, registers[a]);
            continue;
          }
          result = setItem(container, key, registers[a]);
          if (!isTask(result)) continue;
          break;
        }
        case 26 satisfies typeof Op.GetAttribute:
          result = readAttribute(registers[b], instruction.name);
          break;
        case 27 satisfies typeof Op.SetAttribute:
          result = writeAttribute(registers[b], instruction.name, registers[c]);
          break;
        case 28 satisfies typeof Op.GetMethod: {
          const owner = registers[b];
          const method = unboundMethod(owner, instruction.name);
          frame.registers[c] = method && owner;
          result = method ?? readAttribute(owner, instruction.name);
          break;
        }
        case 29 satisfies typeof Op.Call:
          if (machine.fuel <= 0) return;
          machine.fuel--;
          result = callInstruction(instruction, registers);
          machine.noteResult(result);
          break;
        case 30 satisfies typeof Op.Tuple:
          registers[a] = new PyTuple(gather(instruction.operands, registers));
          continue;
        case 31 satisfies typeof Op.Unpack: {
          const source = registers[b];
          const { operands } = instruction;
          if (source instanceof PyTuple && source.items.length === operands.length) {
            for (let index = 0; index < operands.length; index++)
              registers[operands[index]] = source.items[index];
            continue;
          }
          result = unpackInto(source, operands, registers);
          break;
        }
        case 32 satisfies typeof Op.Append:
          checkItems((registers[b] as PyList).items.push(registers[c]));
          continue;
        case 33 satisfies typeof Op.Helper:
          result = callHelper(instruction, registers);
          machine.noteResult(result);
          break;
        case 34 satisfies typeof Op.Return:
        case 35 satisfies typeof Op.Yield: {
          const parent = frame.parent as Frame | NativeFrame;
          const value = op === Op.Return ? returnFrom(frame, registers[b]) : registers[b];
          if (frame.generator?.state === "running") frame.generator.state = "suspended";
          frame.parent = undefined;
          machine.top = parent;
          parent.receive(value);
          if (!(parent instanceof Frame)) return;
          frame = parent;
          continue frames;
        }
        case 36 satisfies typeof Op.Reraise:
          throw registers[b];
      }

      if (typeof result === "object" && result instanceof Frame) {
        machine.push(result);
        frame = result;
        continue frames;
      }
      if (typeof result !== "object" || result === null || result instanceof PyObject) {
        if (a >= 0) registers[a] = result as Value;
      } else {
        machine.pushTask(result as Generator<undefined>);
        return;
      }
    }
  }
}

function plainItem(container: Value, key: Value): Value | undefined {
  if (typeof key === "number") {
    if (container instanceof PyList || container instanceof PyTuple) {
      const { items, type } = container;
      if (type !== listType && type !== tupleType) return undefined;
      return items[key < 0 ? key + items.length : key];
    }
    if (typeof container === "string") return codePoints(container)[key];
  }
  return container instanceof PyDict && container.type === dictType ? container.get(key) : undefined;
}

/** The method that `owner.name` would bind, if that is all that reading it would do. */
function unboundMethod(owner: Value, name: string): Value | undefined {
  const type = typeOf(owner);
  const member = type.lookup(name);
  if (!isMethod(member) || type.interceptsReads || owner instanceof PyType) return undefined;
  return owner instanceof PyObject && owner.attributes?.has(name) ? undefined : member;
}

function gather(operands: readonly number[], registers: readonly Value[]): Value[] {
  const values = new Array<Value>(operands.length);
  for (let index = 0; index < operands.length; index++) values[index] = registers[operands[index]];
  return values;
}

function callHelper(instruction: Instruction, registers: readonly Value[]): unknown {
  const { operands } = instruction;
  const helper = instruction.helper as Helper;
  if (operands.length === 1) return helper(registers[operands[0]]);
  if (operands.length === 2) return helper(registers[operands[0]], registers[operands[1]]);
  return helper(...gather(operands, registers));
}

function callInstruction({ b, c, operands, keywords }: Instruction, registers: readonly Value[]): unknown {
  const callee = registers[b];
  const receiver = c < 0 ? undefined : registers[c];
  const offset = receiver === undefined ? 0 : 1;
  const count = keywords ? operands.length - keywords.length : operands.length;
  const signature = callee instanceof PyFunction && !keywords ? callee.code.signature : undefined;
  // When the arguments match the parameters one for one, they go straight into the new frame.
  const frame =
    signature?.isPlain && signature.positionalCount === offset + count
      ? Frame.of(callee as PyFunction)
      : undefined;
  const args = frame ? (frame.registers as Value[]) : new Array<Value>(offset + count);
  if (receiver !== undefined) args[0] = receiver;
  for (let index = 0; index < count; index++) args[offset + index] = registers[operands[index]];
  if (frame) return frame.start();
  if (!keywords) return startCall(callee, args, undefined);
  const named: Namespace = new Map();
  for (let index = 0; index < keywords.length; index++)
    named.set(keywords[index], registers[operands[count + index]]);
  return startCall(callee, args, named);
}

/** What the caller gets when a frame returns. A generator's end is `undefined`, as any iterator's is. */
function returnFrom({ generator, constructing }: Frame, value: Value): Value | undefined {
  if (generator) {
    generator.state = "finished";
    generator.result = value;
    return undefined;
  }
  if (constructing === undefined) return value;
  checkConstructor(value);
  return constructing;
}
