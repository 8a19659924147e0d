import "./run.css";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useMemo } from "react";
import type { Moment, Standing } from "#engine/insight/stepping.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { insight } from "#ui/worker-client.ts";
import { Switch, Waiting } from "../parts.tsx";
import { HostsPane } from "./HostsPane.tsx";
import { mend, type Pane, useScratch, useStepper } from "./stepper.ts";
import { TensorPane } from "./TensorPane.tsx";
import { Timeline } from "./Timeline.tsx";
import { TimePane } from "./TimePane.tsx";
import { Transport } from "./Transport.tsx";
import { ValuesPane } from "./ValuesPane.tsx";

export interface MomentProps extends TabProps {
  readonly moment: Moment;
}

export interface StandingProps extends MomentProps {
  readonly standing: Standing;
}

const PANES: readonly (readonly [Pane, string])[] = [
  ["values", "Shares"],
  ["hosts", "Memory"],
  ["time", "Time"],
];
const VIEWS = { values: ValuesPane, hosts: HostsPane, time: TimePane };

export function RunTab({ evaluation }: TabProps): ReactNode {
  const { id } = evaluation;
  const step = useView((view) => view.step);
  const selection = useView((view) => view.selection);
  const pane = useStepper((state) => state.pane);
  const { faults, opened } = useScratch(id);
  const moment = useMemo(() => ({ step, faults }), [step, faults]);
  const standing = useAnswer(id, () => insight().standing(id, moment, selection), [
    evaluation,
    moment,
    selection,
  ]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each evaluation has a simulation of its own to let go of.
  useEffect(() => () => void insight().leave("values"), [id]);
  useEffect(() => () => useStepper.setState({ isPlaying: false }), []);
  if (!standing) return <Waiting />;

  const props = { evaluation, moment, standing };
  const View = VIEWS[pane];
  return (
    <div className="stepper" data-position={standing.position}>
      <Transport {...props} />
      <Timeline {...props} />
      {standing.damage && <Damage {...props} />}
      <section className="run-pane" aria-label="State of the run">
        {opened ? (
          <TensorPane key={JSON.stringify(opened.reference)} evaluation={evaluation} opened={opened} />
        ) : (
          <View {...props}>
            <Switch
              label="Show"
              options={PANES}
              value={pane}
              onChange={(pane) => useStepper.setState({ pane })}
            />
          </View>
        )}
      </section>
    </div>
  );
}

function Damage({ evaluation, standing: { damage, hosts } }: StandingProps): ReactNode {
  return (
    <div className="run-damage" role="status">
      <TriangleAlert aria-hidden />
      <div>
        <b>{damage}</b>
        {hosts.map(
          ({ name, cause }) =>
            cause && (
              <button
                key={name}
                type="button"
                className="plain-button"
                onClick={() => select({ kind: "node", node: cause.node })}
              >
                {cause.text}
              </button>
            ),
        )}
      </div>
      <button type="button" className="button small outlined" onClick={() => mend(evaluation.id)}>
        Mend
      </button>
    </div>
  );
}
