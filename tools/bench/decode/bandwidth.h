/* The ceiling on decoding, which reads every weight once for each token. */
#ifndef BENCH_DECODE_BANDWIDTH_H
#define BENCH_DECODE_BANDWIDTH_H

#define BANDWIDTH_MAX_THREADS 8

/* The bytes a second that so many threads read from memory, at best. */
double bandwidth_measure(int threads);

#endif
