#include "oa/operation.h"

const oa_operation *oa_api_find(const oa_api *api, const char *operation_id)
{
    for (size_t i = 0; i < api->operation_count; i++)
        if (strcmp(api->operations[i]->id, operation_id) == 0)
            return api->operations[i];
    return NULL;
}

const oa_response *oa_operation_response(const oa_operation *operation, int status)
{
    const int closest_first[] = {status, status / 100, 0};
    for (size_t i = 0; i < OA_COUNT(closest_first); i++)
        for (size_t j = 0; j < operation->response_count; j++)
            if (operation->responses[j].status == closest_first[i])
                return &operation->responses[j];
    return NULL;
}

const char *oa_location_name(oa_location location)
{
    static const char *const names[] = {
        [OA_IN_PATH] = "path",
        [OA_IN_QUERY] = "query",
        [OA_IN_HEADER] = "header",
        [OA_IN_COOKIE] = "cookie",
    };
    return names[location];
}
