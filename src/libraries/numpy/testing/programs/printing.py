from _session import replay

replay(r"""
np.array([1.0, 2.5]), np.array([0.1 + 0.2]), np.array([1e-5, 1]), np.array([1e8]), np.array([99999999.0]), np.array([1, 1001.0]), np.array([-0.0, 0]), np.array([1e100, 1e-100]), np.array([1 / 3, 200]), np.array([0.000125, 0.125])
np.array([nan, 1]), np.array([-inf, 1.25]), np.array([nan]), np.array([inf, 1e10]), np.array(1.0), np.array(1e-7), np.array(True), np.array("a"), np.array([0.999999999]), np.array([9.999999999e-9, 1])
np.float32([0.1, 1 / 3]), np.float32([1e-5, 1.2345678]), np.float32([1e6]), np.float32([123456.79, 200]), np.float16([0.1, 100]), np.float16([1000]), np.float32([1e-4, 1e-3])
np.array([-1, 100]), np.array([True, False]), np.array([True]), np.zeros((0, 3)), np.zeros(0, int), np.zeros((2, 0), "u1"), np.array([None, "a", 1.5]), np.array([2**64 - 1], "u8")
np.arange(40) * 1000
np.arange(23, dtype=np.int32) * 10
np.arange(17, dtype=np.int32) * 10
np.linspace(0, 1, 24).reshape(2, 12)
print(np.linspace(0, 1, 24).reshape(2, 12), np.arange(8).reshape(2, 1, 2, 2), np.array(2.0), np.zeros((2, 0)), np.array([["a", "bc"]]), sep="\n")
np.arange(2000), np.arange(3000.0).reshape(3, 1000), np.arange(4000, dtype="i2").reshape(1000, 4)
print(np.arange(8000).reshape(20, 20, 20) % 7)
x = np.array([1e-6, 1.23456789, -1000.5])
np.set_printoptions(precision=3)
x, x[1], x[1:2], np.array([0.0625, 0.1875, 2.0])
np.set_printoptions(suppress=True)
x, np.array([1e9, 1])
np.set_printoptions(precision=0)
x
np.set_printoptions(precision=8, suppress=False, linewidth=30, threshold=5, edgeitems=2)
np.arange(6) / 7, np.eye(5)
np.set_printoptions(linewidth=75, threshold=1000, edgeitems=3, formatter={"float": "{:.1f}".format, "int": hex})
x, np.arange(2)
np.set_printoptions(formatter=None)
np.get_printoptions()["precision"]
with np.printoptions(precision=2, floatmode="fixed"): print(x, x[1:], np.array([1.0]))
with np.printoptions(floatmode="maxprec_equal"): print(np.array([1, 0.25]))
with np.printoptions(floatmode="unique"): print(np.array([0.1 + 0.2, 1]))
with np.printoptions(sign="+"): print(np.array([1.5, -2, nan, inf]), np.array([1, -20]))
with np.printoptions(sign=" ", nanstr="--"): print(np.array([1.5, 2]), np.array([1.5, -2]), np.array([1, 20]), np.array([nan, 1]))
with np.printoptions(threshold=inf, linewidth=inf): print(len(str(np.arange(1500))))
np.array2string(x, precision=2, separator=", ", suppress_small=True), np.array2string(np.eye(2), prefix="m = "), np.array2string(np.arange(3), formatter={"all": lambda v: f"<{v}>"}), np.array_str(x, precision=1), np.array_repr(x, precision=1), np.array2string(np.arange(9), max_line_width=10)
np.format_float_positional(1e-7), np.format_float_positional(2.0, trim="-"), np.format_float_positional(np.pi, 3), np.format_float_positional(0.5, 3, unique=False), np.format_float_scientific(12345.678, 2), np.format_float_scientific(np.float32(0.1))
np.binary_repr(5), np.binary_repr(-5), np.binary_repr(-5, 8), np.binary_repr(np.uint8(3), width=4), np.base_repr(255, 16), np.base_repr(-5, 3, 2)
np.testing.assert_allclose([1, 2], [1, 2 + 1e-9]); np.testing.assert_equal({"a": [1, nan]}, {"a": [1, nan]}); np.testing.assert_array_equal([nan, 1], [nan, 1]); np.testing.assert_almost_equal(1.0, 1.004, 2); np.testing.assert_array_less([1], 2); np.testing.assert_equal(np.ones(2), 1)
np.testing.assert_allclose([1.0, 2, 3], [1, 2.5, 4], atol=0.1)
np.testing.assert_array_equal([[1, 2]], [[1, 3]], err_msg="why")
np.testing.assert_array_equal([1, 2], [1, 2, 3])
np.testing.assert_array_equal(np.arange(9), -1)
np.testing.assert_array_equal([True], [False])
np.testing.assert_almost_equal(1.0, 1.1, decimal=2)
np.testing.assert_array_almost_equal([1.23456], [1.3], decimal=3)
np.testing.assert_allclose(1, 2)
np.testing.assert_equal(1, 2)
np.testing.assert_array_less([1, 5], [2, 3])
np.testing.assert_(False, "no")
np.testing.assert_raises(ValueError, int, "x")
with np.testing.assert_raises(IndexError): np.arange(2)[5]
with np.testing.assert_raises(IndexError): pass
np.testing.assert_allclose([nan, 1], [1, 1])
np.testing.assert_equal({"k": [1, 2]}, {"k": [1, 3]})
""")
