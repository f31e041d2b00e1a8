/* A small project in the scratch folder, with a locked contract, fixtures, and a handler that is filled in. */
#ifndef TESTS_CODEGEN_PROJECT_SAMPLE_H
#define TESTS_CODEGEN_PROJECT_SAMPLE_H

#include "tests/codegen/codegen.h"

#define CONTRACT "contracts/notes.yaml"
#define FIXTURE "contracts/fixtures/notes.json"
#define HANDLER "handlers/notes.c"
#define NEW_PATH "paths:\n  /purge:\n    post: {operationId: purgeNotes, responses: {'204': {description: Gone.}}}\n"

static inline void sample_create(void)
{
    expect_status(0, run_codegen("new", SOURCE_DIR "/tests/codegen/project/notes.yaml", "--out", "."));
    test_write_file(FIXTURE, test_read_file(SOURCE_DIR "/tests/codegen/project/notes.json"));
    test_write_file("routes.txt", "POST /notes\nGET /health\nPOST /v1/chat\n");
    edit_file("contracts/index.txt", "notes notes.yaml", "notes notes.yaml locked");
    edit_file(HANDLER, "oa_not_implemented(call->exchange)", "notes_add_note_no_content(call)");
    expect_status(0, run_codegen("bump"));
}

#endif
