import { describe, expect, test } from "vitest";
import { fixed, int, uint, uint64 } from "#ir/dtype.ts";
import { add, addN, mul, relu, sub } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { send } from "#ir/ops/messages.ts";
import { random } from "#ir/ops/random.ts";
import { identity } from "#ir/ops/rearrange.ts";
import { shapeOf } from "#ir/ops/sources.ts";
import { finish } from "#ir/task.ts";
import { alice, bob, carole, dave, integerTensor, mirror, Sketch } from "#pipeline/testing/sketch.ts";
import { checkPrivacy } from "./privacy.ts";
import { edit, nodesOf, PLANTED } from "./testing/faults.ts";
import { type Column, distribution, randomBits, viewOf } from "./testing/views.ts";

const TRIALS = 4096;
const TINY = fixed(2, 1);

/** A product, a relu and a square of two outsiders' inputs, revealed to the outsider. Bob is an evaluator. */
function tinyProgram(x: number, y: number) {
  const s = new Sketch();
  const [left, right] = [x, y].map((value) =>
    s.op(identity, [s.input(dave, Array(TRIALS).fill(value), TINY)]),
  );
  const product = s.op(relu, [s.op(mul, [left, right])]);
  s.output(s.op(add, [product, s.op(mul, [left, left])]), dave);
  s.output(s.op(mul, [product, right]), dave);
  const { physical, privacy } = s.price().compiled;
  const toBob = [...privacy.pads]
    .map(([message, pad]) => ({ message, pad, ...physical.match(message, send) }))
    .filter(
      ({ to, purpose, bits, message }) =>
        to === "bob" && purpose === "masked" && bits > 2 && physical.placement(message).name === "alice",
    );
  return { s, physical, privacy, early: toBob[0], late: toBob[1] };
}

/** How many of a view's bits are affine functions of the others, over GF(2). */
function missingRank(columns: readonly Column[]): number {
  const pivots = new Map<number, bigint>([[TRIALS, (1n << BigInt(TRIALS)) - 1n]]);
  let missing = 0;
  for (const { bits, values } of columns.filter(({ isDerived }) => !isDerived)) {
    for (let bit = 0; bit < bits; bit++) {
      let vector = BigInt(`0b${values.map((value) => (value >> bit) & 1).join("")}`);
      while (vector !== 0n && pivots.has(vector.toString(2).length))
        vector ^= pivots.get(vector.toString(2).length);
      if (vector === 0n) missing++;
      else pivots.set(vector.toString(2).length, vector);
    }
  }
  return missing;
}

/** The largest two-sample chi-square over the low bits of every pair of values, in standard deviations. */
function worstPair(first: readonly Column[], second: readonly Column[]): number {
  let worst = 0;
  for (let i = 0; i < first.length; i++) {
    for (let j = 0; j < i; j++) {
      const [a, b] = [first, second].map((view) => {
        const counts = new Float64Array(64);
        for (let trial = 0; trial < TRIALS; trial++)
          counts[(view[i].values[trial] & 7) * 8 + (view[j].values[trial] & 7)]++;
        return counts;
      });
      const cells = [...a.keys()].filter((cell) => a[cell] + b[cell] > 0);
      const chiSquare = cells.reduce((sum, cell) => sum + (a[cell] - b[cell]) ** 2 / (a[cell] + b[cell]), 0);
      // Wilson and Hilferty's cube root makes it close to normal.
      const [freedom, spread] = [cells.length - 1, 2 / (9 * (cells.length - 1))];
      if (freedom > 0)
        worst = Math.max(worst, (Math.cbrt(chiSquare / freedom) - 1 + spread) / Math.sqrt(spread));
    }
  }
  return worst;
}

/** One chance in a thousand of a false alarm, over the few thousand pairs of a view. */
const BONFERRONI = 5.1;

function looksUniform(plant = (graph, _early, _late) => graph): boolean {
  const views = [
    [0, 0],
    [-3.5, 3.5],
    [1.5, 1.5],
  ].map(([x, y], setting) => {
    const { s, physical, early, late } = tinyProgram(x, y);
    return viewOf(plant(physical, early, late), s.inputs, "bob", TRIALS, { seed: `${setting}` });
  });
  return views.every((view) => missingRank(view) === 0 && worstPair(views[0], view) < BONFERRONI);
}

describe("our own lowering", () => {
  test("is proved private, with a pad for every message that is not a key or a reveal", () => {
    const { physical, privacy } = tinyProgram(1, 1);
    const masked = nodesOf(physical).filter((node) =>
      ["masked", "dealt"].includes(physical.match(node, send)?.purpose),
    );
    expect(privacy.proved).toBe(true);
    expect([...privacy.pads.keys()].sort()).toEqual(masked.sort());
  });

  test("gives an evaluator a view that is uniform whatever the secrets are", () => {
    expect(looksUniform()).toBe(true);
  });

  test.each(["alice", "bob", "carole"])(
    "gives %s exactly the same views of a 2-bit product for all inputs",
    (host) => {
      const views = [0n, 1n, 2n, 3n].flatMap((x) =>
        [0n, 3n].map((y) => {
          const build = (trials) => {
            const s = new Sketch();
            const [left, right] = [x, y].map((value) =>
              s.tensor(host === "alice" ? bob : alice, integerTensor(int(2), Array(trials).fill(value))),
            );
            s.output(s.op(mul, [left, right]), dave);
            return { physical: s.price().compiled.physical, inputs: s.inputs };
          };
          const trials = 2 ** randomBits(build(1).physical);
          const { physical, inputs } = build(trials);
          return distribution(viewOf(physical, inputs, host, trials, { enumerates: true }));
        }),
      );
      for (const view of views)
        expect([...view].every(([seen, count]) => views[0].get(seen) === count)).toBe(true);
    },
  );
});

describe.each(Object.entries(PLANTED))("%s", (_, plant) => {
  test("fails the static check", () => {
    const { s, physical, early, late } = tinyProgram(1, 1);
    const { proved, findings } = finish(checkPrivacy(s.graph, plant(physical, early, late)));
    expect(proved).toBe(false);
    expect(findings[0].message).toMatch(/^A message from \w+ to bob .*may leak a secret: /);
  });

  test("fails the statistical check", () => {
    expect(looksUniform(plant)).toBe(false);
  });
});

test.each([
  ["in more bits than the value has", ({ bits }) => ({ bits: bits + 1 })],
  ["under the name of a clear move", () => ({ purpose: "clear" })],
])("a reveal %s fails the static check", (_, change) => {
  const s = new Sketch();
  s.output(s.op(add, [s.input(alice, [1]), s.input(bob, [2])]), alice);
  s.output(s.op(sub, [s.input(alice, [1]), s.input(bob, [2])]), bob);
  s.output(s.op(mul, [s.input(alice, [1]), s.input(bob, [2])]), carole);
  const { physical } = s.price().compiled;
  const faulty = edit(physical, (node, operands, into) => {
    const sent = physical.match(node, send);
    return sent?.purpose === "reveal"
      ? into.add(send, { ...sent, ...change(sent) }, operands, physical.site(node))
      : undefined;
  });
  expect(finish(checkPrivacy(s.graph, faulty)).proved).toBe(false);
});

describe("what a product's last place tells its receiver", () => {
  /** Bits of information about x in 0..3 in a host's whole view of x / 4, rounded to a whole number. */
  function leak(receiver): number {
    const whole = fixed(2, 0);
    const build = (x, trials) => {
      const s = new Sketch();
      const owner = receiver === alice ? bob : alice;
      const quarter = s.op(mul, [
        s.input(owner, Array(trials).fill(x), whole),
        s.constant([0.25], whole, []),
      ]);
      // Revealing to all three keeps carole the dealer, whoever is being watched.
      for (const host of [alice, bob, carole]) s.output(quarter, host);
      return { physical: s.price().compiled.physical, inputs: s.inputs };
    };
    const trials = 2 ** randomBits(build(0, 1).physical);
    const views = [0, 1, 2, 3].map((x) => {
      const { physical, inputs } = build(x, trials);
      return distribution(viewOf(physical, inputs, receiver.name, trials, { enumerates: true }));
    });
    const overall = (view) => views.reduce((total, counts) => total + (counts.get(view) ?? 0), 0) / 4;
    return views
      .flatMap((counts) => [...counts])
      .reduce((bits, [view, count]) => bits + (count / trials / 4) * Math.log2(count / overall(view)), 0);
  }

  const entropy = (p) => (p === 0 ? 0 : -p * Math.log2(p) - (1 - p) * Math.log2(1 - p));
  const givenThreshold = [0, 0.25, 0.5, 0.75].map(entropy).reduce((a, b) => a + b) / 4;

  test("the dealer learns only what ideal random rounding would tell", () => {
    expect(leak(carole)).toBeCloseTo(entropy(3 / 8) - givenThreshold, 9);
  });

  test.each([alice, bob])(
    "the evaluator $name learns how the dropped bits compare with a threshold",
    (receiver) => {
      expect(leak(receiver)).toBeCloseTo(givenThreshold, 9);
    },
  );
});

describe("what each host learns", () => {
  test("lists its inputs, and whose inputs each reveal depends on", () => {
    const s = new Sketch();
    const [x, y] = [s.input(alice, [1]), s.input(bob, [2])];
    const [product, square] = [s.op(mul, [x, y]), s.op(mul, [y, s.constant([1.5])])];
    s.output(product, dave);
    s.output(square, alice);
    const { disclosures, inputs, constants } = s.price().compiled.privacy;
    expect(disclosures.get("dave")).toMatchObject([
      { how: "reveal", value: product, dependsOn: ["alice", "bob"] },
    ]);
    expect(disclosures.get("alice")).toMatchObject([{ how: "reveal", value: square, dependsOn: ["bob"] }]);
    expect(disclosures.get("bob")).toBeUndefined();
    expect([...inputs.keys()]).toEqual(["alice", "bob"]);
    expect(constants).toHaveLength(1);
  });

  test("lists a reveal that needs no message", () => {
    const s = new Sketch();
    s.output(s.op(identity, [s.input(alice, [1])]), alice);
    expect(s.price().compiled.privacy.disclosures.get("alice")).toMatchObject([
      { how: "reveal", dependsOn: ["alice"] },
    ]);
  });

  test("warns of plaintext that an op's placement moves, but not of what is mirrored on purpose", () => {
    const warningsWith = (placement) => {
      const s = new Sketch();
      s.output(s.op(add, [s.input(alice, [1]), s.input(bob, [2])], {}, placement), bob);
      return s.price().warnings.map(({ message }) => message);
    };
    expect(warningsWith(bob)).toEqual([
      "alice's value goes to bob in the clear, because this op is placed on bob.",
    ]);
    expect(warningsWith(mirror)).toEqual([]);
  });
});

describe("a protocol written from host ops", () => {
  /** Alice splits x between bob and carole, who each return their part plus a number of their own. */
  function warningsOf({ maskType = uint64, alsoTells = false }) {
    const s = new Sketch();
    const [x, y] = [alice, bob].map((owner) => s.tensor(owner, integerTensor(uint64, [5n])));
    const drawn = s.op(random, [s.op(shapeOf, [x], {}, alice)], { dtype: maskType }, alice);
    const mask = s.op(cast, [drawn], { dtype: uint64 }, alice);
    const atBob = s.op(add, [s.op(sub, [x, mask], {}, alice), y], {}, bob);
    const total = s.output(s.op(addN, [atBob, mask], {}, carole), carole);
    if (alsoTells) s.output(s.op(mul, [mask, y], {}, bob), bob);
    const run = s.run();
    expect(run.values(total)).toEqual([10n]);
    return run.warnings.map(({ message }) => message);
  }

  test("passes when each message is masked or completes the result", () => {
    expect(warningsOf({})).toEqual([]);
  });

  test("is warned of a short mask", () => {
    expect(warningsOf({ maskType: uint(32) })[0]).toMatch(/^bob can learn from the value that alice sends/);
  });

  test("is warned of a mask that its receiver gets too", () => {
    expect(warningsOf({ alsoTells: true })[0]).toMatch(
      /^bob can learn .* its mask is used in something else/,
    );
  });
});
