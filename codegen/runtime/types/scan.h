/* Tests on eight bytes at once, for skipping the plain stretches of a text. */
#ifndef OA_SCAN_H
#define OA_SCAN_H

#include <stdint.h>
#include <string.h>

#define SCAN_ONES UINT64_C(0x0101010101010101)
#define SCAN_HIGH_BITS (SCAN_ONES * 0x80)

static inline uint64_t scan_load(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Non-zero if any byte is below `limit`, which is at most 128. */
static inline uint64_t scan_has_below(uint64_t word, unsigned char limit)
{
    return (word - SCAN_ONES * limit) & ~word & SCAN_HIGH_BITS;
}

static inline uint64_t scan_has(uint64_t word, unsigned char byte)
{
    return scan_has_below(word ^ (SCAN_ONES * byte), 1);
}

static inline uint64_t scan_has_non_ascii(uint64_t word)
{
    return word & SCAN_HIGH_BITS;
}

#endif
