/*
 * A project that is built on contracts, as `new` lays one out:
 *
 *   contracts/index.txt        a line for each contract: PREFIX FILE [locked]
 *   contracts/locks/           PREFIX.json and PREFIX.names: a locked contract's wire and names, as last accepted
 *   contracts/fixtures/        golden fixtures, if there are any
 *   generated/PREFIX/          what `generate` writes
 *   handlers/                  C files that define the handlers
 *   handlers/unbuilt.txt       the operationIds that have none yet, if there are any
 *
 * The checks report each drift as an error, with its mend.
 */
#ifndef CODEGEN_PROJECT_PROJECT_H
#define CODEGEN_PROJECT_PROJECT_H

#include "codegen/emit/emit.h"
#include "codegen/load/listing.h"

#define PROJECT_INDEX "contracts/index.txt"
#define PROJECT_FIXTURES "contracts/fixtures"
#define PROJECT_UNBUILT "handlers/unbuilt.txt"

typedef struct project_contract {
    const char *path;
    position at; /* in the index */
    bool is_locked;
    emitter emitter; /* without files if the fixtures could not be read */
} project_contract;

/* A function whose signature is a handler's. */
typedef struct project_handler {
    const char *name;
    position at;
    bool is_skeleton;
} project_handler;

typedef struct project {
    sources *sources;
    oa_arena *arena;
    const char *folder; /* NULL for the current one */
    struct {
        OA_LIST_OF(project_contract);
    } contracts;
    listing unbuilt;
    struct {
        OA_LIST_OF(project_handler *);
    } handlers;
    table handlers_by_name;
} project;

/* False if the index or a contract cannot be used. Faults in fixtures are reported, and the loading goes on. */
bool project_load(project *self, sources *from, const char *folder);
void project_release(project *self);

/* A path within the project. */
OA_PRINTF(2, 3) const char *project_path(const project *self, const char *format, ...);

/* The files in and beneath one of its folders, which may be missing. */
oa_str_list project_find_files(const project *self, const char *folder, const char *suffix);

/* Whether the project's server must answer an operation. */
bool project_serves(const project_contract *contract, const api_operation *operation);

/* Fills `handlers` from the C files under handlers/. */
void handlers_find(project *self);

/* Whether an operation that the project serves has no handler. */
bool handlers_lack(const project *self, const project_contract *contract, const api_operation *operation);

void handlers_check(const project *self);
void routes_check(const project *self, listing mounted);
void fixtures_check(const project *self);
void pins_check(const emitter *e);
void outputs_check(const project *self);

/* Reports the changes that a lock forbids, and says whether others wait to be accepted. A missing lock waits too. */
bool lock_review(const project *self, project_contract *contract);
const char *lock_path(const project *self, const project_contract *contract);

/* Adds the contract's lock, as it would be now, to files that are written into the project's folder. */
void lock_emit(project_contract *contract, emitter *files);

/* The same two for the half of a lock that lists the generated names. */
bool names_review(const project *self, project_contract *contract);
void names_emit(project_contract *contract, emitter *files);

#endif
