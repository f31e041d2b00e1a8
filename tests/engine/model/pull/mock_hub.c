#include "tests/engine/model/pull/mock_hub.h"

#include "engine/base/folder.h"
#include "oa/file.h"
#include "tests/support/test.h"

#include <limits.h>
#include <stdlib.h>

static const mock_hub_file *find_file(const mock_hub *hub, const char *target)
{
    for (size_t i = 0; i < hub->files.count; i++) {
        if (strcmp(strrchr(target, '/') + 1, hub->files.items[i].name) == 0)
            return &hub->files.items[i];
    }
    return NULL;
}

static size_t number_after(const char *text, const char *label)
{
    const char *at = text ? strstr(text, label) : NULL;
    return at ? strtoul(at + strlen(label), NULL, 10) : 0;
}

/* The link names another host, as a mirror's does. */
static bool send_page(const mock_hub *hub, const mock_request *request)
{
    size_t page = number_after(request->target, "cursor=");
    oa_str link = oa_str_format(request->arena, "Link: <%s/tree?cursor=%zu>; rel=\"next\"\r\n",
                                mock_server_url(hub->storage), page + 1);
    return mock_reply(request, 200, page + 1 < hub->files.count ? link.ptr : "",
                      oa_str_format(request->arena, "[%s]", hub->files.items[page].entry));
}

static bool answer_at_front(const mock_hub *hub, const mock_request *request)
{
    const char *bearer = mock_header(request, "Authorization");
    if (hub->faults.token &&
        !(bearer && oa_str_is(oa_str_format(request->arena, "Bearer %s", hub->faults.token), bearer)))
        return mock_reply(request, 401, "", OA_STR("{}"));
    oa_str target = oa_cstr(request->target);
    if (oa_str_starts_with(target, oa_str_format(request->arena, "/api/models/%s/tree/main?", hub->repository).ptr))
        return send_page(hub, request);
    const mock_hub_file *file = find_file(hub, request->target);
    if (!file || !oa_str_starts_with(target, oa_str_format(request->arena, "/%s/resolve/main/", hub->repository).ptr))
        return mock_reply(request, 404, "", OA_STR("{}"));
    if (!file->large)
        return mock_reply(request, 200, "", file->content);
    oa_str location = oa_str_format(request->arena, "Location: %s/%s\r\n", mock_server_url(hub->storage), file->name);
    return mock_reply(request, 302, location.ptr, OA_STR(""));
}

static bool on_front(void *context, const mock_request *request)
{
    mock_hub *hub = context;
    pthread_mutex_lock(&hub->lock);
    bool stays = answer_at_front(hub, request);
    pthread_mutex_unlock(&hub->lock);
    return stays;
}

static void send_file(const mock_request *request, oa_str content, size_t start, mock_hub_faults faults)
{
    mock_send(request, oa_str_format(request->arena,
                                     "HTTP/1.1 %d Mock\r\nConnection: close\r\nContent-Length: %zu\r\n"
                                     "Content-Range: bytes %zu-%zu/%zu\r\n\r\n",
                                     start ? 206 : 200, content.len - start, start, content.len - 1, content.len));
    size_t end = faults.limit ? faults.limit : faults.cut_after ? start + faults.cut_after : content.len;
    oa_str part = oa_str_copy(request->arena, oa_str_slice(content, start, end));
    if (faults.corrupts)
        *(char *)part.ptr ^= 1;
    mock_send(request, part);
}

static bool on_storage(void *context, const mock_request *request)
{
    mock_hub *hub = context;
    pthread_mutex_lock(&hub->lock);
    const mock_hub_file *file = find_file(hub, request->target);
    size_t start = number_after(mock_header(request, "Range"), "bytes=");
    oa_buf_printf(&hub->downloads, "%s%s@%zu ", mock_header(request, "Authorization") ? "TOKEN " : "",
                  request->target + 1, start);
    if (file)
        send_file(request, file->content, hub->faults.ignores_ranges ? 0 : start, hub->faults);
    pthread_mutex_unlock(&hub->lock);
    return false;
}

mock_hub *mock_hub_start(void)
{
    mock_hub *hub = OA_NEW(test_arena(), mock_hub);
    pthread_mutex_init(&hub->lock, NULL);
    hub->repository = "none/none";
    hub->downloads.arena = &hub->arena;
    hub->storage = mock_server_start(on_storage, hub);
    hub->front = mock_server_start(on_front, hub);
    setenv("HF_ENDPOINT", test_format("%s/", mock_server_url(hub->front)), true);
    return hub;
}

void mock_hub_stop(mock_hub *hub)
{
    mock_server_stop(hub->front);
    mock_server_stop(hub->storage);
    oa_arena_free(&hub->arena);
}

/* Git and coreutils compute the checksums, so that ours are held against theirs. */
static mock_hub_file read_file(const char *folder, oa_str name)
{
    const char *path = test_format("%s/%s", folder, name.ptr);
    mock_hub_file file = {.name = name.ptr, .large = !oa_str_ends_with(name, ".json")};
    oa_error error;
    assert_ok(oa_file_read(path, INT_MAX, test_arena(), &file.content, &error), error);
    const char *lfs = file.large ? test_format("{\"oid\": \"%.64s\"}", test_run("sha256sum", path).out) : "null";
    file.entry = test_format("{\"type\": \"file\", \"path\": \"%s\", \"size\": %zu, \"oid\": \"%.40s\", \"lfs\": %s}",
                             name.ptr, file.content.len, test_run("git", "hash-object", path).out, lfs);
    return file;
}

void mock_hub_publish(mock_hub *hub, const char *repository, const char *folder)
{
    oa_str_list names = {0};
    oa_error error;
    assert_ok(folder_list(folder, "", test_arena(), &names, &error), error);
    pthread_mutex_lock(&hub->lock);
    hub->repository = repository;
    hub->files.count = 0;
    for (size_t i = 0; i < names.count; i++)
        OA_APPEND(test_arena(), &hub->files, read_file(folder, names.items[i]));
    pthread_mutex_unlock(&hub->lock);
}

void mock_hub_misbehave(mock_hub *hub, mock_hub_faults faults)
{
    pthread_mutex_lock(&hub->lock);
    hub->faults = faults;
    pthread_mutex_unlock(&hub->lock);
}

const char *mock_hub_downloads(mock_hub *hub)
{
    pthread_mutex_lock(&hub->lock);
    const char *downloads = test_format("%.*s", OA_STR_ARG(oa_buf_str(&hub->downloads)));
    hub->downloads.len = 0;
    pthread_mutex_unlock(&hub->lock);
    return downloads;
}
