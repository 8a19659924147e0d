// What `@main` prints, through the library of MLIR's CPU runner.
import { float64, int64, uint64 } from "#ir/dtype.ts";
import * as e from "#ir/loops/expressions.ts";
import { bitsOf, type Expression, isSigned } from "#ir/loops/kernel.ts";
import { comment, scalarType, shapedType } from "./syntax.ts";
import { type Buffer, flattened, readElement, Values } from "./values.ts";
import type { FunctionWriter } from "./writer.ts";

export const PRINTED =
  "Prints each result on a line. A float is followed by its float64 bits, and a wide integer is its 64-bit words, highest first.";

/** The runner prints six digits of a float, and no integer of more than 64 bits. */
function printsOf(item: Expression): (readonly [routine: string, value?: Expression])[] {
  const { type } = item;
  if (type.kind === "float") {
    const real = e.cast(float64, item);
    return [["printF64", real], ["printOpen"], ["printU64", e.unsigned(real)], ["printClose"]];
  }
  const words = Math.ceil(bitsOf(type) / 64);
  const word = (at: number): readonly [string, Expression] => {
    const hasSign = isSigned(type) && at === words - 1;
    return [hasSign ? "printI64" : "printU64", e.cast(hasSign ? int64 : uint64, e.shr(item, 64 * at))];
  };
  const lower = Array.from(
    { length: words - 1 },
    (_, at) => [["printOpen"], word(at), ["printClose"]] as const,
  );
  return [word(words - 1), ...lower.reverse().flat()];
}

/** Without a `count`, all of it. */
export function printBuffer(f: FunctionWriter, label: string, buffer: Buffer, count?: string): void {
  const values = new Values(f);
  const print = (routine: string, x?: Expression): void => {
    const operands = x ? [{ value: values.expression(x), type: scalarType(x.type) }] : [];
    f.call(f.module.external(routine, `(${operands[0]?.type ?? ""})`), operands);
  };
  f.line(comment(label));
  const flat = flattened(f, buffer);
  const end = count ?? f.pure(`${flat.kind}.dim ${flat.value}, ${f.index(0)} : ${shapedType(flat)}`);
  const [counter, item] = [f.fresh("i"), e.variable("item", buffer.scalar)];
  f.line(`scf.for ${counter} = ${f.index(0)} to ${end} step ${f.index(1)} {`);
  f.region(() => {
    values.set(item, readElement(f, flat, [counter], item.name));
    for (const [routine, value] of printsOf(item)) print(routine, value);
    print("printComma");
  });
  f.line("}");
  print("printNewline");
}
