import "./values.css";
import { Fragment, type PropsWithChildren, type ReactNode } from "react";
import type { Equation, Piece } from "#engine/insight/shares.ts";
import type { EvaluationSummary } from "#engine/results.ts";
import { useAnswer } from "#ui/inspector/ask.ts";
import { formatCount } from "#ui/inspector/format.ts";
import type { TabProps } from "#ui/inspector/tabs.ts";
import { select, useView } from "#ui/inspector/view-store.ts";
import { useRun } from "#ui/run-store.ts";
import { setSimulates } from "#ui/runner.ts";
import { insight } from "#ui/worker-client.ts";
import { hostStyle, LineNumber, useViewer, Waiting } from "../parts.tsx";
import { HeatCanvas } from "./HeatCanvas.tsx";
import type { MomentProps } from "./RunTab.tsx";
import { editScratch, setPosition, useStepper } from "./stepper.ts";

const PART_NAMES = ["masked value", "mask", "mask"];
/** A mask and what it hides can begin alike, so a share keeps both its ends. */
const LONG_NUMBER = /^(\d{7})\d{3,}(\d{7})$/;
const LIST = new Intl.ListFormat("en-GB");

/** The selected op's operands and result, each as m − a − b beside the value that this makes. */
export function ValuesPane({ evaluation, moment, children }: PropsWithChildren<MomentProps>): ReactNode {
  const { id } = evaluation;
  const selection = useView((view) => view.selection);
  const element = useStepper((state) => state.element);
  const answer = useAnswer(
    id,
    async () => ({ moment, shares: await insight().shares(id, moment, selection, element) }),
    [evaluation, moment, selection, element],
  );
  const shares = answer?.shares;
  const equations = shares ? [...shares.operands, ...(shares.result ? [shares.result] : [])] : [];
  const hasParts = equations.some(({ parts }) => parts.length > 0);
  return (
    <>
      <div className="graph-toolbar">
        {children}
        {shares?.line && (
          <span className="values-line">
            <LineNumber line={shares.line} />
            <code className="clipped">{shares.line.text}</code>
            {shares.moreOperands > 0 && (
              <span className="run-aside">
                {shares.operands.length} of {formatCount(shares.operands.length + shares.moreOperands)}{" "}
                operands
              </span>
            )}
          </span>
        )}
      </div>
      <div className="values" aria-busy={answer?.moment !== moment}>
        {answer ? !shares && <NotSimulated /> : <Waiting>Replaying the run…</Waiting>}
        {equations.length > 0 && (
          <div className="values-grid" data-parts={hasParts}>
            {hasParts && <Heads />}
            {equations.map((equation) => (
              <EquationRow
                key={equation.origin}
                evaluation={evaluation}
                equation={equation}
                isResult={equation === shares?.result}
                hasParts={hasParts}
              />
            ))}
          </div>
        )}
        {shares?.line && !shares.result && (
          <p className="values-working">
            The hosts never hold this op's value by itself: it is folded into a later op, or is no tensor.
          </p>
        )}
        {shares?.hostOp.length === 0 && (
          <Working evaluation={evaluation} equation={equations.findLast(({ working }) => working)} />
        )}
        {shares && shares.hostOp.length > 0 && (
          <div className="values-host-op">
            <span>This step</span>
            {shares.hostOp.map((piece) => (
              <Card
                key={piece.name}
                evaluation={evaluation}
                piece={piece}
                title={piece.name}
                caption={piece.name}
              />
            ))}
          </div>
        )}
      </div>
    </>
  );
}

function NotSimulated(): ReactNode {
  const running = useRun((run) => run.running);
  const simulates = useRun((run) => run.simulates);
  if (simulates)
    return (
      <p className="insight-note">
        {running ? "Simulating…" : "This computation has not run, so it has no values."}
      </p>
    );
  return (
    <p className="insight-note">
      The hosts were not simulated, so they have no values.
      <button type="button" className="button small outlined" onClick={() => setSimulates(true)}>
        Simulate
      </button>
    </p>
  );
}

function Heads(): ReactNode {
  return (
    <div className="values-row values-heads" aria-hidden>
      <span />
      {["m", "a", "b"].map((name, position) => (
        <Fragment key={name}>
          <span className="clipped">
            <i>{name}</i> {PART_NAMES[position]}
          </span>
          <span />
        </Fragment>
      ))}
      <span>value</span>
    </div>
  );
}

interface RowProps extends TabProps {
  readonly equation: Equation;
  readonly isResult: boolean;
  readonly hasParts: boolean;
}

function EquationRow({ evaluation, equation, isResult, hasParts }: RowProps): ReactNode {
  const { origin, name, index, type, parts, value } = equation;
  return (
    <div className="values-row" data-result={isResult}>
      <button
        type="button"
        className="plain-button values-name"
        title={`${name}: ${type}`}
        onClick={() => select({ kind: "ops", first: origin, end: origin + 1 })}
      >
        <code className="clipped">
          <b>{name}</b>
          {index}
        </code>
        <small className="clipped">{type}</small>
      </button>
      {parts.map((part, position) => (
        <Fragment key={part.name}>
          <Card evaluation={evaluation} piece={part} title={`${part.name} of ${name}`} />
          <span className="values-sign">{position < parts.length - 1 ? "−" : "="}</span>
        </Fragment>
      ))}
      {hasParts && parts.length === 0 && <span className="values-clear">in the clear, with no shares</span>}
      <Card evaluation={evaluation} piece={value} title={name} isValue />
    </div>
  );
}

interface CardProps extends TabProps {
  readonly piece: Piece;
  readonly title: string;
  readonly caption?: string;
  readonly isValue?: boolean;
}

function holdersOf({ holders }: Piece): number[] {
  return holders.filter(({ has }) => has).map(({ host }) => host);
}

/** Opens the tensor or, if it is yet to be made, goes to the step that makes it. */
function activate(evaluation: EvaluationSummary, piece: Piece, title: string): void {
  const { content, readyAt } = piece;
  if (content)
    editScratch(evaluation.id, {
      opened: { title, reference: content.reference, holders: holdersOf(piece) },
    });
  else if (readyAt !== undefined) setPosition(evaluation, readyAt);
}

function Card({ evaluation, piece, title, caption, isValue = false }: CardProps): ReactNode {
  const { hosts } = evaluation;
  const { content, absence, holders, readyAt } = piece;
  const viewer = useViewer(hosts);
  if (readyAt === undefined) {
    return (
      <span className="values-card" data-absent>
        {absence === "zero" ? "0" : absence}
      </span>
    );
  }
  const isHidden = viewer !== undefined && content !== undefined && !holdersOf(piece).includes(viewer);
  const text = content ? (isHidden ? "?" : content.text) : "not yet";
  const holding = holders.length > 0 ? LIST.format(holders.map(({ host }) => hosts[host])) : "no host";
  return (
    <button
      type="button"
      className="plain-button values-card"
      data-value={isValue}
      data-absent={content ? undefined : true}
      data-dimmed={isHidden}
      disabled={isHidden}
      aria-label={`${title}: ${text}, on ${holding}`}
      title={
        content ? `${title}: ${text}, on ${holding}. Open it as a table.` : "Go to the step that makes it"
      }
      onClick={() => activate(evaluation, piece, title)}
    >
      {content && !isHidden && <HeatCanvas heat={content.heat} />}
      <code className="clipped">{text.replace(LONG_NUMBER, "$1…$2")}</code>
      <small className="clipped">
        {caption && `${caption} · `}
        {holders.length === 0 && "no host knows it"}
        {holders.map(({ host, has }) => (
          <span key={host} className="values-holder" data-has={has} style={hostStyle(host)}>
            {hosts[host]}
          </span>
        ))}
      </small>
    </button>
  );
}

/** The one sum that turns shares back into a number. */
function Working({ evaluation, equation }: TabProps & { readonly equation?: Equation }): ReactNode {
  const viewer = useViewer(evaluation.hosts);
  if (!equation?.working) return null;
  const { name, index, value, working } = equation;
  if (viewer !== undefined && !holdersOf(value).includes(viewer)) {
    return (
      <p className="values-working">
        {evaluation.hosts[viewer]} lacks a part of <code>{name}</code>, and without it the rest is noise.
      </p>
    );
  }
  return (
    <p className="values-working">
      For{" "}
      <code>
        {name}
        {index}
      </code>
      , <i>m</i> − <i>a</i> − <i>b</i> wraps around 2<sup>{working.width}</sup> to{" "}
      <code>{working.integer}</code>
      {working.fractional > 0 && (
        <>
          , and that over 2<sup>{working.fractional}</sup> is <code>{value.content?.text}</code>
        </>
      )}
      .
    </p>
  );
}
