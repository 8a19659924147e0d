import { X } from "lucide-react";
import { type ComponentType, type ReactNode, useEffect } from "react";
import type { Details, Reference } from "#engine/views/details.ts";
import { IconButton } from "#ui/shell/IconButton.tsx";
import { views } from "#ui/worker-client.ts";
import { useAnswer } from "./ask.ts";
import type { TabProps } from "./tabs.ts";
import { select, useView } from "./view-store.ts";

/** The selection in words. It also tells the editor where the selection stands in the source. */
export function DetailsPanel({
  evaluation,
  Guide,
}: TabProps & { readonly Guide?: ComponentType }): ReactNode {
  const selection = useView((view) => view.selection);
  const details = useAnswer(
    evaluation.id,
    () => (selection ? views().details(evaluation.id, selection) : undefined),
    [evaluation, selection],
  );
  useEffect(() => useView.setState({ span: details?.span ?? null }), [details]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
    <section className="details" aria-label="Details" aria-live="polite" tabIndex={0}>
      {details ? (
        <Description details={details} />
      ) : Guide ? (
        <Guide />
      ) : (
        <p>Select a line, an op or a message, and every view shows it.</p>
      )}
    </section>
  );
}

function Description({ details }: { readonly details: Details }): ReactNode {
  return (
    <>
      <div className="details-title">
        <h3>
          {details.trail.map((reference) => (
            <span key={JSON.stringify(reference.selection)}>
              <Link reference={reference} />
              {" › "}
            </span>
          ))}
          {details.title}
        </h3>
        {details.type && <code>{details.type}</code>}
        <IconButton icon={X} label="Clear the selection" small onClick={() => select(null)} />
      </div>
      <p>{details.explanation}</p>
      <dl>
        {details.facts.map(({ name, text, references = [] }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {references.map((reference) => (
                <Link key={JSON.stringify(reference.selection)} reference={reference} />
              ))}
              {text}
            </dd>
          </div>
        ))}
      </dl>
      {details.loops && <pre className="details-loops">{details.loops}</pre>}
    </>
  );
}

function Link({ reference }: { readonly reference: Reference }): ReactNode {
  return (
    <button type="button" className="details-link" onClick={() => select(reference.selection)}>
      {reference.text}
    </button>
  );
}
