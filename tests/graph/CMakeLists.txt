spargo_add_suites(graph analytics analytics_at_scale blocks build features learning locality names
    pagerank partition personal reorder)
