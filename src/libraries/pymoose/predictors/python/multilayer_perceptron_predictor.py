import enum

import numpy as np
from pymoose.predictors import predictor

Activation = enum.Enum("Activation", ["IDENTITY", "SIGMOID", "RELU"])


class MLPPredictor(predictor._Translated):
    """Dense layers, with one activation after each but the last."""

    def __init__(self, weights, biases, activation, owner=None):
        self.weights, self.biases, self.activation = weights, biases, Activation(activation)
        hidden = [] if self.activation is Activation.IDENTITY else [self.activation.name.title()]
        layers = [(matrix, bias, hidden) for matrix, bias in zip(weights, biases, strict=True)]
        layers[-1:] = [self._last_layer(matrix, bias) for matrix, bias, _ in layers[-1:]]
        self._build(type(self).__name__, layers, owner)

    def neural_predictor_fn(self, x, fixedpoint_dtype=None):
        return self.predictor_fn(x, fixedpoint_dtype)


class MLPRegressor(MLPPredictor):
    """Gives shape (n, targets)."""

    def _last_layer(self, matrix, bias):
        return matrix, bias, []


class MLPClassifier(MLPPredictor):
    """Gives the probability of each class, in shape (n, classes)."""

    def _last_layer(self, matrix, bias):
        if np.size(bias) > 1:
            return matrix, bias, ["Softmax"]
        signs = np.array([-1.0, 1.0])
        return matrix * signs, bias * signs, ["Sigmoid"]
