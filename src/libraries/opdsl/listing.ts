// An op that has been called on arrays is listed as a kernel, so that it can be estimated and exported.
import type { Span } from "#ir/diagnostic.ts";
import type { CompiledKernel, KernelRecord, Port } from "#ir/loops/compiled.ts";
import { plainFormat } from "#ir/loops/formats.ts";
import type { Memory, Statement } from "#ir/loops/kernel.ts";
import { mapBlocks } from "#ir/loops/rewrite.ts";
import { contains } from "#ir/loops/walk.ts";
import { formatAttributes } from "#ir/op.ts";
import { formatShape } from "#ir/shape.ts";
import type { Tensor } from "#ir/tensor.ts";
import { formatType } from "#ir/type.ts";
import { currentKernelSession, MAX_RECORDED_BYTES } from "#libraries/kernels/session.ts";
import { currentSpan, perRun } from "#python/run.ts";
import type { Call } from "#runtime/runtime.ts";
import { wholeKernel } from "#runtime/whole-kernel.ts";

const listed = perRun(() => new Map<string, KernelRecord>());

function compiledOf(call: Call, at: Span): CompiledKernel {
  const { kernel, operands, result } = wholeKernel(call);
  const placed = (block: readonly Statement[]): Statement[] =>
    block.map((s) => ({ ...mapBlocks(s, placed), at }));
  const portOf = (memory: Memory, input?: number): Port => ({
    parameter: memory,
    role: input === undefined ? "result" : "argument",
    format: plainFormat(memory.type),
    shape: memory.array?.shape ?? [],
    input,
    isRead: kernel.body.some((s) =>
      contains(s, (part) => part.kind === "load" && part.view.memory === memory),
    ),
    isWritten: input === undefined,
  });
  const [inputs, output] = [operands.map(portOf), portOf(result)];
  return {
    name: call.op.name,
    dialect: "opdsl",
    at,
    kernel: { ...kernel, body: placed(kernel.body) },
    ports: [...inputs, output],
    result: { kind: "array", memory: result, format: output.format, shape: output.shape },
    conditions: [],
    signature: `${inputs.map(({ shape }) => formatShape(shape)).join(", ")} → ${formatShape(output.shape)}`,
    resultShape: formatShape(output.shape),
    target: {},
    pragmas: [],
    ownPragmas: [],
    sites: [],
    diagnostics: [],
  };
}

/** Counts a call that took `ms`. The op is defined `at`. */
export function listCall(
  call: Call,
  at: Span,
  operands: readonly Tensor[],
  dataFile: string | undefined,
  ms: number,
): void {
  const key = `${formatAttributes(call.attributes)} ${call.operandTypes.map(formatType)}`;
  const known = listed().get(key);
  if (known) {
    known.calls++;
    known.ms.run += ms;
    return;
  }
  const start = performance.now();
  const compiled = compiledOf(call, at);
  const contents = operands.map(
    (tensor, position) => [compiled.ports[position].parameter as Memory, tensor] as const,
  );
  const record: KernelRecord = {
    compiled,
    calledAt: currentSpan(),
    bindings: new Map(),
    scalars: new Map(),
    contents: new Map(contents.filter(([, { bytes }]) => bytes.length <= MAX_RECORDED_BYTES)),
    dataFile,
    calls: 1,
    ms: { compile: performance.now() - start, run: ms },
  };
  listed().set(key, record);
  currentKernelSession().add(record, () => []);
}
