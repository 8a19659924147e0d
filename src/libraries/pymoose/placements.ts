import { hostPlacement, type Placement } from "#ir/placement.ts";
import type { Task } from "#ir/task.ts";
import { pyError, typeError, valueError } from "#python/errors.ts";
import { hashString, hashToInt } from "#python/hash.ts";
import { toArray } from "#python/iteration.ts";
import { defineClass, type Functions } from "#python/native.ts";
import { perRun } from "#python/run.ts";
import { repr } from "#python/text.ts";
import { NotImplemented, PyList, PyObject, type PyType, typeName, type Value } from "#python/values.ts";

const PLAYERS = 3;

export class MoosePlacement extends PyObject {
  type = placementType;

  constructor(readonly placement: Placement) {
    super();
  }
}

export const placementState = perRun(() => ({
  /** The `with` blocks that are open, outermost first. */
  stack: [] as MoosePlacement[],
  /** In order of declaration. */
  hosts: new Set<string>(),
}));

export function samePlacement(left: Placement, right: Placement): boolean {
  return (
    left === right ||
    (left.kind === right.kind &&
      left.name === right.name &&
      left.hosts.every((host, i) => host === right.hosts[i]))
  );
}

export function host(name: string): MoosePlacement {
  if (name === "") throw valueError("a host needs a name");
  placementState().hosts.add(name);
  return new MoosePlacement(hostPlacement(name));
}

const placementType: PyType = defineClass<MoosePlacement>("pymoose.Placement", {
  properties: {
    name: ({ placement }) => placement.name,
    players: ({ placement }) => new PyList(placement.hosts.map(host)),
  },
  methods: {
    __enter__: (self) => {
      placementState().stack.push(self);
      return self;
    },
    "__exit__(*details)": () => {
      placementState().stack.pop();
    },
    __eq__: (self, other) =>
      other instanceof MoosePlacement ? samePlacement(self.placement, other.placement) : NotImplemented,
    __hash__: (self) => hashToInt(hashString(self.placement.name)),
    *__repr__(self) {
      return `${self.placement.kind}_placement(${yield* repr(self.placement.name)})`;
    },
  },
});

export function asPlacement(value: Value): MoosePlacement {
  if (value instanceof MoosePlacement) return value;
  throw typeError(`expected a placement, not ${typeName(value)}`, {
    hint: 'Make one with pm.host_placement("name").',
  });
}

/** The placement given, or else that of the innermost `with`. */
export function placementFor(given: Value = null): MoosePlacement {
  const placement = given === null ? placementState().stack.at(-1) : asPlacement(given);
  if (placement) return placement;
  throw pyError("IndexError", "this op has no placement", {
    code: "no-placement",
    message: "This op has no placement: nothing says where it should run.",
    hint: "Put it inside `with alice:` or another placement's block, or pass placement=.",
  });
}

function* group(kind: Placement["kind"], name: string, players: Value): Task<MoosePlacement> {
  const members = (yield* toArray(players)).map((player) => asPlacement(player).placement);
  const hosts = members.map((member) => member.name);
  if (members.some((member) => member.kind !== "host"))
    throw typeError(`the players of a ${kind} placement must be hosts`);
  if (hosts.length !== PLAYERS || new Set(hosts).size !== PLAYERS) {
    throw valueError(
      `a ${kind} placement needs ${PLAYERS} different hosts, but got ${hosts.join(", ") || "none"}`,
    );
  }
  return new MoosePlacement({ kind, name, hosts });
}

export const PLACEMENT_FUNCTIONS: Functions = {
  "host_placement(name: str)": ["One machine. What is computed there, it sees in the clear.", host],
  "replicated_placement(name: str, players)": [
    "Three hosts that compute on secret shares. None of them sees the values.",
    (name: string, players) => group("replicated", name, players),
  ],
  "mirrored_placement(name: str, players)": [
    "Three hosts that each keep a clear copy. Its values are public, and cheap to compute with.",
    (name: string, players) => group("mirrored", name, players),
  ],
  "get_current_placement()": ["The placement of the innermost `with` block.", () => placementFor()],
};
