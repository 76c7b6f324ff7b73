spargo_add_suites(graph)
