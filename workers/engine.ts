import { expose, proxy } from "comlink";
import { Engine } from "#engine/engine.ts";
import { Insight } from "#engine/insight/insight.ts";
import { type Batch, Session } from "#engine/session.ts";
import { Views } from "#engine/views/views.ts";

const waiting: (() => void)[] = [];
const channel = new MessageChannel();
channel.port1.onmessage = () => waiting.shift()?.();

/** Lets queued messages in. A timer would do, but nested timers wait 4 ms each. */
function pause(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    channel.port2.postMessage(undefined);
  });
}

let report: (batch: Batch) => void;
const session = new Session(new Engine(), pause, (batch) => report(batch));

const api = {
  /** Batches go to a port of their own, as they need no answer. */
  connect(port: MessagePort): void {
    report = (batch) => port.postMessage(batch);
  },
  session: proxy(session),
  views: proxy(new Views((id) => session.evaluation(id), { pause })),
  insight: proxy(new Insight((id) => session.evaluation(id), { pause })),
};

export type EngineWorker = typeof api;

expose(api);

// Nearly every program imports these. Fetching them now saves its first run a round trip for each.
void Promise.allSettled([import("#libraries/numpy/numpy.ts"), import("#libraries/pymoose/modules.ts")]);
