# The compiler acts on `annotations`. The others have long been the default.
annotations = absolute_import = division = generator_stop = generators = None
nested_scopes = print_function = unicode_literals = with_statement = None
