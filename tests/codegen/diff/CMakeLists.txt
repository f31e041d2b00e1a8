conifer_test(diff SOURCES runs.c LINK codegen codegen_types NEEDS conifer-codegen)
conifer_test(oasdiff SOURCES runs.c LINK codegen)
