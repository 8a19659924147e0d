import "./toolbar.css";
import { Download, Route } from "lucide-react";
import type { ReactNode } from "react";
import type { EvaluationId } from "#engine/results.ts";
import type { Picture } from "#engine/views/picture.ts";
import type { Depth } from "#layout/folding.ts";
import type { Measure } from "#layout/heat.ts";
import type { Level } from "#layout/subject.ts";
import { views } from "#ui/worker-client.ts";
import { useAnswer } from "../ask.ts";
import type { TabProps } from "../tabs.ts";
import { setFolding, useView } from "../view-store.ts";
import { exportGraph } from "./export.ts";
import { Search, type SearchProps } from "./Search.tsx";
import type { Stage } from "./stage.ts";

interface ToolbarProps extends SearchProps {
  readonly stage?: Stage;
  readonly picture?: Picture;
}

const DEPTHS: Readonly<Record<Level, readonly (readonly [Depth, string])[]>> = {
  logical: [
    ["ops", "Folded"],
    ["all", "Unrolled"],
  ],
  physical: [
    ["ops", "Ops"],
    ["steps", "Steps"],
    ["all", "Host ops"],
  ],
};

export function Toolbar({ stage, picture, ...search }: ToolbarProps): ReactNode {
  const { evaluation, level } = search;
  const isTracing = useView((view) => view.isTracing);
  return (
    <div className="graph-toolbar">
      {(level === "physical" || picture?.hasGroups) && <Depths level={level} />}
      <Colouring evaluation={evaluation} stage={stage} hottest={picture?.hottest} />
      <button
        type="button"
        className="button small"
        aria-pressed={isTracing}
        title="Dim all but the selection's sources and uses (T)"
        onClick={() => useView.setState({ isTracing: !isTracing })}
      >
        <Route aria-hidden />
        Trace
      </button>
      <div className="graph-toolbar-end">
        <Search {...search} />
        {(["SVG", "PNG"] as const).map((format) => (
          <button
            key={format}
            type="button"
            className="button small"
            aria-label={`Save the graph as ${format}`}
            onClick={() => exportGraph(evaluation.name, stage?.view(), format)}
          >
            <Download aria-hidden />
            {format}
          </button>
        ))}
      </div>
    </div>
  );
}

function Depths({ level }: { readonly level: Level }): ReactNode {
  const current = useView((view) => view.folding[level].depth);
  return (
    <fieldset className="graph-depths" aria-label="Unfold to">
      {DEPTHS[level].map(([depth, name]) => (
        <button
          key={depth}
          type="button"
          aria-pressed={depth === current}
          onClick={() => setFolding(level, () => ({ depth, overrides: {} }))}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}

function Colouring({
  evaluation,
  stage,
  hottest,
}: TabProps & { readonly stage?: Stage; readonly hottest?: string }): ReactNode {
  const measure = useView((view) => view.measure);
  const { id, maxError } = evaluation;
  const needsErrors = measure === "error" && maxError !== undefined;
  async function findErrors(): Promise<EvaluationId> {
    await views().findErrors(id);
    stage?.refresh();
    return id;
  }
  const measured = useAnswer(id, () => (needsErrors ? findErrors() : undefined), [needsErrors, stage]);
  const whyNone =
    measure !== "error" ? "none" : !needsErrors ? "not run" : measured === id ? "none" : "measuring…";

  return (
    <>
      <select
        className="graph-colouring"
        aria-label="Colour by"
        value={measure ?? ""}
        onChange={({ target }) => useView.setState({ measure: (target.value as Measure) || null })}
      >
        <option value="">Colour by host</option>
        <option value="bytes">Colour by bytes</option>
        <option value="rounds">Colour by rounds</option>
        <option value="error">Colour by error</option>
      </select>
      {measure && (
        <span className="graph-scale">
          {hottest ? (
            <>
              0 <i /> {hottest}
            </>
          ) : (
            whyNone
          )}
        </span>
      )}
    </>
  );
}
