spargo_add_suites(dense
    arithmetic copies factories failures indexing order print products reductions views)
