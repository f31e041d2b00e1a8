/* Packed files for tests to import. */
#ifndef TESTS_ENGINE_ARCHIVE_IMPORT_PACKING_H
#define TESTS_ENGINE_ARCHIVE_IMPORT_PACKING_H

/* Writes a ZIP of names and contents, up to a NULL, or one content in zstd. */
void write_zip(const char *path, const char *const *entries);
void write_zstd(const char *path, const char *content);

#endif
