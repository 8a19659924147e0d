// Placemat beside each peer that is installed: the same programs and inputs, with the answers compared.
import { spawnSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { inScratchFolder } from "../command.ts";
import { comparison, duration, type Figures, judge, type Table } from "../row.ts";
import { compileOnMoose, runOnMoose } from "./moose.ts";
import { clearAnswer, compileTimes, type OwnRun, runCommand, runInPage } from "./placemat.ts";
import { findMpyc, findSpu } from "./python-peers.ts";
import { best, FULL_SIZE, type Peer, type Run, SMALL, TRAINING, title, type Work } from "./work.ts";

/** Of the largest element. Moose's division, and so its sigmoid, is off by about 1% at this precision. */
const PEER_TOLERANCE = 0.05;
const OWN_TOLERANCE = 1e-8;

const COMPILE_GOALS = { speedUp: 20, ms: 1000 };

interface Own {
  readonly work: Work;
  readonly expected: readonly number[];
  readonly runs: readonly OwnRun[];
}

/** The largest gap from the clear answer, as a share of its largest element. */
function checkedError(
  system: string,
  { work, expected }: Own,
  runs: readonly Run[],
  tolerance: number,
): string {
  const gaps = runs.flatMap(({ answer }) => expected.map((value, index) => Math.abs(answer[index] - value)));
  const error = Math.max(...gaps) / Math.max(...expected.map(Math.abs));
  if (!(error <= tolerance)) throw new Error(`${title(work)}: the answer of ${system} is off by ${error}.`);
  return error === 0 ? "0" : error.toExponential(0);
}

function simulation(runs: readonly OwnRun[]): number {
  return Math.min(...runs.map((run) => run.simulation));
}

function measureOwn(work: Work): Own {
  return { work, expected: clearAnswer(work), runs: runCommand(work) };
}

async function ownTable(owns: readonly Own[], page: Page, url: string): Promise<Table> {
  const body: string[][] = [];
  for (const own of owns) {
    const inPage = await runInPage(page, url, own.work);
    const times = [simulation(own.runs), best(own.runs), own.runs[0].ms, simulation(inPage), inPage[0].ms];
    const error = checkedError("Placemat", own, [...own.runs, ...inPage], OWN_TOLERANCE);
    body.push([title(own.work), ...times.map(duration), error]);
  }
  await page.goto("about:blank");
  return {
    caption: `**Placemat**, through the command and in Chromium ${page.context().browser()?.version().split(".")[0]}.`,
    head: [
      "Work",
      "Simulation",
      "Whole call",
      "First call",
      "Simulation in a tab",
      "First call in a tab",
      "Error",
    ],
    body,
  };
}

async function peerTable(peer: Peer, owns: readonly Own[], goalOf?: (work: Work) => number): Promise<Table> {
  const body: string[][] = [];
  for (const own of owns) {
    const [ms, runs] = [simulation(own.runs), await peer.run(own.work)];
    const speedUp = goalOf?.(own.work);
    const lead = [title(own.work), duration(ms)];
    if (typeof runs === "string") {
      body.push([...lead, runs, "", "", "", ""]);
      continue;
    }
    const baseline = { name: peer.name, ms: best(runs) };
    body.push([
      ...lead,
      duration(baseline.ms),
      comparison(baseline.ms / ms),
      speedUp ? judge({ ms, baseline, goal: { speedUp } }) : "",
      comparison(baseline.ms / best(own.runs)),
      checkedError(peer.name, own, runs, PEER_TOLERANCE),
    ]);
  }
  return {
    caption: `**Running, beside ${peer.name}.**`,
    head: ["Work", "Simulation", peer.name, "The simulation is", "Goal", "The whole call is", "Its error"],
    body,
  };
}

async function compileTable(elk?: (work: Work) => Promise<number | string>): Promise<Table> {
  const body: string[][] = [];
  for (const work of TRAINING) {
    const [own, theirs = "absent"] = [await compileTimes(work), await elk?.(work)];
    const baseline = typeof theirs === "number" ? { name: "elk", ms: theirs } : undefined;
    for (const [state, ms] of Object.entries(own)) {
      const goals = [
        { speedUp: COMPILE_GOALS.speedUp },
        ...(work.size === 100 ? [{ ms: COMPILE_GOALS.ms }] : []),
      ];
      body.push([
        `${title(work)}, ${state}`,
        duration(ms),
        baseline ? duration(baseline.ms) : String(theirs),
        baseline ? comparison(baseline.ms / ms) : "",
        goals.map((goal) => judge({ ms, baseline, goal })).join("; "),
      ]);
    }
  }
  return {
    caption: "**Compiling, beside Moose.**",
    head: ["Work", "Placemat", "`elk`", "Placemat is", "Goal"],
    body,
  };
}

function absent(name: string): Table {
  return { caption: `**${name} is absent** from this machine.`, head: [], body: [] };
}

export function sideBySide(page: Page, url: string): Promise<Figures> {
  return inScratchFolder(async (folder) => {
    const hasMoose = ["elk", "dasher"].every((program) => !spawnSync(program, ["--help"]).error);
    const moose: Peer = { name: "Moose", run: (work) => runOnMoose(folder, work) };
    const [spu, mpyc] = [findSpu(), findMpyc()];
    const owns = FULL_SIZE.map(measureOwn);
    const isDot = ({ program }: Work): boolean => program === "dot";
    return [
      await ownTable(owns, page, url),
      await compileTable(hasMoose ? (work) => compileOnMoose(folder, work) : undefined),
      hasMoose ? await peerTable(moose, owns, (work) => (isDot(work) ? 2 : 10)) : absent("Moose"),
      spu ? await peerTable(spu, owns, (work) => (isDot(work) ? 1 : 2)) : absent("SPU"),
      mpyc ? await peerTable(mpyc, SMALL.map(measureOwn)) : absent("MPyC"),
    ];
  });
}
