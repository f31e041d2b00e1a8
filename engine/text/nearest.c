#include "engine/text/text.h"

#include <ctype.h>
#include <sys/param.h>

/* Longer words get no suggestion, which bounds the work. */
#define LONGEST_WORD 64

/* How many letters of a candidate count as its start. */
#define SHORTEST_START 3

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one word into the other. */
static size_t edit_distance(oa_str a, oa_str b)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replace = cost[i - 1][j - 1] + !same_letter(a.ptr[i - 1], b.ptr[j - 1]);
            cost[i][j] = MIN(replace, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.ptr[i - 1], b.ptr[j - 2]) && same_letter(a.ptr[i - 2], b.ptr[j - 1]))
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.len][b.len];
}

oa_str text_nearest(oa_str word, oa_str_list candidates)
{
    oa_str nearest = {0};
    size_t allowed = MAX(word.len / 3, 1);
    size_t least = allowed + 1;
    for (size_t i = 0; i < candidates.count && word.len <= LONGEST_WORD; i++) {
        oa_str candidate = candidates.items[i];
        size_t distance = candidate.len <= LONGEST_WORD ? edit_distance(word, candidate) : SIZE_MAX;
        if (word.len >= SHORTEST_START && oa_str_equal(word, oa_str_slice(candidate, 0, word.len)))
            distance = MIN(distance, allowed);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}
