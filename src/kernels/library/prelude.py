# The part of the kernels' library that is written in their own language. A function's docstring lists the names
# by which users call it. Without one it is a helper, known by its own name.


def pairwise_sum(item, n, dtype):
    # NumPy's order of addition, with its recursion kept on a stack.
    lanes = np.empty(8, dtype)
    lefts = np.empty(32, dtype)
    rights = np.empty(32, int)
    start, count, depth = 0, n, 0
    while True:
        while count > 128:
            half = count >> 4 << 3
            rights[depth] = count - half
            depth += 1
            count = half
        blocks = count & -8
        lanes[:] = 0
        for block in range(index(start), index(start + blocks), 8):
            for lane in range(8):
                lanes[lane] += item(block + lane)
        total = ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7]))
        for i in range(index(start + blocks), index(start + count)):
            total += item(i)
        start += count
        while depth > 0 and rights[depth - 1] == 0:
            depth -= 1
            total = lefts[depth] + total
        if depth == 0:
            return total
        lefts[depth - 1] = total
        count = int(rights[depth - 1])
        rights[depth - 1] = 0


def log(x, base=None):
    """math.log"""
    return internal.log(x) if base is None else internal.log(x) / internal.log(base)


def modular_power(base, exponent, modulus):
    if exponent < 0 or not 0 < modulus < 1 << 31:
        raise ValueError("in a kernel, pow() takes an exponent from 0 and a modulus from 1 to 2 ** 31 - 1")
    result, square = np.int64(1 % modulus), np.mod(np.int64(base), modulus)
    while exponent > 0:
        if exponent & 1:
            result = result * square % modulus
        square = square * square % modulus
        exponent >>= 1
    return int(result)


def gcd(a, b):
    """math.gcd"""
    a, b = abs(int(a)), abs(int(b))
    while b != 0:
        a, b = b, a % b
    return a


def erf_series(x):
    term = total = x
    for n in range(1, 24):
        term *= 2.0 * x * x / (2 * n + 1)
        total += term
    return 1.1283791670955126 * np.exp(-x * x) * total


def erfc_fraction(x):
    fraction = x
    for n in range(240, 0, -1):
        fraction = x + 0.5 * n / fraction
    return 0.5641895835477563 * np.exp(-x * x) / fraction


def erf(x):
    """math.erf"""
    return map(lambda v: float(erf_series(v) if abs(v) < 1 else np.copysign(1 - erfc_fraction(abs(v)), v)), float(x))


def erfc(x):
    """math.erfc"""
    return map(lambda v: float(erfc_fraction(v) if v >= 1 else 1 - math.erf(v)), float(x))


def float_range(start, stop, step=1.0):
    count = max(int(np.ceil((stop - start) / step)), 0)
    return start + np.arange(count) * ((start + step) - start)


def linspace(start, stop, num=50, endpoint=True):
    """np.linspace"""
    step = float(stop - start) / max(num - 1 if endpoint else num, 1)
    return [float(stop) if endpoint and i > 0 and i == num - 1 else i * step + start for i in range(num)]


def full_like(a, fill_value, dtype=None):
    """np.full_like"""
    return np.full(a.shape, fill_value, a.dtype if dtype is None else dtype)


def eye(N, M=None, k=0, dtype=None):
    """np.eye np.identity"""
    ones = parakeet.imap(lambda at: at[0] + k == at[1], (N, N if M is None else M))
    return ones.astype(float if dtype is None else dtype)


def tile(A, reps):
    """np.tile"""
    if np.ndim(A) == 0:
        return np.full(reps, A)
    if np.ndim(A) > 1 or np.ndim(reps) > 0:
        raise NotImplementedError("in a kernel, np.tile repeats a number, or a vector a number of times")
    return np.broadcast_to(A, (reps, len(A))).ravel()


def flatten(a):
    """.flatten"""
    return a.copy().ravel()


def stack(arrays, axis=0):
    """np.stack"""
    return np.moveaxis(np.array(arrays), 0, axis)


def roll(a, shift, axis=None):
    """np.roll"""
    if axis is None:
        return roll_rows(a.ravel(), shift).reshape(a.shape)
    return np.moveaxis(roll_rows(np.moveaxis(a, axis, 0), shift), 0, axis)


def roll_rows(a, shift):
    return [a[np.mod(i - shift, len(a))] for i in range(len(a))]


def diff(a):
    """np.diff"""
    return a[..., 1:] - a[..., :-1]


def nonzero(a):
    """np.nonzero .nonzero"""
    if a.ndim > 2:
        raise NotImplementedError("in a kernel, np.nonzero takes a vector or a matrix")
    flat = np.flatnonzero(a)
    return (flat,) if a.ndim == 1 else divmod(flat, a.shape[1])


def vstack(arrays):
    """np.vstack"""
    return np.array(arrays) if arrays[0].ndim == 1 else np.concatenate(arrays)


def hstack(arrays):
    """np.hstack"""
    return np.concatenate(arrays, min(arrays[0].ndim - 1, 1))


def flip(m, axis=None):
    """np.flip"""
    if axis is None:
        return m.ravel()[::-1].reshape(m.shape)
    return np.moveaxis(np.moveaxis(m, axis, 0)[::-1], 0, axis)


def diag(v):
    """np.diag"""
    if v.ndim == 2:
        return [v[i, i] for i in range(min(v.shape))]
    return np.where(np.eye(len(v), dtype=bool), v, v.dtype.type(0))


def trace(a):
    """np.trace .trace"""
    return np.sum(np.diag(a))


def bincount(x, minlength=0):
    """np.bincount"""
    if np.any(x < 0):
        raise ValueError("'list' argument must have no negative elements")
    counts = np.zeros(max(int(np.max(x)) + 1 if len(x) > 0 else 0, minlength), int)
    for item in x:
        counts[item] += 1
    return counts


def accumulate(f, array, axis=0):
    """ufunc.accumulate"""
    return np.moveaxis(parakeet.scan(f, array, axis=axis), 0, axis)


def each_with_each(f, a, b):
    """ufunc.outer"""
    return parakeet.outer_map(f, a, b, axis=None)


def count_nonzero(a, axis=None):
    """np.count_nonzero"""
    return np.sum(a != 0, axis)


def running(f, a, axis):
    if axis is None:
        return running(f, a.ravel(), 0)
    total = total_type(a)
    return np.moveaxis(parakeet.scan(lambda x, y: total(f(x, y)), a.astype(total), axis=axis), 0, axis)


def cumsum(a, axis=None):
    """np.cumsum .cumsum"""
    return running(np.add, a, axis)


def cumprod(a, axis=None):
    """np.cumprod .cumprod"""
    return running(np.multiply, a, axis)


def var(a, axis=None, ddof=0):
    """np.var .var"""
    gaps = a - (np.mean(a) if axis is None else np.mean(a, axis, keepdims=True))
    return np.divide(np.sum(gaps * gaps, axis), np.size(a, axis) - ddof)


def std(a, axis=None, ddof=0):
    """np.std .std"""
    return np.sqrt(np.var(a, axis, ddof))


def vdot(a, b):
    """np.vdot"""
    return np.dot(np.ravel(a), np.ravel(b))


def outer(a, b):
    """np.outer"""
    return np.ravel(a)[:, None] * np.ravel(b)


def norm(x, ord=None, axis=None):
    """np.linalg.norm"""
    real = x * 1.0
    if ord is None:
        return np.sqrt(np.sum(real * real, axis))
    if real.ndim > 1 and axis is None:
        raise NotImplementedError("in a kernel, the norm of a matrix takes no ord")
    if ord == float("inf"):
        return np.max(abs(real), axis)
    return np.sum(abs(real) ** ord, axis) ** (1.0 / ord)


def pmap1(f, x, w=3):
    """parakeet.pmap1"""
    radius = w // 2
    return [f(x[max(i - radius, 0) : i + radius + 1]) for i in range(len(x))]


def pmap2(f, x, width=(3, 3)):
    """parakeet.pmap2"""
    up, left = (width // 2, width // 2) if np.ndim(width) == 0 else (width[0] // 2, width[1] // 2)

    def patch(at):
        i, j = at
        return f(x[max(i - up, 0) : i + up + 1, max(j - left, 0) : j + left + 1])

    return parakeet.imap(patch, x.shape[:2])


def pmap2_trim(f, x, width=(3, 3), step=(1, 1)):
    """parakeet.pmap2_trim"""

    def patch(at):
        i, j = at[0] * step[0], at[1] * step[1]
        return f(x[i : i + width[0], j : j + width[1]])

    rows, columns = (x.shape[0] - width[0]) // step[0] + 1, (x.shape[1] - width[1]) // step[1] + 1
    return parakeet.imap(patch, (max(rows, 0), max(columns, 0)))


def keep(f, x):
    """parakeet.filter filter"""
    return [item for item in x if f(item)]


def check_core(name, rank, first, second, third):
    if first.ndim != rank or second.ndim != rank or third.ndim != rank:
        raise TypeError(
            f"{name} takes arrays of rank {rank}, not of shapes {first.shape}, {second.shape} and {third.shape}"
        )
    if first.dtype != second.dtype or first.dtype != third.dtype:
        other = third if first.dtype == second.dtype else second
        raise TypeError(f"{name} takes arrays of one element type, not {first.dtype} and {other.dtype}")


def matmul_into(a, b, out):
    check_core("the matmul core", 2, a, b, out)
    if a.shape[1] != b.shape[0] or out.shape != (a.shape[0], b.shape[1]):
        raise ValueError(f"matmul takes shapes (m, k), (k, n) and (m, n), not {a.shape}, {b.shape} and {out.shape}")
    out[:, :] = a @ b
    return out


def conv1d(signal, taps, out):
    """np.conv1d"""
    check_core("conv1d", 1, signal, taps, out)
    n, m = len(signal), len(taps)
    if len(out) != n + m - 1:
        raise ValueError(f"conv1d of {n} and {m} elements gives {n + m - 1}, but its output has {len(out)}")
    out[:] = np.convolve(signal, taps)


def convolve(a, v):
    """np.convolve"""

    def at(i):
        total = np.zeros((), (a[:0] @ v[:0]).dtype)
        for k in range(len(v)):
            if 0 <= i - k < len(a):
                total = total.dtype.type(total + a[i - k] * v[k])
        return total

    return parakeet.imap(at, len(a) + len(v) - 1)


def spmv(rowptr, col, val, y, x):
    """np.spmv"""
    check_core("spmv", 1, val, y, x)
    if rowptr.ndim != 1 or len(rowptr) != len(y) + 1:
        raise ValueError(
            f"spmv needs {len(y) + 1} row pointers for {len(y)} rows, not an array of shape {rowptr.shape}"
        )
    if col.shape != val.shape:
        raise ValueError(f"spmv needs a column for each value, not shapes {col.shape} and {val.shape}")
    for row in range(len(y)):
        total = y.dtype.type(0)
        for k in range(rowptr[row], rowptr[row + 1]):
            total = y.dtype.type(total + val[k] * x[col[k]])
        y[row] = total


def comes_before(x, y):
    # NaN comes last.
    return x < y or (np.isnan(y) and not np.isnan(x))


def sort_insertion_in_place(a):
    """np.sort_insertion_it"""
    if a.ndim != 1:
        raise TypeError(f"a sort takes a vector, not an array of shape {a.shape}")
    for i in range(1, len(a)):
        item = a[i]
        j = i
        while j > 0 and comes_before(item, a[j - 1]):
            a[j] = a[j - 1]
            j -= 1
        a[j] = item


def merge_sort(a, key):
    if a.ndim != 1:
        raise TypeError(f"a sort takes a vector, not an array of shape {a.shape}")
    n = len(a)
    merged = np.empty_like(a)
    width = 1
    while width < n:
        left = middle = right = end = 0
        for k in range(n):
            if k == end:
                left, middle, end = k, min(k + width, n), min(k + 2 * width, n)
                right = middle
            if left < middle and (right == end or not comes_before(key(a[right]), key(a[left]))):
                merged[k] = a[left]
                left += 1
            else:
                merged[k] = a[right]
                right += 1
        a[:] = merged
        width *= 2


def sort_merge_in_place(a):
    """np.sort_merge_it .sort"""
    merge_sort(a, lambda item: item)


def copy_for_sort(a, out):
    check_core("a sort", 1, a, out, out)
    if len(a) != len(out):
        raise ValueError(f"a sort of {len(a)} elements cannot fill an output of {len(out)}")
    out[:] = a
    return out


def sort_insertion(a, out):
    """np.sort_insertion"""
    np.sort_insertion_it(copy_for_sort(a, out))


def sort_merge(a, out):
    """np.sort_merge"""
    np.sort_merge_it(copy_for_sort(a, out))


def sort(a):
    """np.sort sorted"""
    result = np.array(a)
    result.sort()
    return result


def argsort(a):
    """np.argsort .argsort"""
    order = np.arange(len(a))
    merge_sort(order, lambda i: a[i])
    return order


def median(a):
    """np.median"""
    ordered = np.sort(np.ravel(a))
    middle = np.mean(ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1])
    return middle if not np.isnan(ordered[-1]) else middle + ordered[-1]


def testip(indices, values):
    """np.testip"""
    # PyLog's core for trying out the mechanism, which computes nothing.
    if indices.ndim != 1 or values.ndim != 1:
        raise TypeError(f"testip takes two vectors, not shapes {indices.shape} and {values.shape}")
