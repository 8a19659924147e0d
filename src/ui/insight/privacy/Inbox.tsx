import { greatest } from "d3";
import { Eye, KeyRound, LockKeyhole, type LucideIcon, Ruler, TriangleAlert } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import type { HostKnowledge, Protection, Received } from "#engine/insight/knowledge.ts";
import { formatCount } from "#ui/inspector/format.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { insight } from "#ui/worker-client.ts";
import { HostName, LineNumber, Switch } from "../parts.tsx";
import { VirtualList } from "../VirtualList.tsx";

const ROW_HEIGHT = 26;

const PROTECTIONS: Readonly<Record<Protection, readonly [LucideIcon, string]>> = {
  key: [KeyRound, "key"],
  masked: [LockKeyhole, "masked"],
  reveal: [Eye, "reveal"],
  clear: [TriangleAlert, "clear"],
  size: [Ruler, "size"],
  unproved: [TriangleAlert, "not proved"],
};

interface Props extends TabProps {
  readonly hosts: readonly HostKnowledge[];
  readonly viewer?: number;
}

/** Each message that one host receives, with what hides it. */
export function Inbox({ evaluation, hosts, viewer }: Props): ReactNode {
  const { id } = evaluation;
  const selection = useView((view) => view.selection);
  const [chosen, choose] = useState<string>();
  const host =
    hosts.find(({ name }) => name === chosen) ??
    (greatest(hosts, ({ messages }) => messages) as HostKnowledge);
  const names = hosts.map(({ name }) => name);

  // It turns to the viewer, and to the receiver of a message that is selected elsewhere.
  const receivers = hosts.filter(({ selectedMessage }) => selectedMessage !== undefined);
  const wanted =
    viewer === undefined ? (receivers.length === 1 ? receivers[0].name : undefined) : names[viewer];
  useEffect(() => choose((last) => wanted ?? last), [wanted]);
  const isViewed = viewer === undefined || names[viewer] === host.name;

  return (
    <section className="inbox" aria-label="Messages received">
      <div className="graph-toolbar">
        <h3>Received by</h3>
        <Switch
          label="Received by"
          options={names.map((name) => [name, name])}
          value={host.name}
          onChange={choose}
        />
        <ul className="insight-end" aria-label="Counts">
          {host.receives.map(([protection, count]) => (
            <li key={protection}>
              <Badge protection={protection} /> {formatCount(count)}
            </li>
          ))}
        </ul>
      </div>
      {host.messages === 0 ? (
        <p className="insight-note">{host.name} receives nothing.</p>
      ) : (
        <>
          <div className="inbox-row inbox-heads" aria-hidden>
            <span>Round</span>
            <span>From</span>
            <span>For</span>
            <span>Size</span>
            <span>What hides it</span>
          </div>
          <VirtualList
            key={host.name}
            evaluation={id}
            label={`Messages to ${host.name}`}
            className="inbox-rows"
            count={host.messages}
            rowHeight={ROW_HEIGHT}
            ask={(stretch) => insight().inbox(id, host.name, selection, stretch)}
            inputs={[evaluation, selection]}
            target={host.selectedMessage}
            render={(row) => ({
              ...rowOf(row, names),
              "data-dimmed": !isViewed && row.from !== names[viewer],
            })}
            onPick={({ node }) => select({ kind: "node", node })}
          />
        </>
      )}
    </section>
  );
}

function Badge({ protection }: { readonly protection: Protection }): ReactNode {
  const [Icon, name] = PROTECTIONS[protection];
  return (
    <span className="inbox-badge" data-protection={protection}>
      <Icon aria-hidden />
      {name}
    </span>
  );
}

function rowOf(row: Received, hosts: readonly string[]): ComponentProps<"div"> {
  const { round, from, role, line, size, protection, mask, explanation } = row;
  const text = mask ? `${mask}, ${explanation}` : explanation;
  return {
    className: "inbox-row",
    "aria-selected": row.isSelected,
    children: (
      <>
        <span>{formatCount(round)}</span>
        <span className="clipped">
          <HostName hosts={hosts} name={from} />
        </span>
        <span>
          <LineNumber line={line} />
          <span className="clipped">{role}</span>
        </span>
        <span className="clipped">{size}</span>
        <span title={text}>
          <Badge protection={protection} />
          <span className="clipped">{text}</span>
        </span>
      </>
    ),
  };
}
