import pymoose as pm
from pymoose.predictors import _model
from pymoose.predictors.predictor_utils import DEFAULT_FIXED_DTYPE, DEFAULT_FLOAT_DTYPE


class Predictor:
    """Three hosts, with the replicated and the mirrored placement that they form."""

    owner = None

    def __init__(self):
        hosts = [pm.host_placement(name) for name in ("alice", "bob", "carole")]
        self.alice, self.bob, self.carole = hosts
        self.replicated = pm.replicated_placement("replicated", hosts)
        self.mirrored = pm.mirrored_placement("mirrored", hosts)

    @property
    def host_placements(self):
        """The hosts that a runtime needs: the three, and the weights' owner if that is another."""
        hosts = (self.alice, self.bob, self.carole)
        return hosts if self.owner is None or self.owner in hosts else (*hosts, self.owner)

    @classmethod
    def fixedpoint_constant(cls, x, plc=None, dtype=DEFAULT_FIXED_DTYPE):
        """A number or array as a fixed-point constant."""
        return pm.constant(x, dtype=dtype, placement=plc)

    @classmethod
    def handle_output(cls, prediction, prediction_handler, output_dtype=DEFAULT_FLOAT_DTYPE):
        """Reveals a prediction to one host."""
        return pm.cast(prediction, dtype=output_dtype, placement=prediction_handler)


class _Translated(Predictor):
    """A predictor that is an ONNX graph. `_kinds` lists the kinds of graph that a class takes."""

    _kinds = ("MLPRegressor", "MLPClassifier", "NeuralNetwork")

    def __init__(self, model):
        super().__init__()
        self._model = model
        self.owner = model.owner
        self.n_features = model.features
        self.n_classes = model.columns

    @classmethod
    def from_onnx(cls, model_proto, owner=None, output=None):
        """As pymoose.predictors.from_onnx, for a model of this class."""
        model = _model.read(model_proto, owner, output)
        if model.kind not in cls._kinds:
            raise ValueError(f"this ONNX graph is a {model.kind}, which {cls.__name__} cannot take")
        return cls._around(model, model_proto)

    @classmethod
    def _around(cls, model, model_proto):
        self = cls.__new__(cls)
        _Translated.__init__(self, model)
        return self

    def _build(self, kind, layers, owner):
        """Each layer is a matrix with a row for each input, a bias or None, and the operators that follow."""
        links = []
        for weights, bias, operators in layers:
            links.append(("Gemm", weights) if bias is None else ("Gemm", weights, bias))
            links.extend((name,) for name in operators)
        if not links:
            raise ValueError("a model needs at least one layer")
        _Translated.__init__(self, _model.chain(links, kind, owner))

    def predictor_fn(self, x, fixedpoint_dtype=None):
        """The scores before the post-transform."""
        return self._model.score(x, fixedpoint_dtype, self.mirrored)

    def post_transform(self, y, fixedpoint_dtype=None):
        """Turns the scores of predictor_fn into the prediction."""
        return self._model.finish(y, fixedpoint_dtype, self.mirrored)

    def __call__(self, x, fixedpoint_dtype=None):
        """Predicts a row for each row of x, on the current placement and by default in x's dtype."""
        return self.post_transform(self.predictor_fn(x, fixedpoint_dtype))


def AesWrapper(inner_model_cls):
    """A subclass whose call makes a computation on rows that alice holds encrypted, under a shared key."""

    class AesPredictor(inner_model_cls):
        @classmethod
        def handle_aes_input(cls, aes_key, aes_data, decryptor):
            return pm.decrypt(aes_key, aes_data, placement=decryptor)

        def aes_predictor_factory(self, fixedpoint_dtype=DEFAULT_FIXED_DTYPE, post_transform=False):
            """The computation reveals raw scores to bob, as in Moose, unless `post_transform` is set."""
            ciphertext = pm.Argument(self.alice, vtype=pm.AesTensorType(dtype=fixedpoint_dtype))
            key = pm.Argument(self.replicated, vtype=pm.AesKeyType())

            @pm.computation
            def predictor(aes_data: ciphertext, aes_key: key):
                rows = self.handle_aes_input(aes_key, aes_data, self.replicated)
                with self.replicated:
                    scores = self.predictor_fn(rows, fixedpoint_dtype)
                    return self.handle_output(self.post_transform(scores) if post_transform else scores, self.bob)

            return predictor

        def __call__(self, fixedpoint_dtype=DEFAULT_FIXED_DTYPE, **options):
            return self.aes_predictor_factory(fixedpoint_dtype, **options)

    return AesPredictor
