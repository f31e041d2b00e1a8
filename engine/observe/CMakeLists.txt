add_library(observe compile.c describe.c execute.c fault.c filter.c observe.c question.c range.c)
target_sources(observe PRIVATE
    git/history.c git/log.c git/roots.c git/status.c git/store.c git/surface.c git/sweep.c git/sweeper.c)
target_link_libraries(observe PUBLIC host_types journal observe_types PRIVATE text PkgConfig::sqlite)
