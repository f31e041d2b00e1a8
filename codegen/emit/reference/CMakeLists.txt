target_sources(codegen PRIVATE markdown.c operations.c phrases.c reference.c schemas.c)
