add_executable(conifer cli_flags.c cli_help.c cli_output.c cli_verbs.c display.c main.c remote.c)
target_compile_definitions(conifer PRIVATE CONIFER_VERSION="${PROJECT_VERSION}")
target_link_libraries(conifer PRIVATE handlers control_client host_client observe_client)
# Verbs take a `cli *cli`, and GCC alone counts a variable that is named for its type as shadowing.
target_compile_options(conifer PRIVATE "$<$<C_COMPILER_ID:GNU>:-Wno-shadow;-Wshadow=local>")

# The verbs.
target_sources(conifer PRIVATE
    agents.c archive.c archive_assert.c archive_import.c archive_query.c archive_rows.c archive_sources.c canopy.c
    canopy_tasks.c leg.c)
target_link_libraries(conifer PRIVATE canopy_client)
target_sources(conifer PRIVATE
    archive_read.c archive_search.c flow.c flow_inputs.c flow_run.c flow_show.c flow_store.c journal.c lab.c
    lab_configs.c lab_parts.c observe.c observe_ask.c open.c peers.c pending.c progress_bar.c proxy.c proxy_tokens.c
    pull.c record.c recorder.c recorder_read.c review.c routes.c run.c serve.c serve_flags.c sessions.c since.c
    stop_signals.c terms.c token.c turn.c version.c)
target_link_libraries(conifer PRIVATE search_client)
target_sources(conifer PRIVATE complete.c manual.c upkeep.c)
target_link_libraries(conifer PRIVATE upkeep)
