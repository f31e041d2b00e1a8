#include "engine/archive/read/affordances.h"

typedef struct affordance {
    const char *verb;
    search_action_affordance_payload_effect effect;
    search_action_safety_payload_safety_level safety;
    bool takes_session; /* and not a query */
} affordance;

static const affordance affordances[] = {
    {"read", SEARCH_ACTION_AFFORDANCE_PAYLOAD_EFFECT_READ, SEARCH_ACTION_SAFETY_PAYLOAD_SAFETY_LEVEL_SAFE, true},
    {"query", SEARCH_ACTION_AFFORDANCE_PAYLOAD_EFFECT_READ, SEARCH_ACTION_SAFETY_PAYLOAD_SAFETY_LEVEL_SAFE, false},
    {"assert", SEARCH_ACTION_AFFORDANCE_PAYLOAD_EFFECT_WRITE, SEARCH_ACTION_SAFETY_PAYLOAD_SAFETY_LEVEL_MUTATING, true},
    {"forget", SEARCH_ACTION_AFFORDANCE_PAYLOAD_EFFECT_DESTRUCTIVE,
     SEARCH_ACTION_SAFETY_PAYLOAD_SAFETY_LEVEL_DESTRUCTIVE, true},
};

static search_action_output_payload output_of(const affordance *known, oa_arena *arena)
{
    search_action_output_payload output = {
        .default_format = SEARCH_ACTION_OUTPUT_PAYLOAD_DEFAULT_FORMAT_HUMAN,
        .machine_envelope = known->takes_session ? SEARCH_ACTION_OUTPUT_PAYLOAD_MACHINE_ENVELOPE_ITEM
                                                 : SEARCH_ACTION_OUTPUT_PAYLOAD_MACHINE_ENVELOPE_RESULT_SET,
    };
    if (known->effect != SEARCH_ACTION_AFFORDANCE_PAYLOAD_EFFECT_READ)
        output.machine_envelope = SEARCH_ACTION_OUTPUT_PAYLOAD_MACHINE_ENVELOPE_MUTATION;
    OA_APPEND(arena, &output.destination_support, SEARCH_ACTION_OUTPUT_PAYLOAD_DESTINATION_SUPPORT_ITEM_TERMINAL);
    OA_APPEND(arena, &output.destination_support, SEARCH_ACTION_OUTPUT_PAYLOAD_DESTINATION_SUPPORT_ITEM_STDOUT);
    OA_APPEND(arena, &output.format_support, SEARCH_ACTION_OUTPUT_PAYLOAD_FORMAT_SUPPORT_ITEM_HUMAN);
    OA_APPEND(arena, &output.format_support, SEARCH_ACTION_OUTPUT_PAYLOAD_FORMAT_SUPPORT_ITEM_JSON);
    return output;
}

static search_action_affordance_payload describe(const affordance *known, oa_arena *arena)
{
    search_action_affordance_payload action = {
        .id = oa_cstr(known->verb),
        .effect = known->effect,
        .target = SEARCH_ACTION_AFFORDANCE_PAYLOAD_TARGET_SELECTION,
        .input = {.unit = SEARCH_ACTION_INPUT_PAYLOAD_UNIT_QUERY_RESULT_SET,
                  .completion_context = SEARCH_ACTION_INPUT_PAYLOAD_COMPLETION_CONTEXT_QUERY_EXPRESSION},
        .execution.cardinality_state = SEARCH_ACTION_EXECUTION_PAYLOAD_CARDINALITY_STATE_ANY,
        .output = output_of(known, arena),
        .safety.safety_level = known->safety,
    };
    if (known->takes_session) {
        action.target = SEARCH_ACTION_AFFORDANCE_PAYLOAD_TARGET_SESSION;
        action.input.unit = SEARCH_ACTION_INPUT_PAYLOAD_UNIT_SESSION;
        action.input.completion_context = SEARCH_ACTION_INPUT_PAYLOAD_COMPLETION_CONTEXT_SESSION_ID;
        action.execution.cardinality_state = SEARCH_ACTION_EXECUTION_PAYLOAD_CARDINALITY_STATE_SINGLETON;
    }
    OA_APPEND(arena, &action.path, OA_STR("archive"));
    OA_APPEND(arena, &action.path, action.id);
    return action;
}

search_action_affordance_payload_list affordances_list(oa_arena *arena)
{
    search_action_affordance_payload_list actions = {0};
    for (size_t i = 0; i < OA_COUNT(affordances); i++)
        OA_APPEND(arena, &actions, describe(&affordances[i], arena));
    return actions;
}
