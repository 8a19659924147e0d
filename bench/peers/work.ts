// What is run side by side, and the goals for it.

export interface Work {
  /** Its name in programs.py. */
  readonly program: "train" | "dot" | "sigmoid" | "less" | "div";
  readonly size: number;
}

export interface Run {
  readonly ms: number;
  /** Evenly spaced elements of the result. */
  readonly answer: readonly number[];
}

/** The runs that finished or, if none did, the cap that was passed. */
export type Runs<Each extends Run = Run> = readonly Each[] | string;

export interface Peer {
  /** With its version. */
  readonly name: string;
  run(work: Work): Promise<Runs>;
}

const sized = (program: Work["program"], ...sizes: number[]): Work[] =>
  sizes.map((size) => ({ program, size }));
const elementwise = (size: number): Work[] =>
  (["sigmoid", "less", "div"] as const).map((program) => ({ program, size }));

export const TRAINING = sized("train", 10, 100);
export const FULL_SIZE = [...TRAINING, ...sized("dot", 100, 500, 1000), ...elementwise(100_000)];
/** MPyC would take hours over the others. */
export const SMALL = [...sized("train", 1), ...sized("dot", 100), ...elementwise(300)];

export function title({ program, size }: Work): string {
  if (program === "train") return `Logistic regression, ${size} ${size === 1 ? "batch" : "batches"}`;
  const count = size.toLocaleString("en");
  return program === "dot" ? `\`dot\`, ${size} × ${size}` : `\`${program}\`, ${count} elements`;
}

/** A script of this folder, and its arguments for this work. */
export function script(system: string, { program, size }: Work): [path: string, ...args: string[]] {
  return [`bench/peers/on_${system}.py`, program, String(size)];
}

export function best(runs: readonly { readonly ms: number }[]): number {
  return Math.min(...runs.map(({ ms }) => ms));
}
