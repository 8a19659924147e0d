import { CircleCheck, CircleX, Timer } from "lucide-react";
import type { ReactNode } from "react";
import type { HostSheet } from "#engine/hardware/host-sheet.ts";
import { HostName, Switch, Waiting } from "../insight/parts.tsx";
import { useAnswer } from "../inspector/ask.ts";
import type { TabProps } from "../inspector/tabs.ts";
import { PARALLELISMS, useView } from "../inspector/view-store.ts";
import { hardware } from "../worker-client.ts";
import { AreaTree } from "./AreaTree.tsx";
import { Code } from "./Code.tsx";
import { changeFpga, type HostSection, useFpga, useHost, useSettings } from "./fpga-store.ts";
import { EngineTable, LineTable } from "./HostTables.tsx";
import { Loops } from "./Loops.tsx";
import { Basis, BoardUse, Refused, Select, TargetSelects } from "./parts.tsx";
import { Schedule } from "./Schedule.tsx";

const SECTIONS: readonly (readonly [HostSection, string])[] = [
  ["engines", "Engines"],
  ["lines", "By line"],
  ["loops", "Loops"],
  ["area", "Area"],
  ["schedule", "Schedule"],
  ["code", "Code"],
];

function showHost(host: string): void {
  changeFpga({ host });
  if (useView.getState().viewer !== null) useView.setState({ viewer: host });
}

export default function HostsTab({ evaluation }: TabProps): ReactNode {
  const { id, hosts } = evaluation;
  const [host, settings] = [useHost(evaluation), useSettings()];
  const [network, selection] = [useView((view) => view.network), useView((view) => view.selection)];
  const sheet = useAnswer(
    id,
    async () => (await hardware()).host(id, { host, settings, network, selection }),
    [evaluation, host, settings, network, selection],
  );
  const { parallelism = 1 } = settings;
  const most = sheet && "refusal" in sheet ? undefined : sheet?.mostParallelism;
  return (
    <div className="fpga" aria-busy={!sheet || ("host" in sheet && sheet.host !== host)}>
      <div className="graph-toolbar">
        <Switch label="Host" options={hosts.map((name) => [name, name])} value={host} onChange={showHost} />
        <div className="insight-end">
          <Select
            label="Parallelism: the lanes of the busiest engine"
            value={`${parallelism}`}
            options={PARALLELISMS.map((lanes) => [
              `${lanes}`,
              `${lanes} ${lanes === 1 ? "lane" : "lanes"}${lanes > (most ?? lanes) && lanes !== parallelism ? " (too large)" : ""}`,
            ])}
            onChange={(lanes) => changeFpga({ parallelism: Number(lanes) })}
          />
          <TargetSelects id={id} />
        </div>
      </div>
      {!sheet ? (
        <Waiting>Scheduling the engines…</Waiting>
      ) : "refusal" in sheet ? (
        <Refused {...sheet} />
      ) : (
        <Host evaluation={evaluation} sheet={sheet} />
      )}
    </div>
  );
}

interface HostProps extends TabProps {
  readonly sheet: HostSheet;
}

function Host({ evaluation, sheet }: HostProps): ReactNode {
  const { hostSection: section, engine: chosen } = useFpga();
  const { host, engines, buffers } = sheet;
  if (engines.length === 0)
    return <p className="insight-note">{host} computes nothing, so it needs no engines.</p>;

  const { name: engine } = engines.find(({ name }) => name === chosen) ?? engines[0];
  const isOfEngine = section !== "engines" && section !== "lines";
  const segments = [
    ...engines
      .map(({ title, kind, area }) => ({ label: title, kind, area }))
      .sort((one, other) => one.kind.localeCompare(other.kind)),
    { label: "Buffers", kind: "buffers", area: buffers.area },
  ];
  return (
    <>
      <div className="fpga-top">
        <Verdict evaluation={evaluation} sheet={sheet} />
        <BoardUse {...sheet} segments={segments} />
        <Basis {...sheet} predicts={`${sheet.predicts} at ${sheet.freq} MHz`} />
      </div>
      <div className="graph-toolbar">
        <Switch
          label="Section"
          options={SECTIONS}
          value={section}
          onChange={(hostSection) => useFpga.setState({ hostSection })}
        />
        <div className="insight-end">
          {isOfEngine ? (
            <Select
              label="Engine"
              value={engine}
              options={engines.map(({ name, title }) => [name, title])}
              onChange={(engine) => useFpga.setState({ engine })}
            />
          ) : (
            sheet.selected && <span className="fpga-selected">Selection: {sheet.selected}</span>
          )}
        </div>
      </div>
      {section === "engines" && <EngineTable sheet={sheet} />}
      {section === "lines" && <LineTable sheet={sheet} />}
      {section === "code" && (
        <Code name={`${evaluation.name}.${host}`} exported={{ id: evaluation.id, host, engine }} />
      )}
      {isOfEngine && section !== "code" && (
        <EngineDesign evaluation={evaluation} host={host} engine={engine} />
      )}
    </>
  );
}

/** Would this host fit, and what would it then be waiting on? */
function Verdict({ evaluation: { hosts }, sheet }: HostProps): ReactNode {
  const { host, fits, fit, waitsOn, detail, networks, network } = sheet;
  const Icon = fits === false ? CircleX : CircleCheck;
  const options = Object.keys(networks).map((name) => [name, `a ${name}`] as const);
  return (
    <div className="fpga-verdict" role="status">
      <p>
        <Icon aria-hidden data-fits={fits ?? undefined} />
        <span>
          <HostName hosts={hosts} name={host} /> {fit}
        </span>
      </p>
      <p>
        <Timer aria-hidden />
        <span>
          On{" "}
          <Select
            label="Network"
            value={network ?? ""}
            options={network ? options : [["", "your network"], ...options]}
            onChange={(name) => useView.setState({ network: networks[name] })}
          />{" "}
          it would wait on <b>{waitsOn === "network" ? "the network" : waitsOn}</b>: {detail}.
        </span>
      </p>
    </div>
  );
}

function EngineDesign({
  evaluation: { id },
  host,
  engine,
}: TabProps & { readonly host: string; readonly engine: string }): ReactNode {
  const settings = useSettings();
  const section = useFpga((fpga) => fpga.hostSection);
  const sheet = useAnswer(id, async () => (await hardware()).engine(id, host, engine, settings), [
    host,
    engine,
    settings,
  ]);
  if (!sheet) return <Waiting />;
  if ("refusal" in sheet) return <Refused {...sheet} />;
  if (section === "loops") return <Loops sheet={sheet} />;
  return section === "area" ? (
    <AreaTree key={sheet.name} sheet={sheet} />
  ) : (
    <Schedule key={sheet.name} stretches={sheet.stretches} />
  );
}
