import type { ReactNode } from "react";
import { useEvaluation } from "./view-store.ts";

export function Inspector(): ReactNode {
  return <section aria-label="Inspector">{useEvaluation()?.name}</section>;
}
