"""The default dtypes, and ways to find the parts of a model. With `enforce`, finding nothing is an error."""

import pymoose as _pm

DEFAULT_FLOAT_DTYPE = _pm.float64
DEFAULT_FIXED_DTYPE = _pm.fixed(24, 40)


def _some(found, enforce, wanted):
    if enforce and not found:
        raise ValueError(f"the model has no {wanted}")
    return found


def _named(parts, name, enforce, kind):
    found = _some([part for part in parts if part.name == name], enforce, f"{kind} named {name!r}")
    return found[-1] if found else None


def find_attribute_in_node(node, attribute_name, enforce=True):
    return _named(node.attribute, attribute_name, enforce, "attribute")


def find_node_in_model_proto(model_proto, operator_name, enforce=True):
    return _named(model_proto.graph.node, operator_name, enforce, "node")


def find_initializer_in_model_proto(model_proto, operator_name, enforce=True):
    tensor = _named(model_proto.graph.initializer, operator_name, enforce, "initializer")
    return tensor, tensor and tensor.dims


def find_activation_in_model_proto(model_proto, operator_name, enforce=True):
    names = [node.name for node in model_proto.graph.node if node.output[:1] == (operator_name,)]
    return names[-1] if _some(names, enforce, f"node that makes {operator_name!r}") else None


def find_parameters_in_model_proto(model_proto, operator_names, enforce=True):
    parts = [operator_names] if isinstance(operator_names, str) else operator_names
    found = [tensor for tensor in model_proto.graph.initializer if any(part in tensor.name for part in parts)]
    return _some(found, enforce, f"initializer named like {operator_names!r}")


def find_op_types_in_model_proto(model_proto, enforce=True):
    return _some([node.op_type for node in model_proto.graph.node], enforce, "nodes")


def find_input_shape(input_node):
    return input_node.type.tensor_type.shape.dim


def find_output_in_model_proto(model_proto, enforce=True):
    return find_input_shape(model_proto.graph.output[0]) if _some(model_proto.graph.output, enforce, "output") else None
