import "./guide.css";
import type { ReactNode } from "react";

export function LogicalGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>What you wrote.</b> Each host has a lane, and values flow downwards. An op in a band runs on
        several hosts at once. Click an op for its line and its cost; the Physical tab shows how the hosts
        carry it out.
      </p>
      <ul aria-label="Legend">
        <Key stroke="clear">clear: one host knows it</Key>
        <Key stroke="public">public: nothing to hide</Key>
        <Key stroke="secret">secret: in shares, and no host knows it</Key>
      </ul>
    </div>
  );
}

export function PhysicalGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>What each host does.</b> A value leaves its lane only as a message, and messages with the same
        round number travel together. Click one to learn what hides it, or double-click an op to unfold its
        steps.
      </p>
      <ul aria-label="Legend">
        <Key stroke="clear">clear</Key>
        <Key stroke="public">public</Key>
        <Key stroke="secret">share or mask</Key>
        <Key stroke="key">key</Key>
        <Key stroke="message">message</Key>
        <Key stroke="set-up">set-up message, which needs no data</Key>
      </ul>
    </div>
  );
}

interface KeyProps {
  readonly stroke: "clear" | "public" | "secret" | "key" | "message" | "set-up";
  readonly children: string;
}

function Key({ stroke, children }: KeyProps): ReactNode {
  return (
    <li>
      <svg className={`guide-${stroke}`} width={28} height={10} aria-hidden>
        <path d={stroke === "secret" ? "M1 3.9H27M1 6.1H27" : "M1 5H27"} />
        {(stroke === "message" || stroke === "set-up") && <path d="M28 5l-8-4v8Z" className="guide-head" />}
      </svg>
      {children}
    </li>
  );
}
