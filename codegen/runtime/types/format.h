/* The `format` keyword. */
#ifndef OA_FORMAT_H
#define OA_FORMAT_H

#include "oa/type.h"

/* NULL if the value has the format, or is of a kind that the format says nothing about. Otherwise what it must be. */
const char *oa_format_fault(oa_format format, const oa_json *value);

#endif
