spargo_add_suites(graph analytics analytics_at_scale blocks build features learning locality names
    own_labels pagerank partition personal precision reorder)
