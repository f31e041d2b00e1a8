target_sources(handlers PRIVATE credentials.c envelope.c ingest.c racks.c)
