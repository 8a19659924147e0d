// Reads the text of an HLS pragma. A pragma never changes a value, so a bad one is a warning and is dropped.
import type { Memory } from "#ir/loops/kernel.ts";
import type { Directive } from "#ir/loops/pragmas.ts";
import { closestName } from "#python/errors.ts";
import { stored } from "./arrays/storage.ts";
import type { Compilation } from "./compilation.ts";
import { candidatesOf } from "./flow/joins.ts";
import { isArray, type Staged } from "./staged.ts";
import { lookUp } from "./syntax/expressions.ts";
import type { Frame } from "./syntax/frame.ts";

class BadPragma extends Error {}

function didYouMean(word: string, known: Iterable<string>): string {
  const closest = closestName(word, known);
  return closest ? ` (did you mean ${closest}?)` : "";
}

/** The options of one pragma. Each is taken once, so that any that are left over can be reported. */
class Options {
  private readonly given = new Map<string, string | undefined>();
  private readonly asked = new Set<string>();

  constructor(
    private readonly c: Compilation,
    words: readonly string[],
  ) {
    for (const word of words) {
      const [name, value] = word.split("=");
      this.given.set(name.toLowerCase(), value);
    }
  }

  /** The first that nothing has asked for. */
  complain(): void {
    const [extra] = this.given.keys();
    if (extra !== undefined)
      throw new BadPragma(`it has no option "${extra}"${didYouMean(extra, this.asked)}`);
  }

  text(name: string): string | undefined {
    this.asked.add(name);
    const value = this.given.get(name);
    if (this.given.delete(name) && !value) throw new BadPragma(`${name} needs a value`);
    if (value && !/^[\w.-]+$/.test(value)) throw new BadPragma(`${name} cannot be ${value}`);
    return value;
  }

  /** Written alone, or as `name=true`. */
  flag(name: string): boolean {
    this.asked.add(name);
    const value = this.given.get(name)?.toLowerCase();
    return this.given.delete(name) && value !== "false";
  }

  /** A whole number, or the name of a constant that is one. */
  count(name: string, least = 1): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const named = /^\d/.test(text) ? undefined : this.find(text);
    const value = named?.kind === "number" ? named.size : Number(text);
    if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
    throw new BadPragma(`${name} must be a whole number of at least ${least}, not ${text}`);
  }

  /** One of some words, written alone or as `name=word`. */
  choice<Word extends string>(name: string, words: readonly Word[]): Word | undefined {
    const text = this.text(name)?.toLowerCase() ?? words.find((word) => this.flag(word));
    if (text === undefined || words.includes(text as Word)) return text as Word | undefined;
    throw new BadPragma(`${name} must be one of ${words.join(", ")}, not ${text}`);
  }

  ignore(...names: string[]): void {
    for (const name of names) this.flag(name);
  }

  variable(option = "variable"): Staged {
    const name = this.text(option);
    if (name === undefined) throw new BadPragma(`it needs ${option}=NAME`);
    const value = name === "return" ? ({ kind: "constant", value: name } as const) : this.find(name);
    if (!value)
      throw new BadPragma(
        `there is no variable ${name} here${didYouMean(name, this.c.here.frame?.slots.keys() ?? [])}`,
      );
    return value;
  }

  has(name: string): boolean {
    return this.given.has(name);
  }

  memoryOf(value: Staged): Memory | undefined {
    return isArray(value) ? stored(this.c, value).memory : undefined;
  }

  array(): Memory {
    const memory = this.memoryOf(this.variable());
    if (!memory) throw new BadPragma("its variable is not an array");
    return memory;
  }

  private find(name: string): Staged | undefined {
    const frame = this.c.here.frame as Frame;
    const slot = frame.find(name);
    if (slot) return candidatesOf(this.c.here.variables.get(slot))[0];
    return frame.program?.resolve(name) === undefined ? undefined : lookUp(this.c, name);
  }
}

function partition(kind: "array_partition" | "array_reshape", options: Options): Directive {
  const memory = options.array();
  const type = options.choice("type", ["complete", "cyclic", "block"]) ?? "complete";
  const [factor, dim = 1] = [options.count("factor"), options.count("dim", 0)];
  const rank = memory.array?.shape.length ?? 1;
  if (dim > rank)
    throw new BadPragma(
      `${memory.name} has ${rank === 1 ? "1 axis" : `${rank} axes`}, so dim cannot be ${dim}`,
    );
  if (type !== "complete" && factor === undefined) throw new BadPragma(`a ${type} partition needs a factor`);
  return { kind, memory, type, factor: type === "complete" ? undefined : factor, dim };
}

const MODES =
  "m_axi s_axilite axis bram ap_memory ap_fifo ap_none ap_stable ap_vld ap_ovld ap_ack ap_hs ap_ctrl_hs ap_ctrl_none ap_ctrl_chain".split(
    " ",
  );
const BURSTS = ["read", "write"].flatMap((way) => [`max_${way}_burst_length`, `num_${way}_outstanding`]);

/** Each gives nothing for a form that has no model. */
const READERS: Readonly<Record<string, (options: Options) => Directive | undefined>> = {
  pipeline(options) {
    options.ignore("enable_flush", "style");
    return {
      kind: "pipeline",
      ii: options.count("ii"),
      off: options.flag("off"),
      rewind: options.flag("rewind"),
    };
  },
  unroll(options) {
    options.ignore("complete", "skip_exit_check");
    return { kind: "unroll", factor: options.count("factor"), off: options.flag("off") };
  },
  array_partition: (options) => partition("array_partition", options),
  array_reshape: (options) => partition("array_reshape", options),
  inline: (options) => ({ kind: "inline", off: options.flag("off"), recursive: options.flag("recursive") }),
  dependence: (options) => ({
    kind: "dependence",
    memory: options.has("variable")
      ? options.memoryOf(options.variable())
      : void options.choice("class", ["array", "pointer"]),
    type: options.choice("type", ["inter", "intra"]) ?? "inter",
    direction: options.choice("direction", ["raw", "war", "waw"]),
    distance: options.count("distance"),
    dependent: options.choice("dependent", ["true", "false"]) === "true",
  }),
  dataflow(options) {
    options.ignore("disable_start_propagation");
    return { kind: "dataflow" };
  },
  loop_flatten: (options) => ({ kind: "loop_flatten", off: options.flag("off") }),
  loop_tripcount(options) {
    const [min, max, avg] = ["min", "max", "avg"].map((name) => options.count(name, 0));
    if ((min ?? 0) > (max ?? Infinity)) throw new BadPragma("min is more than max");
    return { kind: "loop_tripcount", min, max, avg };
  },
  interface(options) {
    options.ignore("offset", "register", "storage_type", "max_widen_bitwidth", "name", ...BURSTS);
    const [mode, value] = [options.choice("mode", MODES), options.variable("port")];
    const port =
      value.kind === "constant" ? "return" : value.kind === "number" ? value.code : options.memoryOf(value);
    if (!mode) throw new BadPragma("it needs a mode, such as m_axi, s_axilite, ap_memory or ap_none");
    if (port !== "return" && port?.kind !== "memory" && port?.kind !== "variable")
      throw new BadPragma("its port is not an argument");
    return {
      kind: "interface",
      mode,
      port,
      bundle: options.text("bundle"),
      depth: options.count("depth", 0),
      latency: options.count("latency", 0),
    };
  },
  bind_storage(options) {
    options.ignore("latency");
    const [memory, type, impl] = [options.array(), options.text("type") ?? "ram_2p", options.text("impl")];
    return { kind: "bind_storage", memory, type: type.toLowerCase(), impl: impl?.toLowerCase() };
  },
  resource(options) {
    options.ignore("latency");
    const memory = options.memoryOf(options.variable());
    const [, type, impl] =
      /^(r[ao]m_\w?[12n]p)(?:_(\w+))?$/.exec(options.text("core")?.toLowerCase() ?? "") ?? [];
    return memory && type ? { kind: "bind_storage", memory, type, impl } : undefined;
  },
};

const UNMODELLED =
  "aggregate alias allocation array_map bind_op cache data_pack disaggregate expression_balance function_instantiate latency loop_merge occurrence performance protocol reset stable stream top".split(
    " ",
  );
const NEED_A_LOOP = new Set(["unroll", "loop_flatten", "loop_tripcount"]);

function parse(c: Compilation, written: string): Directive {
  const text = written
    .trim()
    .replace(/^#\s*pragma\s+/, "")
    .replace(/\s*=\s*/g, "=")
    .replace(/\s+/g, " ");
  if (!/^[\w =.,-]*$/.test(text)) throw new BadPragma("it may hold only words, numbers and '='");
  const [tool, first = "", ...words] = text.split(" ");
  const name = first.toLowerCase();
  if (tool.toUpperCase() === "ACCEL") return { kind: "other", name, text };
  if (tool.toUpperCase() !== "HLS") throw new BadPragma('it does not begin with "HLS"');
  if (UNMODELLED.includes(name)) return { kind: "other", name, text };
  if (!Object.hasOwn(READERS, name))
    throw new BadPragma(
      `there is no directive "${first}"${didYouMean(name, [...Object.keys(READERS), ...UNMODELLED])}`,
    );
  if (NEED_A_LOOP.has(name) && !c.here.frame?.loop) throw new BadPragma(`${name} belongs inside a loop`);
  const options = new Options(c, words);
  const directive = READERS[name](options);
  options.complain();
  return directive ?? { kind: "other", name, text };
}

/** Adds it to the innermost loop or function. */
export function addPragma(c: Compilation, text: string): void {
  try {
    c.here.pragmas.push({ ...parse(c, text), at: c.here.at });
  } catch (error) {
    if (!(error instanceof BadPragma)) throw error;
    c.warn("bad-pragma", `This pragma is ignored: ${error.message}.`);
  }
}
