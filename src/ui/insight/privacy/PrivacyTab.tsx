import "./privacy.css";
import { Eye, ShieldAlert, ShieldCheck } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import type { HostKnowledge, Known } from "#engine/insight/knowledge.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import { formatCount, plural } from "#ui/inspector/format.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { IconButton } from "#ui/shell/IconButton.tsx";
import { insight } from "#ui/worker-client.ts";
import { HostName, hostStyle, LineNumber, placeName, useViewer, Waiting } from "../parts.tsx";
import { Inbox } from "./Inbox.tsx";

const FIRST_LIMIT = 6;
const HOW = { reveal: "revealed", clear: "sent in the clear", size: "its length only" };

export function PrivacyTab({ evaluation }: TabProps): ReactNode {
  const { id } = evaluation;
  const selection = useView((view) => view.selection);
  const knowledge = useAnswer(id, () => insight().knowledge(id, selection), [evaluation, selection]);
  const viewer = useViewer(evaluation.hosts);
  if (!knowledge) return <Waiting />;

  const { proved, verdict, widthsFollowData, constants } = knowledge;
  const hosts = knowledge.hosts.map(({ name }) => name);
  const isExposed = knowledge.hosts.some(({ learns }) => learns.some(({ how }) => how !== "reveal"));
  return (
    <div className="privacy">
      <div className="privacy-top">
        <div className="privacy-verdict" data-proved={proved} data-exposed={isExposed}>
          {proved ? <ShieldCheck aria-hidden /> : <ShieldAlert aria-hidden />}
          <div>
            <b>{verdict}</b>
            {proved && isExposed && (
              <p>That is apart from what the program itself sends in the clear, which is marked below.</p>
            )}
            {widthsFollowData && (
              <p>
                An input was outside its type's range, so the shares were made wider. Every host can tell
                that.
              </p>
            )}
          </div>
        </div>
        <table className="privacy-hosts">
          <thead>
            <tr>
              <th scope="col">Host</th>
              <th scope="col">Starts with</th>
              <th scope="col">Learns</th>
            </tr>
          </thead>
          <tbody>
            {knowledge.hosts.map((host, position) => (
              <HostRow
                key={host.name}
                hosts={hosts}
                host={host}
                isViewer={viewer === position}
                isDimmed={viewer !== undefined && viewer !== position}
              />
            ))}
            {constants.length > 0 && (
              <tr>
                <th scope="row">Everyone</th>
                <td colSpan={2}>
                  <Values hosts={hosts} values={constants} />
                  <small>Every host gets the program, and with it these constants.</small>
                </td>
              </tr>
            )}
          </tbody>
        </table>
      </div>
      <Inbox evaluation={evaluation} hosts={knowledge.hosts} viewer={viewer} />
    </div>
  );
}

interface RowProps {
  readonly hosts: readonly string[];
  readonly host: HostKnowledge;
  readonly isViewer: boolean;
  readonly isDimmed: boolean;
}

function HostRow({
  hosts,
  host: { name, inputs, learns, receives },
  isViewer,
  isDimmed,
}: RowProps): ReactNode {
  return (
    <tr style={hostStyle(hosts.indexOf(name))} data-dimmed={isDimmed}>
      <th scope="row">
        <div>
          <IconButton
            icon={Eye}
            small
            label={`View as ${name}`}
            aria-pressed={isViewer}
            onClick={() => useView.setState({ viewer: isViewer ? null : name })}
          />
          <span className="host-name clipped" title={name}>
            {name}
          </span>
        </div>
      </th>
      <td>{inputs.length > 0 ? <Values hosts={hosts} values={inputs} /> : <small>no data</small>}</td>
      <td>
        {learns.length > 0 && <Values hosts={hosts} values={learns} />}
        {receives.some(([protection]) => protection === "unproved") ? (
          <small>not proved</small>
        ) : (
          learns.length === 0 && <span className="privacy-nothing">nothing</span>
        )}
      </td>
    </tr>
  );
}

function Values({
  hosts,
  values,
}: {
  readonly hosts: readonly string[];
  readonly values: readonly Known[];
}): ReactNode {
  const [limit, setLimit] = useState(FIRST_LIMIT);
  const more = values.length - limit;
  return (
    <ul className="privacy-values">
      {values
        .slice(0, limit)
        .map(({ name, type, count, line, selection, isSelected, how, dependsOn = [] }) => (
          <li key={`${how} ${name} ${JSON.stringify(selection)} ${type} ${dependsOn}`} data-how={how}>
            <button
              type="button"
              className="plain-button"
              aria-current={isSelected}
              title={`${name}: ${type}, ${placeName(line)}`}
              onClick={() => select(selection)}
            >
              <code className="clipped">
                {name}
                {count > 1 && ` × ${formatCount(count)}`}
              </code>
              <LineNumber line={line} />
            </button>
            {how && (
              <small>
                <span>{HOW[how]}</span>
                {dependsOn.length > 0 && ", from the data of "}
                {dependsOn.map((owner, position) => (
                  <Fragment key={owner}>
                    {position > 0 && (position < dependsOn.length - 1 ? ", " : " and ")}
                    <HostName hosts={hosts} name={owner} />
                  </Fragment>
                ))}
              </small>
            )}
          </li>
        ))}
      {more > 0 && (
        <li>
          <button type="button" className="button small" onClick={() => setLimit(8 * limit)}>
            {formatCount(more)} more {plural(more, "value")}
          </button>
        </li>
      )}
    </ul>
  );
}
