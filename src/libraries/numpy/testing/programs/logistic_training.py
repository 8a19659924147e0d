"""Mini-batch training of a small classifier, in float32."""
import numpy as np

np.random.seed(0)
np.set_printoptions(precision=3, suppress=True)


def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


x = np.random.randn(300, 4).astype(np.float32)
y = np.digitize(x[:, 0] + 0.5 * x[:, 1] ** 2, [-0.2, 1.0])
onehot = np.eye(3, dtype=np.float32)[y]
params = {
    "w1": np.random.uniform(-0.5, 0.5, (4, 16)).astype("float32"),
    "w2": np.random.normal(0, 0.1, (16, 3)).astype("float32"),
    "b": np.zeros(3, np.float32),
}

for epoch in range(1, 31):
    for batch in np.array_split(np.random.permutation(300), 7):
        hidden = np.maximum(x[batch] @ params["w1"], 0)
        error = (softmax(hidden @ params["w2"] + params["b"]) - onehot[batch]) / len(batch)
        grads = {"w2": hidden.T @ error, "b": error.sum(0), "w1": x[batch].T @ (error @ params["w2"].T * (hidden > 0))}
        for name, grad in grads.items():
            params[name] -= 0.3 * np.clip(grad, -1, 1)
    if epoch % 10 == 0:
        p = softmax(np.maximum(x @ params["w1"], 0) @ params["w2"] + params["b"])
        loss = -np.log(p[np.arange(len(y)), y] + 1e-9).mean()
        print(f"epoch {epoch:2d} loss {loss:.3f} accuracy {np.mean(p.argmax(1) == y):.3f}", type(loss).__name__)

print(params["b"], params["b"].dtype, np.bincount(y, minlength=4))
print(repr(p[:2]))
