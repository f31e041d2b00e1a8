conifer_test(console_pages LINK test_host)

# Behind the browser are routes whose own tests run under the sanitizers.
if(CONIFER_SANITIZE)
    return()
endif()
conifer_test(console_browser LINK test_host tiny_model)
if(TARGET conifer-worker)
    add_dependencies(console_browser_test conifer-worker)
    target_compile_definitions(console_browser_test PRIVATE HAS_WORKER)
endif()
