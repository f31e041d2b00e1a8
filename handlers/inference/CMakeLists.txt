target_sources(handlers PRIVATE
    events.c
    llamacpp.c
    offer.c
    ollama/embed.c
    ollama/generate.c
    ollama/models.c
    openai/chat.c
    openai/choices.c
    openai/completions.c
    openai/embeddings.c
    openai/models.c
    refusal.c
    request.c
    responses/reply.c
    responses/request.c
    sessions.c
    work.c)
target_link_libraries(handlers PUBLIC llamacpp_server ollama_server openai_server responses_server)
