target_sources(handlers PRIVATE info.c peers.c telemetry.c)
