"""Trains and exports models into a folder, with ONNX Runtime's answers for them in expected.json."""

import json
import sys
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import onnx
import onnxmltools
import onnxruntime
import skl2onnx
import xgboost
from onnx import helper, numpy_helper
from onnxmltools.convert.common.data_types import FloatTensorType
from sklearn import calibration, cross_decomposition, decomposition, discriminant_analysis, ensemble, feature_selection, impute
from sklearn import linear_model, multiclass, multioutput, naive_bayes, neural_network, preprocessing, svm, tree
from sklearn.pipeline import make_pipeline

FEATURES = 6
rng = np.random.default_rng(0)

# Rounded decimals, zeros and small whole numbers put inputs on the thresholds of trees, as real tables do.
X = rng.normal(size=(300, FEATURES))
X[:, 1] = X[:, 1].round(1)
X[:, 2] *= rng.random(300) < 0.5
X[:, 3] = rng.integers(0, 6, 300)
X[:, 4] = (X[:, 4] * 3).round(2)
signal = X[:, 0] - X[:, 1] * X[:, 2] + np.isin(X[:, 3], [1, 4]) + 0.2 * X[:, 4] + X[:, 2]
TARGETS = {
    "one": 10 * signal,
    "two": np.column_stack([signal, X[:, 5] - signal]),
    "positive": np.exp(signal / 3),
    "binary": (signal > 0.3).astype(int),
    "classes": np.digitize(signal, [-1, 0.3, 1.5]),
    "tags": (X[:, :3] > 0).astype(int),
    "words": np.array(["low", "middle", "high"])[np.digitize(signal, [-0.5, 1])],
}
WITH_GAPS = np.where((rng.random(X.shape) < 0.3) & (signal > 0)[:, None], np.nan, X)


def scikit_learn():
    few = {"n_estimators": 8, "random_state": 0}
    net = {"hidden_layer_sizes": (7, 5), "max_iter": 30, "random_state": 0}
    soft = {"voting": "soft", "flatten_transform": False}
    logistic = linear_model.LogisticRegression
    regressors = {
        "linear": linear_model.LinearRegression(),
        "no_intercept": linear_model.LinearRegression(fit_intercept=False),
        "ridge": linear_model.Ridge(),
        "tree": tree.DecisionTreeRegressor(random_state=0),
        "stump": tree.DecisionTreeRegressor(min_samples_split=1000),
        "forest": ensemble.RandomForestRegressor(**few),
        "extra_trees": ensemble.ExtraTreesRegressor(**few),
        "mlp": neural_network.MLPRegressor(**net),
        "mlp_tanh": neural_network.MLPRegressor(activation="tanh", **net),
    }
    single_regressors = {
        "bayesian": linear_model.BayesianRidge(),
        "sgd": linear_model.SGDRegressor(random_state=0),
        "linear_svr": svm.LinearSVR(random_state=0),
        "boosting": ensemble.GradientBoostingRegressor(**few),
        "histogram": ensemble.HistGradientBoostingRegressor(max_iter=8),
        "bagging": ensemble.BaggingRegressor(**few),
        "stacking": ensemble.StackingRegressor([("a", linear_model.Ridge()), ("b", tree.DecisionTreeRegressor())]),
        "polynomial": make_pipeline(preprocessing.PolynomialFeatures(2), linear_model.Ridge()),
        "pls": cross_decomposition.PLSRegression(),
        "tweedie": linear_model.TweedieRegressor(power=0),
        "voting": ensemble.VotingRegressor([("a", linear_model.Ridge()), ("b", tree.DecisionTreeRegressor())]),
        "scaled_mlp": make_pipeline(preprocessing.StandardScaler(), neural_network.MLPRegressor(**net)),
    }
    classifiers = {
        "logistic": logistic(),
        "ridge": linear_model.RidgeClassifier(),
        "linear_svc": svm.LinearSVC(),
        "sgd_log": linear_model.SGDClassifier(loss="log_loss", alpha=0.01, random_state=0),
        "sgd_huber": linear_model.SGDClassifier(loss="modified_huber", alpha=0.01, random_state=0),
        "perceptron": linear_model.Perceptron(),
        "discriminant": discriminant_analysis.LinearDiscriminantAnalysis(),
        "one_vs_rest": multiclass.OneVsRestClassifier(logistic()),
        "tree": tree.DecisionTreeClassifier(random_state=0),
        "bagging": ensemble.BaggingClassifier(**few),
        "adaboost": ensemble.AdaBoostClassifier(**few),
        "stacking": ensemble.StackingClassifier([("a", logistic()), ("b", tree.DecisionTreeClassifier())]),
        "bayes": naive_bayes.GaussianNB(),
        "calibrated": calibration.CalibratedClassifierCV(svm.LinearSVC(), cv=2),
        "voting": ensemble.VotingClassifier([("a", logistic()), ("b", tree.DecisionTreeClassifier())], **soft),
        "cross_validated": linear_model.LogisticRegressionCV(Cs=2, cv=2),
        "sgd_hinge": linear_model.SGDClassifier(random_state=0),
        "forest": ensemble.RandomForestClassifier(**few),
        "extra_trees": ensemble.ExtraTreesClassifier(**few),
        "boosting": ensemble.GradientBoostingClassifier(**few),
        "histogram": ensemble.HistGradientBoostingClassifier(max_iter=8),
        "mlp": neural_network.MLPClassifier(**net),
        "mlp_tanh": neural_network.MLPClassifier(activation="tanh", **net),
        "scaled": make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler(), logistic()),
        "min_max": make_pipeline(preprocessing.MinMaxScaler(), logistic()),
        "normalised": make_pipeline(preprocessing.RobustScaler(), preprocessing.Normalizer(), logistic()),
        "max_norm": make_pipeline(preprocessing.Normalizer("max"), logistic()),
        "pca": make_pipeline(decomposition.PCA(3), logistic()),
        "best": make_pipeline(feature_selection.SelectKBest(k=3), ensemble.RandomForestClassifier(**few)),
    }
    rows = X[:1].astype(np.float32)
    groups = [(regressors, ["one", "two"]), (single_regressors, ["one"]), (classifiers, ["binary", "words"])]
    for estimators, targets in groups:
        for name, estimator in estimators.items():
            for target in targets:
                yield f"{name}_{target}", lambda: skl2onnx.to_onnx(estimator.fit(X, TARGETS[target]), rows)

    def export(estimator, target, sample=rows, data=X, **options):
        return lambda: skl2onnx.to_onnx(estimator.fit(data, TARGETS[target]), sample, **options)

    yield "poisson", export(linear_model.PoissonRegressor(), "positive")
    yield "mlp_tags", export(neural_network.MLPClassifier(**net), "tags", options={"zipmap": False})
    yield "multi_output", export(multioutput.MultiOutputRegressor(linear_model.Ridge()), "two")
    yield "histogram_gaps", export(ensemble.HistGradientBoostingRegressor(max_iter=8), "one", data=WITH_GAPS)
    for name in ["logistic", "forest", "mlp", "boosting"]:
        yield f"{name}_no_zipmap", export(classifiers[name], "classes", options={"zipmap": False})
        yield f"{name}_old_opset", export(classifiers[name], "classes", target_opset={"": 11, "ai.onnx.ml": 1})
    for name in ["logistic", "boosting"]:
        yield f"{name}_raw", export(classifiers[name], "binary", options={"raw_scores": True})
    yield "logistic_double", export(classifiers["logistic"], "classes", X[:1], options={"zipmap": False})
    for name in ["linear", "mlp"]:
        yield f"{name}_double", export(regressors[name], "one", X[:1])
    doubles = [("y", skl2onnx.common.data_types.FloatTensorType([None, 1]))]
    yield "forest_double", export(regressors["forest"], "one", X[:1], final_types=doubles)
    any_width = [("x", skl2onnx.common.data_types.FloatTensorType([None, None]))]
    for name in ["linear", "forest", "mlp"]:
        yield f"{name}_any_width", export(regressors[name], "one", None, initial_types=any_width)


def boosters():
    def export(convert, estimator, target, data=X, **fitting):
        types = [("input", FloatTensorType([None, FEATURES]))]
        return lambda: convert(estimator.fit(data, TARGETS[target], **fitting), initial_types=types)

    for target in ["one", "binary", "classes"]:
        kind = "Regressor" if target == "one" else "Classifier"
        xgb = getattr(xgboost, f"XGB{kind}")
        lgbm = getattr(lightgbm, f"LGBM{kind}")
        small = {"n_estimators": 8, "n_jobs": 1}
        quiet = {**small, "verbose": -1, "min_child_samples": 3}
        forest = {"boosting_type": "rf", "subsample": 0.5, "subsample_freq": 1}
        categories = {"min_data_per_group": 2, "cat_smooth": 1}
        for suffix, data in [("", X), ("_gaps", WITH_GAPS)]:
            yield f"xgboost_{target}{suffix}", export(onnxmltools.convert_xgboost, xgb(**small), target, data)
            yield f"lightgbm_{target}{suffix}", export(onnxmltools.convert_lightgbm, lgbm(**quiet), target, data)
        if target != "classes":  # The exporter writes that one wrongly.
            yield f"lightgbm_{target}_forest", export(onnxmltools.convert_lightgbm, lgbm(**quiet, **forest), target)
        yield f"lightgbm_{target}_categories", export(
            onnxmltools.convert_lightgbm, lgbm(**quiet, **categories), target, categorical_feature=[3]
        )
    variants = {
        "forest": (xgboost.XGBRFClassifier(n_estimators=8, n_jobs=1), "binary"),
        "logistic": (xgboost.XGBRegressor(objective="reg:logistic", n_estimators=8, n_jobs=1), "binary"),
        "poisson": (xgboost.XGBRegressor(objective="count:poisson", n_estimators=8, n_jobs=1), "positive"),
        "softmax": (xgboost.XGBClassifier(objective="multi:softmax", n_estimators=8, n_jobs=1), "classes"),
    }
    for name, (estimator, target) in variants.items():
        yield f"xgboost_{name}", export(onnxmltools.convert_xgboost, estimator, target)
    poisson = lightgbm.LGBMRegressor(objective="poisson", verbose=-1, n_estimators=8, n_jobs=1)
    yield "lightgbm_poisson", export(onnxmltools.convert_lightgbm, poisson, "positive")


class Network:
    """A graph in the manner of an exporter, built a node at a time."""

    def __init__(self, producer, opset):
        self.producer, self.opset, self.nodes, self.weights, self.last = producer, opset, [], [], "x"

    def constant(self, array):
        self.weights.append(numpy_helper.from_array(np.asarray(array), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def random(self, *shape, low=-1):
        return self.constant(rng.uniform(low, 1, shape).astype(np.float32))

    def node(self, operator, *inputs, **attributes):
        self.last = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [self.last], **attributes))
        return self.last

    def then(self, operator, *inputs, **attributes):
        return self.node(operator, self.last, *inputs, **attributes)

    def dense(self, width, to):
        if self.producer == "pytorch":
            return self.then("Gemm", self.random(to, width), self.random(to), alpha=1.0, beta=1.0, transB=1)
        self.then("MatMul", self.random(width, to))
        return self.then("Add", self.random(to))

    def model(self):
        x = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["batch", FEATURES])
        y = helper.make_tensor_value_info(self.last, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "network", [x], [y], self.weights)
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, producer_name=self.producer, opset_imports=opsets, ir_version=8)


def residual(n):
    skip = n.last
    n.dense(8, 8)
    n.then("Relu")
    n.then("Add", skip)


def flatten_by_shape(n):
    x = n.then("Reshape", n.constant([0, 2, -1]))
    shape = n.then("Shape")
    n.node("Gather", shape, n.node("Constant", value=numpy_helper.from_array(np.array(0))), axis=0)
    rows = n.then("Unsqueeze", n.constant([0]))
    n.node("Reshape", x, n.node("Concat", rows, n.constant([-1]), axis=0))


def swap_halves(n):
    x, axes = n.last, n.constant([1])
    right = n.node("Slice", x, n.constant([4]), n.constant([2**63 - 1]), axes)
    left = n.node("Slice", x, n.constant([3]), n.constant([-(2**63)]), axes, n.constant([-1]))
    n.node("Concat", right, left, axis=-1)


def in_three_axes(n):
    n.then("Reshape", n.constant([-1, 2, 4]))
    n.then("Softmax")
    n.then("Transpose", perm=[0, 2, 1])
    n.then("Flatten")


def networks():
    plain = "Relu LeakyRelu Elu Selu Sigmoid Tanh HardSigmoid HardSwish Softsign Softplus Softmax LogSoftmax"
    middles = {name: lambda n, name=name: n.then(name) for name in f"{plain} Dropout Identity Abs Neg".split()}
    middles |= {
        "PRelu": lambda n: n.then("PRelu", n.random(8)),
        "Relu6": lambda n: n.then("Clip", n.constant(np.float32(0)), n.constant(np.float32(6))),
        "Swish": lambda n: n.node("Mul", n.last, n.then("Sigmoid")),
        "Square": lambda n: n.then("Pow", n.constant(np.float32(2))),
        "BatchNorm": lambda n: n.then("BatchNormalization", *(n.random(8, low=0.1) for _ in range(4)), momentum=0.9),
        "LayerNorm": lambda n: n.then("LayerNormalization", n.random(8), n.random(8)),
        "ScaledGemm": lambda n: n.then("Gemm", n.random(8, 8), n.random(1, 8), alpha=0.5, beta=-2.0),
        "TransposedWeights": lambda n: n.node("MatMul", n.last, n.node("Transpose", n.random(8, 8))),
        "Centre": lambda n: n.node("Sub", n.last, n.then("ReduceMean", axes=[-1])),
        "Shuffle": lambda n: n.then("Gather", n.constant([7, 0, 0, -2, 3, 2, 1, 4]), axis=1),
        "Residual": residual,
        "View": flatten_by_shape,
        "Halves": swap_halves,
        "ThreeAxes": in_three_axes,
    }
    cases = [("pytorch", 17, name) for name in middles]
    cases += [("tf2onnx", 11, name) for name in ["Relu", "Tanh", "Relu6", "BatchNorm", "Residual", "ThreeAxes"]]
    for producer, opset, name in cases:
        n = Network(producer, opset)
        n.dense(FEATURES, 8)
        middles[name](n)
        n.dense(8, 3)
        yield f"{producer}_{name}", n.model


def on_thresholds(model):
    """Rows with a feature set to a tree's threshold, and to the float32 on either side of it."""
    for node in model.graph.node:
        listed = {attribute.name: attribute for attribute in node.attribute}
        if node.op_type.startswith("TreeEnsemble") and node.input[0] == model.graph.input[0].name:
            tests = zip(listed["nodes_featureids"].ints, listed.get("nodes_values", onnx.AttributeProto()).floats)
            usable = [(feature, np.float32(value)) for feature, value in tests if 1e-4 < abs(value) < 1e4]
            for feature, value in usable[:8]:
                for near in [value, *np.nextafter(value, np.float32([-np.inf, np.inf]))]:
                    yield np.where(np.arange(FEATURES) == feature, float(near), X[feature])


def answers(model):
    x = np.array([*X[:20], *on_thresholds(model)])
    session = onnxruntime.InferenceSession(model.SerializeToString())
    [given] = session.get_inputs()
    scores = session.run(None, {given.name: x.astype(np.float64 if "double" in given.type else np.float32)})[-1]
    if isinstance(scores, list):
        [labels] = [node.attribute[0] for node in model.graph.node if node.op_type == "ZipMap"]
        keys = list(labels.ints) or [text.decode() for text in labels.strings]
        scores = [[row[key] for key in keys] for row in scores]
    return {"x": x.tolist(), "y": np.reshape(scores, (len(x), -1)).tolist()}


def main(folder):
    warnings.simplefilter("ignore")
    onnxruntime.set_default_logger_severity(4)
    expected = {}
    for family in (scikit_learn, boosters, networks):
        for name, make in family():
            try:
                model = make()
                expected[f"{name}.onnx"] = answers(model)
            except Exception as error:
                print(f"{name}: the exporter or ONNX Runtime failed: {str(error)[:150]!r}")
            else:
                onnx.save(model, folder / f"{name}.onnx")
    (folder / "expected.json").write_text(json.dumps(expected))


main(Path(sys.argv[1]))
