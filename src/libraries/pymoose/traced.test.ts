import { expect, test } from "vitest";
import { engine, runMoose } from "./testing/run.ts";

const SQUARE = `
from pymoose.computation import utils
@pm.computation
def square(x: Fixed(alice, shape=(2,))):
    with rep:
        y = x * x + np.array([0.5, 1])
    return pm.cast(y, pm.float64, placement=bob)
def show(compiled):
    print(runtime.evaluate_compiled(compiled, {"x": np.array([2.0, -3])})["output_0"])
`;

test("a serialised computation can be read by another run", async () => {
  await runMoose(`${SQUARE}
open("traced", "wb").write(utils.serialize_computation(pm.trace(square)))
pm.trace_and_compile(square).to_disk("compiled")`);
  const reader = `
x = {"x": np.array([2.0, -3])}
print(runtime.evaluate_compiled(pm.elk_compiler.compile_computation(open("traced", "rb").read()), x))
print(runtime.evaluate_compiled(pm.MooseComputation.from_disk("compiled"), x))`;
  const { stdout } = await runMoose(reader, { files: Object.fromEntries(engine.writtenFiles) });
  expect(stdout).toBe("{'output_0': array([ 4.5, 10. ])}\n".repeat(2));
});

test.each([
  ["[]", "@Replicated(alice, bob, carole)"],
  ["None", "Send{"],
])("to_textual after the passes %s gives text that from_textual runs", async (passes, mark) => {
  const { stdout } = await runMoose(`${SQUARE}
text = pm.trace_and_compile(square, ${passes}).to_textual()
read = pm.MooseComputation.from_textual(text)
print("${mark}" in text, read.to_textual() == text)
show(read)
show(pm.MooseComputation.from_bytes(read.to_bytes()))`);
  expect(stdout).toBe("True True\n[ 4.5 10. ]\n[ 4.5 10. ]\n");
});

test.each([
  [
    'from_textual("x = Nope: () -> HostUnit () @Host(a)")',
    'line 1 of the text: Moose has no operator "Nope".',
  ],
  ['from_bytes(b"\\x93\\x01")', "not a computation that Placemat serialised"],
  ['from_bytes(utils.serialize_computation(square).replace(b"alice", b"alick"))', "damaged"],
])("%s is refused", async (call, message) => {
  expect((await runMoose(`${SQUARE}pm.MooseComputation.${call}`)).error.message).toContain(message);
});
