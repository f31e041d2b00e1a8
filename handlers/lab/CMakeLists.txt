target_sources(handlers PRIVATE configs.c kernels.c measures.c parts.c)
