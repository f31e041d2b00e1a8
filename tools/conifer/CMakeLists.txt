add_executable(conifer address.c cli_flags.c cli_help.c cli_output.c cli_verbs.c display.c main.c remote.c)
target_compile_definitions(conifer PRIVATE CONIFER_VERSION="${PROJECT_VERSION}")
target_link_libraries(conifer PRIVATE handlers control_client host_client)
# Verbs take a `cli *cli`, and GCC alone counts a variable that is named for its type as shadowing.
target_compile_options(conifer PRIVATE "$<$<C_COMPILER_ID:GNU>:-Wno-shadow;-Wshadow=local>")

# The verbs.
target_sources(conifer PRIVATE agents.c)
target_sources(conifer PRIVATE flow.c flow_inputs.c flow_run.c flow_show.c flow_store.c)
target_sources(conifer PRIVATE journal.c)
target_sources(conifer PRIVATE peers.c)
target_sources(conifer PRIVATE pending.c review.c)
target_sources(conifer PRIVATE pull.c progress_bar.c)
target_sources(conifer PRIVATE routes.c)
target_sources(conifer PRIVATE run.c turn.c)
target_sources(conifer PRIVATE serve.c serve_flags.c)
target_sources(conifer PRIVATE sessions.c)
target_sources(conifer PRIVATE token.c)
target_sources(conifer PRIVATE version.c)
