from _session import replay

replay(r"""
a = np.arange(6)
m = a.reshape(2, 3)
a.reshape(-1, 2), a.reshape((3, 2), order="F"), np.reshape(m, 6), m.ravel("F"), m.T.ravel(), m.T.ravel("K"), m.flatten("F"), np.zeros((0, 3)).reshape(3, 0).shape
a.reshape(4, 2)
a.reshape(4, -1)
a.reshape(-1, 4)
a.reshape(7)
a.reshape(-1, -1)
t = np.zeros((2, 3, 4))
t.transpose(1, 0, 2).shape, t.transpose((2, 0, 1)).shape, np.moveaxis(t, 0, -1).shape, np.moveaxis(t, [0, 1], [2, 0]).shape, t.swapaxes(0, 1).shape, t.mT.shape, np.transpose(t).shape
t.transpose(0, 1)
t.sum(axis=3)
np.expand_dims(a, (0, -1)).shape, np.squeeze(np.zeros((1, 2, 1))).shape, np.zeros((1, 2, 1)).squeeze(-1).shape, np.atleast_1d(1), np.atleast_2d(a, 1), np.atleast_3d(a).shape, np.atleast_3d(m).shape
m.squeeze(0)
np.broadcast_arrays([1, 2], [[3], [4]]), np.broadcast_shapes((2, 1), 3)
np.flip(m), np.flip(m, 1), np.flipud(m), np.fliplr(m), np.rot90(m), np.rot90(m, -1), np.rot90(m, 2), m.diagonal(1), np.trace(m), np.trace(np.ones((2, 2, 3)))
np.concatenate([m, m * 0.5]), np.concatenate((m, m), axis=-1), np.concatenate([m, a], axis=None), np.concatenate(m), np.concatenate([[1], []]), np.concatenate([["a"], ["bc"]])
np.concatenate([m, a])
np.concatenate([m, m.T])
np.concatenate([])
np.concatenate([1, 2])
np.stack([a, a], axis=1), np.vstack([a, a]), np.hstack([a, 1]), np.hstack([m, m]), np.dstack([a[:2], a[:2]]), np.column_stack([m, [7, 8]]), np.block([[m, m], [a]]), np.unstack(m)
np.stack([a, m])
np.append(a, [[7]]), np.append(m, [[1, 1, 1]], axis=0), np.insert(a, 2, 9), np.insert(a, [4, 1], [8, 9]), np.insert(m, 1, [7, 8], axis=1), np.insert(m, 0, 1, axis=1), np.insert(a, 6, [1, 2]), np.insert(m, [1], [[7], [8]], axis=1)
np.delete(a, 1), np.delete(a, [0, -1]), np.delete(m, 0, axis=1), np.delete(a, slice(0, None, 2)), np.delete(a, a > 2), np.delete(a, [])
np.split(a, 3), np.split(a, [1, 4, 9]), np.array_split(a, 4), np.hsplit(m, 3), np.vsplit(m, 2)
np.split(a, 4)
np.tile([1, 2], 2), np.tile([1, 2], (2, 2)), np.tile(m, 2), np.tile(3, 2), np.repeat(m, 2), np.repeat(m, [1, 2], axis=0), a.repeat([0, 1, 0, 2, 0, 0]), np.repeat("a", 2), np.resize(a, (2, 4))
np.roll(a, 2), np.roll(a, -7), np.roll(m, 1), np.roll(m, 1, axis=1), np.roll(m, (1, -1), axis=(0, 1)), np.trim_zeros(np.array([0, 1, 0, 2, 0])), np.trim_zeros(np.zeros(2))
np.pad(a[:2], 2), np.pad(m, ((1, 0), (0, 2)), constant_values=-1), np.pad(a[:3], (1, 2), constant_values=(8, 9)), np.pad(m, 1, "edge")
[np.pad([1, 2, 4], (5, 4), mode) for mode in ("reflect", "symmetric", "wrap", "mean", "maximum", "minimum")], np.pad([1], 2, "reflect")
np.lib.stride_tricks.sliding_window_view(a, 3), np.lib.stride_tricks.sliding_window_view(m, (2, 2)), np.lib.stride_tricks.sliding_window_view(m, 2, axis=1).shape
x = np.array([3.0, nan, -1, 3, 2])
np.sort(x), np.argsort(x, kind="stable"), np.sort(-m, axis=0), np.sort(-m, axis=None), np.argsort(-m), np.lexsort(([1, 0, 1], [2, 2, 1])), np.partition([3, 1, 2], 1)[1], np.argpartition([3, 1, 2], 0)[0], np.sort(np.array([2**63, 1], "u8"))
x.sort()
x, np.searchsorted(x, 3), np.searchsorted(x, [3, 9], side="right"), a.searchsorted(2.5), np.searchsorted([3, 1, 2], 2, sorter=[1, 2, 0])
np.unique(x), np.unique([[2, 1], [2, 5]], return_index=True, return_inverse=True, return_counts=True), np.unique([[1, 2], [0, 5], [1, 2]], axis=0, return_counts=True), np.unique([]), np.unique([nan, nan])
np.isin(m, [1, 5]), np.isin(a, [1.0], invert=True), np.union1d([3, 1], [2.0]), np.intersect1d([3, 1, 2], [2, 3, 9], return_indices=True), np.setdiff1d(a, [1, 2]), np.setxor1d([1, 2], [2, 3]), np.isin(1, [1])
np.apply_along_axis(np.sum, 0, m), np.apply_along_axis(lambda r, k: r[:k], 1, m, 2), np.apply_along_axis(np.diag, 0, m).shape
np.vectorize(lambda p, q: p if p > q else q / 2)(a, 2), np.vectorize(str)(a * 5), np.vectorize(divmod)(a, 4), np.vectorize(abs, otypes=[float])([-1]), np.vectorize(abs)(-2)
np.piecewise(a * 1.0, [a < 2, a > 3], [-1, lambda v: v * 2, 7])
np.lib.stride_tricks.as_strided(a, (3, 2), (16, 8))
many = np.random.default_rng(0).normal(size=100_000); many[::9999] = nan
np.sort(many)[[0, 50_000, -12, -11]], np.argsort(many, kind="stable")[[0, 77_777, -1]], np.sort((many[1:9000] * 100).astype(int))[::3000]
""")
