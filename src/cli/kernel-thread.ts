import { parentPort } from "node:worker_threads";
import { helper } from "#runtime/threads/helper.ts";

parentPort?.on("message", helper());
