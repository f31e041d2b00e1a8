target_sources(handlers PRIVATE external_sessions.c)
target_sources(handlers PRIVATE sessions.c)
