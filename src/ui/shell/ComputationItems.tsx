import { Braces, Network, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import type { MooseRequest } from "#pipeline/moose-export.ts";
import { download } from "../document/downloads.ts";
import { useEvaluation, useKernel } from "../inspector/view-store.ts";
import { dismiss, messageOf, notify } from "../notices.ts";
import { mlirText, zipMoose } from "../worker-client.ts";
import { MenuItem } from "./Menu.tsx";

/** Data goes in only if the user then asks. */
async function save(
  file: string,
  write: (withData: boolean) => Promise<BlobPart>,
  withData = false,
): Promise<void> {
  const action = { label: "Export with data", perform: () => void save(file, write, true) };
  try {
    download(file, await write(withData));
    if (withData) dismiss("export");
    else notify({ topic: "export", tone: "info", message: "Exported without the data of its call.", action });
  } catch (error) {
    const needsData = (error as Error).name === "data-in-export";
    notify({
      topic: "export",
      tone: "error",
      message: messageOf(error),
      action: needsData ? action : undefined,
    });
  }
}

/** The Export menu's entries for the computation that is on screen. */
export function ComputationItems(): ReactNode {
  const [evaluation, kernel] = [useEvaluation(), useKernel()];
  if (!evaluation || kernel) return null;
  const { id, name } = evaluation;
  const saveMoose = (form: MooseRequest["form"]): Promise<void> =>
    save(`${name}.${form}.zip`, (withData) => zipMoose(id, { form, withData }));
  return (
    <>
      <MenuItem
        icon={Workflow}
        label="Moose graph"
        detail=".moose, for Moose to compile"
        onChoose={() => saveMoose("moose")}
      />
      <MenuItem
        icon={Network}
        label="Moose host ops"
        detail=".moose, with Placemat's protocols"
        onChoose={() => saveMoose("moose-physical")}
      />
      <MenuItem
        icon={Braces}
        label="MLIR"
        detail=".mlir, with each host's part"
        onChoose={() => save(`${name}.mlir`, (withData) => mlirText(id, withData))}
      />
    </>
  );
}
