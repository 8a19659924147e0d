import { expect, test } from "vitest";
import { finish } from "#ir/task.ts";
import { explore } from "./explore.ts";
import { edited, estimated, kernel } from "./testing/estimates.ts";

const SOURCE = kernel(`
sums = np.empty(16, np.int32)
for i in range(16):
    total = 0
    for j in range(16):
        pragma("HLS unroll factor=2")
        total += a[16 * i + j]
    sums[i] = total
for i in range(16):
    b[i] = sums[i] * n`);

test("the front is what no other point beats, and each point's edits give its figures", async () => {
  const { subject, target, sources, cycles } = await estimated(SOURCE);
  const points = finish(explore(subject, target, sources));
  expect(points[0]).toMatchObject({ label: "as written", cycles, edits: [] });
  const front = points.filter(({ isOnFront }) => isOnFront);
  expect(front.length).toBeGreaterThan(2);
  for (const point of points) {
    const asGood = front.filter((other) => other.cycles <= point.cycles && other.share <= point.share);
    if (point.isOnFront) expect(asGood).toEqual([point]);
    else expect(asGood).not.toEqual([]);
  }
  for (const { edits, cycles, area } of [...front, ...points.filter((_, at) => at % 10 === 0)])
    expect(await estimated(edited(SOURCE, edits))).toMatchObject({ cycles, area });
});
