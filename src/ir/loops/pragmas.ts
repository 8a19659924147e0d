import type { Span } from "../diagnostic.ts";
import type { Memory, Variable } from "./kernel.ts";

/** A directive to the HLS tool, with its options checked and its names resolved. It never changes a value. */
export type Pragma = Directive & {
  /** The `pragma(...)` call, or the `.pipeline()` or `.unroll()` of a range. */
  readonly at: Span;
};

export type Directive =
  | { readonly kind: "pipeline"; readonly ii?: number; readonly off: boolean; readonly rewind: boolean }
  /** Without a factor, in full. */
  | { readonly kind: "unroll"; readonly factor?: number; readonly off: boolean }
  | {
      readonly kind: "array_partition" | "array_reshape";
      readonly memory: Memory;
      readonly type: "complete" | "cyclic" | "block";
      readonly factor?: number;
      /** Counted from 1. Zero means every axis. */
      readonly dim: number;
    }
  | { readonly kind: "inline"; readonly off: boolean; readonly recursive: boolean }
  | {
      readonly kind: "dependence";
      /** Missing where it speaks of every array, or of a scalar. */
      readonly memory?: Memory;
      readonly type: "inter" | "intra";
      readonly direction?: "raw" | "war" | "waw";
      readonly distance?: number;
      readonly dependent: boolean;
    }
  | { readonly kind: "dataflow" }
  | { readonly kind: "loop_flatten"; readonly off: boolean }
  | { readonly kind: "loop_tripcount"; readonly min?: number; readonly max?: number; readonly avg?: number }
  | {
      readonly kind: "interface";
      /** In lower case, such as `m_axi`, `s_axilite`, `ap_memory` or `ap_none`. */
      readonly mode: string;
      readonly port: Memory | Variable | "return";
      readonly bundle?: string;
      readonly depth?: number;
      readonly latency?: number;
    }
  /** From BIND_STORAGE, or RESOURCE on an array. In lower case, such as `ram_2p` and `bram`. */
  | { readonly kind: "bind_storage"; readonly memory: Memory; readonly type: string; readonly impl?: string }
  /** One that the vendor documents but that has no model here. The text follows `#pragma`, on one line. */
  | { readonly kind: "other"; readonly name: string; readonly text: string };
