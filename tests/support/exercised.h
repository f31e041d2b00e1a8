/* Where tests record the replies that they saw, as lines of "operationId status". CTest empties it before a run. */
#ifndef TESTS_SUPPORT_EXERCISED_H
#define TESTS_SUPPORT_EXERCISED_H

#define EXERCISED_FILE BUILD_DIR "/exercised.txt"

#endif
