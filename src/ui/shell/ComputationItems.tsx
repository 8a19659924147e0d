import { Braces, Network, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import type { MooseRequest } from "#pipeline/moose-export.ts";
import { download } from "../document/downloads.ts";
import { useEvaluation } from "../inspector/view-store.ts";
import { attempt, notify } from "../notices.ts";
import { mlirText, zipMoose } from "../worker-client.ts";
import { MenuItem } from "./Menu.tsx";

/** Data goes in only if the user then asks. */
function save(
  file: string,
  write: (withData: boolean) => Promise<BlobPart>,
  withData = false,
): Promise<void> {
  return attempt(async () => {
    download(file, await write(withData));
    if (withData) return;
    const action = { label: "Export with data", perform: () => void save(file, write, true) };
    notify({ topic: "export", tone: "info", message: "Exported without the data of its call.", action });
  });
}

/** The Export menu's entries for the computation that is on screen. */
export function ComputationItems(): ReactNode {
  const evaluation = useEvaluation();
  if (!evaluation) return null;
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
