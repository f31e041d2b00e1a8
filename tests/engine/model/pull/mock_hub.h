/* A model hub with one repository, which like the real one hands large files over to a server of another origin. */
#ifndef TESTS_ENGINE_MODEL_PULL_MOCK_HUB_H
#define TESTS_ENGINE_MODEL_PULL_MOCK_HUB_H

#include "oa/buf.h"
#include "tests/support/mock_server.h"

#include <pthread.h>

typedef struct mock_hub_file {
    const char *name;
    const char *entry; /* in the listing */
    oa_str content;
    bool large;
} mock_hub_file;

/* How the hub behaves. */
typedef struct mock_hub_faults {
    const char *token; /* that it demands */
    size_t cut_after;  /* ends each download after this many bytes */
    size_t limit;      /* sends nothing of a file past this byte */
    bool ignores_ranges;
    bool corrupts;
} mock_hub_faults;

typedef struct mock_hub {
    pthread_mutex_t lock;
    const char *repository;
    struct {
        OA_LIST_OF(mock_hub_file);
    } files;
    mock_hub_faults faults;
    oa_arena arena;
    oa_buf downloads;
    mock_server *front;
    mock_server *storage;
} mock_hub;

/* Sets HF_ENDPOINT. */
mock_hub *mock_hub_start(void);
void mock_hub_stop(mock_hub *hub);

/* Serves the files that `folder` holds now, one to a page of the listing. */
void mock_hub_publish(mock_hub *hub, const char *repository, const char *folder);
void mock_hub_misbehave(mock_hub *hub, mock_hub_faults faults);

/* The large files asked for since the last call, each as "NAME@OFFSET ", after "TOKEN " if a token came along. */
const char *mock_hub_downloads(mock_hub *hub);

#endif
