target_sources(handlers PRIVATE refusal.c web_credential.c)
