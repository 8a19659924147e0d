import { Search as SearchIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useState } from "react";
import type { Hit } from "#engine/views/search.ts";
import type { Level } from "#layout/subject.ts";
import { attempt } from "#ui/notices.ts";
import { views } from "#ui/worker-client.ts";
import { useAnswer } from "../ask.ts";
import { formatCount } from "../format.ts";
import type { TabProps } from "../tabs.ts";
import { select, setOpen } from "../view-store.ts";

export interface SearchProps extends TabProps {
  readonly level: Level;
  readonly searchField: RefObject<HTMLInputElement | null>;
  /** The search is over, and the keyboard goes back to the graph. */
  readonly onFound: () => void;
}

const LIST_ID = "graph-hits";

export function Search({ evaluation: { id }, level, searchField, onFound }: SearchProps): ReactNode {
  const [query, setQuery] = useState("");
  const [isFocused, setFocused] = useState(false);
  const [active, setActive] = useState(0);
  const isWanted = isFocused && query.trim() !== "";
  const hits = useAnswer(id, () => (isWanted ? views().search(id, level, query) : undefined), [
    level,
    query,
    isWanted,
  ]);
  const listed = (isWanted && hits?.first) || [];

  function go(hit: Promise<Hit | undefined> | Hit): void {
    onFound();
    void attempt(async () => {
      const selection = (await hit)?.selection;
      if (!selection) return;
      setOpen(level, await views().groupsAround(id, level, selection), true);
      select(selection);
    });
  }

  function press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && listed.length > 0) {
      event.preventDefault();
      const next = (active + step + listed.length) % listed.length;
      setActive(next);
      document.getElementById(`${LIST_ID}-${next}`)?.scrollIntoView({ block: "nearest" });
    }
    // The list may still be that of fewer letters.
    if (event.key === "Enter" && isWanted)
      go(
        views()
          .search(id, level, query)
          .then(({ first }) => first[active]),
      );
    if (event.key === "Escape") onFound();
  }

  return (
    <div className="graph-search">
      <SearchIcon aria-hidden />
      <input
        ref={searchField}
        className="field"
        role="combobox"
        aria-label="Search the graph"
        aria-autocomplete="list"
        aria-expanded={listed.length > 0}
        aria-controls={LIST_ID}
        aria-activedescendant={listed[active] && `${LIST_ID}-${active}`}
        placeholder="Search"
        spellCheck={false}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setActive(0);
        }}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onKeyDown={press}
      />
      <div className="graph-hits" hidden={!isWanted || !hits}>
        <div
          id={LIST_ID}
          role="listbox"
          aria-label="Matches"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {listed.map((hit, position) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the field has the keyboard, and points here.
            <div
              key={JSON.stringify(hit.selection)}
              id={`${LIST_ID}-${position}`}
              role="option"
              tabIndex={-1}
              aria-selected={position === active}
              onClick={() => go(hit)}
            >
              <b>{hit.title}</b> {hit.detail}
            </div>
          ))}
        </div>
        <p role="status">{hits && countHits(listed.length, hits.total)}</p>
      </div>
    </div>
  );
}

function countHits(listed: number, total: number): string {
  if (total === 0) return "No op, step, type or host matches.";
  return listed < total ? `The first ${listed} of ${formatCount(total)}` : `${total} found`;
}
