# The component `worker`, which runs local models.
add_dependencies(installable conifer-worker)
if(NOT CONIFER_LLAMA_PREFIX)
    set_target_properties(conifer-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS conifer-worker COMPONENT worker)
    return()
endif()

# A llama.cpp that is not the system's may go away with the checkout, so the installation gets its own copy.
get_target_property(llama_folder conifer-worker BUILD_RPATH)
string(REGEX REPLACE "[][+*?.^$()|]" "\\\\\\0" llama_pattern "${llama_folder}")
set_target_properties(conifer-worker PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/conifer")
install(TARGETS conifer-worker RUNTIME_DEPENDENCY_SET llama COMPONENT worker)
install(RUNTIME_DEPENDENCY_SET llama DESTINATION lib/conifer COMPONENT worker
        POST_INCLUDE_REGEXES "^${llama_pattern}/" POST_EXCLUDE_REGEXES ".")

# conda-forge's multiplies prompts with MKL, which loads these by name as it runs.
file(GLOB loaded_later ${llama_folder}/libmkl_*.so.* ${llama_folder}/libiomp5.so)
list(FILTER loaded_later INCLUDE REGEX "/lib(iomp5|mkl_(core|def|mc3|avx[0-9]+|intel_lp64|(intel|gnu)_thread))\\.so")
install(FILES ${loaded_later} DESTINATION lib/conifer COMPONENT worker)
