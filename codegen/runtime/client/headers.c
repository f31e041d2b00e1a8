#include "oa/http.h"

void oa_http_header_add(oa_arena *arena, oa_http_header_list *headers, const char *name, oa_str value)
{
    OA_APPEND(arena, headers, (oa_http_header){.name = oa_cstr(name), .value = value});
}

oa_str oa_http_header_find(oa_http_header_list headers, const char *name)
{
    for (size_t i = 0; i < headers.count; i++) {
        if (oa_str_is_nocase(headers.items[i].name, name))
            return headers.items[i].value;
    }
    return (oa_str){0};
}
