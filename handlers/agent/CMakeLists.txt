target_sources(handlers PRIVATE external_sessions.c)
target_sources(handlers PRIVATE pending.c)
target_sources(handlers PRIVATE sessions.c)
target_sources(handlers PRIVATE tools.c)
