add_library(runs
    changes.c channel.c control.c describe.c feed.c gate.c graph.c recover.c run.c runner.c runs.c segment.c slot.c step.c
    store.c sweep.c task_step.c)
target_link_libraries(runs PUBLIC control_types ensemble runs_types sessions turn PRIVATE engine_base Threads::Threads)
