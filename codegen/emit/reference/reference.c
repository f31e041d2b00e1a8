/* The page as a whole: its introduction, the credentials, and the operations in groups. */
#include "codegen/emit/reference/reference.h"

#include "codegen/emit/c.h"

#include <ctype.h>

typedef struct group {
    oa_str title;
    struct {
        OA_LIST_OF(const api_operation *);
    } operations;
} group;

typedef struct group_list {
    OA_LIST_OF(group *);
} group_list;

static bool is_version(oa_str segment)
{
    return segment.len > 1 && segment.ptr[0] == 'v' && isdigit((unsigned char)segment.ptr[1]);
}

/* An operation's first tag, or else its path's first segment with any version that follows. */
static oa_str title_of_group(const api_operation *operation)
{
    oa_json_array tags = oa_json_items(oa_json_get(operation->node, "tags"));
    if (tags.count > 0 && oa_json_string(&tags.items[0]).len > 0)
        return tags.items[0].string;
    oa_str rest = oa_str_slice(operation->path, 1, operation->path.len);
    oa_str first;
    oa_str second = {0};
    oa_str_split(&rest, '/', &first);
    bool has_two = oa_str_split(&rest, '/', &second) && (is_version(first) || is_version(second));
    return oa_str_slice(operation->path, 0, 1 + first.len + (has_two ? 1 + second.len : 0));
}

static group_list group_operations(const emitter *e)
{
    group_list groups = {0};
    table by_title = {.arena = e->arena};
    for (size_t i = 0; i < e->api->operations.count; i++) {
        const api_operation *operation = &e->api->operations.items[i];
        oa_str title = title_of_group(operation);
        group *found = table_get(&by_title, NULL, title);
        if (!found) {
            found = OA_NEW(e->arena, group);
            found->title = title;
            table_add(&by_title, NULL, title, found);
            OA_APPEND(e->arena, &groups, found);
        }
        OA_APPEND(e->arena, &found->operations, operation);
    }
    return groups;
}

static void write_cell(oa_buf *out, const char *text)
{
    oa_buf_puts(out, "| ");
    for (; *text; text++)
        oa_buf_add(out, *text == '|' ? OA_STR("\\|") : (oa_str){text, 1});
    oa_buf_putc(out, ' ');
}

static void write_row(const emitter *e, oa_buf *out, const api_operation *operation)
{
    oa_str route = oa_str_format(e->arena, "%s %s", operation->method, operation->path.ptr);
    oa_str prose = api_prose(operation->node);
    oa_str first_line = {0};
    oa_str_split(&prose, '\n', &first_line);
    write_cell(out, c_format(e, "[%s](#%s)", markdown_code(operation->id, e->arena), operation->c_name));
    write_cell(out, markdown_code(route, e->arena));
    write_cell(out, markdown_line(first_line, e->arena));
    oa_buf_puts(out, "|\n");
}

static void write_overview(const emitter *e, oa_buf *out, group_list groups)
{
    if (groups.count > 0)
        markdown_heading(out, 2, NULL, OA_STR("Overview"));
    for (size_t i = 0; i < groups.count; i++) {
        const group *each = groups.items[i];
        oa_buf_printf(out, "\n**%s**\n\n| Operation | Route | Summary |\n|---|---|---|\n",
                      markdown_line(each->title, e->arena));
        for (size_t j = 0; j < each->operations.count; j++)
            write_row(e, out, each->operations.items[j]);
    }
}

static void write_group(const emitter *e, oa_buf *out, const group *each)
{
    markdown_heading(out, 2, NULL, each->title);
    oa_json_array tags = oa_json_items(oa_json_get(e->api->root, "tags"));
    for (size_t i = 0; i < tags.count; i++)
        if (oa_str_equal(oa_json_string(oa_json_get(&tags.items[i], "name")), each->title))
            markdown_paragraph(out, reference_description(&tags.items[i]));
    for (size_t i = 0; i < each->operations.count; i++)
        reference_write_operation(e, out, each->operations.items[i]);
}

static void write_servers(const emitter *e, oa_buf *out)
{
    oa_json_array servers = oa_json_items(oa_json_get(e->api->root, "servers"));
    if (servers.count > 0)
        oa_buf_puts(out, "\n**Servers**\n\n");
    for (size_t i = 0; i < servers.count; i++)
        reference_write_entry(
            e, out, 0,
            (reference_entry){.label = markdown_code(emit_server_url(e, i), e->arena), .node = &servers.items[i]});
}

static const char *how_it_is_sent(const emitter *e, const oa_json *scheme)
{
    oa_str type = oa_json_string(oa_json_get(scheme, "type"));
    oa_str name = oa_json_string(oa_json_get(scheme, "scheme"));
    if (oa_str_is(type, "apiKey"))
        return c_format(e, "the %s %s", markdown_line(oa_json_string(oa_json_get(scheme, "in")), e->arena),
                        markdown_code(oa_json_string(oa_json_get(scheme, "name")), e->arena));
    if (!oa_str_is(type, "http") || name.len == 0)
        return markdown_line(type, e->arena);
    return markdown_code(
        oa_str_format(e->arena, "Authorization: %c%s", toupper((unsigned char)*name.ptr), name.ptr + 1), e->arena);
}

static void write_credentials(const emitter *e, oa_buf *out)
{
    sources *from = e->api->sources;
    const oa_json *components = sources_follow(from, oa_json_get(e->api->root, "components"));
    oa_json_object schemes = oa_json_members(sources_follow(from, oa_json_get(components, "securitySchemes")));
    if (schemes.count == 0)
        return;
    markdown_heading(out, 2, NULL, OA_STR("Credentials"));
    reference_write_security(e, out, "Unless an operation says otherwise", oa_json_get(e->api->root, "security"));
    oa_buf_putc(out, '\n');
    for (size_t i = 0; i < schemes.count; i++) {
        const oa_json *scheme = sources_follow(from, &schemes.members[i].value);
        const char *label = c_format(e, "**%s**", markdown_code(schemes.members[i].key, e->arena));
        reference_write_entry(e, out, 0, (reference_entry){label, .note = how_it_is_sent(e, scheme), .node = scheme});
    }
}

void emit_reference(emitter *e)
{
    const api *contract = e->api;
    oa_buf *out = emit_file(e, "reference.md");
    oa_buf_printf(out, "# %s\n\nVersion %s. Generated by conifer-codegen from %s; do not edit.\n",
                  markdown_line(contract->title, e->arena), markdown_line(contract->version, e->arena),
                  markdown_code(oa_cstr(contract->file_name), e->arena));
    markdown_paragraph(out, reference_description(oa_json_get(contract->root, "info")));
    write_servers(e, out);

    group_list groups = group_operations(e);
    write_overview(e, out, groups);
    write_credentials(e, out);
    for (size_t i = 0; i < groups.count; i++)
        write_group(e, out, groups.items[i]);
    reference_write_schemas(e, out);
}
