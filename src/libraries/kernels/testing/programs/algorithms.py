rng = np.random.default_rng(2)
X, v, img = rng.random((20, 3)), rng.random(12), rng.integers(0, 256, (8, 9)).astype(np.uint8)
I = rng.integers(-50, 50, 16).astype(np.int32)


@agrees(v, tolerance=1e-12)
def rosen_der(x):
    der = np.empty_like(x)
    der[1:-1] = 200 * (x[1:-1] - x[:-2] ** 2) - 400 * (x[2:] - x[1:-1] ** 2) * x[1:-1] - 2 * (1 - x[1:-1])
    der[0] = -400 * x[0] * (x[1] - x[0] ** 2) - 2 * (1 - x[0])
    der[-1] = 200 * (x[-1] - x[-2] ** 2)
    return der


@agrees((v, v[:7]))
def dtw(a, b):
    n, m = len(a), len(b)
    cost = np.full((n + 1, m + 1), np.inf)
    cost[0, 0] = 0
    for i in range(1, n + 1):
        for j in range(1, m + 1):
            cost[i, j] = abs(a[i - 1] - b[j - 1]) + min(cost[i - 1, j], cost[i, j - 1], cost[i - 1, j - 1])
    return cost[-1, -1]


@agrees(X)
def closest_pair(P):
    best, where = float("inf"), (-1, -1)
    for i, a in enumerate(P):
        for j in range(i):
            d = sum((a - P[j]) ** 2)
            if d < best:
                best = d
                where = (i, j)
    return best, where


@agrees((X[:3], v[:3]), tolerance=1e-10)
def gauss(A, b):
    A = A.copy()
    b = b.copy()
    n = A.shape[0]
    for k in range(n):
        piv = k + np.argmax(np.abs(A[k:, k]))
        if piv != k:
            tmp = A[k].copy()
            A[k] = A[piv]
            A[piv] = tmp
            b[k], b[piv] = b[piv], b[k]
        for i in range(k + 1, n):
            f = A[i, k] / A[k, k]
            A[i, k:] -= f * A[k, k:]
            b[i] -= f * b[k]
    x = np.zeros(n)
    for i in range(n - 1, -1, -1):
        x[i] = (b[i] - np.dot(A[i, i + 1 :], x[i + 1 :])) / A[i, i]
    return x


@agrees(img > 128)
def life(board):
    rows, cols = board.shape

    def cell(i, j):
        n = np.sum(board[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2]) - board[i, j]
        return n == 3 or (board[i, j] and n == 2)

    return np.array([[cell(i, j) for j in range(cols)] for i in range(rows)])


@agrees(X, tolerance=1e-12)
def softmax(z):
    e = np.exp(z - z.max(axis=1)[:, np.newaxis])
    return e / e.sum(axis=1).reshape(-1, 1)


@agrees((X, X[:, 0] > 0.5), tolerance=1e-10)
def logistic(A, y, rate=0.1, steps=20):
    w = np.zeros(A.shape[1])
    for _ in range(steps):
        pred = 1.0 / (1.0 + np.exp(-np.dot(A, w)))
        w -= rate * np.dot(A.T, pred - y) / len(y)
    return w


@agrees(X[:3], tolerance=1e-10)
def power_it(A):
    x = np.ones(len(A))
    err = 1.0
    n = 0
    while err > 1e-9 and n < 100:
        y = A @ x
        y /= np.linalg.norm(y)
        err = np.max(np.abs(y - x))
        x = y
        n += 1
    return x, n


@agrees(img)
def neighbours(a):
    total = 0
    for di, dj in ((0, 1), (1, 0), (-1, 0)):
        total += int(a[2 + di, 2 + dj])
    for d in [-1, 0, 1]:
        total += d * 3
    lo, hi = a.min(), a.max()
    return total, (a - lo) / (hi - lo), a.astype(float).mean(0), len(a[0]), sum([1, 2, 3]), max(a.shape)


@agrees((img, np.zeros((8, 9), np.uint8)), compiler=pylog)
def thresh(a, out):
    for r in range(a.shape[0]):
        row = a[r]
        m = row.max()
        out[r] = np.where(row > m // 2, 255, 0)
        out[r][0] = min(int(row[0]) + 100, 255)


@agrees((img, np.zeros(1, np.int64)), compiler=pylog)
def popcount(a, out):
    def bits(v):
        n = 0
        while v:
            n += v & 1
            v >>= 1
        return n

    for row in a:
        for px in row:
            out[0] += bits(px)


@agrees((np.array([1, 2, 3], np.int64),), compiler=pylog)
def fnv(a):
    h = 2166136261
    for i in range(3):
        h = ((h ^ a[i]) * 16777619) & 0xFFFFFFFF
    return h


@agrees(np.zeros(6, np.int64), compiler=pylog)
def lcg2(out):
    s = 12345
    for i in range(6):
        s = (s * 1103515245 + 12345) % 2147483648
        out[i] = s


@agrees((v.astype(np.float32), np.zeros(12, np.float32)), tolerance=1e-6, compiler=pylog)
def norm32(a, out):
    mean = 0.0
    for i in range(len(a)):
        mean += a[i]
    mean /= len(a)
    var = np.float32(0)
    for i in range(len(a)):
        var += (a[i] - mean) ** 2
    out[:] = (a - mean) / math.sqrt(var / 12 + 1e-5)


@agrees((I,), compiler=pylog)
def bubble(a):
    n = len(a)
    swapped = True
    while swapped:
        swapped = False
        for i in range(n - 1):
            if a[i] > a[i + 1]:
                a[i], a[i + 1] = a[i + 1], a[i]
                swapped = True
        n -= 1


@agrees((I.reshape(4, 4), np.zeros((4, 4), np.int32)), compiler=pylog)
def pingpong(a, out):
    cur = np.zeros((4, 4), np.int32)
    nxt = np.zeros((4, 4), np.int32)
    cur[:] = a
    for s in range(3):
        nxt[:] = cur.T + s
        cur, nxt = nxt, cur
    t = cur
    cur = nxt
    nxt = t
    out[:] = cur * 2 + nxt


@agrees((I,), compiler=pylog)
def swap3(a):
    x = np.zeros(16, np.int32)
    y = a * 1
    for s in range(3):
        x[:] = y + s
        t = x
        x = y
        y = t
    a[:] = x - y * 2


@agrees(X)
def weighs_by_index(a):
    s = 0.0
    for i, j in np.ndindex(a.shape):
        s += a[i, j] * j
    return s
