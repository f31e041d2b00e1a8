/*
 * A small API with its tables written out, so that the server's tests do not depend on the generator.
 *
 *   GET  /items/{id}   echoes its parameters      GET  /count?lines=N   streams N numbers, or for ever
 *   POST /notes        echoes a required note     GET  /wait            replies once the client hangs up
 *   PUT  /notes        echoes an optional note    GET  /act             runs the mount's context, a sample_action
 *   POST /text, /bytes echo their bodies
 */
#ifndef TESTS_SAMPLE_API_H
#define TESTS_SAMPLE_API_H

#include "oa/server.h"

typedef struct sample_note {
    oa_str title;
    oa_opt_int stars;
} sample_note;

typedef struct sample_action {
    int (*run)(oa_exchange *exchange);
} sample_action;

extern const oa_type sample_note_descriptor;
extern const oa_content sample_lines;
extern const oa_operation sample_get_item, sample_add_note, sample_count;
extern const oa_api sample_api;
extern const oa_route_table sample_routes;

#endif
