// Which calls stay modules of their own, rather than being inlined.
import type { Inlined, Statement } from "#ir/loops/kernel.ts";
import { walk } from "#ir/loops/walk.ts";
import type { Habits } from "../costs/table.ts";
import { isLoop } from "./source.ts";

/** Those with INLINE OFF and, for some tools, those of a function that has a loop and several callers. */
export function modulesIn(body: readonly Statement[], { keepsSharedFunctions }: Habits): Set<Inlined> {
  const [calls, looping] = [new Set<Inlined>(), new Set<Inlined>()];
  for (const statement of body)
    walk(statement, (part) => {
      const within = "within" in part ? part.within : undefined;
      for (let call = within; call; call = call.caller) {
        calls.add(call);
        if (isLoop(part)) looping.add(call);
      }
    });
  const counts = new Map<string, number>();
  for (const { name } of looping) counts.set(name, (counts.get(name) ?? 0) + 1);
  const isKept = (call: Inlined): boolean =>
    call.pragmas.findLast((pragma) => pragma.kind === "inline")?.off ??
    (keepsSharedFunctions === true && looping.has(call) && counts.get(call.name) !== 1);
  return new Set([...calls].filter(isKept));
}

/** The innermost of them around a call. */
export function moduleOf(within: Inlined | undefined, modules: ReadonlySet<Inlined>): Inlined | undefined {
  let call = within;
  while (call && !modules.has(call)) call = call.caller;
  return call;
}
