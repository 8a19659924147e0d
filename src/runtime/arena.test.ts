import { expect, test } from "vitest";
import { LimitError } from "#ir/diagnostic.ts";
import { Arena } from "./arena.ts";
import { forRandom } from "./testing/arrays.ts";

test("blocks are aligned and never overlap, and keep their bytes as the memory grows", () =>
  forRandom(5, (source) => {
    const arena = new Arena();
    const live: { address: number; bytes: number; mark: number }[] = [];
    for (let step = 0; step < 2000; step++) {
      if (live.length > 0 && source.below(5) < 2) {
        const [{ address, bytes, mark }] = live.splice(source.below(live.length), 1);
        const view = arena.view(address, bytes);
        if (bytes > 0) expect([view[0], view[bytes - 1]]).toEqual([mark, mark]);
        arena.free(address, bytes);
      } else {
        const bytes = source.below(source.pick([40, 20_000, 500_000]));
        const address = arena.allocate(bytes);
        arena.view(address, bytes).fill(step);
        live.push({ address, bytes, mark: step % 256 });
      }
    }
    live.sort((a, b) => a.address - b.address);
    for (const [position, { address, bytes }] of live.entries()) {
      expect(address % 16).toBe(0);
      expect(address + bytes).toBeLessThanOrEqual(live[position + 1]?.address ?? Infinity);
    }
  }));

test("freed blocks are reused, and large neighbours merge", () => {
  const arena = new Arena();
  const small = arena.allocate(100);
  const large = [0, 1, 2, 3].map(() => arena.allocate(1e6));
  arena.free(small, 100);
  for (const position of [0, 2, 1]) arena.free(large[position], 1e6);
  expect(arena.allocate(97)).toBe(small);
  expect(arena.allocate(3e6)).toBe(large[0]);
});

test("refuses a block past its limit, and still works", () => {
  const arena = new Arena();
  expect(() => arena.allocate(8e12)).toThrow(
    new LimitError("A tensor of 8,000 GB is past the limit of 2.1 GB for one."),
  );
  const blocks = [0, 1].map(() => arena.allocate(1.9e9));
  expect(() => arena.allocate(1e9)).toThrow(
    new LimitError("The tensors in use need more than 4 GB of memory."),
  );
  arena.free(blocks[0], 1.9e9);
  expect(arena.allocate(1e9)).toBe(blocks[0]);
});

test("gives memory back only once nothing is allocated", () => {
  const arena = new Arena();
  const initial = arena.memory.buffer.byteLength;
  const kept = arena.write(Uint8Array.of(7));
  arena.free(arena.allocate(2e8), 2e8);
  arena.trim();
  expect([...arena.view(kept, 1)]).toEqual([7]);
  arena.free(kept, 1);
  arena.trim();
  expect(arena.memory.buffer.byteLength).toBe(initial);
});
