/* Every repeat is possessive or bounded, so that a search takes time in proportion to the text. */
#include "engine/recorder/patterns.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>

/* Bits a character. A word with a digit is seldom prose, and hex digits cannot reach the higher bar. */
#define RANDOM_ENTROPY 3.5
#define RANDOM_ENTROPY_WITH_DIGITS 3.0

/* A percent escape or a terminal's colour code ends in a letter or digit, but is no part of a word. */
#define WORD_START "(?<![A-Za-z0-9](?<!%[0-9A-F]{2}|[0-9\\[]m|\\[K))"
#define QUOTE "[\"'`]"
#define IS_ASSIGNED QUOTE "?\\]?\\h{0,20}+(?::=|=>|:\\h?str(?:ing)?\\h?=|[:=])\\h{0,20}+"
#define NOT_A_VARIABLE "(?![$<{%*\\[])"
#define NOT_A_NAME_IN_CODE "(?![A-Za-z]++(?:[_.][A-Za-z]++)++(?![\\w+/=-]))"
#define BARE_WORD "[^\\s\"'`\\\\]"

static bool looks_random(oa_str text)
{
    size_t counts[UCHAR_MAX + 1] = {0};
    bool has_digit = false;
    for (size_t i = 0; i < text.len; i++) {
        counts[(unsigned char)text.ptr[i]]++;
        has_digit |= isdigit((unsigned char)text.ptr[i]) != 0;
    }
    double entropy = 0;
    for (size_t i = 0; i < OA_COUNT(counts); i++) {
        double share = (double)counts[i] / (double)text.len;
        entropy -= counts[i] ? share * log2(share) : 0;
    }
    return entropy > (has_digit ? RANDOM_ENTROPY_WITH_DIGITS : RANDOM_ENTROPY);
}

/* clang-format off */
static const secret_pattern patterns[] = {
    /* Keys that say who issued them. */
    {.regex = WORD_START "(?=[ASdeghnprsx])(?:"
        "sk-(?:(?:ant|proj|svcacct|admin|conifer)-[\\w-]{8,}+|[\\w-]{20,}+)"
        "|[sr]k_(?:live|test)_\\w{10,}+"
        "|h(?:f_[A-Za-z0-9]{20,}+|v[sb]\\.[\\w-]{20,}+)"
        "|A(?:[KS]IA[A-Z0-9]{16}|BSK[A-Za-z0-9+/=]{20,}+|Iza[\\w-]{35,}+|GE-SECRET-KEY-1[A-Z0-9]{20,}+)"
        "|do[opr]_v1_[a-f0-9]{20,}+"
        "|g(?:h[pousr]_[A-Za-z0-9]{30,}+|ithub_pat_\\w{20,}+|lpat-[\\w.-]{20,}+)"
        "|npm_[A-Za-z0-9]{30,}+"
        "|pypi-[\\w-]{30,}+"
        "|x(?:ox[abeprs]|app)-[\\w-]{10,}+"
        "|SG\\.[\\w-]{16,64}+\\.[\\w-]{16,}+"
        "|eyJ[\\w-]{8,}+(*SKIP)\\.[\\w-]{8,}+\\.[\\w-]*+"
    ")"},
    {.regex = "hooks\\.slack\\.com/(?:services|workflows|triggers)/\\K[\\w/+-]{20,}+"},

    /* A private key, to its last line; or, if it was cut short, as far as its base64 goes. */
    {.regex = "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
              "(?:(?:[^-]++|-(?!----))*+-----END [A-Z0-9 ]{0,50}+-----"
              "|(?:\\s*+(?:Proc-Type|DEK-Info):\\h*+[\\w,-]*+){0,2}+(?:[A-Za-z0-9+/=\\s]++|(?<=\\n)-(?!-))*+)"},

    /* The values of a Kubernetes Secret, in YAML and in JSON. */
    {.regex = "(?m)^(\\h*+)(?:data|stringData):\\h*+\\R\\1\\h++\\K.++(?:\\R++\\1\\h.*+)*+", .only_with = "kind: Secret"},
    {.regex = "\"(?:data|stringData)\":\\s*+\\{\\K[^{}]++", .only_with = "\"Secret\""},

    /* Passwords in URLs and on command lines. */
    {.regex = "://[^\\s:/@\"]{0,256}+:\\K(?!\\d*+/|[\\w:]*+\\])[^\\s@\"]{1,256}+"
              "(?:@[^\\s/@\"]{1,256}+(?=@)){0,8}+(?=@)"},
    {.regex = "\\h(?:-[uU]\\h*+|--(?:proxy-)?user[\\h=]++)" QUOTE "?[^\\s:\"']{0,256}+:\\K" BARE_WORD "++",
     .only_with = "curl"},
    {.regex = " --[a-z-]{0,30}+(?<=key|token|secret|password)\\h++" QUOTE "?\\K(?![-/.~])" NOT_A_VARIABLE
              NOT_A_NAME_IN_CODE BARE_WORD "{10,}+",
     .only_with = " --", .confirm = looks_random},

    /* Headers. */
    {.regex = "(?i)(?:authorization" IS_ASSIGNED QUOTE "?(?:bearer|basic|token)\\h++"
              "|x-conifer-(?:operator|recorder-write|session-secret)" IS_ASSIGNED QUOTE "?)\\K[\\w.~+/=-]{4,}+"},
    {.regex = "(?i)bearer\\h++\\K[\\w.~+/=-]{16,}+", .confirm = looks_random},
    {.regex = "(?i)cookie\"?:\\h*+\"?\\K[\\w.-]{1,128}+=[^\\r\\n\"'\\\\]++"},

    /* Whatever is assigned to a telling name. A password need not look random. */
    {.regex = "(?i)pass(?:word|wd|phrase)" IS_ASSIGNED "(?:(" QUOTE ")\\K" NOT_A_VARIABLE
              "(?:\\\\.|(?!\\1)[^\\r\\n\\\\]){4,}+|\\K" NOT_A_VARIABLE NOT_A_NAME_IN_CODE
              "(?=" BARE_WORD "{8}|" BARE_WORD "{0,7}\\d)" BARE_WORD "{4,}+)"},
    {.regex = "[Pp]assword>\\K" NOT_A_VARIABLE "[^<\\r\\n]{4,256}+(?=</)", .only_with = "assword>"},
    {.regex = "(?i)(?:key|token|secret|pass(?:w|(?<=_pass)\\b)|pwd|credential|auth(?!or(?!iz)))[\\w.-]{0,30}+"
              IS_ASSIGNED QUOTE "?"
              "\\K(?!\\$)" NOT_A_NAME_IN_CODE "[\\w+/=.~!@#$%^*-]{10,}+",
     .confirm = looks_random},
};
/* clang-format on */

const secret_pattern *secret_patterns(size_t *count)
{
    *count = OA_COUNT(patterns);
    return patterns;
}
