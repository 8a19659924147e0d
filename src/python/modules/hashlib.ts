import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { sha3_256, sha3_512 } from "@noble/hashes/sha3.js";
import { toHex } from "../builtins/encodings.ts";
import { asBytes } from "../convert.ts";
import { typeError, unsupported } from "../errors.ts";
import { defineClass, type ModuleDefinition } from "../native.ts";
import { PyBytes, PyObject, type PyType, type Value } from "../values.ts";

interface State {
  readonly outputLen: number;
  readonly blockLen: number;
  update(data: Uint8Array): unknown;
  digest(): Uint8Array;
  clone(): State;
}

const ALGORITHMS = new Map<string, { create(): State }>(
  Object.entries({ md5, sha1, sha224, sha256, sha384, sha512, sha3_256, sha3_512 }),
);

class Hasher extends PyObject {
  type = hasherType;
  constructor(
    readonly name: string,
    readonly state: State,
  ) {
    super();
  }
}

function update(self: Hasher, data: Value): void {
  if (typeof data === "string") throw typeError("Strings must be encoded before hashing");
  self.state.update(asBytes(data));
}

const hasherType: PyType = defineClass<Hasher>("hashlib.HASH", {
  methods: {
    update,
    digest: (self) => new PyBytes(self.state.clone().digest()),
    hexdigest: (self) => toHex(self.state.clone().digest()),
    copy: (self) => new Hasher(self.name, self.state.clone()),
  },
  properties: {
    name: (self) => self.name,
    digest_size: (self) => self.state.outputLen,
    block_size: (self) => self.state.blockLen,
  },
});

function create(name: string, data: Value): Hasher {
  const algorithm = ALGORITHMS.get(name.toLowerCase());
  if (!algorithm) throw unsupported(`The hash ${name}`, "ValueError");
  const hasher = new Hasher(name, algorithm.create());
  if (data !== undefined) update(hasher, data);
  return hasher;
}

export const hashlib: ModuleDefinition = {
  functions: {
    ...Object.fromEntries(
      [...ALGORITHMS.keys()].map((name) => [
        `${name}(data=?, *, usedforsecurity=True)`,
        (data: Value) => create(name, data),
      ]),
    ),
    "new(name: str, data=?)": create,
  },
};
