import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { PAGE_HEADERS } from "./policy.ts";
import { attempt, DEFAULT_PORT, refusal } from "./usage.ts";

export async function serve({
  port = DEFAULT_PORT,
  open = false,
}: {
  port?: number;
  open?: boolean;
}): Promise<void> {
  const page = fileURLToPath(new URL(/* @vite-ignore */ "../page", import.meta.url));
  const sendFile = attempt(`read the built page in ${page}`, () => sirv(page, { etag: true, maxAge: 0 }));
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    sendFile(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw refusal(`listen on port ${port} (choose another with --port)`, error);
  });
  const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
  process.stdout.write(`${url}\n`);
  if (open) await (await import("open")).default(url);
}
