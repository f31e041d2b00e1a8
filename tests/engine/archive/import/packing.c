#include "tests/engine/archive/import/packing.h"

#include "tests/support/test.h"

#include <archive.h>
#include <archive_entry.h>

static void write_entries(struct archive *packed, const char *path, const char *const *entries)
{
    ck_assert_int_eq(archive_write_open_filename(packed, path), ARCHIVE_OK);
    for (; *entries; entries += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, entries[0]);
        archive_entry_set_mode(entry, AE_IFREG | 0600);
        archive_entry_set_size(entry, (la_int64_t)strlen(entries[1]));
        ck_assert_int_eq(archive_write_header(packed, entry), ARCHIVE_OK);
        ck_assert_int_eq(archive_write_data(packed, entries[1], strlen(entries[1])), strlen(entries[1]));
        archive_entry_free(entry);
    }
    ck_assert_int_eq(archive_write_free(packed), ARCHIVE_OK);
}

void write_zip(const char *path, const char *const *entries)
{
    struct archive *packed = archive_write_new();
    archive_write_set_format_zip(packed);
    write_entries(packed, path, entries);
}

void write_zstd(const char *path, const char *content)
{
    struct archive *packed = archive_write_new();
    archive_write_set_format_raw(packed);
    archive_write_add_filter_zstd(packed);
    write_entries(packed, path, (const char *const[]){"data", content, NULL});
}
