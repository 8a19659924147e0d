from _session import replay

replay(r"""
np.set_printoptions(precision=6, suppress=True)
la = np.linalg
a = np.arange(6).reshape(2, 3)
t = np.arange(24).reshape(2, 3, 4)
a @ a.T, a @ [1, 2, 3], [1, 2] @ a, a[0] @ a[1], a.dot(2), np.dot(2, 3), np.dot(a, t).shape, (a @ t)[1], np.dot(t, t[0].T)[1], np.inner(a, a), np.vdot(a, a), np.outer([1, 2], a[1]), np.vecdot(a, a), (a > 1) @ (a.T > 4), np.zeros((2, 0)) @ np.zeros((0, 2))
a @ a
np.dot(a, a)
a @ 2
np.kron([[1, 2]], np.eye(2)), np.cross([1, 0, 0], [0, 1, 0]), np.cross(a, [1, 2, 3]), np.tensordot(a, t), np.tensordot(t, a, ([1, 0], [1, 0])), np.tensordot([1, 2], [3], 0), np.tensordot(a[0], a[1], 1), np.float32(a) @ np.float32(a.T)
big = np.arange(6000).reshape(60, 100) % 11
(big @ big.T).sum(), (big * 0.5 @ big[0]).sum(), (big.astype("u1") @ big.T.astype("u1")).sum(), (np.stack([big, -big]) @ big.T)[1, 2, 3]
np.einsum("ij,kj->ik", a, a), np.einsum("ij->", a), np.einsum("ji", a), np.einsum("ii", np.eye(3)), np.einsum("ii->i", a @ a.T), np.einsum("ij,ij->i", a, a), np.einsum("i,j", [1, 2], [3, 4]), np.einsum("bij,bik->bjk", t, t)[1, 0], np.einsum("...j,j", t, [1, 0, 0, 1]), np.einsum("i,ij,j", [1, 2], a, [1, 1, 0.5]), np.einsum("ij,ij->ij", a, [[2], [3]])
m = np.array([[4.0, 1, 2], [0.5, 3, -1], [2, -1, 5]])
la.solve(m, [1, 2, 3]), la.solve(m, a.T), la.inv(m), la.inv(np.float32(m)).dtype, la.inv([m, 2 * m])[1, 0], la.det(m).round(9), la.det([[1, 2], [3, 4]]), la.det([[1, 2], [2, 4]]), np.round(la.slogdet(-m), 9), la.det([m, m]), la.solve([m, m], [1, 2, 3])
la.inv([[1, 2], [2, 4]])
la.inv(a)
la.solve(m, a)
la.det([1, 2])
s = m @ m.T
la.cholesky(s), la.cholesky(s, upper=True), la.matrix_power([[1, 1], [1, 0]], 50), la.matrix_power(m, -2), la.matrix_power(m, 0), la.multi_dot([a, m, a.T]), la.matrix_rank(t[0]), la.matrix_rank(m), la.pinv(a), la.pinv(np.zeros((1, 2)))
la.cholesky(-s)
np.array([la.norm(m, o) for o in (None, "fro", "nuc", 1, -1, 2, -2, inf, -inf)]), np.array([la.norm(m[1], o) for o in (None, 0, 1, 2, 3, inf, -inf)]), la.norm(t, axis=(1, 2)), la.norm(a, 1, axis=1, keepdims=True), la.norm([3, 4]), np.array([la.cond(m), la.cond(m, 1)])
la.qr(m), la.qr(a.T), la.qr(a.T, "complete"), la.qr(a, "r")
la.eigh(s), la.eigh(m, "U"), la.eigvalsh([[2, 1], [1, 2]]), la.eigh([[2, 1], [1, 2]]), la.eigh(np.diag([3, 1, 2])), la.eigh([[1, -2], [-2, -3]])
la.svd(m), la.svd(a), la.svd(a.T, full_matrices=False), la.svd(m, compute_uv=False), la.svdvals([[3, 4]]), la.svd([[1, 2], [3, 4]]), la.svd(np.diag([1, -3, 2])).S
[part.real for part in la.eig(m)], [part.real for part in la.eig([[1, 2], [3, 4]])], [part.real for part in la.eig([[0.9, 0.5], [0.1, 0.5]])], la.eigvals([[1, 5, 2], [0, 3, 1], [0, 0, 2]]).real, la.eigvals([[1, 0], [4, 2]]).real
rng = np.random.default_rng(5)
weigh = lambda x: float((x.real * np.arange(1, x.size + 1).reshape(x.shape)).sum().round(6))
[[weigh(part) for part in la.svd(rng.normal(size=(r, c)))] for r in (1, 2, 3, 5, 8, 20) for c in (1, 2, 3, 4, 7, 16)]
[[weigh(part) for part in la.eigh(rng.normal(size=(n, n)), side)] for n in (1, 2, 3, 4, 5, 6, 9, 17, 25) for side in "LU"]
[[weigh(part) for part in la.eig(np.cov(rng.normal(size=(n, 30))))] for n in (2, 3, 4, 5, 6, 9)]
[[weigh(part) for part in la.eig(p @ np.diag(np.arange(1.0, len(p) + 1)) @ la.inv(p))] for p in [rng.normal(size=(n, n)) for n in (2, 3, 4, 5, 7)]]
x = np.arange(8.0); y = 2 + 0.5 * x - x**2 / 4 + rng.normal(size=8)
la.lstsq(np.c_[x, x**0], y), la.lstsq(a, [1, 2], rcond=None), la.lstsq(np.c_[x, x], np.c_[y, x])[:3]
np.polyfit(x, y, 2), np.polyfit(x, np.c_[y, x + 1], 1), np.polyfit(x, y, 1, w=x + 1), np.polyfit(x, y, 1, cov=True), np.polyfit(x, y, 1, full=True), np.polyval([1, 2, 3], 2), np.polyval([0.5, 1], a)
np.roots([1, -6, 11, -6]), np.roots([0, 2, -4, 0]), np.polyder([1, 2, 3]), np.polyint([3, 2]), np.polyadd([1, 2], [1]), np.polysub([1], [1, 2]), np.polymul([1, 1], [1, -1])
p = np.poly1d([2, 0, -3.5, 1])
p, p(2), p([0, 1]), p.order, p.coeffs, p.deriv(), p.integ(), p * p, p + 1, p[1], list(p)
print(p, np.poly1d([-1.23456, 1]), np.poly1d([1, 2, 3]), sep="\n")
np.poly([1, 2]), np.polydiv([1, 0, -2], [1, 1]), la.trace(a), la.diagonal(t), la.vector_norm(a, ord=1), la.matrix_norm(t), la.matrix_transpose(a)
""")
