#include "sample_api.h"

int main(int argc, char **argv)
{
    return oa_server_main(&sample_routes, NULL, argc, argv);
}
