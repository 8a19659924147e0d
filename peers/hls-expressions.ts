// A kernel of random expressions over every kind of type, as the record of a call with awkward values.
import { noise } from "#fpga/hosts/trials.ts";
import { bool, elementBytes, float32, float64, int, uint } from "#ir/dtype.ts";
import { Builder } from "#ir/loops/builder.ts";
import type { CompiledKernel, KernelRecord, Port } from "#ir/loops/compiled.ts";
import * as e from "#ir/loops/expressions.ts";
import { plainFormat } from "#ir/loops/formats.ts";
import { bitsOf, type Expression, type Literal, type Memory, type Scalar } from "#ir/loops/kernel.ts";
import type { Tensor } from "#ir/tensor.ts";
import { wordsOf } from "#runtime/executable.ts";

const INTEGERS = [1, 5, 8, 16, 18, 32, 40, 64, 100, 128].flatMap((bits) => [int(bits), uint(bits)]);
const TYPES = [...INTEGERS, bool, float32, float64];
const LENGTH = 48;
const DEPTH = 3;
const PER_TYPE = 6;

export function randomKernel(seed: number): KernelRecord {
  const next = noise(seed);
  const any = <Item>(items: readonly Item[]): Item => items[next() % items.length];
  const awkward = (type: Scalar): Literal => {
    if (type.kind === "float")
      return e.literal(type, any([0, -0, 1, 0.1, next() / 7 - 2 ** 28, next() / 2 ** 30]));
    const top = 1n << BigInt(bitsOf(type) - 1);
    const random = [0, 1, 2, 3].reduce((bits) => (bits << 32n) | BigInt(next()), 0n);
    return e.literal(type, any([0n, 1n, -1n, 3n, -7n, top, top - 1n, random, random, random >> 100n]));
  };
  const inputs = new Map(TYPES.map((type) => [type, e.memory(`x_${type.name}`, type)]));
  const outputs = TYPES.map((type) => e.memory(`y_${type.name}`, type));

  function expression(type: Scalar, depth: number, i: Expression): Expression {
    const load = (): Expression => e.load(e.view(inputs.get(type) as Memory), e.add(i, next() % 8));
    if (depth === 0) return next() % 4 === 0 ? awkward(type) : load();
    const inner = (other = type): Expression => expression(other, next() % depth, i);
    const select = (): Expression => e.select(inner(bool), inner(), inner());
    const cast = (): Expression =>
      e.cast(type, inner(any(type.kind === "int" ? [...INTEGERS, bool] : TYPES)));
    if (type.kind === "bool") {
      const other = any(TYPES);
      const compare = (): Expression =>
        e.compare(inner(other), any(["eq", "ne", "lt", "le", "gt", "ge"]), inner(other));
      const logic = (): Expression => e.binary(any(["and", "or", "xor"]), inner(), inner());
      return any([compare, compare, logic, cast, select, () => e.unary("not", inner())])();
    }
    if (type.kind === "float") {
      const unary = (): Expression => e.unary(any(["neg", "abs", "floor", "ceil", "trunc", "rint"]), inner());
      return any([
        () => e.binary(any(["add", "sub", "mul", "div"]), inner(), inner()),
        unary,
        cast,
        cast,
        select,
      ])();
    }
    const operators = ["add", "sub", "mul", "div", "rem", "floorDiv", "mod", "and", "or", "xor"] as const;
    const binary = (): Expression => e.binary(any(operators), inner(), inner());
    const shift = (): Expression => any([e.shl, e.shr])(inner(), next() % bitsOf(type));
    return any([binary, binary, binary, shift, cast, select, () => e.unary(any(["neg", "not"]), inner())])();
  }

  const kernel = Builder.kernel("expressions", [...inputs.values(), ...outputs], (b) => {
    b.for("i", LENGTH, (i) => {
      for (const output of outputs) {
        for (let k = 0; k < PER_TYPE; k++)
          b.store(e.view(output), [e.add(e.mul(i, PER_TYPE), k)], expression(output.type, DEPTH, i));
      }
    });
  });
  const tensorOf = (dtype: Scalar): Tensor => {
    const elements = Array.from(
      { length: LENGTH + 8 },
      () => Int32Array.from(wordsOf(awkward(dtype))).buffer,
    );
    const bytes = elements.flatMap((buffer) => [...new Uint8Array(buffer, 0, elementBytes(dtype))]);
    return { dtype, shape: [LENGTH + 8], bytes: Uint8Array.from(bytes) };
  };
  const ports = kernel.parameters.map((parameter): Port => {
    const isWritten = outputs.includes(parameter as Memory);
    const shape = [isWritten ? LENGTH * PER_TYPE : LENGTH + 8];
    return {
      parameter,
      shape,
      role: isWritten ? "result" : "argument",
      format: plainFormat(parameter.type),
      isRead: !isWritten,
      isWritten,
    };
  });
  const at = { source: "", start: 0, end: 0 };
  const compiled: CompiledKernel = {
    ...{
      name: kernel.name,
      dialect: "pylog",
      at,
      kernel,
      ports,
      result: { kind: "none" },
      resultShape: "",
      target: {},
    },
    ...{ conditions: [], argumentShapes: [], pragmas: [], ownPragmas: [], sites: [], diagnostics: [] },
  };
  const contents = new Map([...inputs].map(([type, memory]) => [memory, tensorOf(type)]));
  return {
    compiled,
    contents,
    calledAt: at,
    bindings: new Map(),
    scalars: new Map(),
    calls: 1,
    ms: { compile: 0, run: 0 },
  };
}
