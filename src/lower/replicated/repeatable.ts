// A loop in the user's program asks for the same protocol again and again. Copying its ops is far quicker than running it.
import { isConcrete } from "#ir/shape.ts";
import { Trie } from "#ir/trie.ts";
import type { Stretch } from "../symbolic/tape.ts";
import { Value } from "../symbolic/value.ts";
import { Masked } from "./masked.ts";
import type { Trio } from "./trio.ts";

type Setting = string | number | object;

/** It may read the parts and the mask of x, but no form of it. Its settings must be told apart by their JSON. */
type Protocol<Settings extends readonly Setting[]> = (x: Masked, ...settings: Settings) => Masked;

interface Recording extends Stretch {
  readonly result: Masked;
  /** Those that it leaves in its scope. */
  readonly steps: readonly (readonly [name: string, count: number])[];
}

/** The same protocol, but run only once for each kind of call. Later calls copy its ops, with masks of their own. */
export function repeatable<Settings extends readonly Setting[]>(
  protocol: Protocol<Settings>,
): Protocol<Settings> {
  const recordings = new WeakMap<Trio, Trie<Recording>>();
  return (x, ...settings) => {
    // A size that depends on data travels only the first time that a host needs it.
    if (!isConcrete(x.shape)) return protocol(x, ...settings);

    const { trio } = x;
    const { program } = trio;
    const { tape, scope } = program;
    const parts = [x.m, x.a, x.b, x.mask];
    const inputs = parts.flatMap(({ nodes }) => nodes);
    const kindOfCall = [
      scope.step,
      JSON.stringify([settings, [...(scope.children ?? [])]]),
      x.width,
      ...parts.flatMap(({ type, uniform, hosts = [] }) => [type, uniform, ...hosts]),
      ...inputs.map((node) => inputs.indexOf(node)),
    ];
    const all = recordings.get(trio) ?? new Trie();
    recordings.set(trio, all);
    const entry = kindOfCall.reduce((branch: Trie<Recording>, key) => branch.at(key), all);

    if (!entry.value) {
      const from = tape.mark();
      const result = protocol(x, ...settings);
      entry.value = { from, to: tape.mark(), inputs, result, steps: [...(scope.children ?? [])] };
      return result;
    }
    const { result, steps } = entry.value;
    const imageOf = tape.replay(entry.value, inputs, scope.origin);
    const again = (part: Value): Value =>
      part.hosts ? Value.held(program, part.hosts, part.nodes.map(imageOf)) : part;
    scope.children = new Map(steps);
    return new Masked(trio, [again(result.m), again(result.a), again(result.b)], result.width);
  };
}
