from _session import replay

replay(r"""
import io
def read(name, mode="r"): f = open(name, mode); content = f.read(); f.close(); return content
a = np.arange(6).reshape(2, 3)
np.save("a", a); np.save("f.npy", np.asfortranarray(a / 2)); np.save("s", np.array(["é", "bc"])); np.save("z", np.float16(1.5)); np.save("b", a > 2)
np.load("a.npy"), np.load("f.npy"), np.load("s.npy"), np.load("z.npy"), np.load("b.npy"), read("a.npy", "rb")[:140]
np.savez("both", a, weights=[0.5]); np.savez_compressed("small.npz", x=np.zeros(1000, "u1"))
z = np.load("both.npz")
z.files, z["weights"], z["arr_0"], "weights" in z, dict(z), np.load("small.npz")["x"].shape
z["other"]
np.load("absent.npy")
buffer = io.BytesIO(); np.save(buffer, a); buffer.seek(0)
np.load(buffer)
np.savetxt("t.csv", a / 4, fmt="%.2f", delimiter=",", header="x,y,z"); np.savetxt("v.txt", [1.5, 2]); np.savetxt("w.txt", a, fmt=["%d", "%3d", "%.1f"], footer="end", comments="")
print(read("t.csv"), read("v.txt"), read("w.txt"), sep="")
np.loadtxt("t.csv", delimiter=","), np.loadtxt("v.txt"), np.loadtxt("w.txt", max_rows=2, usecols=(0, -1), unpack=True), np.loadtxt("v.txt", ndmin=2), np.loadtxt(["7"]), np.loadtxt(io.StringIO(" 1  2 # c\n\n3\t4\n"), dtype=int)
with open("p.csv", "wb") as f: f.write(b"name,age,height cm\r\nann,31,170.5\r\nbo,,182\r\n\r\ncy,45,nan\r\n")
np.loadtxt("p.csv", delimiter=",", skiprows=1, usecols=2), np.loadtxt("p.csv", delimiter=",", dtype=str), np.loadtxt("p.csv", delimiter=",", skiprows=1, usecols=[1], converters={1: lambda s: float(s or 0)}), np.loadtxt(['"1,5",2'], delimiter=",", quotechar='"', dtype=str)
np.loadtxt("p.csv", delimiter=",")
np.loadtxt("p.csv", delimiter=",", skiprows=1, usecols=1)
np.loadtxt(["1 2", "3"])
np.loadtxt(["1 2"], usecols=5)
np.loadtxt(["1.5"], dtype=int)
np.genfromtxt("p.csv", delimiter=",", skip_header=1, usecols=(1, 2)), np.genfromtxt("p.csv", delimiter=",", skip_header=1, usecols=1, filling_values=0), np.genfromtxt(["1,,3"], delimiter=",", dtype=int), np.genfromtxt(["1 ?", "3 4", "end"], missing_values="?", skip_footer=1), np.genfromtxt(["a, b"], delimiter=",", dtype=str, autostrip=True)
np.genfromtxt(["1 2", "3"])
t = np.genfromtxt("p.csv", delimiter=",", names=True, dtype=None)
t, t.dtype.names, t.shape, len(t), t["age"], t["name"], t[0], t[0]["height_cm"], t[t["age"] > 40], t.tolist(), [row["name"] for row in t], t.dtype
print(t, t[1], np.genfromtxt("t.csv", delimiter=",", names=True), np.genfromtxt("p.csv", delimiter=",", names=True, usecols=("age", "height_cm"))["age"], np.genfromtxt(["1 2", "3 4"], names="a,b")["b"], np.genfromtxt(["1 2", "3 4"], dtype=None), sep="\n")
t["weight"]
""")
