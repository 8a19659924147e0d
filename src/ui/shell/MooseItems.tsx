import { Network, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import type { MooseRequest } from "#pipeline/moose-export.ts";
import { download } from "../document/downloads.ts";
import { useEvaluation } from "../inspector/view-store.ts";
import { attempt, notify } from "../notices.ts";
import { zipMoose } from "../worker-client.ts";
import { MenuItem } from "./Menu.tsx";

/** The Export menu's entries for the computation that is on screen. */
export function MooseItems(): ReactNode {
  const evaluation = useEvaluation();
  if (!evaluation) return null;
  const save = (request: MooseRequest): Promise<void> =>
    attempt(async () => {
      download(`${evaluation.name}.${request.form}.zip`, await zipMoose(evaluation.id, request));
      if (request.withData) return;
      const action = { label: "Export with data", perform: () => void save({ ...request, withData: true }) };
      notify({ topic: "export", tone: "info", message: "Exported without the data of its call.", action });
    });
  return (
    <>
      <MenuItem
        icon={Workflow}
        label="Moose graph"
        detail=".moose, for Moose to compile"
        onChoose={() => save({ form: "moose" })}
      />
      <MenuItem
        icon={Network}
        label="Moose host ops"
        detail=".moose, with Placemat's protocols"
        onChoose={() => save({ form: "moose-physical" })}
      />
    </>
  );
}
