target_sources(handlers PRIVATE refusal.c web_credential.c)
target_sources(handlers PRIVATE intake.c)
target_link_libraries(handlers PUBLIC archive_names intake_server)
