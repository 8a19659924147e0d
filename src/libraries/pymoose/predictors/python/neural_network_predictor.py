import enum

from pymoose.predictors import predictor

Activation = enum.Enum("Activation", ["IDENTITY", "SIGMOID", "SOFTMAX", "RELU"])


class NeuralNetwork(predictor._Translated):
    """A network from PyTorch or Keras, or dense layers that each have an activation."""

    def __init__(self, weights, biases, activations, owner=None):
        self.weights, self.biases, self.activations = weights, biases, [Activation(each) for each in activations]
        operators = [[] if each is Activation.IDENTITY else [each.name.title()] for each in self.activations]
        self._build("NeuralNetwork", zip(weights, biases, operators, strict=True), owner)
