import type { ModuleDefinition } from "#python/native.ts";
import { argumentType } from "./arguments.ts";
import { abstractComputationType, COMPUTATION_FUNCTIONS } from "./computation.ts";
import { DTYPES, dtypeType, fixedDType } from "./dtypes.ts";
import { expressionType } from "./expression.ts";
import { OP_FUNCTIONS } from "./functions.ts";
import type { ModuleName } from "./loaders.ts";
import "./numpy/override.ts";
import "./operators.ts";
import { PLACEMENT_FUNCTIONS } from "./placements.ts";
import { grpcRuntimeType, localRuntimeType } from "./runtimes.ts";
import {
  COMPILER_FUNCTIONS,
  computationType,
  mooseComputationType,
  operationType,
  SERIALISER_FUNCTIONS,
  signatureType,
  TRACER_FUNCTIONS,
} from "./traced.ts";
import { VTYPES } from "./vtypes.ts";

const dtypes: ModuleDefinition = {
  functions: {
    "fixed(integ, frac)": [
      "Fixed point: multiples of 2^-frac that are below 2^integ in magnitude.",
      fixedDType,
    ],
  },
  values: { ...DTYPES, DType: dtypeType },
};

const runtimes = { LocalMooseRuntime: localRuntimeType, GrpcMooseRuntime: grpcRuntimeType };

const edsl: ModuleDefinition = {
  functions: {
    ...PLACEMENT_FUNCTIONS,
    ...COMPUTATION_FUNCTIONS,
    ...OP_FUNCTIONS,
    ...TRACER_FUNCTIONS,
    ...dtypes.functions,
  },
  values: {
    ...DTYPES,
    ...VTYPES,
    Argument: argumentType,
    AbstractComputation: abstractComputationType,
    Expression: expressionType,
  },
};

const LOGGER = `
import logging as _logging

_logger = _logging.getLogger("moose")

def get_logger():
    return _logger

def set_logger(logger):
    global _logger
    _logger = logger
`;

export const MODULES: Record<ModuleName, ModuleDefinition> = {
  pymoose: {
    doc: "Secure multi-party computation, placed op by op.",
    functions: edsl.functions,
    values: { ...edsl.values, ...runtimes, MooseComputation: mooseComputationType },
  },
  "pymoose.edsl": edsl,
  "pymoose.edsl.base": edsl,
  "pymoose.edsl.tracer": { functions: TRACER_FUNCTIONS },
  "pymoose.elk_compiler": { functions: COMPILER_FUNCTIONS },
  "pymoose.logger": { source: LOGGER },
  "pymoose.runtime": { values: runtimes },
  "pymoose.computation": {},
  "pymoose.computation.computation": { values: { Computation: computationType } },
  "pymoose.computation.dtypes": dtypes,
  "pymoose.computation.operations": { values: { Operation: operationType, OpSignature: signatureType } },
  "pymoose.computation.placements": {
    upstreamNames: "Placement HostPlacement MirroredPlacement ReplicatedPlacement",
  },
  "pymoose.computation.types": { values: VTYPES },
  "pymoose.computation.utils": { functions: SERIALISER_FUNCTIONS },
  "pymoose.computation.values": {
    upstreamNames:
      "Constant TensorConstant ShapeConstant StringConstant FloatConstant IntConstant BytesConstant",
  },
};
