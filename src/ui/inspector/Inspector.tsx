import "./inspector.css";
import { type KeyboardEvent, type ReactNode, useEffect } from "react";
import { useRun } from "#ui/run-store.ts";
import { views } from "#ui/worker-client.ts";
import { reportUnlessReplaced } from "./ask.ts";
import { DetailsPanel } from "./DetailsPanel.tsx";
import { NoComputation, NoPhysicalGraph } from "./Empty.tsx";
import { Heading } from "./Heading.tsx";
import { TABS, type Tab } from "./tabs.ts";
import { choose, shownEvaluation, useEvaluation, useView } from "./view-store.ts";

const PANEL_ID = "inspector-panel";

/** The right side of the page. */
export function Inspector(): ReactNode {
  const evaluation = useEvaluation();
  const tab = useView((view) => TABS.find(({ name }) => name === view.tab) ?? TABS[0]);
  useEffect(followCaret, []);
  if (!evaluation) return <NoComputation />;

  const isEmpty = tab.needsPhysical && evaluation.physicalOps === undefined;
  return (
    <div className="inspector">
      <Heading evaluation={evaluation} />
      <TabList open={tab} />
      <div className="inspector-panel" id={PANEL_ID} role="tabpanel" aria-labelledby={tabId(tab)}>
        {isEmpty ? <NoPhysicalGraph evaluation={evaluation} /> : <tab.View evaluation={evaluation} />}
      </div>
      <DetailsPanel evaluation={evaluation} Guide={isEmpty ? undefined : tab.Guide} />
    </div>
  );
}

function tabId({ name }: Tab): string {
  return `inspector-tab-${name}`;
}

function TabList({ open }: { readonly open: Tab }): ReactNode {
  function move(event: KeyboardEvent): void {
    const at = TABS.indexOf(open);
    const target = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
    const next = target === undefined ? undefined : TABS.at(target);
    if (!next) return;
    event.preventDefault();
    useView.setState({ tab: next.name });
    document.getElementById(tabId(next))?.focus();
  }

  return (
    <div className="inspector-tabs" role="tablist" aria-label="Views" onKeyDown={move}>
      {TABS.map((tab) => (
        <button
          key={tab.name}
          type="button"
          role="tab"
          id={tabId(tab)}
          aria-selected={tab === open}
          aria-controls={PANEL_ID}
          tabIndex={tab === open ? 0 : -1}
          onClick={() => useView.setState({ tab: tab.name })}
        >
          {tab.name}
        </button>
      ))}
    </div>
  );
}

/** When the caret enters another computation, shows that one. */
function followCaret(): () => void {
  return useView.subscribe(({ selection }, before) => {
    const ids = useRun.getState().evaluations.map(({ id }) => id);
    const shown = shownEvaluation();
    if (selection === before.selection || selection?.kind !== "source" || !shown || ids.length < 2) return;
    views()
      .firstAt([shown.id, ...ids], selection.at)
      .then((id) => {
        const isCurrent = useView.getState().selection === selection;
        if (isCurrent && id !== undefined && id !== shown.id) choose(ids.indexOf(id));
      })
      .catch((error: unknown) => reportUnlessReplaced(shown.id, error));
  });
}
