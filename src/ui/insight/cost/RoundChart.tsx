import { greatest } from "d3";
import type { ReactNode } from "react";
import type { RoundBar } from "#engine/insight/cost-view.ts";

const MOST_LABELS = 12;

/** What travels in each round, as stacked columns. Where sizes are not known, it counts messages. */
export function RoundChart({ bars }: { readonly bars: readonly RoundBar[] }): ReactNode {
  const metric = bars.some(({ amounts }) => Number.isNaN(amounts.bytes)) ? "messages" : "bytes";
  const tallest = greatest(bars, ({ amounts }) => amounts[metric]);
  if (!tallest) return null;
  const heightOf = (amount = 0): string => `${(100 * amount) / (tallest.amounts[metric] || 1)}%`;
  const stride = Math.ceil(bars.length / MOST_LABELS);
  const [{ rounds }] = bars;
  const title = `${metric === "bytes" ? "Bytes" : "Messages"} in ${rounds === 1 ? "each round" : `every ${rounds} rounds`}`;
  return (
    <figure className="cost-chart">
      <figcaption>
        <span>
          {title}, up to <b>{tallest.texts[metric]}</b>
        </span>
        {metric === "bytes" && (
          <>
            <i className="swatch fill-online" /> online <i className="swatch fill-set-up" /> set-up
          </>
        )}
      </figcaption>
      <div
        role="img"
        aria-label={`${title}. The most is ${tallest.texts[metric]}, in round ${tallest.label}.`}
      >
        {bars.map(({ label, amounts, texts }, position) => (
          <div
            key={label}
            title={`Round ${label}\nMessages: ${texts.messages}\nOnline: ${texts.onlineBytes}\nSet-up: ${texts.setupBytes}`}
          >
            {metric === "bytes" && (
              <i className="fill-set-up" style={{ height: heightOf(amounts.setupBytes) }} />
            )}
            <i
              className="fill-online"
              style={{ height: heightOf(metric === "bytes" ? amounts.onlineBytes : amounts.messages) }}
            />
            {position % stride === 0 && <span>{label.replace(/–.*/, "")}</span>}
          </div>
        ))}
      </div>
    </figure>
  );
}
