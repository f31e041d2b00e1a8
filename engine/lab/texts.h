/* The kernel header and the files in stubs/, which the build turns into strings. */
#ifndef ENGINE_LAB_TEXTS_H
#define ENGINE_LAB_TEXTS_H

extern const char lab_text_kernel[];
extern const char lab_text_add[];
extern const char lab_text_mul[];
extern const char lab_text_mul_mat[];
extern const char lab_text_rms_norm[];
extern const char lab_text_rms_norm_mul[];
extern const char lab_text_soft_max[];
extern const char lab_text_swiglu[];

#endif
