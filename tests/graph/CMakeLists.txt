spargo_add_suites(graph build features names pagerank)
