/* Compares kernels with llama.cpp's own ops, call by call, while the model reads a passage. */
#ifndef ENGINE_LAB_WORKER_PARITY_H
#define ENGINE_LAB_WORKER_PARITY_H

#include "engine/model/worker/resident.h"

/* `kernels` are bound, and each must run. The built-in ones that run are compared too if `builtins` says so. */
bool parity_check(resident *model, bound_kernel_list kernels, bool builtins, oa_arena *arena, lab_parity *parity,
                  oa_error *error);

#endif
