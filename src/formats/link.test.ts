import { deflateSync, inflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decodeLink, encodeLink, MAX_UNPACKED_BYTES, type Shared } from "./link.ts";

const SAMPLE: Shared = {
  name: "Größe 🧮",
  notebook: {
    seed: 7,
    cells: [
      { id: "c1", kind: "markdown", source: "# 合計 $x^2$" },
      { id: "k3", kind: "code", source: 'print(open("a.csv").read())\n' },
    ],
  },
  files: [{ name: "a.csv", bytes: Uint8Array.of(49, 44, 50, 10, 0, 255) }],
  view: { tab: "Physical", selection: { kind: "node", node: 12 } },
};

/** Links like this one are in people's mail, so it must open for ever. */
const FROZEN_VERSION_1 =
  "v1.eJwljj0KwkAQha1zivBMkcAiJILCXsDWPomwbkZcsm4kCf4g6VN6A0utLL2AZxEsvYFuYvWG7w0z3wlGbAgcs_L5eF7I_VyudzBURBn4lEGS1hV4HEOGlm9EmWfF3thx6L7O7fvWut5hEXlIWYx8bLksMrKxLZWp_WJLxk8gRrLaJQhGJYnMD4LEIE0ZVkrT_3i_ADbp6E7RHvyEWiyt2Hx9rJQUupfSJGtVmK7NlbGGMP9vffAwaprGCVnkDL4_p3VHdQ.262";

function pack(plain: string | Uint8Array) {
  const data = deflateSync(plain).toString("base64url");
  return `v1.${data}.${data.length}`;
}

describe("a link", () => {
  it("opens as it did when version 1 was written", async () => {
    expect(await decodeLink(FROZEN_VERSION_1)).toEqual(SAMPLE);
  });

  it("keeps any text, unpaired surrogates included, and any bytes", async () => {
    const unit = fc.integer({ min: 14, max: 0xffff }).map((code) => String.fromCharCode(code));
    const property = fc.asyncProperty(fc.string({ unit }), fc.uint8Array(), async (text, bytes) => {
      const shared: Shared = {
        name: text,
        notebook: { seed: 0, cells: [{ id: "c1", kind: "code", source: `${text}\n\0` }] },
        files: [{ name: text, bytes: Uint8Array.from(bytes) }],
      };
      const fragment = await encodeLink(shared);
      expect(new URL(`https://example.org/#${fragment}`).hash).toBe(`#${fragment}`);
      expect(await decodeLink(fragment)).toEqual(shared);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("leaves Jupyter's metadata behind", async () => {
    const cells = [{ ...SAMPLE.notebook.cells[0], metadata: { author: "private" } }];
    const fragment = await encodeLink({
      ...SAMPLE,
      notebook: { seed: 0, cells, metadata: { widgets: "private" } },
    });
    const plain = inflateSync(Buffer.from(fragment.split(".")[1], "base64url")).toString();
    expect(plain).toContain("合計");
    expect(plain).not.toContain("private");
  });

  it("says that it was cut short, wherever the cut falls", async () => {
    for (let length = 1; length < FROZEN_VERSION_1.length; length++) {
      await expect(decodeLink(FROZEN_VERSION_1.slice(0, length))).rejects.toThrow("cut short");
    }
  });

  it("notices a changed or a missing character", async () => {
    const [before, after] = [FROZEN_VERSION_1.slice(0, 90), FROZEN_VERSION_1.slice(91)];
    await expect(decodeLink(`${before}${FROZEN_VERSION_1[90] === "A" ? "B" : "A"}${after}`)).rejects.toThrow(
      "damaged",
    );
    await expect(decodeLink(before + after)).rejects.toThrow("damaged");
  });

  it("survives being wrapped by mail, or followed by punctuation", async () => {
    const wrapped = FROZEN_VERSION_1.replace(/.{60}/g, "$&%0D%0A%20");
    expect(await decodeLink(`${wrapped}).`)).toEqual(SAMPLE);
  });

  it.each([
    ["v2.abc.3", "newer version"],
    ["introduction", "not a Placemat link"],
    [pack('{"name":1}\n'), "damaged"],
    [pack('{"name":"","seed":0,"cells":[],"files":[["a",5]]}\nabc'), "damaged"],
  ])("refuses %s", async (fragment, message) => {
    await expect(decodeLink(fragment)).rejects.toThrow(message);
  });

  it("refuses to unpack, or to make, more than the limit", async () => {
    const bytes = new Uint8Array(MAX_UNPACKED_BYTES + 1);
    await expect(decodeLink(pack(bytes))).rejects.toThrow("32 MB at most");
    await expect(encodeLink({ ...SAMPLE, files: [{ name: "zeros", bytes }] })).rejects.toThrow(
      "32 MB at most",
    );
  });

  it("gives repeated or unusable cell ids new ones", async () => {
    const cells = ["a", "a", "helper.py", "c1"].map((id) => [id, "code", ""]);
    const { notebook } = await decodeLink(
      pack(`${JSON.stringify({ name: "", seed: 0, cells, files: [] })}\n`),
    );
    expect(notebook.cells.map(({ id }) => id)).toEqual(["a", "c2", "c3", "c1"]);
  });
});
