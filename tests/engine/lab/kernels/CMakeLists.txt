if(TARGET conifer-worker)
    conifer_test(tuned_product LINK lab_binder m)
endif()
