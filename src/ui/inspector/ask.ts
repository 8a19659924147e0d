import { type DependencyList, useEffect, useState } from "react";
import type { EvaluationId } from "#engine/results.ts";
import { messageOf, notify } from "#ui/notices.ts";
import { shownEvaluation, shownKernel } from "./view-store.ts";

/** A question about an evaluation fails once another has replaced it. Any other failure is worth telling. */
export function reportUnlessReplaced(id: EvaluationId, error: unknown): void {
  if (
    (shownKernel() ?? shownEvaluation())?.id !== id ||
    (error instanceof Error && error.name === "AbortError")
  )
    return;
  notify({ topic: "inspector", tone: "error", message: `This view failed: ${messageOf(error)}` });
}

/** The worker's latest answer to a question, which is asked again when `inputs` change. The old one stays meanwhile. */
export function useAnswer<Answer>(
  id: EvaluationId,
  ask: () => Promise<Answer | undefined> | undefined,
  inputs: DependencyList,
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `ask` reads.
  useEffect(() => {
    let isWanted = true;
    Promise.resolve(ask()).then(
      (next) => isWanted && setAnswer(next),
      (error: unknown) => reportUnlessReplaced(id, error),
    );
    return () => {
      isWanted = false;
    };
  }, [id, ...inputs]);
  return answer;
}
