target_sources(handlers PRIVATE access.c browser.c gates.c)
