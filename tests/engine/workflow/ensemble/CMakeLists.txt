conifer_test(ensemble_inputs LINK ensemble)
conifer_test(ensemble_lint LINK ensemble_lint)
conifer_test(ensemble_parse LINK ensemble)
conifer_test(ensemble_template LINK ensemble)
