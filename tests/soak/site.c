#include "tests/soak/site.h"

#include "tests/support/sandbox.h"
#include "tests/support/tiny_model.h"

#include <stdlib.h>

#define ENSEMBLE(name) "[ensemble]\nname = '" name "'\nversion = 1\n[policy]\napprovals = 'auto'\n"

static void write_files(void)
{
    test_write_file(test_home_path("config.toml"), "[serve]\nenable_all = true\nsweep = true\n"
                                                   "max_external_sessions = 10000\n"
                                                   "grant = ['observe:git', 'archive:search', 'exec:true']\n"
                                                   "[recorder]\nmin_free_bytes = 0\n");
    test_write_file(test_home_path("ensembles/ask.toml"),
                    ENSEMBLE("ask") "[[step]]\nid = 'form'\n"
                                    "gate = { kind = 'input', inputs = { word = { type = 'string' } } }\n"
                                    "[[step]]\nid = 'echo'\nneeds = ['form']\ntext = '{{steps.form.word}}'\n");
    test_write_file(test_home_path("ensembles/save.toml"),
                    ENSEMBLE("save") "[[step]]\nid = 'greet'\ntask = '" GREETING "'\n"
                                     "[[step]]\nid = 'save'\nneeds = ['greet']\ntool = 'write_file'\n"
                                     "args = { path = 'out/{{input}}', content = '{{steps.greet}} {{input}}' }\n");
    test_write_file(test_home_path("inbox/.keep"), "");
    test_write_file(test_path("root/leg/notes.txt"), "A heron\n");
}

static scripted_model *start_model(void)
{
    scripted_model *model = scripted_model_start();
    scripted_model_reply(model, .when = "\"role\":\"tool\"", .text = DONE, .repeats = true);
    scripted_model_reply(model, .when = GREETING, .text = GREETED " to you", .repeats = true);
    scripted_model_reply(model, .when = ENDLESS, .text = "Once upon", .held = true, .repeats = true);
    return model;
}

static void enrol_repository(const char *folder)
{
    test_succeeds(test_run("git", "init", "--quiet", folder));
    test_write_file(test_path("home/.gitconfig"), "[user]\nname = Ann\nemail = ann@example.com\n[gc]\nauto = 0\n");
    test_succeeds(test_run("git", "-C", folder, "commit", "--allow-empty", "--message", "Begin"));
    test_succeeds(conifer("observe", "add", folder));
}

site *site_start(site_feature model)
{
    site *self = OA_NEW(test_arena(), site);
    *self = (site){.model = start_model(),
                   .features = model | (test_sandbox_works(&(oa_error){0}) ? SITE_SANDBOX : 0),
                   .home = getenv("CONIFER_HOME"),
                   .repository = test_path("app")};
    write_files();
    if (model == SITE_LOCAL)
        self->host = test_host_start("--auth-token", SITE_TOKEN, "--model", tiny_model_write(test_path("tiny.gguf")),
                                     "--context-size", "512", "--threads", "1");
    else
        self->host = test_host_start("--auth-token", SITE_TOKEN, "--upstream", scripted_model_url(self->model));
    self->proxy = test_proxy_start(NULL);
    self->operator_credential = test_host_operator(self->host);
    test_reply armed = test_put(self->host, "/recorder/v1/racks/rack_app", JSON({"armed": "true"}));
    self->write_token = test_text_at(armed.json, "/data/write_token");
    grove_add(*self, "conifer", "--capacity", "8");
    enrol_repository(self->repository);
    return self;
}

void site_pause(site *self)
{
    test_host_stop(self->host);
    test_proxy_stop(self->proxy);
}

void site_resume(site *self)
{
    test_host_restart(self->host);
    self->proxy = test_proxy_start(NULL);
}

void site_stop(site *self)
{
    site_pause(self);
    scripted_model_stop(self->model);
    site_assert_whole();
}

void site_assert_whole(void)
{
    test_output checkup = conifer("doctor");
    ck_assert_msg(checkup.status == 0, "%s%s", checkup.out, checkup.err);
    ck_assert_msg(!strstr(checkup.out, "agents") && !strstr(checkup.out, "ensembles"), "%s", checkup.out);
}

int64_t site_setting(const char *variable, int64_t usual)
{
    const char *text = getenv(variable);
    ck_assert_msg(!text || oa_str_to_int(oa_cstr(text), &usual), "%s is not a number", variable);
    return usual;
}

int64_t site_status(const site *self, const char *key)
{
    const char *label = test_format("\n%s:", key);
    const char *line = strstr(test_read_file(test_format("/proc/%d/status", self->host->pid)), label);
    ck_assert_ptr_nonnull(line);
    return strtoll(line + strlen(label), NULL, 10);
}
