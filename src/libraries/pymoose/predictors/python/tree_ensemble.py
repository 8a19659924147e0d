import pymoose as pm
from pymoose.predictors import predictor


class TreeEnsemble(predictor._Translated):
    """Decision trees, all of whose comparisons are made in one batch."""

    def __init__(self, *args, **keywords):
        raise NotImplementedError(f"making a {type(self).__name__} from trees is not supported: use from_onnx")


class TreeEnsembleRegressor(TreeEnsemble):
    """Gives shape (n,) for one target, and (n, targets) for more."""

    _kinds = ("TreeEnsembleRegressor",)

    def post_transform(self, y, fixedpoint_dtype=None):
        y = super().post_transform(y, fixedpoint_dtype)
        return pm.squeeze(y, axis=-1) if self._model.columns == 1 else y


class TreeEnsembleClassifier(TreeEnsemble):
    """Gives a score for each class, in shape (n, classes)."""

    _kinds = ("TreeEnsembleClassifier",)
