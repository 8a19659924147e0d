/** Text as a terminal leaves it: without colour codes, and with a carriage return starting its line again. */
export function asOnTerminal(text: string): string {
  const lines = text.replace(/\p{Cc}\[[\d;]*[mK]/gu, (code) => (code[0] === "\x1b" ? "" : code)).split("\n");
  return lines.map((line) => line.split("\r").findLast((part) => part !== "") ?? "").join("\n");
}

/** The two ends of a long text, each of at most so many lines; nothing if the whole is as short. */
export function clip(text: string, lines: number): { head: string; tail: string } | undefined {
  const characters = lines * 200;
  const head = text.slice(0, characters).split("\n", lines).join("\n");
  const tail = text.slice(-characters).split("\n").slice(-lines).join("\n");
  return head.length + tail.length + 1 < text.length ? { head, tail } : undefined;
}
