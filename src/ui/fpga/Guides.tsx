// What the FPGA tabs and a kernel's Text tab say in place of the details.
import type { ReactNode } from "react";

export function HostsGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>Each host on a board of its own.</b> Its ops share a few engines, which are built from the ops' own
        loops and run one op at a time. More lanes split an op's elements between copies of an engine, and the
        busiest engines get them first. To count these cycles in the predicted time, choose Time in the Run
        tab.
      </p>
    </div>
  );
}

export function KernelGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>The kernel, scheduled as an HLS tool would.</b> A pipelined loop starts an iteration every II
        cycles. What keeps II above 1 is a value that one iteration needs from the last, or a memory with too
        few ports. Click a loop, a part or a bar to find it in the source. Explore tries pragmas for you.
      </p>
    </div>
  );
}

export function KernelTextGuide(): ReactNode {
  return (
    <div className="guide">
      <p>
        <b>The kernel as it is exported.</b> Every call is inlined, and fixed point has become integers. The
        number beside a line is the line of Python that it came from: click to go there. A download adds a
        test bench, whose arrays are made up unless you ask for your own.
      </p>
    </div>
  );
}
