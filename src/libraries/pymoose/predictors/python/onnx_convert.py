import pymoose.predictors as _package
from pymoose.predictors import _model


def from_onnx(model_proto, owner=None, output=None):
    """The predictor for a model that onnx.load_model has read.

    Its weights are public, unless `owner` names the host whose secret inputs they are.
    `output` chooses among several outputs.
    """
    model = _model.read(model_proto, owner, output)
    return getattr(_package, model.kind)._around(model, model_proto)
