conifer_test(query_parse LINK archive_query engine_base)
conifer_test(query_lower LINK archive_query engine_base)
