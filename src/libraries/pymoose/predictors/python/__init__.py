"""Trained models that predict on secret shares."""

from pymoose.predictors.linear_predictor import LinearClassifier, LinearRegressor
from pymoose.predictors.multilayer_perceptron_predictor import MLPClassifier, MLPRegressor
from pymoose.predictors.neural_network_predictor import NeuralNetwork
from pymoose.predictors.onnx_convert import from_onnx
from pymoose.predictors.predictor import AesWrapper
from pymoose.predictors.tree_ensemble import TreeEnsembleClassifier, TreeEnsembleRegressor
