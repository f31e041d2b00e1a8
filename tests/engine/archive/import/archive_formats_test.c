/* What each reader makes of its format. The logs here are written with ' for ". */
#include "tests/engine/archive/import/importing.h"

static const char *as_json(const char *log)
{
    char *text = oa_arena_copy(test_arena(), log, strlen(log) + 1);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

static void import_log(const char *name, const char *log)
{
    intake_report report = import_text(name, as_json(log));
    ck_assert_msg(report.files == 1 && report.skipped.count == 0 && report.failures.count == 0, "%s",
                  intake_report_encode(&report, test_arena()).ptr);
}

#define USAGE "SELECT session, sum(input_tokens), sum(output_tokens), sum(cache_read_tokens) FROM usage GROUP BY 1"

static const char claude_log[] =
    "{'type':'user','sessionId':'s1','uuid':'u0','parentUuid':null,'cwd':'/nowhere/app','gitBranch':'main',"
    "'timestamp':'2026-01-02T03:00:00Z','message':{'content':'<command-name>/clear</command-name>'}}\n"
    "{'type':'user','sessionId':'s1','uuid':'u1','parentUuid':'u0','message':{'content':[{'type':'text',"
    "'text':'<system-reminder>x</system-reminder>'},{'type':'text','text':'Fix  the\\nbuild'}]}}\n"
    "{'type':'assistant','sessionId':'s1','uuid':'a1','parentUuid':'u1',"
    "'message':{'content':[{'type':'thinking','thinking':'hmm'}],'id':'m1','model':'opus',"
    "'usage':{'input_tokens':3,'output_tokens':2,'cache_read_input_tokens':70}}}\n"
    "{'type':'assistant','sessionId':'s1','uuid':'a2','parentUuid':'a1',"
    "'message':{'content':[{'type':'tool_use','id':'c1','name':'Bash','input':{'command':'git status'}},"
    "{'type':'tool_use','id':'c2','name':'Edit','input':{'file_path':'a.c','new_string':'zebra'}},"
    "{'type':'tool_use','id':'c3','name':'Task','input':{'model':'haiku'}}],'id':'m1','model':'opus',"
    "'usage':{'input_tokens':3,'output_tokens':40,'cache_read_input_tokens':70}}}\n"
    "{'type':'user','sessionId':'s1','uuid':'r1','parentUuid':'a2',"
    "'message':{'content':[{'type':'tool_result','tool_use_id':'c1','is_error':true,"
    "'content':'Exit code 128\\nfatal'}]}}\n"
    "{'type':'user','sessionId':'s1','uuid':'r3','parentUuid':'r1','toolUseResult':{'agentId':'x9'},"
    "'message':{'content':[{'type':'tool_result','tool_use_id':'c3','content':[{'type':'text',"
    "'text':'found'}]}]}}\n"
    "{'type':'progress'}\n"
    "{'type':'system','subtype':'compact_boundary','uuid':'b','parentUuid':null,'logicalParentUuid':'r3',"
    "'content':'Compacted'}\n"
    "{'type':'user','sessionId':'s1','uuid':'k','parentUuid':'b','isCompactSummary':true,"
    "'timestamp':'2026-01-02T03:00:09Z','message':{'content':'We fixed it.'}}\n";

static const char subagent_log[] =
    "{'type':'user','sessionId':'s1','uuid':'x1','parentUuid':null,'isSidechain':true,'agentId':'x9',"
    "'message':{'content':'Look around'}}\n";

START_TEST(claude_code_messages_get_their_kinds)
{
    import_log("s1.jsonl", claude_log);
    assert_rows("SELECT public_id, title, repo, git_branch, model, duration_ms, authored_user_messages FROM sessions",
                "claude-code-session:s1|Fix the build|app|main|opus|9000|1");
    assert_rows("SELECT role, type, material_origin FROM messages",
                "user|protocol|operator_command user|message|human_authored assistant|message|assistant_authored "
                "assistant|tool_use|assistant_authored tool|tool_result|tool_result tool|tool_result|tool_result "
                "system|summary|runtime_context user|context|runtime_context");
    assert_rows("SELECT parent & 255 FROM messages", "- 0 1 2 3 4 5 6");
    assert_rows("SELECT kind, command, path, is_error, exit_code, requested_model FROM actions",
                "git|git status|-|1|128|- file_edit|-|a.c|-|-|- subagent|-|-|0|-|haiku");
    assert_rows(USAGE, "1|3|40|70");
    ck_assert_int_eq(hits_of("zebra"), 1);
}
END_TEST

START_TEST(claude_code_titles_keep_their_priority)
{
    import_log("s1.jsonl", test_format("%s%s", claude_log,
                                       "{'type':'custom-title','customTitle':'Mine'}\n"
                                       "{'type':'ai-title','aiTitle':'Theirs'}\n"));
    assert_rows("SELECT title, title_source FROM sessions", "Mine|user");
}
END_TEST

START_TEST(a_subagent_finds_its_parent_whichever_comes_first)
{
    test_write_file(test_path("s1/subagents/agent-x9.meta.json"), JSON({"agentType": "Explore"}));
    if (_i == 0)
        import_log("s1.jsonl", claude_log);
    import_log("s1/subagents/agent-x9.jsonl", subagent_log);
    if (_i == 1)
        import_log("s1.jsonl", claude_log);
    assert_rows("SELECT c.native_id, c.branch_type, c.agent, c.authored_user_messages, p.native_id, c.root = p.id"
                " FROM sessions c JOIN sessions p ON p.id = c.parent",
                "s1:agent-x9|subagent|Explore|0|s1|1");
    assert_rows("SELECT mapping_state FROM delegations", "resolved");
}
END_TEST

/* Neither call has a result, and the second is the first subagent's own. */
START_TEST(an_interrupted_call_finds_its_subagent_whichever_comes_first)
{
    const char *const logs[][2] = {
        {"s1.jsonl", "{'type':'assistant','sessionId':'s1','uuid':'a','message':{'content':["
                     "{'type':'tool_use','id':'c1','name':'Agent'},{'type':'tool_use','id':'c2','name':'Agent'}]}}\n"},
        {"s1/subagents/agent-x.jsonl", "{'type':'assistant','sessionId':'s1','uuid':'b','message':{'content':["
                                       "{'type':'tool_use','id':'c3','name':'Agent'}]}}\n"},
        {"s1/subagents/agent-y.jsonl", "{'type':'user','sessionId':'s1','uuid':'c','message':{'content':'Go'}}\n"},
    };
    test_write_file(test_path("s1/subagents/agent-x.meta.json"), JSON({"agentType": "Plan", "toolUseId": "c1"}));
    test_write_file(test_path("s1/subagents/agent-y.meta.json"), JSON({"agentType": "Plan", "toolUseId": "c3"}));
    for (size_t i = 0; i < OA_COUNT(logs); i++)
        import_log(logs[(i + (size_t)_i) % OA_COUNT(logs)][0], logs[(i + (size_t)_i) % OA_COUNT(logs)][1]);
    assert_rows("SELECT a.call_id, c.native_id FROM delegations d LEFT JOIN actions a ON a.id = d.action"
                " LEFT JOIN sessions c ON c.id = d.child ORDER BY 1",
                "c1|s1:agent-x c2|- c3|s1:agent-y");
}
END_TEST

START_TEST(an_import_counts_the_messages_that_it_leaves)
{
    const char *log = "{'sessionId':'g','projectHash':'p'}\n{'id':'1','type':'user','content':'One'}\n"
                      "{'id':'2','type':'user','content':'Two'}\n{'$rewindTo':'2'}\n";
    ck_assert_int_eq(import_text("g.jsonl", as_json(log)).messages, 1);
    log = test_format("%s{'$rewindTo':'1'}\n{'id':'3','type':'user','content':'Three'}\n", log);
    ck_assert_int_eq(import_text("g.jsonl", as_json(log)).messages, 1);
    assert_rows("SELECT text FROM blocks", "Three");
}
END_TEST

START_TEST(a_fork_and_a_continuation_do_not_count_their_parents_usage)
{
    import_log("s2.jsonl",
               "{'type':'user','sessionId':'s2','uuid':'u1','parentUuid':null,'forkedFrom':{'sessionId':'s1'},"
               "'message':{'content':'Fix'}}\n"
               "{'type':'assistant','sessionId':'s2','uuid':'a2','parentUuid':'u1','forkedFrom':{'sessionId':'s1'},"
               "'message':{'content':'On it','id':'m1','model':'opus','usage':{'input_tokens':3,'output_tokens':40,"
               "'cache_read_input_tokens':70}}}\n");
    import_log("s3.jsonl",
               "{'type':'user','sessionId':'s1','uuid':'u1','parentUuid':null,'message':{'content':'Fix'}}\n"
               "{'type':'assistant','sessionId':'s1','uuid':'a2','parentUuid':'u1','message':{'content':'On it',"
               "'id':'m1','model':'opus','usage':{'input_tokens':3,'output_tokens':40,'cache_read_input_tokens':70}}}\n"
               "{'type':'user','sessionId':'s3','uuid':'n','parentUuid':'a2','message':{'content':'More'}}\n");
    import_log("s1.jsonl", claude_log);
    assert_rows("SELECT native_id, branch_type, parent, root FROM sessions",
                "s2|fork|3|3 s3|continuation|3|3 s1|-|-|3");
    assert_rows(USAGE, "3|3|40|70");
}
END_TEST

START_TEST(a_prompt_typed_again_leaves_the_first_off_the_active_branch)
{
    import_log("s1.jsonl",
               "{'type':'assistant','sessionId':'s1','uuid':'a','parentUuid':null,'message':{'content':'Hi'}}\n"
               "{'type':'user','sessionId':'s1','uuid':'first','parentUuid':'a','message':{'content':'One'}}\n"
               "{'type':'assistant','sessionId':'s1','uuid':'b','parentUuid':'first','message':{'content':'Ok'}}\n"
               "{'type':'user','sessionId':'s1','uuid':'second','parentUuid':'a','message':{'content':'Two'}}\n");
    assert_rows("SELECT native_id, variant, is_active FROM messages", "a|0|1 first|0|0 b|0|0 second|1|1");
}
END_TEST

START_TEST(a_spilled_result_is_archived_whole)
{
    test_write_file(test_path("s1/tool-results/big.txt"), "preview, and far below it an albatross");
    import_log("s1.jsonl",
               test_format(
                   "%s%s", claude_log,
                   "{'type':'user','sessionId':'s1','uuid':'r2','parentUuid':'k',"
                   "'message':{'content':[{'type':'tool_result','tool_use_id':'c2',"
                   "'content':'<persisted-output>\\nSaved to: /elsewhere/s1/tool-results/big.txt\\n\\npreview'}]}}\n"));
    ck_assert_int_eq(hits_of("albatross"), 1);
}
END_TEST

static const char codex_log[] =
    "{'timestamp':'2026-01-02T03:00:00Z','type':'session_meta','payload':{'id':'p','cwd':'/w',"
    "'git':{'repository_url':'git@host:me/app.git','branch':'dev'}}}\n"
    "{'type':'turn_context','payload':{'model':'gpt-5'}}\n"
    "{'type':'event_msg','payload':{'type':'user_message','message':'Run it'}}\n"
    "{'type':'response_item','payload':{'type':'message','role':'user','content':[{'type':'input_text',"
    "'text':'Run it'}]}}\n"
    "{'type':'response_item','payload':{'type':'reasoning','summary':[{'type':'summary_text','text':'plan'}],"
    "'encrypted_content':'AAAA'}}\n"
    "{'type':'response_item','payload':{'type':'function_call','name':'shell','call_id':'c1',"
    "'arguments':'{\\'command\\':[\\'bash\\',\\'-lc\\',\\'make\\']}'}}\n"
    "{'type':'event_msg','payload':{'type':'token_count','info':{'total_token_usage':{'input_tokens':100,"
    "'cached_input_tokens':60,'output_tokens':10}}}}\n"
    "{'type':'event_msg','payload':{'type':'token_count','info':{'total_token_usage':{'input_tokens':100,"
    "'cached_input_tokens':60,'output_tokens':10}}}}\n"
    "{'type':'response_item','payload':{'type':'function_call_output','call_id':'c1',"
    "'output':'Exit code: 2\\nno rule'}}\n"
    "{'type':'response_item','payload':{'type':'custom_tool_call','name':'apply_patch','call_id':'c2',"
    "'input':'*** Begin Patch\\n*** Update File: src/a.c\\n+zebra'}}\n"
    "{'type':'response_item','payload':{'type':'message','role':'assistant','content':[{'type':'input_text',"
    "'text':'Done'}]}}\n"
    "{'type':'event_msg','payload':{'type':'agent_message','message':'Done'}}\n"
    "{'type':'event_msg','payload':{'type':'token_count','info':{'total_token_usage':{'input_tokens':250,"
    "'cached_input_tokens':160,'output_tokens':15}}}}\n";

START_TEST(codex_items_count_once_beside_their_events)
{
    import_log("rollout.jsonl", codex_log);
    assert_rows("SELECT public_id, title, repo, git_branch, model FROM sessions",
                "codex-session:p|Run it|app|dev|gpt-5");
    assert_rows("SELECT type FROM messages", "message thinking tool_use tool_result tool_use message");
    assert_rows("SELECT kind, command, path, is_error, exit_code FROM actions",
                "shell|make|-|1|2 file_edit|-|src/a.c|-|-");
    assert_rows(USAGE, "1|90|15|160");
    ck_assert_int_eq(hits_of("AAAA"), 0);
}
END_TEST

START_TEST(a_codex_fork_counts_only_what_it_adds)
{
    import_log(
        "fork.jsonl",
        test_format(
            "%s%s%s", "{'type':'session_meta','payload':{'id':'f','forked_from_id':'p'}}\n", codex_log,
            "{'type':'response_item','payload':{'type':'message','role':'assistant','content':[{'type':'input_text',"
            "'text':'More'}]}}\n"
            "{'type':'event_msg','payload':{'type':'token_count','info':{'total_token_usage':{'input_tokens':300,"
            "'cached_input_tokens':160,'output_tokens':20}}}}\n"));
    import_log("parent.jsonl", codex_log);
    assert_rows("SELECT native_id, branch_type, parent FROM sessions", "f|fork|2 p|-|-");
    assert_rows(USAGE, "1|50|5|0 2|90|15|160");
}
END_TEST

START_TEST(unrelated_codex_sessions_may_have_the_same_usage)
{
    import_log("one.jsonl", codex_log);
    import_log("two.jsonl",
               test_format("%s%s", "{'type':'session_meta','payload':{'id':'q'}}\n", strchr(codex_log, '\n') + 1));
    assert_rows(USAGE, "1|90|15|160 2|90|15|160");
}
END_TEST

START_TEST(an_old_codex_log_keeps_its_repeated_lines)
{
    static const char log[] = "{'id':'old','timestamp':'2025-08-01T00:00:00Z','instructions':null}\n"
                              "{'record_type':'state'}\n"
                              "{'type':'message','role':'user','content':[{'type':'input_text',"
                              "'text':'<environment_context><cwd>/w</cwd></environment_context>'}]}\n"
                              "{'type':'message','role':'user','content':[{'type':'input_text','text':'go on'}]}\n"
                              "{'type':'message','role':'user','content':[{'type':'input_text','text':'go on'}]}\n";
    import_log("old.jsonl", log);
    import_log("moved.jsonl", log);
    assert_rows("SELECT public_id, cwd, title, messages FROM sessions", "codex-session:old|/w|go on|3");
}
END_TEST

START_TEST(gemini_lines_replace_and_rewind_whenever_they_are_read)
{
    static const char *const parts[] = {
        "{'sessionId':'g','projectHash':'ab','startTime':'2026-01-02T03:00:00Z'}\n"
        "{'id':'1','type':'user','content':[{'text':'List'}]}\n"
        "{'id':'2','type':'gemini','content':'draft','toolCalls':[{'id':'t','name':'run_shell_command',"
        "'args':{'command':'ls'}}]}\n"
        "{'id':'3','type':'user','content':'regret'}\n",
        "{'id':'2','type':'gemini','content':'final','toolCalls':[{'id':'t','name':'run_shell_command',"
        "'args':{'command':'ls'},'status':'success',"
        "'result':[{'functionResponse':{'response':{'output':'gone\\nExit Code: 1'}}}]}],'tokens':{'input':100,"
        "'cached':40,'output':10,'thoughts':2}}\n"
        "{'id':'4','type':'gemini','content':'regret','tokens':{'input':5}}\n",
        "{'$rewindTo':'3'}\n"
        "{'id':'5','type':'user','content':'Again'}\n"
        "{'$set':{'summary':'Listing'}}\n",
    };
    const char *log = "";
    for (size_t i = 0; i < OA_COUNT(parts); i++) {
        log = test_format("%s%s", log, parts[i]);
        if (_i == 1 || i + 1 == OA_COUNT(parts))
            import_log("session-1.jsonl", log);
    }
    assert_rows("SELECT public_id, title, project FROM sessions", "gemini-cli-session:g|Listing|ab");
    assert_rows("SELECT native_id, role, type FROM messages", "1|user|message 2|assistant|tool_use 5|user|message");
    assert_rows("SELECT kind, command, exit_code FROM actions", "shell|ls|1");
    assert_rows(USAGE, "1|60|12|40");
    ck_assert_int_eq(hits_of("draft OR regret"), 0);
}
END_TEST

START_TEST(a_rewritten_gemini_chat_adds_only_what_changed)
{
    test_write_file(test_path("app/.project_root"), "/nowhere/app\n");
    import_log("app/chats/session-1.json",
               "{'sessionId':'g','projectHash':'ab','startTime':'2026-01-02T03:00:00Z','messages':[{'id':'1',"
               "'type':'user','content':'List'}]}");
    intake_report report = import_text(
        "app/chats/session-1.json",
        as_json("{'sessionId':'g','projectHash':'ab','startTime':'2026-01-02T03:00:00Z','messages':[{'id':'1',"
                "'type':'user','content':'List'},{'id':'2','type':'gemini','content':'Here'}]}"));
    ck_assert_int_eq(report.messages, 1);
    assert_rows("SELECT cwd, messages FROM sessions", "/nowhere/app|2");
}
END_TEST

START_TEST(chatgpt_keeps_every_branch_and_marks_the_active_one)
{
    import_log("conversations.json",
               "[{'id':'c','title':'Birds','update_time':1700000009.5,'current_node':'out',"
               "'default_model_slug':'gpt-4o','mapping':{'out':{'parent':'call','message':{'author':{'role':'tool'},"
               "'create_time':6,'content':{'content_type':'execution_output','text':'42'}}},'root':{'parent':null,"
               "'message':null},'sys':{'parent':'root','message':{'author':{'role':'system'},'create_time':null,"
               "'content':{'content_type':'text','parts':['']}}},'q':{'parent':'sys',"
               "'message':{'author':{'role':'user'},'create_time':2,'content':{'content_type':'multimodal_text',"
               "'parts':[{'content_type':'image_asset_pointer','asset_pointer':'x://f1'},'Which bird?']},"
               "'metadata':{'attachments':[{'id':'f1','name':'bird.png'}]}}},'old':{'parent':'q',"
               "'message':{'author':{'role':'assistant'},'create_time':3,'content':{'content_type':'text',"
               "'parts':['A crow']},'metadata':{'model_slug':'o3'}}},'call':{'parent':'q',"
               "'message':{'author':{'role':'assistant'},'create_time':4,'content':{'content_type':'code',"
               "'text':'print(42)'},'recipient':'python'}}}}]");
    assert_rows("SELECT public_id, title, updated_at FROM sessions", "chatgpt-export:c|Birds|1700000009500");
    assert_rows("SELECT native_id, role, variant, is_active, model FROM messages",
                "q|user|0|1|- old|assistant|0|0|o3 call|assistant|1|1|gpt-4o out|tool|0|1|-");
    assert_rows("SELECT tool, b.text FROM actions a JOIN blocks b ON b.id = a.result_block", "python|42");
    assert_rows("SELECT name FROM attachments", "bird.png");
}
END_TEST

START_TEST(claude_ai_prefers_blocks_and_keeps_pastes)
{
    import_log("conversations.json",
               "[{'uuid':'k','name':'','chat_messages':[{'uuid':'1','sender':'human','text':'Sum up',"
               "'attachments':[{'file_name':'','extracted_content':'pelican notes'}]},{'uuid':'2','sender':'assistant',"
               "'text':'stale','content':[{'type':'text','text':'fresh'},{'type':'tool_use','name':'web_search',"
               "'input':{'query':'q'}},{'type':'tool_result','content':[{'type':'text','text':'hit'}]}]}]}]");
    assert_rows("SELECT public_id, title, paste_messages FROM sessions", "claude-ai-export:k|Sum up|1");
    assert_rows("SELECT type FROM blocks", "text document text tool_use tool_result");
    assert_rows("SELECT kind, is_error FROM actions", "web|0");
    ck_assert_int_eq(hits_of("pelican"), 1);
    ck_assert_int_eq(hits_of("stale"), 0);
}
END_TEST

START_TEST(other_spellings_read_the_same)
{
    import_log("session-1.jsonl", "{'sessionId':'g','projectHash':'ab','startTime':'1970-01-01T02:00:01+0200','"
                                  "lastUpdated':'1970-01-01 00:00:02'}\n"
                                  "{'id':'1','type':'User','content':'two\\u00a0words'}\n"
                                  "{'id':'2','type':'gemini','tokens':{'input':'12'},'toolCalls':[{'result':'\\u001b[1;"
                                  "31mFAILED\\u001b[0m'}]}\n");
    assert_rows("SELECT created_at, updated_at, user_words FROM sessions", "1000|2000|2");
    assert_rows(USAGE, "1|12|0|0");
    ck_assert_int_eq(hits_of("failed"), 1);
}
END_TEST

START_TEST(a_chatgpt_mapping_that_loops_loses_no_message)
{
    import_log("conversations.json",
               "[{'id':'c','current_node':'a','mapping':{'a':{'parent':'b','message':{'author':{'role':'user'},"
               "'create_time':1,'content':{'content_type':'text','parts':['x']}}},'b':{'parent':'a',"
               "'message':{'author':{'role':'assistant'},'create_time':2,'content':{'content_type':'text',"
               "'parts':['y']}}}}}]");
    assert_rows("SELECT messages FROM sessions", "2");
}
END_TEST

START_TEST(a_rebuild_gives_the_same_rows_without_the_files)
{
    import_log("logs/s1.jsonl", claude_log);
    import_log("logs/agent-x9.jsonl", subagent_log);
    import_log("logs/rollout.jsonl", codex_log);
    const char *before = importing_dump();
    ck_assert_int_eq(test_run("rm", "-r", test_path("logs")).status, 0);

    intake_report report;
    oa_error error;
    sql *db = archive_write(importing_archive(), ARCHIVE_MAIN);
    sql_run(db, "DELETE FROM blocks WHERE type = 'text'");
    assert_ok(archive_end(importing_archive(), db, &error), error);
    assert_ok(import_rebuild(importing_archive(), (import_progress){0}, test_arena(), &report, &error), error);
    ck_assert_int_eq(report.sessions_updated, 3);
    ck_assert_msg(strcmp(importing_dump(), before) == 0, "the rows differ");
    ck_assert_int_eq(hits_of("zebra"), 2);
}
END_TEST

START_TEST(forgetting_takes_subagents_and_hands_usage_to_a_fork)
{
    import_log("s1.jsonl", claude_log);
    import_log("agent-x9.jsonl", subagent_log);
    import_log("s2.jsonl",
               "{'type':'user','sessionId':'s2','uuid':'u1','parentUuid':null,'forkedFrom':{'sessionId':'s1'},"
               "'message':{'content':'Fix'}}\n"
               "{'type':'assistant','sessionId':'s2','uuid':'a2','parentUuid':'u1','forkedFrom':{'sessionId':'s1'},"
               "'message':{'content':'On it','id':'m1','model':'opus','usage':{'input_tokens':3,'output_tokens':40,"
               "'cache_read_input_tokens':70}}}\n");
    oa_str id = OA_STR("claude-code-session:s1");
    oa_str_list ids = {&id, 1, 0}, gone;
    oa_error error;
    assert_ok(import_forget(importing_archive(), ids, test_arena(), &gone, &error), error);
    ck_assert_uint_eq(gone.count, 2);
    assert_rows("SELECT native_id, parent, root FROM sessions", "s2|-|3");
    assert_rows("SELECT DISTINCT session FROM copies", "3");
    assert_rows(USAGE, "3|3|40|70");

    ck_assert_int_eq(import_text("again/s1.jsonl", as_json(claude_log)).sessions_forgotten, 1);
    ck_assert_int_eq(hits_of("zebra"), 0);
    assert_ok(import_unforget(importing_archive(), ids, &error), error);
    ck_assert_int_eq(import_path(".").sessions_added, 2);
    assert_rows("SELECT count(DISTINCT root), count(*) FROM sessions", "1|3");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive formats");
    TCase *tests = importing_case(suite, "formats");
    tcase_add_test(tests, claude_code_messages_get_their_kinds);
    tcase_add_test(tests, claude_code_titles_keep_their_priority);
    tcase_add_loop_test(tests, a_subagent_finds_its_parent_whichever_comes_first, 0, 2);
    tcase_add_loop_test(tests, an_interrupted_call_finds_its_subagent_whichever_comes_first, 0, 3);
    tcase_add_test(tests, an_import_counts_the_messages_that_it_leaves);
    tcase_add_test(tests, a_fork_and_a_continuation_do_not_count_their_parents_usage);
    tcase_add_test(tests, a_prompt_typed_again_leaves_the_first_off_the_active_branch);
    tcase_add_test(tests, a_spilled_result_is_archived_whole);
    tcase_add_test(tests, codex_items_count_once_beside_their_events);
    tcase_add_test(tests, a_codex_fork_counts_only_what_it_adds);
    tcase_add_test(tests, unrelated_codex_sessions_may_have_the_same_usage);
    tcase_add_test(tests, an_old_codex_log_keeps_its_repeated_lines);
    tcase_add_loop_test(tests, gemini_lines_replace_and_rewind_whenever_they_are_read, 0, 2);
    tcase_add_test(tests, a_rewritten_gemini_chat_adds_only_what_changed);
    tcase_add_test(tests, chatgpt_keeps_every_branch_and_marks_the_active_one);
    tcase_add_test(tests, claude_ai_prefers_blocks_and_keeps_pastes);
    tcase_add_test(tests, other_spellings_read_the_same);
    tcase_add_test(tests, a_chatgpt_mapping_that_loops_loses_no_message);
    tcase_add_test(tests, a_rebuild_gives_the_same_rows_without_the_files);
    tcase_add_test(tests, forgetting_takes_subagents_and_hands_usage_to_a_fork);
    return suite;
}
