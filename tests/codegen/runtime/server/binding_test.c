/* Parameters and bodies, from the wire to the handler's arguments. */
#include "sample_server.h"

#define AS_JSON "Content-Type: application/json\r\n"

static const struct {
    const char *target, *headers, *bound;
} good_parameters[] = {
    {"/items/a", "", JSON({"id": "a", "limit": 10})},
     {"/items/a%2Fb%00c%C3%A9", "", JSON({"id": "a/b\u0000cé", "limit": 10})},
      {"/items/7?limit=007&ratio=-1.5e1&full=True&unknown=1", "",
       JSON({"id": "7", "limit": 7, "ratio": -15, "full": true})},
       {"/items/a?full=0&ratio=2&limit=3&limit=3", "", JSON({"id": "a", "limit": 3, "ratio": 2, "full": false})},
        {"/items/a?&%71=a+b%2B%26=100%&", "", JSON({"id": "a", "limit": 10, "q": "a b+&=100%"})},
         {"/items/a?q", "", JSON({"id": "a", "limit": 10, "q": ""})},
          {"/items/a?q=12&tag=x,y&tag=true", "", JSON({"id": "a", "limit": 10, "q": "12", "tag": ["x,y", "true"]})},
           {"/items/a?ids=1,2%2C3&ids=4", "", JSON({"id": "a", "limit": 10, "ids": [1, 2, 3, 4]})},
            {"/items/a?ids=", "", JSON({"id": "a", "limit": 10, "ids": []})},
             {"/items/a?either=5", "", JSON({"id": "a", "limit": 10, "either": 5})},
              {"/items/a?either=500", "", JSON({"id": "a", "limit": 10, "either": "500"})},
               {"/items/a?like[title]=5&like%5Bstars%5D=5", "",
                JSON({"id": "a", "limit": 10, "like": {"title": "5", "stars": 5}})},
                {"/items/a?title=x&stars=2", "", JSON({"id": "a", "limit": 10, "like": {"title": "x", "stars": 2}})},
                 {"/items/a?like={%22title%22:%22x%22}", "", JSON({"id": "a", "limit": 10, "like": {"title": "x"}})},
                  {"/items/a", "TRACE: 1, 2  \r\ntrace: 3\r\n", JSON({"id": "a", "limit": 10, "trace": [1, 2, 3]})},
                   {"/items/a", "Cookie: xsession=1\r\nCookie: a=b; session=\"s%201=\"; session=2\r\n",
                    JSON({"id": "a", "limit": 10, "session": "s 1="})},
};

START_TEST(binds_parameters)
{
    wire_reply reply = sample_ask(test_format("GET %s", good_parameters[_i].target), good_parameters[_i].headers, NULL);
    assert_json(test_json(reply.body.ptr), good_parameters[_i].bound);
}
END_TEST

static const struct {
    const char *request, *headers, *body, *violations;
} bad_requests[] = {
    {"GET /items/%FF?limit=101&ratio=NaN&full=maybe&ids=1,x", "Trace: 1.5\r\nCookie: session=%C0\r\n", NULL,
     "/path/id must be UTF-8\n"
     "/query/limit must be at most 100\n"
     "/query/ratio must be a number, not a string\n"
     "/query/full must be a boolean, not a string\n"
     "/query/ids/1 must be an integer, not a string\n"
     "/header/trace/0 must be an integer, not a number\n"
     "/cookie/session must be UTF-8\n"},
    {"GET /items/a?limit=1&limit=2", "", NULL, "/query/limit must be given once\n"},
    {"GET /items/a?limit=", "", NULL, "/query/limit must be an integer, not a string\n"},
    {"GET /items/a?like[stars]=1", "", NULL, "/query/like/title is required\n"},
    {"GET /items/a?title=a&like[title]=b", "", NULL, "/query/like must give each member once, in UTF-8\n"},
    {"POST /notes?limit=101", AS_JSON,
     JSON({"stars": "5", "other": 1}),
          "/query/limit must be at most 100\n"
          "/stars must be an integer, not a string\n"
          "/other is not a known member\n"
          "/title is required\n"},
     {"POST /notes?limit=101", AS_JSON, "{\n\"title\": ",
      "/query/limit must be at most 100\n"
      " is not valid JSON: the text ends too soon at line 2, column 10\n"},
     {"POST /notes", "", NULL, " is required: send a JSON body\n"},
     {"PUT /notes", AS_JSON, "null", " must be an object, not null\n"},
     {"POST /text", "", "caf\xE9", " must be UTF-8\n"},
};

START_TEST(lists_every_violation)
{
    wire_reply reply = sample_ask(bad_requests[_i].request, bad_requests[_i].headers, bad_requests[_i].body);
    assert_reply(reply, 400, "\"code\":\"bad_request\"");
    oa_json_array violations =
        oa_json_items(oa_json_get(oa_json_get(test_json(reply.body.ptr), "error"), "violations"));
    const char *listed = "";
    for (size_t i = 0; i < violations.count; i++)
        listed = test_format("%s%s %s\n", listed, oa_json_string(oa_json_get(&violations.items[i], "path")).ptr,
                             oa_json_string(oa_json_get(&violations.items[i], "message")).ptr);
    ck_assert_str_eq(listed, bad_requests[_i].violations);
}
END_TEST

START_TEST(takes_json_as_people_send_it)
{
    const char *headers[] = {AS_JSON, "", "content-type: Application/JSON ; charset=UTF-8\r\n",
                             "Content-Type: application/merge-patch+json\r\nContent-Encoding: identity\r\n"};
    for (size_t i = 0; i < OA_COUNT(headers); i++)
        assert_reply(sample_ask("POST /notes", headers[i], "\xEF\xBB\xBF{\"title\": \"é\"}\r\n"), 201,
                     "{\"title\":\"é\"}");
}
END_TEST

START_TEST(an_optional_body_may_be_missing)
{
    ck_assert_int_eq(sample_ask("PUT /notes", "", NULL).status, 204);
    ck_assert_int_eq(sample_ask("PUT /notes", "Content-Type: application/x-www-form-urlencoded\r\n", "").status, 204);
    assert_reply(sample_ask("PUT /notes", AS_JSON, JSON({"title": "a"})), 200, "\"a\"");
}
END_TEST

START_TEST(text_loses_its_mark_and_bytes_stay)
{
    wire_reply text = sample_ask("POST /text", "Content-Type: text/x-toml\r\n", "\xEF\xBB\xBFx = 1\r\n");
    assert_str(text.body, "x = 1\r\n");
    assert_contains(text.head, "Content-Type: text/plain; charset=utf-8\r\n");
    ck_assert_int_eq(sample_ask("POST /text", "", NULL).status, 200);

    wire_reply bytes = sample_ask("POST /bytes", "Content-Type: image/png\r\n", "\xEF\xBB\xBF\xFF");
    assert_str(bytes.body, "\xEF\xBB\xBF\xFF");
    assert_contains(bytes.head, "Content-Type: application/octet-stream\r\n");
}
END_TEST

START_TEST(names_the_media_type_to_send)
{
    const char *note = JSON({"title": "a"});
    assert_reply(sample_ask("POST /notes", "Content-Type: text/plain\r\n", note), 415,
                 "application/json\\\", not text/plain");
    assert_reply(sample_ask("POST /text", AS_JSON, note), 415, "text/plain");
    assert_reply(sample_ask("POST /notes", "Content-Encoding: gzip\r\n", note), 415, "Content-Encoding");
}
END_TEST

START_TEST(the_limit_is_exact)
{
    sample_start((oa_server_options){.max_body = 5});
    const char *chunked = wire_request("POST /text", "Transfer-Encoding: chunked\r\n", NULL);
    assert_reply(sample_ask("POST /text", "", "12345"), 200, "12345");
    assert_reply(sample_ask("POST /text", "", "123456"), 413, "limit of 5 bytes");
    assert_reply(wire_ask(sample_port(), test_format("%s2\r\n12\r\n3\r\n345\r\n0\r\n\r\n", chunked)), 200, "12345");
    assert_reply(wire_ask(sample_port(), test_format("%s2\r\n12\r\n4\r\n3456\r\n0\r\n\r\n", chunked)), 413, "limit");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("binding");
    TCase *tests = sample_case(suite, "binding");
    tcase_add_loop_test(tests, binds_parameters, 0, OA_COUNT(good_parameters));
    tcase_add_loop_test(tests, lists_every_violation, 0, OA_COUNT(bad_requests));
    tcase_add_test(tests, takes_json_as_people_send_it);
    tcase_add_test(tests, an_optional_body_may_be_missing);
    tcase_add_test(tests, text_loses_its_mark_and_bytes_stay);
    tcase_add_test(tests, names_the_media_type_to_send);
    tcase_add_test(tests, the_limit_is_exact);
    return suite;
}
