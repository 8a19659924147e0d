from opdsl import *

T1, T2 = TV.T1, TV.T2
_cast = TypeFnAttrDef(default=TypeFn.cast_signed)


@linalg_structured_op
def fill(value=ScalarDef(T1), O=TensorDef(U, output=True)):
    """One value in every element."""
    O[None] = TypeFn.cast_signed(U, value)


@linalg_structured_op
def copy(I=TensorDef(T1), O=TensorDef(U, output=True), cast=_cast):
    """The same elements, in the output's type."""
    O[None] = cast(U, I[None])


@linalg_structured_op
def elemwise_unary(
    I=TensorDef(T1), O=TensorDef(U, output=True), fun=UnaryFnAttrDef(default=UnaryFn.exp), cast=_cast
):
    """A function of each element."""
    O[None] = fun(cast(U, I[None]))


@linalg_structured_op
def elemwise_binary(
    lhs=TensorDef(T1),
    rhs=TensorDef(T2),
    O=TensorDef(U, output=True),
    fun=BinaryFnAttrDef(default=BinaryFn.add),
    cast=_cast,
):
    """A function of each pair of elements."""
    O[None] = fun(cast(U, lhs[None]), cast(U, rhs[None]))


def _contraction(name, doc, subscripts):
    """An op that adds products into its output, from subscripts in the manner of einsum."""
    left, right, result = ([getattr(D, letter) for letter in part] for part in subscripts.replace("->", ",").split(","))

    def body(A=TensorDef(T1), B=TensorDef(T2), C=TensorDef(U, output=True), cast=_cast):
        C[result] += cast(U, A[left]) * cast(U, B[right])

    body.__doc__ = doc
    return linalg_structured_op(body, op_name=name)


dot = _contraction("dot", "The inner product of two vectors.", "k,k->")
matvec = _contraction("matvec", "A matrix times a vector.", "mk,k->m")
vecmat = _contraction("vecmat", "A vector times a matrix.", "k,kn->n")
matmul = _contraction("matmul", "The product of two matrices.", "mk,kn->mn")
batch_matmul = _contraction("batch_matmul", "The product of each pair of matrices.", "bmk,bkn->bmn")


@linalg_structured_op
def conv_1d(I=TensorDef(T1, S.W), K=TensorDef(T2, S.KW), O=TensorDef(U, S.W - S.KW + 1, output=True)):
    """A filter slid along a vector, without padding."""
    O[D.w] += TypeFn.cast_signed(U, I[D.w + D.kw]) * TypeFn.cast_signed(U, K[D.kw])


@linalg_structured_op
def conv_2d(
    I=TensorDef(T1, S.H, S.W),
    K=TensorDef(T2, S.KH, S.KW),
    O=TensorDef(U, S.H - S.KH + 1, S.W - S.KW + 1, output=True),
):
    """A filter slid over a matrix, without padding."""
    pixel = TypeFn.cast_signed(U, I[D.h + D.kh, D.w + D.kw])
    O[D.h, D.w] += pixel * TypeFn.cast_signed(U, K[D.kh, D.kw])
