"""The parts of Abseil that Moose's tests use: `absl.logging` and `absl.testing`."""
