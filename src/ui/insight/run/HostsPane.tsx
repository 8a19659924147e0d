import { type PropsWithChildren, type ReactNode, useState } from "react";
import type { Belonging, Belongings } from "#engine/insight/hosts.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import { formatCount } from "#ui/inspector/format.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { insight } from "#ui/worker-client.ts";
import { hostStyle, useViewer, Waiting } from "../parts.tsx";
import type { MomentProps } from "./RunTab.tsx";
import { editScratch } from "./stepper.ts";

const FIRST_LIMIT = 20;

/** What each host has at this step. */
export function HostsPane({ evaluation, moment, children }: PropsWithChildren<MomentProps>): ReactNode {
  const { id, hosts } = evaluation;
  const [limit, setLimit] = useState(FIRST_LIMIT);
  const answer = useAnswer(
    id,
    async () => ({ hosts, moment, contents: await insight().hosts(id, moment, limit) }),
    [evaluation, moment, limit],
  );
  const viewer = useViewer(hosts);

  function open(host: number, { name, node, reference }: Belonging): void {
    if (node !== undefined) select({ kind: "node", node });
    if (reference)
      editScratch(id, { opened: { title: `${name} on ${hosts[host]}`, reference, holders: [host] } });
  }

  return (
    <>
      <div className="graph-toolbar">
        {children}
        <span className="run-aside clipped">A host frees each value after its last use.</span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard. */}
      <div className="hosts" tabIndex={0} aria-busy={answer?.moment !== moment}>
        {!answer && <Waiting>Replaying the run…</Waiting>}
        {answer?.contents.map(({ incoming, memory, storage }, host) => {
          const isHidden = viewer !== undefined && viewer !== host;
          const shared = {
            isHidden,
            onOpen: (item: Belonging) => open(host, item),
            onMore: () => setLimit(4 * limit),
          };
          return (
            <section
              key={answer.hosts[host]}
              aria-label={answer.hosts[host]}
              style={hostStyle(host)}
              data-dimmed={isHidden}
            >
              <h3 className="host-name clipped">{answer.hosts[host]}</h3>
              {incoming.count > 0 && <List title="In flight to it" belongings={incoming} {...shared} />}
              <List title="Memory" belongings={memory} {...shared} />
              <List title="Storage" belongings={storage} {...shared} />
            </section>
          );
        })}
      </div>
    </>
  );
}

interface ListProps {
  readonly title: string;
  readonly belongings: Belongings;
  readonly isHidden: boolean;
  readonly onOpen: (item: Belonging) => void;
  readonly onMore: () => void;
}

function List({ title, belongings: { count, items }, isHidden, onOpen, onMore }: ListProps): ReactNode {
  const selected = useView(({ selection }) => (selection?.kind === "node" ? selection.node : -1));
  return (
    <>
      <h4>
        {title} <span>{count === 0 ? "empty" : formatCount(count)}</span>
      </h4>
      {items.map((item) => (
        <button
          key={item.node ?? `stored ${item.name}`}
          type="button"
          className="plain-button hosts-item"
          title={`${item.name}: ${item.detail}`}
          aria-current={item.node === selected}
          disabled={isHidden}
          onClick={() => onOpen(item)}
        >
          <b className="clipped">{item.name}</b>
          <small className="clipped">{item.detail}</small>
          {item.preview && <code className="clipped">{isHidden ? "?" : item.preview}</code>}
        </button>
      ))}
      {count > items.length && (
        <button type="button" className="button small" onClick={onMore}>
          {formatCount(count - items.length)} more
        </button>
      )}
    </>
  );
}
