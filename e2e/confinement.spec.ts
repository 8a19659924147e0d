// The command reads only under the folders that it is given, writes only where told, and serves only the build.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { moose } from "#formats/moose/testing/samples.ts";
import { model, node } from "#formats/onnx/testing/models.ts";
import { COMMAND, createFiles, pathOf, placemat } from "./support/command.ts";
import { expect, test } from "./support/page.ts";
import { SMALL_DOT } from "./support/programs.ts";

const SECRET = "31337";

/** The program's folder is `app`. Its neighbour's name begins alike, and links in it lead there. */
function setUpFolders(): void {
  createFiles({
    "app/own.csv": "1",
    "app-private/secret.csv": SECRET,
    "app-private/secret.py": `print(${SECRET})`,
    "app-private/secret.data": new Uint8Array(Float32Array.of(Number(SECRET)).buffer),
  });
  symlinkSync(pathOf("app-private"), pathOf("app/door"));
  symlinkSync("own.csv", pathOf("app/alias.csv"));
  for (const type of ["csv", "py", "data"])
    symlinkSync(`../app-private/secret.${type}`, pathOf(`app/link.${type}`));
}

const waysOut = (type: string) => [
  `../app-private/secret.${type}`,
  `absent/../../app-private/secret.${type}`,
  pathOf(`app-private/secret.${type}`),
  `door/secret.${type}`,
  `link.${type}`,
];

test("a program finds no file or module outside its folder, until --path names the other", () => {
  setUpFolders();
  const program = `import os, pathlib, sys
import numpy as np
import pymoose as pm
alice = pm.host_placement("alice")

def on_host(path):
    @pm.computation
    def read():
        with alice:
            return pm.load(path, dtype=pm.float64)
    return pm.LocalMooseRuntime(["alice"]).evaluate_computation(read)

def outcome(read, path):
    try:
        return "found" if read(path) is not False else "absent"
    except Exception:
        return "absent"

readers = [open, os.path.exists, os.path.getsize, np.loadtxt, on_host, lambda path: pathlib.Path(path).read_text()]
print(*{outcome(read, path) for read in readers for path in ["own.csv", "alias.csv", "../app/own.csv"]})
print(*{outcome(read, path) for read in readers for path in ${JSON.stringify(waysOut("csv"))}})
print(*{outcome(os.listdir, path) for path in ["door", "../app-private"]}, outcome(os.listdir, ".."))
sys.path[:0] = ["../app-private", "door", ${JSON.stringify(pathOf("app-private"))}]
def by_path(_): import secret
def by_link(_): import link
print(*{outcome(read, None) for read in [by_path, by_link]})`;
  expect(placemat(["run", "app/main.py"], { "app/main.py": program }).stdout).toBe(
    "found\nabsent\nabsent absent\nabsent\n",
  );
  expect(placemat(["run", "app/main.py", "--path", "app-private"]).stdout).toBe(
    `found\nfound\nfound absent\n${SECRET}\n${SECRET}\nfound\n`,
  );
});

test("nor does a Load in a .moose file", () => {
  setUpFolders();
  const loading = (path: string) =>
    moose(`key:Z = Constant{value = HostString(${JSON.stringify(path)})}
      query:Z = Constant{value = HostString("")}
      !x:F = Load key query`);
  const run = (path: string) => placemat(["run", "app/main.moose"], { "app/main.moose": loading(path) });
  expect(run("own.csv").stdout).toBe("x = [[1.0]]\n");
  for (const path of waysOut("csv"))
    expect(run(path)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("there is no file"),
    });
});

test("nor do the weights of an ONNX model", () => {
  setUpFolders();
  const locations = ["own.data", ...waysOut("data")];
  const modelWith = (value: string) =>
    model(1, [node("MatMul", "x w", "y")], {
      weights: [
        {
          name: "w",
          dims: [1, 1],
          data_type: 1,
          data_location: 1,
          external_data: [{ key: "location", value }],
        },
      ],
    });
  const { stdout } = placemat(["run", "app/main.py"], {
    ...Object.fromEntries(locations.map((location, index) => [`app/${index}.onnx`, modelWith(location)])),
    "app/own.data": new Uint8Array(4),
    "app/main.py": `import onnx
for index in range(${locations.length}):
    try:
        onnx.load(f"{index}.onnx")
        print("read", end=" ")
    except Exception:
        print("refused", end=" ")`,
  });
  expect(stdout).toBe(`read ${"refused ".repeat(locations.length - 1)}`);
});

const writing = (names: string[]) => `import os
for name in ${JSON.stringify(names)}:
    try:
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        open(name, "w").write("hello")
    except FileNotFoundError:
        pass`;

test("what a program writes goes under --out or nowhere", () => {
  const names = ["made.txt", "../up.txt", pathOf("absolute.txt"), "nul\0.txt"];
  const program = writing(names);
  expect(placemat(["run", "app/main.py"], { "app/main.py": program }).stderr).toContain("Pass --out DIR");
  expect(placemat(["run", "app/main.py", "--out", "kept"])).toMatchObject({ status: 0, stderr: "" });
  expect([readdirSync(pathOf()), readdirSync(pathOf("app"))]).toEqual([["app", "kept"], ["main.py"]]);
  expect(readFileSync(pathOf("kept/made.txt"), "utf8")).toBe("hello");
});

test("nothing is written through a link that leads out of --out, or over another file of the same run", () => {
  setUpFolders();
  symlinkSync("../app-private/new.txt", pathOf("app/dangling.txt"));
  const write = (...names: string[]) =>
    placemat(["run", "main.py", "--out", "app"], {
      "main.py": writing(names),
    });
  for (const name of ["link.csv", "door/secret.csv", "door/new/file.txt", "dangling.txt"])
    expect(write(name)).toMatchObject({ status: 2, stderr: expect.stringContaining("leads out of app") });
  expect(readdirSync(pathOf("app-private"))).toEqual(["secret.csv", "secret.data", "secret.py"]);
  expect(readFileSync(pathOf("app-private/secret.csv"), "utf8")).toBe(SECRET);
  expect(write("a/b", "a:b").stderr).toContain('both "a/b" and "a:b"');
});

test("the names of computations, hosts and keys keep an export under --out", () => {
  const program = SMALL_DOT.replaceAll('"bob"', '"../../bob"')
    .replaceAll('"carole"', JSON.stringify(pathOf("carole")))
    .replace(
      "return pm.cast(y, dtype=pm.float64)",
      'y = pm.cast(y, dtype=pm.float64)\n        return y, pm.save("../../key", y)',
    )
    .replace("def run(", 'dot.func.__name__ = "../../name"\ndef run(');
  for (const to of ["dot", "mlir", "moose", "moose-physical", "hls"]) {
    const args = ["emit", "main.py", "--to", to, "--with-data", "--out", `deep/down/${to}`];
    expect(placemat(args, { "main.py": program })).toMatchObject({ status: 0 });
  }
  expect(["", "deep", "deep/down"].map((folder) => readdirSync(pathOf(folder)))).toEqual([
    ["deep", "main.py"],
    ["down"],
    ["dot", "hls", "mlir", "moose", "moose-physical"],
  ]);
});

test("serve listens on loopback, sends the policy as a header, and serves nothing but the build", async () => {
  createFiles({
    "report-address.cjs": `const { Server } = require("node:net");
const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  return listen.apply(this, args).once("listening", () => console.error(this.address().address));
};`,
  });
  const args = ["--no-warnings", "--require", pathOf("report-address.cjs"), COMMAND, "serve", "--port", "0"];
  const server = spawn(process.execPath, args, { cwd: pathOf() });
  try {
    const [url, address] = await Promise.all(
      [server.stdout, server.stderr].map(async (stream) => String((await once(stream, "data"))[0]).trim()),
    );
    expect(address).toBe("127.0.0.1");
    expect((await fetch(url)).headers.get("content-security-policy")).toBe(
      "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:",
    );
    // Unlike fetch, this sends a path as it is written.
    const { port } = new URL(url);
    const statusOf = async (path: string) =>
      (await once(get({ host: address, port, path }), "response"))[0].resume().statusCode;
    const strays = [
      "/../cli/placemat.js",
      "/..%2fcli%2fplacemat.js",
      "/%2e%2e/%2e%2e/package.json",
      "/..\\cli\\placemat.js",
    ];
    for (const path of [...strays, `/${COMMAND}`, "/report-address.cjs", "/assets/", "/%", "/%00"])
      expect([path, await statusOf(path)]).toEqual([path, 404]);
    expect(await statusOf("/index.html")).toBe(200);
    expect(placemat(["serve", "--port", port])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already in use"),
    });
  } finally {
    server.kill();
  }
});
