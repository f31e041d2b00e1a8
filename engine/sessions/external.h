/*
 * External sessions: work that another program reports. The Host believes none of it, and keeps it apart from what it
 * measures. A session is stale after 3 missed heartbeats and closed after 10. Any thread may call these.
 */
#ifndef ENGINE_SESSIONS_EXTERNAL_H
#define ENGINE_SESSIONS_EXTERNAL_H

#include "engine/sessions/sessions.h"

/* Decodes a registration by the contract and the Host's own rules, and lists every violation of either. */
bool external_read_registration(const oa_json *body, oa_arena *arena, host_external_session_registration *registration,
                                oa_error *error);

/* `client` may be absent. At the cap it fails with OA_ERROR_BUSY. Only the secret's hash is kept. */
bool external_register(sessions *self, const host_external_session_registration *registration, oa_str client,
                       oa_arena *arena, host_register_session_reply *ticket, oa_error *error);

/* Who is calling, as they say. Either may be absent. */
typedef struct external_caller {
    oa_str id;
    oa_str secret;
} external_caller;

/*
 * OA_ERROR_CONFLICT for an id of the Host's own, OA_ERROR_NOT_FOUND for an unknown or closed one, and then
 * OA_ERROR_UNAUTHENTICATED. The two functions below make the same check.
 */
bool external_authenticate(sessions *self, external_caller caller, oa_arena *arena, oa_error *error);

/* What `report` leaves out stays as it was; it may be NULL. */
bool external_heartbeat(sessions *self, external_caller caller, const host_heartbeat_session_body *report,
                        oa_arena *arena, oa_error *error);

bool external_end(sessions *self, external_caller caller, const host_end_session_body *report, oa_arena *arena,
                  oa_error *error);

#endif
