import {
  type ComponentProps,
  type DependencyList,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useRef,
  useState,
} from "react";
import type { Stretch } from "#engine/insight/timeline.ts";
import type { EvaluationId } from "#engine/results.ts";
import { useAnswer } from "../inspector/ask.ts";
import { useView } from "../inspector/view-store.ts";
import { Axis, useViewport } from "./viewport.ts";

export interface ListHandle {
  /** The row that was last picked or brought into view, or -1. */
  readonly cursor: number;
  pick(index: number): void;
}

interface Props<Row> {
  readonly evaluation: EvaluationId;
  readonly label: string;
  readonly className: string;
  readonly count: number;
  readonly rowHeight: number;
  /** While it gives nothing, the rows that are there stay. */
  readonly ask: (stretch: Stretch) => Promise<Row[]> | undefined;
  /** What `ask` reads. */
  readonly inputs: DependencyList;
  /** A row to bring into view whenever this changes, unless picking a row here is what changed it. */
  readonly target?: number;
  /** The content and attributes of a row. */
  readonly render: (row: Row) => ComponentProps<"div">;
  readonly onPick: (row: Row) => void;
  readonly ref?: Ref<ListHandle>;
}

/** A list box whose rows stay in the worker until they are in sight. The arrow keys pick rows as a click does. */
export function VirtualList<Row extends { readonly index: number }>(props: Props<Row>): ReactNode {
  const { evaluation, label, className, count, rowHeight, ask, inputs, target, render, onPick, ref } = props;
  const list = useRef<HTMLDivElement>(null);
  const { top, height } = useViewport(list);
  const axis = new Axis(count, rowHeight, top, height);
  const { from, to } = axis.stretch;
  const last = useRef<Row[]>(undefined);
  const answer = useAnswer(evaluation, () => ask({ from, to }), [from, to, ...inputs]) ?? last.current;
  useEffect(() => {
    last.current = answer;
  }, [answer]);
  const rows = answer?.filter(({ index }) => index < count) ?? [];
  const prefix = useId();
  /** `isDue` while the keys have moved it to a row that has not arrived yet. */
  const [cursor, setCursor] = useState({ index: -1, isDue: false });
  const ownSelection = useRef<unknown>(undefined);

  function moveTo(index: number, isDue: boolean): void {
    const element = list.current as HTMLDivElement;
    element.scrollTop = new Axis(count, rowHeight, element.scrollTop, element.clientHeight).reveal(index);
    setCursor({ index, isDue });
  }

  function pick(row: Row): void {
    setCursor({ index: row.index, isDue: false });
    onPick(row);
    ownSelection.current = useView.getState().selection ?? undefined;
  }

  useImperativeHandle(ref, () => ({ cursor: cursor.index, pick: (index) => moveTo(index, true) }));

  const follow = useEffectEvent((index: number) => {
    if (ownSelection.current !== useView.getState().selection) moveTo(index, false);
  });
  const isInSight = height > 0;
  useEffect(() => {
    if (target !== undefined && isInSight) follow(target);
  }, [target, isInSight]);

  const current = rows.find(({ index }) => index === cursor.index);
  const pickDue = useEffectEvent(pick);
  useEffect(() => {
    if (cursor.isDue && current) pickDue(current);
  }, [cursor, current]);

  function onKeyDown(event: KeyboardEvent): void {
    const [at, page] = [cursor.index, Math.floor(height / rowHeight)];
    const moves = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - page,
      PageDown: at + page,
      Home: 0,
      End: count,
      Enter: at,
    };
    const next = moves[event.key as keyof typeof moves];
    if (next === undefined || count === 0) return;
    event.preventDefault();
    moveTo(Math.max(0, Math.min(next, count - 1)), true);
  }

  return (
    <div
      ref={list}
      className={`virtual-list ${className}`}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-multiselectable
      aria-busy={answer === undefined}
      aria-activedescendant={current && `${prefix}${current.index}`}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: axis.extent }}>
        {rows.map((row) => {
          const { style, ...attributes } = render(row);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
            <div
              key={row.index}
              id={`${prefix}${row.index}`}
              role="option"
              aria-posinset={row.index + 1}
              aria-setsize={count}
              data-cursor={row === current || undefined}
              style={{ ...style, top: axis.place(row.index), height: rowHeight }}
              onClick={() => pick(row)}
              {...attributes}
            />
          );
        })}
      </div>
    </div>
  );
}
