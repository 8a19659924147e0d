"""What a script does around its work: arguments, logging, files and a few test cases."""
import argparse
import contextlib
import io
import logging
import os
import sys
import tempfile
import time
import unittest
from pathlib import Path, PurePosixPath

parser = argparse.ArgumentParser(prog="train", description="Fit a model to shared data.", epilog="See the manual.")
parser.add_argument("files", nargs="+", help="where the data are")
parser.add_argument("-n", "--num-rounds", type=int, default="3", help="how many (default: %(default)s)")
parser.add_argument("-v", "--verbose", action="count", default=0)
parser.add_argument("--tag", action="append", metavar="T")
speed = parser.add_mutually_exclusive_group()
speed.add_argument("--fast", action="store_true", help="a long explanation, which will not fit on one line of the help text")
speed.add_argument("--slow", dest="fast", action="store_false")
tool = argparse.ArgumentParser(prog="tool")
commands = tool.add_subparsers(dest="command", required=True)
add = commands.add_parser("add", help="add two numbers")
add.add_argument("pair", nargs=2, type=float)
add.add_argument("--log", action=argparse.BooleanOptionalAction, default=True)
add.set_defaults(run="adder")

for which, line in [(parser, "a b"), (parser, "-vv --num=5 a --tag x --tag y --fast"), (parser, "-n7 -- -a"), (parser, ""), (parser, "a -n x"),
                    (parser, "a --fast --slow"), (parser, "a --nope"), (parser, "a -n"), (tool, "add 1 -2.5 --no-log"), (tool, ""), (tool, "-h")]:
    with contextlib.redirect_stderr(io.StringIO()) as complaint:
        try:
            print(which.parse_args(line.split()))
        except SystemExit as stop:
            print(stop.code, complaint.getvalue().splitlines()[-1:])
print(parser.format_help().split("\n\n", 1)[1], parser.parse_known_args(["a", "--other"])[1])

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)-8s %(name)s %(funcName)s:%(lineno)d %(message)s")
log = logging.getLogger("app.db")


def connect():
    log.debug("hidden")
    log.info("%d tries to %s", 3, "host")
    logging.getLogger("app").setLevel("DEBUG")
    log.debug("shown")
    logging.warning("from the root")


connect()
print(log, log.isEnabledFor(logging.DEBUG), logging.getLevelName(30))

path = PurePosixPath("/data//runs/./a.tar.gz")
print(path, path.parts, path.stem, path.suffixes, path.parents[1], path.with_suffix(".zip").name, path.relative_to("/data"), repr("x" / Path("y")), path.match("*.gz"))
print(os.path.join("a", "/b", "c"), os.path.splitext("a.b/.c.d"), os.path.split("/a"), os.path.normpath("a/../../b/"), os.path.relpath("/a/b", "/a/c"), Path(__file__).suffix)
with tempfile.TemporaryDirectory() as folder:
    root = Path(folder)
    (root / "out" / "deep").mkdir(parents=True)
    with open(root / "out" / "notes.txt", "w", encoding="utf-8") as file:
        print("première", 1, file=file)
        file.writelines(["second\r\n", "third"])
    with open(root / "out" / "notes.txt", "a+", encoding="utf-8") as file:
        file.write("!\n")
        file.seek(0)
        print(file.readline(), list(file), file.read(), file.closed)
    (root / "out" / "deep" / "raw.bin").write_bytes(bytes(range(250, 256)))
    with open(root / "out/deep/raw.bin", "r+b") as file:
        file.seek(2)
        file.write(b"\0")
        print(file.read(2), file.tell())
    print(sorted(str(p.relative_to(root)) for p in root.rglob("*.*")), (root / "out/deep/raw.bin").read_bytes(), os.path.getsize(root / "out/notes.txt"))
    for action in (lambda: open("absent.txt"), lambda: file.read(), lambda: open(root / "out/notes.txt").write("x")):
        try:
            action()
        except (OSError, ValueError) as error:
            print(type(error).__name__, error if "closed" not in str(error) else "")
started = time.perf_counter()
time.sleep(0.01)
print(root.exists(), time.perf_counter() - started >= 0.01, sys.version_info >= (3, 10), sys.maxsize, sys.float_info.epsilon)


class Shares(unittest.TestCase):
    def setUp(self):
        self.parts = [3, 4]

    def test_adds_up(self):
        self.assertEqual(sum(self.parts), 7)
        self.assertAlmostEqual(0.1 + 0.2, 0.3)
        with self.assertRaisesRegex(ZeroDivisionError, "by zero"):
            1 / 0

    def test_each_is_odd(self):
        for part in self.parts:
            with self.subTest(part=part):
                self.assertTrue(part % 2, "even")

    def test_breaks(self):
        self.parts[2]

    @unittest.skip("later")
    def test_later(self):
        self.fail()


report = io.StringIO()
result = unittest.TextTestRunner(stream=report).run(unittest.defaultTestLoader.loadTestsFromTestCase(Shares))
print([line for line in report.getvalue().splitlines() if line[:1].isalpha() and " in 0." not in line or line.startswith(".")], result.wasSuccessful())
