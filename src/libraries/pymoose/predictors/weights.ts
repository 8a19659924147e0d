// The ways in which a model's numbers enter a graph.
import type { FixedDType } from "#ir/dtype.ts";
import { constant } from "#ir/ops/sources.ts";
import { input } from "#ir/ops/storage.ts";
import { constantOf, type Tensor } from "#ir/tensor.ts";
import { fromTensor } from "#libraries/numpy/interop.ts";
import { perRun } from "#python/run.ts";
import { castTo, type Expression, record } from "../expression.ts";
import type { MoosePlacement } from "../placements.ts";
import { presets } from "../supply.ts";

export interface Weights {
  /** If so, nothing about the graph may depend on their values. */
  readonly areSecret: boolean;
  /** `key` is the same whenever a translation of this model comes to the same tensor. */
  enter(tensor: Tensor, name: string, key: string): Expression;
}

export function publicWeights(mirrored: MoosePlacement, dtype: FixedDType): Weights {
  return {
    areSecret: false,
    enter: (tensor, name) => record(constant, { value: constantOf(tensor), dtype, name }, [], mirrored),
  };
}

function argument(name: string, { dtype, shape }: Tensor, owner: MoosePlacement, as: FixedDType): Expression {
  return castTo(record(input, { name, dtype, shape }, [], owner), as, owner);
}

/** Only their shapes, for checking a model before any computation uses it. */
export function absentWeights(areSecret: boolean, host: MoosePlacement, dtype: FixedDType): Weights {
  return { areSecret, enter: (tensor, name) => argument(name, tensor, host, dtype) };
}

const owned = perRun(() => ({ models: 0 }));

/** Arguments of their owner, named as in `model/coefficients`, which every call is given unasked. */
export function ownedWeights(owner: MoosePlacement, dtype: FixedDType, file: string | undefined): Weights {
  const serial = ++owned().models;
  const prefix = serial === 1 ? "model" : `model${serial}`;
  const names = new Map<string, string>();
  const register = (tensor: Tensor, label: string): string => {
    const plain = `${prefix}/${label}`;
    const name = presets().has(plain) ? `${plain}/${names.size}` : plain;
    presets().set(name, fromTensor(tensor, file));
    return name;
  };
  return {
    areSecret: true,
    enter: (tensor, label, key) => {
      const name = names.get(key) ?? register(tensor, label);
      names.set(key, name);
      return argument(name, tensor, owner, dtype);
    },
  };
}
