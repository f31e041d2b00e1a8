/* The top of the file: [ensemble], [inputs], [policy] and [channels], and then the passes over its steps. */
#include "engine/base/folder.h"
#include "engine/workflow/ensemble/reader.h"

/* How many super-steps a cycle gets, by default, beyond one for each step. */
#define SPARE_SUPERSTEPS 100

bool ensemble_check_name(oa_str name, oa_error *error)
{
    if (oa_str_is(name, "runs") || oa_str_is(name, "builtins") || oa_str_is(name, "fork"))
        return oa_fail(error, OA_ERROR_INVALID, "the name \"%.*s\" is reserved for a route", OA_STR_ARG(name));
    return folder_check_name(name, error);
}

static void check_name(reader *self, toml_position at, oa_str name, oa_str stored_as)
{
    oa_error error;
    if (!folder_check_name(name, &error))
        reader_error(self, at, "invalid_name", "%s", error.message);
    else if (!ensemble_check_name(name, &error))
        reader_error(self, at, "reserved_name", "%s", error.message);
    if (stored_as.ptr && !oa_str_equal(name, stored_as))
        reader_error(self, at, "name_mismatch", "the name %s does not match %s, under which it is stored",
                     reader_quote(self, name), reader_quote(self, stored_as));
}

static bool is_origin(oa_str origin)
{
    oa_str builtin;
    int64_t version;
    oa_str_split(&origin, '@', &builtin);
    return oa_str_starts_with(builtin, "builtin:") && oa_str_to_int(origin, &version);
}

static void read_header(reader *self, const oa_json *table, oa_str stored_as)
{
    ensemble_header_table *header = &self->flow->header;
    if (table)
        reader_bind(self, &ensemble_header_table_descriptor, table, "[ensemble]", header);
    if (header->name.ptr)
        check_name(self, reader_at(self, oa_json_get(table, "name")), header->name, stored_as);
    if (!header->version.set)
        header->version = oa_some_int(1);
    if (header->version.value > ENSEMBLE_VERSION)
        reader_error(
            self, reader_at(self, oa_json_get(table, "version")), "newer_version",
            "this Host reads version %d of the format, not %lld; \"version\" is the format's, not the workflow's",
            ENSEMBLE_VERSION, (long long)header->version.value);
    if (header->origin.ptr && !is_origin(header->origin))
        reader_error(self, reader_at(self, oa_json_get(table, "origin")), "invalid_value",
                     "\"origin\" is stamped by a fork, as builtin:NAME@VERSION; leave it out otherwise");
}

static void read_channels(reader *self, const oa_json *tables)
{
    ensemble *flow = self->flow;
    oa_json_object object = oa_json_members(tables);
    for (size_t i = 0; i < object.count; i++) {
        const oa_json_member *member = &object.members[i];
        ensemble_channel_table table = {0};
        reader_check_name(self, reader_at_key(self, &member->value), member->key);
        reader_bind(self, &ensemble_channel_table_descriptor, &member->value, "a channel", &table);
        OA_APPEND(self->arena, &flow->channels, {.name = member->key, .reduce = table.reduce});
        OA_APPEND(self->arena, &flow->channels.names, {.name = member->key, .index = i});
    }
    ensemble_names_sort(&flow->channels.names);
}

static void read_document(reader *self, const oa_json *root, oa_str stored_as)
{
    ensemble *flow = self->flow;
    ensemble_document document = {0};
    ensemble_policy_table policy = {0};
    reader_bind(self, &ensemble_document_descriptor, root, "an Ensemble", &document);
    read_header(self, document.ensemble, stored_as);
    reader_read_inputs(self, document.inputs, &flow->inputs);
    read_channels(self, document.channels);
    if (document.policy)
        reader_bind(self, &ensemble_policy_table_descriptor, document.policy, "[policy]", &policy);

    reader_read_steps(self, oa_json_get(root, "step"), (int)policy.retries.value);
    if (policy.approvals)
        flow->approvals = agent_approvals_named(ensemble_policy_table_approvals_name(policy.approvals));
    flow->max_supersteps =
        policy.max_supersteps.set ? policy.max_supersteps.value : (int64_t)flow->steps.count + SPARE_SUPERSTEPS;
}

void reader_read(reader *self, oa_str source, oa_str stored_as)
{
    *self->flow = (ensemble){.source = source, .entry_gate = ENSEMBLE_NONE};
    oa_error error;
    if (!toml_parse(source, self->arena, &self->document, &error)) {
        if (error.kind == OA_ERROR_TOO_LARGE)
            reader_error(self, (toml_position){1, 1}, "too_large", "%s", error.message);
        else
            reader_error(self, self->document.fault, "syntax", "%s", error.message);
        return;
    }
    read_document(self, self->document.root, stored_as);
    reader_link_steps(self);
    reader_check_references(self);
}

bool ensemble_parse_as(oa_str source, oa_str name, oa_arena *arena, ensemble *out, oa_error *error)
{
    reader self = {.arena = arena, .flow = out};
    reader_read(&self, source, name);
    if (self.error_count == 0)
        return true;
    const ensemble_finding *first = reader_finish(&self).items;
    while (first->severity != ENSEMBLE_SEVERITY_ERROR)
        first++;
    return oa_fail(error, OA_ERROR_INVALID, "line %d, column %d: %s", (int)first->line, (int)first->column,
                   first->message.ptr);
}

bool ensemble_parse(oa_str source, oa_arena *arena, ensemble *out, oa_error *error)
{
    return ensemble_parse_as(source, (oa_str){0}, arena, out, error);
}
