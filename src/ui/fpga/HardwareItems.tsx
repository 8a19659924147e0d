import { CircuitBoard } from "lucide-react";
import type { ReactNode } from "react";
import type { FormatName } from "#engine/hardware/formats.ts";
import type { EvaluationSummary } from "#engine/results.ts";
import { useEvaluation, useKernel } from "../inspector/view-store.ts";
import { MenuItem } from "../shell/Menu.tsx";
import { exportHardware } from "./export.ts";
import { useHost, useSettings } from "./fpga-store.ts";

const ITEMS: readonly { format: FormatName; label: string; detail: string; isForHosts: boolean }[] = [
  { format: "hls", label: "HLS C++", detail: "with a test bench and a Tcl script", isForHosts: true },
  { format: "verilog", label: "Verilog", detail: "with a test bench and a Yosys script", isForHosts: true },
  { format: "mlir", label: "MLIR", detail: "as loops over memrefs", isForHosts: false },
];

/** The Export menu's entries for the kernel that is on screen, or for the host that the FPGA tab shows. */
export function HardwareItems(): ReactNode {
  const [kernel, evaluation, settings] = [useKernel(), useEvaluation(), useSettings()];
  if (!kernel) return evaluation?.physicalOps !== undefined && <HostItems evaluation={evaluation} />;
  const { id, name } = kernel;
  return ITEMS.map(({ format, label, detail }) => (
    <MenuItem
      key={format}
      icon={CircuitBoard}
      label={label}
      detail={`${name}, ${detail}`}
      onChoose={() => exportHardware(name, format, { id, settings })}
    />
  ));
}

function HostItems({ evaluation }: { readonly evaluation: EvaluationSummary }): ReactNode {
  const [host, settings] = [useHost(evaluation), useSettings()];
  const { id, name } = evaluation;
  return ITEMS.filter(({ isForHosts }) => isForHosts).map(({ format, label, detail }) => (
    <MenuItem
      key={format}
      icon={CircuitBoard}
      label={label}
      detail={`${host}'s engines, ${detail}`}
      onChoose={() => exportHardware(`${name}.${host}`, format, { id, host, settings })}
    />
  ));
}
