import { expect, test } from "vitest";
import { finish } from "#ir/task.ts";
import { Memo } from "./memo.ts";

function counting(log: string[], name: string) {
  return function* () {
    try {
      for (const step of [1, 2, 3]) {
        log.push(`${name}${step}`);
        yield;
      }
      return { name };
    } finally {
      log.push(`${name} ended`);
    }
  };
}

test("a task that its run abandons is carried on by the next, and then remembered", () => {
  const [memo, log] = [new Memo(), []];
  const ask = () => memo.get("a", counting(log, "a"), () => 0);
  const abandoned = ask();
  abandoned.next();
  abandoned.return(undefined);
  expect(finish(ask())).toBe(finish(ask()));
  expect(log).toEqual(["a1", "a2", "a3", "a ended"]);
});

test("abandoned tasks are ended, so that they free their memory", () => {
  const [memo, log] = [new Memo(), []];
  for (const name of "abcd") memo.get(name, counting(log, name), () => 0).next();
  expect(log.filter((entry) => entry.endsWith("ended"))).toEqual(["a ended"]);
  memo.settle();
  expect(log.filter((entry) => entry.endsWith("ended"))).toHaveLength(4);
});

test("what does not fit pushes out what was used longest ago", () => {
  const [memo, log] = [new Memo(), []];
  for (const name of "aba") finish(memo.get(name, counting(log, name), () => 2 ** 30));
  expect(log.filter((entry) => entry === "a1")).toHaveLength(2);
});

test("old edits are forgotten, but not what the last whole run needed, however many fail after it", () => {
  const [memo, log] = [new Memo(), []];
  const run = (name: string) => {
    memo.beginRun();
    finish(memo.get(name, counting(log, name), () => 0));
  };
  run("good");
  memo.settle();
  for (let edit = 0; edit < 200; edit++) run(`edit ${edit}, `);
  log.length = 0;
  for (const name of ["good", "edit 190, ", "edit 0, "]) run(name);
  expect(log.filter((entry) => entry.endsWith("ended"))).toEqual(["edit 0,  ended"]);
});

test("a failure is not remembered", () => {
  const memo = new Memo();
  const failing = function* () {
    yield;
    throw new Error("no");
  };
  expect(() => finish(memo.get("a", failing, () => 0))).toThrow("no");
  expect(finish(memo.get("a", counting([], "a"), () => 0))).toEqual({ name: "a" });
});
