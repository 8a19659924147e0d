// How values enter a computation, move between placements, and leave it.
import { bool, type DType, float64 } from "#ir/dtype.ts";
import type { NodeId } from "#ir/graph.ts";
import { add } from "#ir/ops/arithmetic.ts";
import { cast } from "#ir/ops/conversions.ts";
import { knownKey } from "#ir/ops/foreign.ts";
import { xor } from "#ir/ops/logic.ts";
import { broadcastTo, identity } from "#ir/ops/rearrange.ts";
import { constant, fill, shapeOf, string } from "#ir/ops/sources.ts";
import { input, load, output, save } from "#ir/ops/storage.ts";
import { hostPlacement } from "#ir/placement.ts";
import { constantOf, elementAt, type Tensor } from "#ir/tensor.ts";
import type { Rule, Rules, Site, Wanted } from "./site.ts";
import { castTo } from "./tensor-rules.ts";

const moved: Rule = [1, (site) => site.add(identity, {}, site.operands)];

/** Fixed point is supplied as floats. */
function suppliedDType(dtype: DType): DType {
  return dtype.kind === "fixed" ? float64 : dtype;
}

/** A replicated argument is three shares. Moose gives each to two hosts; one copy is enough. */
function wantedArguments(site: Site): Wanted[] {
  const name = site.attributes.text("arg_name");
  const dtype = site.type.kind === "string" ? undefined : suppliedDType(site.dtype());
  const { kind, hosts } = site.placement;
  return hosts.map((host, share) => ({
    host,
    dtype,
    name: kind === "host" ? name : `${name}/${host}/share${share}`,
  }));
}

function argument(site: Site): NodeId {
  const parts = wantedArguments(site).map(({ host, name, dtype }, position) => {
    const [given, placement] = [site.supplied[position], hostPlacement(host)];
    if (!dtype) return site.add(input, { name, value: given as string | undefined }, [], placement);
    const tensor = given as Tensor | undefined;
    const node = site.add(input, { name, dtype, shape: tensor?.shape ?? null }, [], placement);
    if (tensor) site.feed(node, tensor);
    return dtype === site.dtype() ? node : site.add(cast, { dtype: site.dtype() }, [node], placement);
  });
  return parts.reduce((x, y) => site.add(site.dtype() === bool ? xor : add, {}, [x, y]));
}

function literal(site: Site): NodeId {
  const value = site.attributes.value();
  if ("text" in value) return site.add(string, { value: value.text }, []);
  if ("shape" in value) return site.add(shapeOf, value, []);
  if ("key" in value) return site.add(knownKey, { hex: value.key }, []);
  const { dtype = value.tensor.dtype } = site.type;
  const isFixed = dtype.kind === "fixed" && value.tensor.dtype === float64;
  const made = site.add(
    constant,
    { value: constantOf(value.tensor), dtype: isFixed ? dtype : undefined },
    [],
  );
  return castTo(site, made, dtype);
}

function filled(site: Site): NodeId {
  const value = site.attributes.value();
  if (!("tensor" in value) || value.tensor.shape.length > 0)
    site.fail("The value of Fill must be one number.");
  const element = elementAt(value.tensor, 0);
  return typeof element === "bigint"
    ? site.add(fill, { value: element, dtype: site.dtype() }, site.operands)
    : site.add(broadcastTo, {}, [literal(site), ...site.operands]);
}

function textOf(site: Site, node: NodeId): string | undefined {
  const type = site.graph.type(node);
  return type.kind === "string" ? (type.text ?? undefined) : site.fail("A key or a query must be a string.");
}

function storedDType(site: Site): DType {
  return site.type.kind === "unknown" || (site.type.kind === "tensor" && !site.type.dtype)
    ? float64
    : suppliedDType(site.dtype());
}

/** Nothing can be looked up while the key is an argument that is missing. */
function wantedFromStorage(site: Site): Wanted[] {
  const [name, query] = site.operands.map((operand) => textOf(site, operand));
  return name === undefined ? [] : [{ host: site.placement.hosts[0], name, query, dtype: storedDType(site) }];
}

function loaded(site: Site): NodeId {
  const [key, query] = site.operands;
  const [dtype, tensor] = [storedDType(site), site.supplied[0] as Tensor | undefined];
  const node = site.add(
    load,
    { dtype, shape: tensor?.shape ?? null, query: textOf(site, query) || undefined },
    [key],
  );
  if (tensor) site.feed(node, tensor);
  return castTo(site, node, site.type.dtype ?? dtype);
}

export const IO_RULES: Rules = {
  Constant: [0, literal],
  Fill: [1, filled],
  Input: [0, argument, wantedArguments],
  Load: [2, loaded, wantedFromStorage],
  Save: [2, (site) => site.add(save, {}, site.operands.toReversed())],
  Output: [
    1,
    (site) => {
      // Release 0.2.2 had no tags, and named each result after its op.
      const tag = site.attributes.has("tag") ? site.attributes.text("tag") : site.name;
      const [value] = site.operands;
      const isUnit = site.graph.type(value).kind === "unit";
      return site.add(output, { tag }, [value], isUnit ? site.graph.placement(value) : site.placement);
    },
  ],
  Cast: [1, (site) => site.add(cast, { dtype: site.dtype() }, site.operands)],
  Identity: moved,
  Share: moved,
  Reveal: moved,
  Mirror: moved,
  Demirror: moved,
};
