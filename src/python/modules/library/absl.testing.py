"""`absltest` and `parameterized` load when they are first named."""
