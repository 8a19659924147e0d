from _session import replay

replay(r"""
a = np.arange(24).reshape(2, 3, 4)
v = np.arange(10) * 10
a[1, 2, 3], a[1][2], a[-1, ::-1, 1::2], a[..., 0], a[0, ..., None].shape, a[()].shape, a[1, 1, 1, ...], v[20:], v[8:2:-3], v[np.int32(2)], v[np.array(2)]
v[10]
a[0, -4]
a[0, 0, 0, 0]
v[1.0]
v[np.array([1.0])]
a[..., ...]
v[[1, 1, -1]], v[np.array([[0, 1], [2, 3]])], v[[]], v[range(2)], v[(1, 2),], v[np.array([1], "u1")], v[True].shape, v[False].shape
v[[10]]
a[[0, 1], [1, 2]], a[:, [0, 2], [1, 3]], a[[0, 1], :, [1, 3]], a[0, :, [1, 3]], a[:, 1, [1, 3]], a[..., [[0], [1]]].shape, a[None, [0], ..., [1]].shape
a[[0, 1], [0, 1, 2]]
a[a % 7 == 0], a[a[:, :, 0] > 10], a[:, [True, False, True], 0], a[1, a[1] > 20], a[np.ix_([0], [0, 2], [True, False, False, True])]
v[np.array([True, False])]
a[:, [0, 2]].strides, a[0][:, [0, 2]].strides, a[a > 100]
v[1:4] = 0; v[[5, 5]] += 1; v[v > 70] = [-1, -2]; v[0] = 2.9
v
v[1:] = v[:-1]
v
v[::-1] = v
v
v[1:] += v[:-1]
v
v[[1, 2]] = v[[2, 1]]; v[:3] = np.array([[7, 8, 9]])
v
v[:3] = [1, 2]
v[v > 0] = [1, 2]
v[[0, 1]] = [1, 2, 3]
np.ones(2)[0] = [1, 2]
v[0] = nan
v += 1.5
v[:2] += np.ones((2, 2), int)
m = np.arange(9.0).reshape(3, 3)
m += m.T; m[0] /= m[0, 1]; m[:, 0], m[:, 1] = m[:, 1], m[:, 0].copy(); m[[0, 2]] = m[[2, 0]]
m
m[m > 9] *= -1; m[1, [0, 2]] = 5; m[[0, 1], 1:] = [[1], [2]]; m @= np.eye(3) * 2
m
m.flat[4], m.flat[[0, 8]], list(m.T.flat)[:2], m.flat[::4], len(m.flat)
m.flat[::4] = [0, 1]; m.T.flat[1] = 99
m
m.fill(1); np.fill_diagonal(m, [7, 8]); np.put(m, [1, -2], [3, 4]); np.putmask(m, m == 1, np.arange(4)); np.place(m, m == 7, [5, 6])
m
np.copyto(m, 0, where=m > 4); np.put_along_axis(m, np.array([[0], [1], [2]]), -1, axis=1)
m
b = np.broadcast_to(np.arange(2), (2, 2))
b[0, 0] = 1
b += 1
m.flags.writeable = False
m[0][0] = 1
m.setflags(write=True)
a.reshape(6, 4).base is a.base, a.T.reshape(-1).flags.owndata, np.shares_memory(v[::2], v[1::2]), np.may_share_memory(v[::2], v[1::2]), np.shares_memory(a, a.ravel()), np.shares_memory(a, a.flatten()), np.shares_memory(a, a[:, :, ::2].reshape(6, 2))
np.take(a, [1, 5]), a.take([2], axis=1), np.take(v, [11, -1], mode="clip"), np.take(v, 12, mode="wrap"), np.take_along_axis(a[0], np.array([[3], [0], [1]]), 1)
np.nonzero(a[0] % 5 == 0), np.where(v > 50), np.argwhere(a[0] > 9), np.flatnonzero([0, 2, 0, 1]), np.argwhere(v > 1000), np.count_nonzero(a, axis=(0, 1)), np.count_nonzero(a)
np.where(a[0, 0] > 1, a[0, 0], 0.5), np.where(True, 1, 2), np.where([[True], [False]], np.float32(1), [1, 2]), np.where([1, 0], np.ones(2, "u1"), 7)
np.select([a[0, 0] < 1, a[0, 0] < 3], [10, a[0, 0] * 0.5], -1), np.choose([0, 1, 0], [[1, 2, 3], 9]), np.compress([0, 1], a[:, 0], axis=0), np.extract(a > 21, a), a[0, 0].compress([1, 0, 1])
np.unravel_index(17, a.shape), np.unravel_index([1, 23], (4, 6)), np.ravel_multi_index(([1, 0], [2, 3]), (4, 6)), np.triu_indices(3, 1), np.tril_indices_from(m), np.diag_indices(2)
list(np.ndindex(2, 2)), list(np.ndenumerate(np.array([[5], [6]]))), [int(x) for x in np.nditer(a[0, :2, :2].T)], list(reversed(np.arange(2))), list(zip(*a[0, :2])), 5 in a
z = np.array(5)
z[()], z[...], z[None], z + 1, z.shape, z.T
z[0]
list(z)
del v[0]
""")
