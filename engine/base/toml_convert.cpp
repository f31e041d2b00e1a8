/* Parses with toml++, and copies its tree into generic values. */
#include "engine/base/toml_convert.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <toml++/toml.h>
#include <vector>

namespace
{

toml_position position_of(const toml::source_region &source)
{
    return {std::max(1, static_cast<int>(source.begin.line)), std::max(1, static_cast<int>(source.begin.column))};
}

struct converter {
    oa_arena *arena;
    toml_document *document;

    oa_str copy(std::string_view text) const
    {
        return oa_str_copy(arena, {text.empty() ? "" : text.data(), text.size()});
    }

    oa_json_object members_of(const toml::table &table, int depth) const
    {
        std::vector<std::pair<const toml::key *, const toml::node *>> entries;
        for (const auto &[key, node] : table)
            entries.emplace_back(&key, &node);
        std::sort(entries.begin(), entries.end(),
                  [](const auto &a, const auto &b) { return a.first->source().begin < b.first->source().begin; });

        oa_json_member *members = OA_NEW_ARRAY(arena, oa_json_member, entries.size());
        for (size_t i = 0; i < entries.size(); i++) {
            const auto &[key, node] = entries[i];
            members[i] = {copy(key->str()), convert(*node, key->source(), depth + 1)};
        }
        return {members, entries.size()};
    }

    oa_json_array items_of(const toml::array &array, int depth) const
    {
        oa_json *items = OA_NEW_ARRAY(arena, oa_json, array.size());
        for (size_t i = 0; i < array.size(); i++)
            items[i] = convert(array[i], array[i].source(), depth + 1);
        return {items, array.size()};
    }

    oa_str text_of(const toml::node &node) const
    {
        if (const auto *string = node.as_string())
            return copy(string->get());
        std::ostringstream date_or_time;
        date_or_time << toml::node_view<const toml::node>(node);
        return copy(date_or_time.str());
    }

    oa_json convert(const toml::node &node, const toml::source_region &key, int depth) const
    {
        if (depth >= OA_JSON_MAX_DEPTH && !node.is_value())
            throw toml::parse_error("tables and arrays are nested too deeply", node.source());
        oa_json value{};
        value.origin = static_cast<uint32_t>(document->places.count);
        *OA_PUSH(arena, &document->places) = {position_of(key), position_of(node.source())};

        if (const auto *table = node.as_table()) {
            value.kind = OA_JSON_OBJECT;
            value.object = members_of(*table, depth);
        } else if (const auto *array = node.as_array()) {
            value.kind = OA_JSON_ARRAY;
            value.array = items_of(*array, depth);
        } else if (const auto *boolean = node.as_boolean()) {
            value.kind = OA_JSON_BOOL;
            value.boolean = boolean->get();
        } else if (const auto *integer = node.as_integer()) {
            value.kind = OA_JSON_INTEGER;
            value.integer = integer->get();
        } else if (const auto *number = node.as_floating_point()) {
            if (!std::isfinite(number->get()))
                throw toml::parse_error("a number must be finite", node.source());
            value.kind = OA_JSON_NUMBER;
            value.number = {number->get(), nullptr};
        } else {
            value.kind = OA_JSON_STRING;
            value.string = text_of(node);
        }
        return value;
    }
};

} // namespace

bool toml_convert(oa_str text, oa_arena *arena, toml_document *document, oa_error *error)
{
    try {
        toml::table table = toml::parse(std::string_view(text.ptr, text.len));
        *OA_PUSH(arena, &document->places) = {{1, 1}, {1, 1}}; /* for origin 0 */
        oa_json root = converter{arena, document}.convert(table, table.source(), 0);
        document->root = static_cast<const oa_json *>(oa_arena_copy(arena, &root, sizeof root));
        return true;
    } catch (const toml::parse_error &fault) {
        document->fault = position_of(fault.source());
        return oa_fail(error, OA_ERROR_INVALID, "%s", fault.what());
    }
}
