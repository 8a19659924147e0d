// SecretFlow SPU and MPyC, whose scripts time themselves.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { pythonWith } from "../interpreters.ts";
import { capped, type Transcript } from "./capped.ts";
import { type Peer, type Runs, script, type Work } from "./work.ts";

const LOOPBACK = "127.0.0.1";

function runsOf({ lines, overran }: Transcript): Runs {
  const runs = lines.filter(({ text }) => text.startsWith("{")).map(({ text }) => JSON.parse(text));
  return runs.length > 0 ? runs : (overran as string);
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export function findSpu(): Peer | undefined {
  const found = pythonWith("spu");
  if (!found) return undefined;
  const run = async (work: Work): Promise<Runs> =>
    runsOf(await capped(found.python, "-B", ...script("spu", work)));
  return { name: `SPU ${found.version}`, run };
}

export function findMpyc(): Peer | undefined {
  const found = pythonWith("mpyc");
  if (!found) return undefined;
  const run = async (work: Work): Promise<Runs> => {
    const parties = (await freePorts(3)).map((port) => `-P${LOOPBACK}:${port}`);
    const transcripts = parties.map((_, index) =>
      capped(found.python, "-B", ...script("mpyc", work), ...parties, `-I${index}`, "--no-log"),
    );
    return runsOf((await Promise.all(transcripts))[0]);
  };
  return { name: `MPyC ${found.version}`, run };
}
