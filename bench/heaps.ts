// The memory that a tab holds after collection, as the DevTools protocol gives it.
import type { CDPSession, Page } from "@playwright/test";

interface Usage {
  readonly usedSize: number;
  readonly embedderHeapUsedSize: number;
  readonly backingStorageSize: number;
}

type Method = "HeapProfiler.collectGarbage" | "Runtime.getHeapUsage";

/** Objects, DOM nodes and buffers. Finalisers free more for a second collection. */
async function held(send: (method: Method) => Promise<unknown>): Promise<number> {
  await send("HeapProfiler.collectGarbage");
  await send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = (await send(
    "Runtime.getHeapUsage",
  )) as Usage;
  return usedSize + embedderHeapUsedSize + backingStorageSize;
}

/** Playwright has no session for a worker, so its messages go through the page's. */
async function heldByWorker(session: CDPSession, targetId: string): Promise<number> {
  const { sessionId } = await session.send("Target.attachToTarget", { targetId, flatten: false });
  let answer: (result: unknown) => void;
  session.on("Target.receivedMessageFromTarget", (event) => {
    const { id, result } = JSON.parse(event.message);
    if (event.sessionId === sessionId && id) answer(result);
  });
  const bytes = await held(
    (method) =>
      new Promise((resolve, reject) => {
        answer = resolve;
        const message = JSON.stringify({ id: 1, method });
        session.send("Target.sendMessageToTarget", { sessionId, message }).catch(reject);
      }),
  );
  await session.send("Target.detachFromTarget", { sessionId });
  return bytes;
}

export async function heldBytes(page: Page): Promise<{ page: number; workers: number }> {
  const session = await page.context().newCDPSession(page);
  const { targetInfos } = await session.send("Target.getTargets");
  const bytes = { page: await held((method) => session.send(method)), workers: 0 };
  // The kernels' threads sleep, and would not answer. They hold only the engine's memory.
  for (const { type, url, targetId } of targetInfos)
    if (type === "worker" && !url.includes("/kernels-"))
      bytes.workers += await heldByWorker(session, targetId);
  await session.detach();
  return bytes;
}
