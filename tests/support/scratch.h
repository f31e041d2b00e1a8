/* The scratch folders, as the test runner manages them. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

/* Around the whole program. */
void scratch_create_root(void);
void scratch_remove_root(void);

/* Around each test, in its process. */
void scratch_enter(void);
void scratch_leave(void);

#endif
