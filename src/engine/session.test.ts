import { setImmediate } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { Engine } from "./engine.ts";
import { type Batch, Session } from "./session.ts";

const COMPUTATION = `import pymoose as pm
alice = pm.host_placement("alice")
@pm.computation
def double(x: pm.Argument(alice, dtype=pm.float64, shape=(2,))):
    with alice:
        return pm.add(x, x)
`;

function start() {
  const batches: Batch[] = [];
  const session = new Session(
    new Engine(),
    () => setImmediate(),
    (batch) => batches.push(batch),
  );
  const eventsOf = (run: number) =>
    batches.filter((batch) => batch.run === run).flatMap((batch) => batch.events);
  return {
    session,
    batches,
    eventsOf,
    run: (run: number, source: string, keep: number[] = []) =>
      session.run({ run, cells: [{ id: "c1", kind: "code", source }], seed: 0, keep }),
    printed: (run: number) =>
      eventsOf(run)
        .map((event) => (event.kind === "print" ? event.text : ""))
        .join(""),
  };
}

it("reports on a runaway loop in batches, and replaces it with the last of the edits that follow", async () => {
  const { run, batches, printed } = start();
  const runaway = run(1, "for i in range(1000): print(i)\nwhile True: pass");
  await vi.waitUntil(() => printed(1).endsWith("999\n"), { timeout: 30_000 });
  await Promise.all([runaway, run(2, "print('skipped')"), run(3, "print('last')")]);
  expect([printed(2), printed(3)]).toEqual(["", "last\n"]);
  expect(batches.filter(({ end }) => end).map((batch) => batch.run)).toEqual([3]);
  expect(batches.flatMap(({ events }) => events).length).toBeLessThan(100);
});

it("keeps an evaluation for as long as the page says that it shows it", async () => {
  const { session, run, eventsOf } = start();
  await run(1, COMPUTATION);
  const [id] = eventsOf(1).flatMap((event) => (event.kind === "evaluation" ? [event.summary.id] : []));
  await run(2, "1 +", [id]);
  expect(session.evaluation(id).traced.name).toBe("double");
  await run(3, "1 + 1");
  expect(() => session.evaluation(id)).toThrow("no longer on screen");
});

it("gives programs the document's files, of which unchanged ones need not be sent again", async () => {
  const { session, run, printed } = start();
  session.setFiles(["kept.py", "gone.py"].map((name) => ({ name, bytes: Buffer.from("x = 7") })));
  session.setFiles([{ name: "kept.py" }, { name: "new.txt", bytes: Buffer.from("text") }]);
  await run(
    1,
    "%pip install a\nimport kept\nprint(kept.x, open('new.txt').read())\ntry: import gone\nexcept ImportError: print('gone')",
  );
  expect(printed(1)).toBe("7 text\ngone\n");
});
