/* Binding one TOML table to its generated type, key by key, so that a bad key does not cost the good ones. */
#include "engine/text/text.h"
#include "engine/workflow/ensemble/reader.h"
#include "engine/workflow/ensemble/template.h"

typedef struct binding {
    const oa_type *type;
    const oa_json *table;
    toml_position at; /* where to report what the table lacks */
    const char *what;
    void *out;           /* NULL for a tool's arguments */
    oa_str_list unused;  /* the type's keys that the table lacks, which a typo may have been meant for */
    oa_str_list guessed; /* those that one was */
} binding;

static const oa_field *find_field(const oa_type *type, oa_str name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (oa_str_equal(type->fields[i].name, name))
            return &type->fields[i];
    return NULL;
}

/* Whether a reference in `value` may still make it fit `type`. */
static bool is_decided_later(const oa_json *value, const oa_type *type)
{
    if (value->kind == OA_JSON_STRING) {
        template_piece piece;
        if (template_is_lone_reference(value->string, &piece) && piece.as_json)
            return true;
        return (type->accepts & OA_JSON_STRING) && memmem(value->string.ptr, value->string.len, "{{", 2);
    }
    oa_json_array array = oa_json_items(value);
    for (size_t i = 0; i < array.count && type->kind == OA_KIND_LIST; i++)
        if (is_decided_later(&array.items[i], type->item.type))
            return true;
    return false;
}

static void bind_member(reader *self, const binding *table, const oa_field *field, const oa_json *value)
{
    if (!table->out && is_decided_later(value, field->ref.type))
        return;
    oa_decoder decoder = {.arena = self->arena};
    if (!oa_decoder_bind(&decoder, field->ref, value, NULL))
        reader_add_violations(self, value, field->name, decoder.violations);
    else if (table->out)
        oa_decoder_bind_field(&decoder, field, value, table->out);
}

static void report_unknown(reader *self, binding *table, const oa_json_member *member)
{
    oa_str nearest = text_nearest(member->key, table->unused);
    if (nearest.ptr && !oa_str_list_contains(table->guessed, nearest))
        OA_APPEND(self->arena, &table->guessed, nearest);
    bool is_allowed = table->type->extra.type != NULL;
    (is_allowed ? reader_warn : reader_error)(self, reader_at_key(self, &member->value), "unknown_key",
                                              "%s has no key %s%s", table->what, reader_quote(self, member->key),
                                              reader_suggestion(self, nearest));
}

static bool check_required(reader *self, const binding *table)
{
    bool complete = true;
    for (size_t i = 0; i < table->type->field_count; i++) {
        const oa_field *field = &table->type->fields[i];
        if (!field->required || oa_json_find(table->table, field->name))
            continue;
        complete = false;
        /* An error about a misspelling has said it already. A mere warning has not. */
        if (table->type->extra.type || !oa_str_list_contains(table->guessed, field->name))
            reader_error(self, table->at, "missing_key", "%s needs the key %s", table->what,
                         reader_quote(self, field->name));
    }
    return complete;
}

static bool bind_table(reader *self, binding *table)
{
    bool all_known = true;
    oa_json_object object = oa_json_members(table->table);
    for (size_t i = 0; i < object.count; i++) {
        const oa_field *field = find_field(table->type, object.members[i].key);
        if (field) {
            bind_member(self, table, field, &object.members[i].value);
            continue;
        }
        for (size_t j = 0; j < table->type->field_count && all_known; j++)
            if (!oa_json_find(table->table, table->type->fields[j].name))
                OA_APPEND(self->arena, &table->unused, table->type->fields[j].name);
        all_known = false;
        report_unknown(self, table, &object.members[i]);
    }
    return check_required(self, table) && all_known;
}

bool reader_bind(reader *self, const oa_type *type, const oa_json *table, const char *what, void *out)
{
    if (table->kind == OA_JSON_OBJECT)
        return bind_table(
            self, &(binding){.type = type, .table = table, .at = reader_at(self, table), .what = what, .out = out});
    reader_error(self, reader_at(self, table), "invalid_value", "%s must be a table, not %s", what,
                 oa_json_describe_kinds(table->kind, self->arena).ptr);
    return false;
}

void reader_check_args(reader *self, const oa_type *type, const oa_json *args, const oa_json *tool, const char *what)
{
    if (!args || args->kind == OA_JSON_OBJECT)
        bind_table(self,
                   &(binding){.type = type, .table = args, .at = reader_at(self, args ? args : tool), .what = what});
}

void reader_refuse_keys(reader *self, const oa_json *table, const char *const *keys, const char *owner)
{
    for (; *keys; keys++) {
        const oa_json *value = oa_json_get(table, *keys);
        if (value)
            reader_error(self, reader_at_key(self, value), "misplaced_key", "only %s takes \"%s\"", owner, *keys);
    }
}

bool reader_check_name(reader *self, toml_position at, oa_str name)
{
    if (ensemble_name_is_valid(name))
        return true;
    reader_error(self, at, "invalid_name", "%s is not a name: use letters, digits, '_' and '-', up to %d bytes",
                 reader_quote(self, name), ENSEMBLE_MAX_NAME);
    return false;
}
