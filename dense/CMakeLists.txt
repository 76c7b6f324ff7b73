spargo_add_layer(dense
    access.c cast.c copy.c factories.c geometry.c join.c promote.c reshape.c scalar.c tensor.c
    views.c walk.c)
