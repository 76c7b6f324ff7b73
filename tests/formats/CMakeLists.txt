spargo_add_suites(formats compress step)
