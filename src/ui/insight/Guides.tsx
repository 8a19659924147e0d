// What each tab says in place of the details while nothing is selected.
import type { ReactNode } from "react";

export function RunGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>The run, step by step.</b> Time flows downwards: in each round the hosts work alone, then send. A
        secret is kept as a masked value <i>m</i> and two random masks <i>a</i> and <i>b</i>. Each host lacks
        one of them, and without it the others are just noise. Click a line of code to see its shares, or
        press Play to watch them being made. In the timeline, ← and → step, Space plays, and a click on a line
        number in the editor sets a breakpoint.
      </p>
    </div>
  );
}

export function CostGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>What the network carries.</b> A round is a wait for messages, so distance makes rounds dear. Set-up
        needs no data and could be sent beforehand; the rest is online. Sharing an operand or revealing it is
        charged to the op that needs it. Lines can share a round, so theirs may add up to more than the total.
        Pin this version and edit to see what changes.
      </p>
    </div>
  );
}

export function PrivacyGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>Who learns what.</b> Every message was checked to be a key, hidden under a fresh mask that its
        receiver does not know, or something that the program discloses. This assumes that hosts follow the
        protocol. Shapes and widths are public, an output can itself give inputs away, and its last place can
        tell a little about the operands.
      </p>
    </div>
  );
}

export function TextGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>The graph after each pass.</b> A line is one op: its number, its operands, its type and where it
        runs. The diff matches ops by what they are, so renumbering is no change, and a primed number is one
        that only the pass before had. Click a line to find it in the source and in every other view.
      </p>
    </div>
  );
}
