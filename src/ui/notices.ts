import { create } from "zustand";

export interface Notice {
  /** A notice replaces any earlier one on its topic. */
  readonly topic: string;
  /** Only information goes away by itself. */
  readonly tone: "info" | "warning" | "error";
  readonly message: string;
  readonly action?: { readonly label: string; readonly perform: () => unknown };
}

const INFO_MS = 8000;

export const useNotices = create<{ readonly notices: readonly Notice[] }>(() => ({ notices: [] }));

function remove(isGone: (notice: Notice) => boolean): void {
  const { notices } = useNotices.getState();
  if (notices.some(isGone)) useNotices.setState({ notices: notices.filter((notice) => !isGone(notice)) });
}

export function dismiss(topic: string): void {
  remove((notice) => notice.topic === topic);
}

export function notify(notice: Notice): void {
  dismiss(notice.topic);
  useNotices.setState(({ notices }) => ({ notices: [...notices, notice] }));
  if (notice.tone === "info") setTimeout(() => remove((other) => other === notice), INFO_MS);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    notify({ topic: "failure", tone: "error", message: messageOf(error) });
  }
}
