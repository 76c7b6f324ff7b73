spargo_add_suites(core)
