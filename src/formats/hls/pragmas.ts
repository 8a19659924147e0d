// Directives as the vendor spells them.
import type { Memory, Variable } from "#ir/loops/kernel.ts";
import type { Directive } from "#ir/loops/pragmas.ts";
import { oneLine } from "./text.ts";

type Options = Readonly<Record<string, string | number | boolean | undefined>>;

/** A true option is a bare word, and one that is false or missing is left out. */
function line(name: string, options: Options = {}): string[] {
  const words = Object.entries(options).flatMap(([option, value]) =>
    value === true ? option : value === false || value === undefined ? [] : `${option}=${value}`,
  );
  return [oneLine(["#pragma HLS", name, ...words].join(" "))];
}

/** `isVivado` is for the older tool, which has RESOURCE in place of BIND_STORAGE. */
export function pragmaLines(
  pragma: Directive,
  nameOf: (named: Memory | Variable) => string,
  isVivado: boolean,
): string[] {
  switch (pragma.kind) {
    case "pipeline":
      return line("PIPELINE", pragma.off ? { off: true } : { II: pragma.ii, rewind: pragma.rewind });
    case "unroll":
      return line("UNROLL", { factor: pragma.off ? 1 : pragma.factor });
    case "array_partition":
    case "array_reshape": {
      const { kind, memory, type, factor, dim } = pragma;
      return line(kind.toUpperCase(), { variable: nameOf(memory), [type]: true, factor, dim });
    }
    // Every call is inlined already.
    case "inline":
      return [];
    case "dependence": {
      const { memory, type, direction = "", distance, dependent } = pragma;
      const variable = memory && nameOf(memory);
      const order = direction.toUpperCase();
      return line("DEPENDENCE", {
        variable,
        [type]: true,
        [order]: order !== "",
        distance,
        [`${dependent}`]: true,
      });
    }
    case "dataflow":
      return line("DATAFLOW");
    case "loop_flatten":
      return line("LOOP_FLATTEN", { off: pragma.off });
    case "loop_tripcount":
      return line("LOOP_TRIPCOUNT", { min: pragma.min, max: pragma.max, avg: pragma.avg });
    case "interface": {
      const { mode, port, bundle, depth, latency } = pragma;
      const offset = mode === "m_axi" ? "slave" : undefined;
      return line(`INTERFACE ${mode}`, {
        port: port === "return" ? port : nameOf(port),
        offset,
        bundle,
        depth,
        latency,
      });
    }
    case "bind_storage": {
      const { memory, type, impl } = pragma;
      const core = [type, impl].filter(Boolean).join("_").toUpperCase();
      const variable = nameOf(memory);
      return isVivado ? line("RESOURCE", { variable, core }) : line("BIND_STORAGE", { variable, type, impl });
    }
    case "other":
      return line(pragma.text.replace(/^\s*HLS\s+/i, ""));
  }
}
