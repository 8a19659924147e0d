import "./inspector.css";
import { type KeyboardEvent, type PropsWithChildren, type ReactNode, Suspense, useEffect } from "react";
import type { KernelSummary } from "#engine/results.ts";
import { useRun } from "#ui/run-store.ts";
import { views } from "#ui/worker-client.ts";
import { reportUnlessReplaced } from "./ask.ts";
import { DetailsPanel } from "./DetailsPanel.tsx";
import { NoComputation, NoPhysicalGraph } from "./Empty.tsx";
import { Heading, KernelHeading } from "./Heading.tsx";
import { KERNEL_TABS, type KernelProps, TABS, type Tab } from "./tabs.ts";
import {
  choose,
  chooseKernel,
  shownEvaluation,
  shownKernel,
  useEvaluation,
  useKernel,
  useView,
} from "./view-store.ts";

const PANEL_ID = "inspector-panel";

/** The right side of the page. */
export function Inspector(): ReactNode {
  const [evaluation, kernel] = [useEvaluation(), useKernel()];
  const tab = useTab(TABS);
  useEffect(followCaret, []);
  if (kernel) return <KernelInspector kernel={kernel} />;
  if (!evaluation) return <NoComputation />;

  const isEmpty = tab.needsPhysical && evaluation.physicalOps === undefined;
  return (
    <div className="inspector">
      <Heading evaluation={evaluation} />
      <Tabs names={TABS.map(({ name }) => name)} open={tab.name}>
        {isEmpty ? <NoPhysicalGraph evaluation={evaluation} /> : <tab.View evaluation={evaluation} />}
      </Tabs>
      <DetailsPanel evaluation={evaluation} Guide={isEmpty ? undefined : tab.Guide} />
    </div>
  );
}

function KernelInspector({ kernel }: KernelProps): ReactNode {
  const tab = useTab(KERNEL_TABS);
  const span = useView(({ selection }) => (selection?.kind === "source" ? selection.at : null));
  useEffect(() => useView.setState({ span }), [span]);
  return (
    <div className="inspector">
      <KernelHeading kernel={kernel} />
      <Tabs names={KERNEL_TABS.map(({ name }) => name)} open={tab.name}>
        <tab.View kernel={kernel} />
      </Tabs>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard. */}
      <section className="details details-brief" aria-label="Details" tabIndex={0}>
        {tab.Guide && <tab.Guide />}
      </section>
    </div>
  );
}

function useTab<Props>(tabs: readonly Tab<Props>[]): Tab<Props> {
  return useView((view) => tabs.find(({ name }) => name === view.tab) ?? tabs[0]);
}

function tabId(name: string): string {
  return `inspector-tab-${name}`;
}

interface TabsProps extends PropsWithChildren {
  readonly names: readonly string[];
  readonly open: string;
}

function Tabs({ names, open, children }: TabsProps): ReactNode {
  function move(event: KeyboardEvent): void {
    const at = names.indexOf(open);
    const target = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
    const next = target === undefined ? undefined : names.at(target);
    if (!next) return;
    event.preventDefault();
    useView.setState({ tab: next });
    document.getElementById(tabId(next))?.focus();
  }

  return (
    <>
      <div className="inspector-tabs" role="tablist" aria-label="Views" onKeyDown={move}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={tabId(name)}
            aria-selected={name === open}
            aria-controls={PANEL_ID}
            tabIndex={name === open ? 0 : -1}
            onClick={() => useView.setState({ tab: name })}
          >
            {name}
          </button>
        ))}
      </div>
      <div className="inspector-panel" id={PANEL_ID} role="tabpanel" aria-labelledby={tabId(open)}>
        <Suspense>{children}</Suspense>
      </div>
    </>
  );
}

/** When the caret enters another computation or a kernel, shows that one. */
function followCaret(): () => void {
  return useView.subscribe(({ selection }, before) => {
    if (selection === before.selection || selection?.kind !== "source" || selection.isPicked) return;
    const { evaluations, kernels } = useRun.getState();
    const { source, start } = selection.at;
    const isAround = ({ at }: KernelSummary): boolean =>
      at.source === source && at.start <= start && start < at.end;
    const kernel = shownKernel();
    if (kernels.some(isAround)) {
      if (!kernel || !isAround(kernel)) chooseKernel(kernels.findLastIndex(isAround));
      return;
    }
    const ids = evaluations.map(({ id }) => id);
    const shown = shownEvaluation();
    if (!shown || (ids.length < 2 && !kernel)) return;
    views()
      .firstAt([shown.id, ...ids], selection.at)
      .then((id) => {
        const isCurrent = useView.getState().selection === selection;
        if (isCurrent && id !== undefined && (kernel || id !== shown.id)) choose(ids.indexOf(id));
      })
      .catch((error: unknown) => reportUnlessReplaced(shown.id, error));
  });
}
