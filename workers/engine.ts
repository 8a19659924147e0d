import { expose, proxy } from "comlink";
import { Engine } from "#engine/engine.ts";
import { Insight } from "#engine/insight/insight.ts";
import { type Batch, Session } from "#engine/session.ts";
import { Views } from "#engine/views/views.ts";
import { interruptWhen } from "#ir/interrupt.ts";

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
let stopsHeard = 0;
const threads = {
  cores: navigator.hardwareConcurrency,
  start: (): Worker => new Worker(new URL("./kernels.ts", import.meta.url), { type: "module" }),
};
// WebKitGTK has none even on a page that is isolated.
const engine = new Engine({ threads: "SharedArrayBuffer" in self ? threads : undefined });
const session = new Session(engine, pause, (batch) => report(batch));
const insight = new Insight((id) => session.evaluation(id), { pause });

const api = {
  /**
   * Batches go to a port of their own, as they need no answer. Where memory can be shared, the page puts in
   * `urgentStop` the number of a call to `stop` that must not wait for the next pause.
   */
  connect(port: MessagePort, urgentStop?: Int32Array): void {
    report = (batch) => port.postMessage(batch);
    if (urgentStop) interruptWhen(() => Atomics.load(urgentStop, 0) > stopsHeard);
  },
  stop(): Promise<void> {
    stopsHeard += 1;
    return session.stop();
  },
  session: proxy(session),
  views: proxy(new Views((id) => session.evaluation(id), { pause })),
  insight: proxy(insight),
  /** The estimator and the exporters load with the first question to them. */
  async hardware() {
    const { Hardware } = await import("#engine/hardware/hardware.ts");
    return proxy(new Hardware(insight, (id) => session.kernel(id), engine.runtime));
  },
};

export type EngineWorker = typeof api;

expose(api);

// Nearly every program imports these. Fetching them now saves its first run a round trip for each.
void Promise.allSettled([import("#libraries/numpy/numpy.ts"), import("#libraries/pymoose/modules.ts")]);
