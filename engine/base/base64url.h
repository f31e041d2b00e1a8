/* Bytes as text that is safe in a URL: RFC 4648's base64url, without padding. */
#ifndef ENGINE_BASE_BASE64URL_H
#define ENGINE_BASE_BASE64URL_H

#include "oa/str.h"

oa_str base64url_encode(oa_str bytes, oa_arena *arena);

/* Absent if the text is malformed. */
oa_str base64url_decode(oa_str text, oa_arena *arena);

#endif
