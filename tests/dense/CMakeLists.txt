spargo_add_suites(dense)
