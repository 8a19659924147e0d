/**
 * A share link's fragment is `v1.DATA.LENGTH`. DATA is base64url of a zlib stream, which holds one line of JSON
 * and then the bytes of each file. LENGTH counts DATA's characters, and comes last so that a cut removes it.
 */
import * as v from "valibot";
import { type DataFile, identify, type Notebook, NotebookError, Seed, withUnixNewlines } from "./notebook.ts";

const VERSION = 1;
export const MAX_UNPACKED_BYTES = 32_000_000;
/** Chromium opens no address past 2 MiB. */
const MAX_LENGTH = 2_000_000;
/** Deflate expands at most a thousandfold, so pieces of this size bound what unpacks between checks. */
const PIECE_BYTES = 4096;
const NEWLINE = 10;

export interface Shared {
  readonly name: string;
  readonly notebook: Notebook;
  readonly files: readonly DataFile[];
  /** Any JSON: what the right side showed. Its owner checks it. */
  readonly view?: unknown;
}

const Header = v.object({
  name: v.string(),
  seed: Seed,
  cells: v.array(v.tuple([v.string(), v.picklist(["code", "markdown", "raw"]), v.string()])),
  files: v.array(v.tuple([v.string(), v.pipe(v.number(), v.safeInteger(), v.minValue(0))])),
  view: v.optional(v.unknown()),
});

/** The fragment, without its `#`. Jupyter's metadata stays behind, as it can hold names and old outputs. */
export async function encodeLink({ name, notebook, files, view }: Shared): Promise<string> {
  const header: v.InferOutput<typeof Header> = {
    name,
    seed: notebook.seed,
    cells: notebook.cells.map(({ id, kind, source }) => [id, kind, source]),
    files: files.map((file) => [file.name, file.bytes.length]),
    view,
  };
  const plain = new Blob([JSON.stringify(header), "\n", ...files.map((file) => file.bytes)]);
  if (plain.size > MAX_UNPACKED_BYTES) throw tooLarge();
  const packed = await new Response(
    plain.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const data = toBase64Url(new Uint8Array(packed));
  if (data.length > MAX_LENGTH) {
    throw new NotebookError("This is too much for a link: browsers open none past 2 million characters.");
  }
  return `v${VERSION}.${data}.${data.length}`;
}

export async function decodeLink(fragment: string): Promise<Shared> {
  // Mail wraps long lines, and chat programs take the punctuation after a link to be part of it.
  const joined = fragment.replace(/\s|%(?:20|0A|0D)/gi, "");
  const [, version, data = "", length] = /^v(\d*)(?:\.([\w-]*)(?:\.(\d+))?)?/.exec(joined) ?? [];
  if (version === undefined) throw new NotebookError("This is not a Placemat link.");
  if (Number(version) > VERSION) {
    throw new NotebookError("This link was made by a newer version of Placemat, so this one cannot open it.");
  }
  if (length !== String(data.length)) {
    if (!String(data.length).startsWith(length ?? "")) throw damaged();
    throw new NotebookError(
      "This link was cut short, so the notebook in it cannot be read. Ask for the whole link, or for the notebook as a file.",
    );
  }
  try {
    return parse(await unpack(fromBase64Url(data)));
  } catch (error) {
    throw error instanceof NotebookError ? error : damaged();
  }
}

async function unpack(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  let read = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      controller.enqueue(packed.subarray(read, read + PIECE_BYTES));
      read += PIECE_BYTES;
      if (read >= packed.length) controller.close();
    },
  });
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw tooLarge();
      controller.enqueue(chunk);
    },
  });
  const plain = pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  // A browser's Response hides the reason that its stream failed.
  const buffer = await new Response(plain).arrayBuffer().catch(() => {
    throw size > MAX_UNPACKED_BYTES ? tooLarge() : damaged();
  });
  return new Uint8Array(buffer);
}

function parse(plain: Uint8Array<ArrayBuffer>): Shared {
  let position = plain.indexOf(NEWLINE) + 1;
  const header = v.parse(Header, JSON.parse(new TextDecoder().decode(plain.subarray(0, position))));
  const files = header.files.map(([name, size]) => {
    position += size;
    return { name, bytes: plain.slice(position - size, position) };
  });
  if (position !== plain.length || new Set(files.map((file) => file.name)).size < files.length)
    throw damaged();
  const cells = identify(
    header.cells.map(([id, kind, source]) => ({ id, kind, source: withUnixNewlines(source) })),
  );
  return { name: header.name, notebook: { cells, seed: header.seed }, files, view: header.view };
}

function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
}

function damaged(): NotebookError {
  return new NotebookError(
    "This link is damaged: part of it was changed or lost on the way. Ask for it again.",
  );
}

function tooLarge(): NotebookError {
  return new NotebookError(`A link may unpack to ${MAX_UNPACKED_BYTES / 1e6} MB at most, and this is more.`);
}
