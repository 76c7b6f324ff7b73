spargo_add_layer(dense tensor.c)
