"""More of the learning, clustering and plumbing of fitted.json."""
from common import *


def k_means():
    centres = np.array([5, 40, 80, 180], I32)

    def kernel(image, out):
        memories(image, out)
        a, b, c, d = np.empty((256, 256), I16), np.empty((256, 256), I16), np.empty((256, 256), I16), np.empty((256, 256), I16)
        distances, cluster = np.empty(4, I16), I16(0)
        for i in range(256):
            for j in range(256):
                a[i, j], b[i, j], c[i, j], d[i, j] = 0, 0, 0, 0
        for i in range(256):
            for j in range(256):
                pixel = image[i, j]
                for p in range(4):
                    distances[p] = abs(pixel - centres[p])
                least = distances[0]
                for p in range(1, 4):
                    if distances[p] < least:
                        least, cluster = distances[p], p
                if cluster == 0:
                    a[i, j] = pixel
                if cluster == 1:
                    b[i, j] = pixel
                if cluster == 2:
                    c[i, j] = pixel
                if cluster == 3:
                    d[i, j] = pixel
        for i in range(256):
            for j in range(256):
                if a[i, j] > 0:
                    a[i, j] = 50
                if b[i, j] > 0:
                    b[i, j] = 70
                if c[i, j] > 0:
                    c[i, j] = 40
                if d[i, j] > 0:
                    d[i, j] = 220
                out[i, j] = a[i, j] + b[i, j] + c[i, j] + d[i, j]

    return kernel, zeros(I16, (256, 256), (256, 256))


def descent(number, feature, directive):
    def kernel(data, labels, theta):
        memories(data, labels, theta)
        gradient = np.empty(1024, number)
        for _ in range(5):
            for row in range(4500):
                total = number(0)
                for i in range(1024):
                    pragma(directive)
                    total += theta[i] * data[row * 1024 + i]
                error = number(number(F32(1) / (F32(1) + np.exp(F32(-total)))) - labels[row])
                for i in range(1024):
                    pragma(directive)
                    gradient[i] = error * data[row * 1024 + i]
                for i in range(1024):
                    pragma(directive)
                    theta[i] += number(-60000) * gradient[i]

    return kernel, [*zeros(feature, 4500 * 1024), *zeros(np.uint8, 4500), *zeros(number, 1024)]


def normalise(sums, is_flat=False, fetches_ahead=False):
    number = pl_fixed(24, 10, "AP_RND", "AP_SAT")
    a, ratios = np.zeros((256, 64), number), np.zeros((256, 64), number)
    divisors, scales = np.zeros(256, number), np.zeros(64, number)
    split = f"HLS array_partition variable=columns {sums}"

    def divide(columns, i, block, divisor):
        for k in range(8).unroll():
            ratio = number(a[i, block * 8 + k] / divisor)
            ratios[i, block * 8 + k] = ratio
            columns[block * 8 + k] += ratio

    def kernel(source, target):
        pragma(NO_PIPELINE)
        pragma("HLS bind_storage variable=a type=ram_t2p impl=bram")
        pragma("HLS bind_storage variable=ratios type=ram_t2p impl=bram")
        pragma("HLS bind_storage variable=divisors type=ram_1p impl=bram")
        pragma("HLS bind_storage variable=scales type=ram_1p impl=bram")
        pragma("HLS array_partition variable=a cyclic factor=8 dim=2")
        pragma("HLS array_partition variable=ratios cyclic factor=8 dim=2")
        columns = np.empty(64, number)
        pragma(split)
        for j in range(64).pipeline():
            columns[j] = 0
        for i in range(256):
            total = number(0)
            for j in range(64).pipeline():
                a[i, j] = value = source[i, j]
                total += value
            divisors[i] = total + 1
        if is_flat:
            divisor = number(1)
            for at in range(2048).pipeline():
                pragma("HLS dependence variable=columns inter false")
                if at % 8 == 0:
                    divisor = divisors[at // 8]
                divide(columns, at // 8, at % 8, divisor)
        else:
            for i in range(256):
                divisor = divisors[i]
                for block in range(8).pipeline():
                    pragma("HLS dependence variable=columns inter false")
                    divide(columns, i, block, divisor)
        for block in range(8).pipeline():
            for k in range(8):
                scales[block * 8 + k] = columns[block * 8 + k] / number(256)
        for i in range(256):
            if fetches_ahead:
                scale = scales[0]
                for j in range(64).pipeline():
                    target[i, j] = ratios[i, j] * scale
                    scale = scales[j + 1] if j < 63 else number(0)
            else:
                ratio, scale = number(0), number(0)
                for j in range(65).pipeline():
                    if j > 0:
                        target[i, j - 1] = ratio * scale
                    ratio, scale = number(0), number(0)
                    if j < 64:
                        ratio, scale = ratios[i, j], scales[j]

    return kernel, [np.ones((256, 64), number), *zeros(number, (256, 64))]


def add_three():
    def kernel(a, b, c):
        x, y, z = np.empty(3, I32), np.empty(3, I32), np.empty(3, I32)
        for i in range(3):
            x[i], y[i] = a[i], b[i]
        for i in range(3):
            z[i] = x[i] + y[i]
        for i in range(3):
            c[i] = z[i]

    return kernel, zeros(I32, 3, 3, 3)


def greeting():
    text = np.array([ord(letter) for letter in "Hello, World!\0"], I8)

    def kernel(choice, out):
        memories(out)
        wires(choice)
        if choice == 1:
            for i in range(13):
                out[i] = text[i]
            out[13] = 0
        else:
            out[0] = 0

    return kernel, [I32(1), *zeros(I8, 100)]


DESIGNS = {
    "k-means-2016": k_means,
    "descent-fixed-2019": lambda: descent(pl_fixed(32, 13), pl_fixed(16, 4), PIPELINE),
    "descent-floats-2019": lambda: descent(F32, F32, NO_PIPELINE),
    "normalise-ahead-2025": lambda: normalise("complete", fetches_ahead=True),
    "normalise-flat-2025": lambda: normalise("complete", is_flat=True),
    "normalise-banks-2025": lambda: normalise("cyclic factor=8"),
    "add-three-maxi-2020": add_three,
    "greeting-2024": greeting,
}
