import type { Comprehension } from "py-ast";
import { unsupported } from "#python/errors.ts";
import { type Operand, shapeOf } from "../arrays/elementwise.ts";
import { asOperand, place, sequenceOf, tabulate } from "../arrays/sequences.ts";
import { allocate } from "../arrays/storage.ts";
import type { Compilation } from "../compilation.ts";
import { branch } from "../flow/branches.ts";
import { read, write } from "../flow/joins.ts";
import { carrying, loop, probe, upTo } from "../flow/loops.ts";
import { arithmetic } from "../numbers/arithmetic.ts";
import { asLength } from "../numbers/ranges.ts";
import { constant, INT64, literal, settled } from "../numbers/types.ts";
import type { Size } from "../sizes.ts";
import { isArray, type Numeric, type Staged } from "../staged.ts";
import { bind } from "./assignment.ts";
import { evaluate, test } from "./expressions.ts";
import { Frame, namesIn } from "./frame.ts";
import type { Node } from "./nodes.ts";

type Listing = Node<"ListComp" | "GeneratorExp">;

function inScope<Result>(c: Compilation, node: Listing, outer: Frame, use: () => Result): Result {
  const frame = new Frame(
    node,
    outer,
    c.here.frame,
    node.generators.flatMap(({ target }) => namesIn(target)),
  );
  const result = c.with({ frame }, use);
  for (const slot of frame.slots.values()) c.here.variables.delete(slot);
  return result;
}

/** A comprehension is an array. With one `for` and no `if` it is a map, and can be fused. */
export function comprehend(c: Compilation, node: Listing): Staged {
  const outer = c.here.frame as Frame;
  const [{ target, iter, ifs }, ...others] = node.generators;
  if (ifs.length > 0 || others.length > 0) return collect(c, node, outer);
  const sequence = sequenceOf(c, evaluate(c, iter), true);
  return tabulate(c, [sequence.length()], ([index]) =>
    inScope(c, node, outer, () => {
      bind(c, target, sequence.item(index));
      return evaluate(c, node.elt);
    }),
  );
}

/** Runs the clauses, and gives `use` the number of each item that gets through. Gives their count. */
function enumerate(c: Compilation, node: Listing, outer: Frame, use: (position: Numeric) => void): Numeric {
  return carrying(
    c,
    literal({ format: INT64, weak: false }, 0),
    (count) => {
      const descend = ([clause, ...rest]: readonly Comprehension[]): void => {
        if (!clause) {
          const position = read(c, count) as Numeric;
          use(position);
          write(c, count, arithmetic(c, "Add", position, constant(c, 1n)));
          return;
        }
        const filter = (index: number): void =>
          index === clause.ifs.length
            ? descend(rest)
            : branch(
                c,
                test(c, clause.ifs[index]),
                () => filter(index + 1),
                () => {},
              );
        const sequence = sequenceOf(c, evaluate(c, clause.iter));
        loop(c, { range: upTo(sequence.length()), carried: [count] }, (index) => {
          bind(c, clause.target, sequence.item(index));
          filter(0);
        });
      };
      inScope(c, node, outer, () => descend(node.generators));
    },
    "count",
  );
}

/** Counts the items first, and then makes them. */
function collect(c: Compilation, node: Listing, outer: Frame): Staged {
  const age = c.sizes.age;
  const item = (): Operand => asOperand(c, evaluate(c, node.elt));
  let sample = constant(c, 0) as Operand;
  const note = (): void => {
    sample = item();
  };
  // The clauses run twice, so they must change nothing.
  if (probe(c, [], () => enumerate(c, node, outer, note)).hasEffects)
    throw unsupported("In a kernel, a comprehension with several clauses that writes to an array");
  const count = enumerate(c, node, outer, () => {});
  const inner = shapeOf(sample);
  if (!inner.every((size) => c.sizes.predates(size, age)))
    throw unsupported("In a kernel, a list of arrays whose shapes may differ");
  const shape: Size[] = [asLength(c, count, "the length of a list"), ...inner];
  const array = allocate(c, isArray(sample) ? sample.format : settled(c, sample), shape);
  enumerate(c, node, outer, (position) =>
    place(c, array, [asLength(c, position, "the length of a list")], item()),
  );
  return array;
}
