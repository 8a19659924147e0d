import enum

import numpy as np
from pymoose.predictors import predictor

PostTransform = enum.Enum("PostTransform", ["NONE", "SIGMOID", "SOFTMAX"])


class LinearPredictor(predictor._Translated):
    """`coeffs` has a row for each score, and `intercepts` is one row or None."""

    def _fit(self, coeffs, intercepts, operators, owner):
        self.coeffs = np.atleast_2d(np.asarray(coeffs, dtype=np.float64))
        self.intercepts = None if intercepts is None else np.atleast_2d(np.asarray(intercepts, dtype=np.float64))
        if self.intercepts is not None and self.intercepts.shape != (1, len(self.coeffs)):
            raise ValueError(f"{len(self.coeffs)} rows of coefficients need as many intercepts, not {self.intercepts.size}")
        self._build(self._kinds[0], [(self.coeffs.T, self.intercepts, operators)], owner)

    @classmethod
    def _around(cls, model, model_proto):
        self = super()._around(model, model_proto)
        nodes = [node for node in model_proto.graph.node if node.op_type == model.kind]
        if len(nodes) == 1:
            listed = {attribute.name: attribute.floats for attribute in nodes[0].attribute}
            intercepts = listed.get("intercepts")
            self.intercepts = np.array([intercepts]) if intercepts else None
            self.coeffs = np.array(listed.get("coefficients", ()))
            self.coeffs = self.coeffs.reshape(len(intercepts) if intercepts else model.columns or 1, -1)
        return self


class LinearRegressor(LinearPredictor):
    """Gives shape (n, targets)."""

    _kinds = ("LinearRegressor",)

    def __init__(self, coeffs, intercepts=None, owner=None):
        self._fit(coeffs, intercepts, [], owner)


class LinearClassifier(LinearPredictor):
    """Gives shape (n, classes). With SIGMOID, the scores of three or more classes are scaled to sum to 1."""

    _kinds = ("LinearClassifier",)

    def __init__(self, coeffs, intercepts=None, post_transform=PostTransform.NONE, owner=None):
        scaling = ["Normalizer"] if len(np.atleast_2d(coeffs)) > 2 else []
        operators = {"NONE": [], "SIGMOID": ["Sigmoid", *scaling], "SOFTMAX": ["Softmax"]}
        self._fit(coeffs, intercepts, operators[PostTransform(post_transform).name], owner)
