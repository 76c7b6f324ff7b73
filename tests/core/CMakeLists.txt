spargo_add_suites(core memory primitives resources services)
