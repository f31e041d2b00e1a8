target_sources(handlers PRIVATE access.c archive.c browser.c gates.c)
