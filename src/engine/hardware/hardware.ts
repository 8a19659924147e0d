import { strToU8, zipSync } from "fflate";
import { FormatError } from "#formats/format-error.ts";
import type { Design } from "#fpga/design.ts";
import { type Area, BOARDS, NO_AREA, plus } from "#fpga/devices.ts";
import { estimateWithDesign } from "#fpga/estimate.ts";
import type { Estimate, Part, SweepPoint } from "#fpga/estimate-types.ts";
import { explore } from "#fpga/explore.ts";
import { NotHardware } from "#fpga/refusal.ts";
import { subjectOf } from "#fpga/subject.ts";
import { resolveTarget, TargetError } from "#fpga/target.ts";
import type { Span } from "#ir/diagnostic.ts";
import type { Task } from "#ir/task.ts";
import type { Runtime } from "#runtime/runtime.ts";
import type { Insight } from "../insight/insight.ts";
import type { EvaluationId } from "../results.ts";
import type { ShownKernel } from "../session.ts";
import { type Stretch, stretchesOf } from "./chart.ts";
import {
  type CodeLine,
  FORMATS,
  type FormatName,
  type HardwareFormat,
  type HostExport,
  type KernelExport,
} from "./formats.ts";
import { type HostQuestion, type HostSheet, hostSheet } from "./host-sheet.ts";
import { hostEstimate, planOf } from "./hosts.ts";
import type { HardwareSettings } from "./settings.ts";
import { boardName, kernelTarget } from "./targets.ts";

/** Why there is no answer, in words for the user. */
export interface Refusal {
  readonly refusal: string;
  readonly at?: Span;
}

/** A piece of each bar of the board's use. */
export interface Segment {
  readonly label: string;
  /** Picks its colour. */
  readonly kind: string;
  readonly area: Area;
}

/** A kernel, or one lane of an engine. */
export interface DesignSheet extends Estimate {
  readonly boardName: string;
  readonly segments: readonly Segment[];
  readonly stretches: readonly Stretch[];
}

/** A kernel, or all of a host's engines, or one of them. */
export interface Exported {
  readonly id: EvaluationId;
  readonly host?: string;
  readonly engine?: string;
  readonly settings: HardwareSettings;
  readonly withData?: boolean;
}

export interface Choices {
  /** Names with their titles. */
  readonly boards: readonly (readonly [string, string])[];
  readonly kernelFormats: readonly (readonly [FormatName, string])[];
  readonly hostFormats: readonly (readonly [FormatName, string])[];
}

function sheetOf(estimate: Estimate, design: Design): DesignSheet {
  const areaOf = (part: Part, kind: Part["kind"]): Area =>
    part.kind === kind
      ? part.area
      : part.children.reduce((sum, child) => plus(sum, areaOf(child, kind)), NO_AREA);
  const [memories, interfaces] = [areaOf(estimate.tree, "memory"), areaOf(estimate.tree, "interface")];
  const segments = [
    { label: "Logic", kind: "whole", area: plus(estimate.area, plus(memories, interfaces), -1) },
    { label: "Memories", kind: "memory", area: memories },
    { label: "Interfaces", kind: "interface", area: interfaces },
  ];
  return { ...estimate, segments, boardName: boardName(design.target), stretches: stretchesOf(design) };
}

function* orRefusal<Answer>(start: () => Task<Answer>): Task<Answer | Refusal> {
  try {
    return yield* start();
  } catch (error) {
    if (error instanceof NotHardware) return { refusal: error.message, at: error.at };
    if (error instanceof FormatError || error instanceof TargetError) return { refusal: error.message };
    throw error;
  }
}

/** Answers the FPGA tab, a kernel's Text tab and the Export menu. Its questions take turns as Insight's do. */
export class Hardware {
  constructor(
    private readonly insight: Insight,
    private readonly kernelOf: (id: EvaluationId) => ShownKernel,
    private readonly runtime: Runtime,
  ) {}

  choices(): Choices {
    const formats = Object.entries(FORMATS) as [FormatName, HardwareFormat][];
    return {
      boards: [...BOARDS].map(([name, { title }]) => [name, title]),
      kernelFormats: formats.map(([name, { label }]) => [name, label]),
      hostFormats: formats.filter(([, { host }]) => host).map(([name, { label }]) => [name, label]),
    };
  }

  kernel(id: EvaluationId, settings: HardwareSettings): Promise<DesignSheet | Refusal> {
    const { record, sources } = this.kernelOf(id);
    return this.ask("design", function* () {
      const [subject, target] = [subjectOf(record), kernelTarget(record, settings)];
      const { estimate, design } = yield* estimateWithDesign(subject, target, sources);
      return sheetOf(estimate, design);
    });
  }

  explore(
    id: EvaluationId,
    settings: HardwareSettings,
  ): Promise<{ id: EvaluationId; points: SweepPoint[] } | Refusal> {
    const { record, sources } = this.kernelOf(id);
    return this.insight.inTurn("sweep", "sweep", () =>
      orRefusal(function* () {
        return { id, points: yield* explore(subjectOf(record), kernelTarget(record, settings), sources) };
      }),
    );
  }

  host(id: EvaluationId, question: HostQuestion): Promise<HostSheet | Refusal> {
    return this.ask("host", () => hostSheet(this.insight.dossier(id), question));
  }

  /** Nothing, if the host has no such engine. */
  engine(
    id: EvaluationId,
    host: string,
    name: string,
    settings: HardwareSettings,
  ): Promise<DesignSheet | Refusal | undefined> {
    const dossier = this.insight.dossier(id);
    return this.ask("design", function* () {
      const { engines } = yield* hostEstimate(dossier, host, settings);
      const use = engines.find(({ engine }) => engine.name === name);
      return use && sheetOf(use.estimate, use.design);
    });
  }

  code(format: FormatName, exported: Exported): Promise<readonly CodeLine[] | Refusal> {
    return this.ask("code", () => this.write(format, "lines", exported) as Task<readonly CodeLine[]>);
  }

  async zip(format: FormatName, exported: Exported): Promise<Uint8Array<ArrayBuffer> | Refusal> {
    const files = await this.ask(
      "zip",
      () => this.write(format, "files", exported) as Task<ReadonlyMap<string, string>>,
    );
    if ("refusal" in files) return files;
    const entries = Object.fromEntries([...files].map(([name, text]) => [name, strToU8(text)]));
    return zipSync(entries, { level: 1 }) as Uint8Array<ArrayBuffer>;
  }

  private *write(format: FormatName, part: "lines" | "files", exported: Exported): Task<unknown> {
    const { id, host, engine, settings, withData = false } = exported;
    const writers: HardwareFormat = FORMATS[format];
    if (host === undefined) {
      const { record, sources } = this.kernelOf(id);
      const what: KernelExport = { record, sources, withData, target: kernelTarget(record, settings) };
      return yield* writers.kernel[part](what);
    }
    const whole = yield* planOf(this.insight.dossier(id), host);
    const plan = { ...whole, engines: whole.engines.filter(({ name }) => name === (engine ?? name)) };
    const what: HostExport = { plan, target: resolveTarget(settings), runtime: this.runtime };
    if (!writers.host) throw new FormatError(`A host's engines cannot be written as ${writers.label}.`);
    return yield* writers.host[part](what);
  }

  private ask<Answer>(topic: string, start: () => Task<Answer>): Promise<Answer | Refusal> {
    return this.insight.inTurn("hardware", topic, () => orRefusal(start));
  }
}
