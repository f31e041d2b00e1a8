add_library(recorder_rig rig.c)
target_link_libraries(recorder_rig PUBLIC test_clock test_host PRIVATE recorder)

conifer_test(recorder_grants LINK recorder_rig)
conifer_test(recorder_ingest LINK recorder_rig)
conifer_test(recorder_store LINK recorder_rig oa_client PkgConfig::sqlite)
conifer_test(recorder_verbs LINK recorder_rig)
conifer_test(transcript LINK recorder_rig)
