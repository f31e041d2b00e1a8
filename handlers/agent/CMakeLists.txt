target_sources(handlers PRIVATE
    external_sessions.c pending.c profiles.c run_control.c runs.c sessions.c tasks.c tools.c workflows.c)
