add_library(proxy_rig rig.c)
target_link_libraries(proxy_rig PUBLIC engine_base proxy_link scripted_model test_host)

conifer_test(proxy_anthropic LINK proxy_rig)
conifer_test(proxy_budget LINK proxy_rig test_clock)
conifer_test(proxy_calls LINK proxy_rig)
conifer_test(proxy_record LINK proxy_rig)
