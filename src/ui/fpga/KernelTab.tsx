import type { ReactNode } from "react";
import type { DesignSheet } from "#engine/hardware/hardware.ts";
import { Switch, Waiting } from "../insight/parts.tsx";
import { useAnswer } from "../inspector/ask.ts";
import type { KernelProps } from "../inspector/tabs.ts";
import { hardware } from "../worker-client.ts";
import { AreaTree } from "./AreaTree.tsx";
import KernelText from "./Code.tsx";
import { Explore } from "./Explore.tsx";
import { formatShare, formatTime, formatWhole, RESOURCES } from "./figures.ts";
import { type KernelSection, useFpga, useSettings } from "./fpga-store.ts";
import { Loops } from "./Loops.tsx";
import { Basis, BoardUse, Refused, TargetSelects } from "./parts.tsx";
import { Schedule } from "./Schedule.tsx";

const SECTIONS: readonly (readonly [KernelSection, string])[] = [
  ["loops", "Loops"],
  ["area", "Area"],
  ["schedule", "Schedule"],
  ["code", "Code"],
  ["explore", "Explore"],
];

export default function KernelTab({ kernel }: KernelProps): ReactNode {
  const settings = useSettings();
  const section = useFpga((fpga) => fpga.kernelSection);
  // The old answer stays while a new one is on its way, and its spans are of the text that it came from.
  const answer = useAnswer(
    kernel.id,
    async () => ({ kernel, sheet: await (await hardware()).kernel(kernel.id, settings) }),
    [settings],
  );
  if (!answer) return <Waiting />;

  const { kernel: shown, sheet } = answer;
  const toolbar = (
    <div className="graph-toolbar">
      <Switch
        label="Section"
        options={SECTIONS}
        value={section}
        onChange={(kernelSection) => useFpga.setState({ kernelSection })}
      />
      <div className="insight-end">
        <TargetSelects id={kernel.id} hasOwn />
      </div>
    </div>
  );
  if ("refusal" in sheet) {
    return (
      <div className="fpga">
        {toolbar}
        <Refused {...sheet} />
      </div>
    );
  }
  return (
    <div className="fpga" aria-busy={shown !== kernel}>
      <div className="fpga-top">
        <Totals sheet={sheet} />
        <BoardUse {...sheet} segments={sheet.segments} />
        <p className="fpga-key" aria-hidden>
          {sheet.segments.map(({ label, kind }) => (
            <span key={kind} data-kind={kind}>
              <i className="swatch" />
              {label}
            </span>
          ))}
        </p>
        <Basis {...sheet} />
      </div>
      {toolbar}
      {section === "loops" && <Loops kernel={shown} sheet={sheet} />}
      {section === "area" && <AreaTree kernel={shown} sheet={sheet} />}
      {section === "schedule" && <Schedule kernel={shown} stretches={sheet.stretches} />}
      {section === "code" && <KernelText kernel={kernel} />}
      {section === "explore" && <Explore kernel={kernel} sheet={sheet} />}
    </div>
  );
}

function Totals({ sheet }: { readonly sheet: DesignSheet }): ReactNode {
  const { cycles, interval, freq, area, capacity, boardName, part, loops } = sheet;
  const shares = RESOURCES.map(([key, name]) => ({
    name,
    share: capacity && area[key] ? area[key] / capacity[key] : 0,
  }));
  const fullest = shares.reduce((most, each) => (each.share > most.share ? each : most));
  const pipelines = loops.filter(({ form }) => form === "pipelined");
  const stalled = pipelines.filter(({ limitedBy }) => limitedBy).length;
  return (
    <dl className="cost-totals">
      <div>
        <dt>Cycles</dt>
        <dd>
          <b>{formatWhole(cycles)}</b>
        </dd>
        <dd>{interval < cycles ? `a call can start every ${formatWhole(interval)}` : "for one call"}</dd>
      </div>
      <div>
        <dt>Time</dt>
        <dd>
          <b>{formatTime(cycles, freq)}</b>
        </dd>
        <dd>at {freq} MHz</dd>
      </div>
      <div>
        <dt>Worst II</dt>
        <dd>
          <b>{pipelines.length > 0 ? Math.max(...pipelines.map(({ ii }) => ii ?? 0)) : "–"}</b>
        </dd>
        <dd>
          {pipelines.length === 0
            ? "no pipelined loop"
            : stalled > 0
              ? `${stalled} of ${pipelines.length} held back`
              : "on target"}
        </dd>
      </div>
      <div title={part}>
        <dt>{boardName}</dt>
        <dd>
          <b data-fits={capacity && fullest.share <= 1}>
            {!capacity ? "Unknown" : fullest.share <= 1 ? "Fits" : "Too large"}
          </b>
        </dd>
        <dd>
          {capacity ? `${formatShare(fullest.share)} of its ${fullest.name}s` : "no size for this part"}
        </dd>
      </div>
    </dl>
  );
}
