// One result of a compiled kernel, as an op that a host can run.
import type { CompiledKernel, Port } from "#ir/loops/compiled.ts";
import * as e from "#ir/loops/expressions.ts";
import type { Statement } from "#ir/loops/kernel.ts";
import { denseLayout } from "#ir/loops/layout.ts";
import { access, type ExplicitNest, type Nest, type Stored, scratch } from "#ir/loops/nest.ts";
import { printKernel } from "#ir/loops/print.ts";
import { rewrite } from "#ir/loops/rewrite.ts";
import { copy, fillWith } from "#ir/loops/structured.ts";
import { defineOp } from "#ir/op.ts";
import { digest } from "#ir/tensor.ts";
import { formatType, tensorType } from "#ir/type.ts";
import type { UserOp } from "./operands.ts";

/** The kernel as the body of a nest of one point, with an access for each port. */
function spliced({ kernel }: CompiledKernel): ExplicitNest["body"] {
  return (b, views) => {
    const given = new Map(kernel.parameters.map((parameter, at) => [parameter, views[at].memory]));
    const scalars = kernel.parameters.flatMap((variable, at): Statement[] =>
      variable.kind === "variable" ? [{ kind: "let", variable, value: e.load(views[at], 0) }] : [],
    );
    // A workspace holds whatever was there before, which may be another host's data.
    for (const { memory, length, contents } of kernel.arrays)
      if (!contents) b.for("i", length, (i) => b.store(e.view(memory), [i], 0), { parallel: true });
    b.include({
      ...kernel,
      body: [...scalars, ...rewrite(kernel.body, { memory: (memory) => given.get(memory) ?? memory })],
    });
  };
}

/** It takes the ports that have an input, in order, and gives `output` in this shape. Sizes must be static. */
export function opOfKernel(
  compiled: CompiledKernel,
  doc: string,
  output: Port,
  shape: readonly number[],
): UserOp {
  const { ports } = compiled;
  const inputs = ports.filter(({ input }) => input !== undefined);
  const types = ports.map(
    (port) => `${port.role} ${formatType(tensorType(port.parameter.type, port.shape))}`,
  );
  const text = `#${digest(JSON.stringify([printKernel(compiled.kernel), types, ports.indexOf(output), shape, doc]))}`;

  function loops(operands: readonly Stored[], result: Stored): Nest[] {
    const nests: Nest[] = [];
    const places = ports.map((port) => {
      const given = operands[inputs.indexOf(port)];
      if (given && !port.isWritten) return given;
      const own = port === output ? result : scratch(port.parameter.type, port.shape as readonly number[]);
      const layout = denseLayout(own.shape);
      nests.push(given ? copy(given, layout, own, layout) : fillWith(own, 0));
      return own;
    });
    return [
      ...nests,
      {
        name: text,
        extents: [],
        accesses: places.map((place) => access(place, [])),
        body: spliced(compiled),
      },
    ];
  }

  const op = defineOp<UserOp["attributes"]>({
    name: compiled.name,
    doc,
    inputs: inputs.map(({ parameter }) => parameter.name),
    infer: () => tensorType(output.parameter.type, shape),
    loops,
  });
  return { op, attributes: { body: { text } } };
}
