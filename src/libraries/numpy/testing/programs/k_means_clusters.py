"""Cluster three blobs, then project them on their principal components."""
import numpy as np

rng = np.random.default_rng(7)
centres = np.array([[0.0, 0.0, 1.0], [4.0, 4.0, 0.0], [-3.0, 5.0, 2.0]])
truth = np.repeat(np.arange(3), 60)
points = centres[truth] + rng.normal(scale=0.8, size=(180, 3))
order = rng.permutation(len(points))
points, truth = points[order], truth[order]

guess = points[rng.choice(len(points), 3, replace=False)]
for step in range(20):
    distances = np.linalg.norm(points[:, None, :] - guess[None], axis=-1)
    labels = distances.argmin(axis=1)
    moved = np.array([points[labels == k].mean(axis=0) for k in range(3)])
    if np.allclose(moved, guess):
        break
    guess = moved
print("converged after", step, "steps")
print(np.round(guess[np.lexsort(guess.T)], 3))
print("sizes", dict(zip(*map(np.ndarray.tolist, np.unique(labels, return_counts=True)))))

confusion = np.zeros((3, 3), dtype=int)
np.add.at(confusion, (truth, labels), 1)
print(confusion, f"purity {confusion.max(axis=0).sum() / confusion.sum():.1%}")

centred = points - points.mean(axis=0)
values, vectors = np.linalg.eigh(np.cov(centred, rowvar=False))
print("explained", (values[::-1] / values.sum()).round(4))
u, s, vt = np.linalg.svd(centred, full_matrices=False)
print(vt.round(4))
print((centred @ vectors[:, ::-1][:, :2])[:3])
assert np.allclose(u * s @ vt, centred)
