/* A session that is being added to, as a reader sees it. Everything given to it is copied, and a failure sticks. */
#ifndef ENGINE_ARCHIVE_IMPORT_TRANSCRIPT_H
#define ENGINE_ARCHIVE_IMPORT_TRANSCRIPT_H

#include "engine/archive/import/draft.h"

typedef struct transcript transcript;

/* In the order of their columns. */
typedef enum transcript_fact {
    TRANSCRIPT_CWD,
    TRANSCRIPT_REPO_URL,
    TRANSCRIPT_GIT_BRANCH,
    TRANSCRIPT_GIT_COMMIT,
    TRANSCRIPT_PROJECT,
    TRANSCRIPT_AGENT,
    TRANSCRIPT_FACT_COUNT,
} transcript_fact;

oa_str transcript_native_id(const transcript *self);
bool transcript_has_parent(const transcript *self);
int64_t transcript_message_count(const transcript *self);

/* The id of the last message, or 0. */
int64_t transcript_last(const transcript *self);

/* The reader's own, which is stored with the session. A string in it comes from transcript_keep(). */
transcripts_reader_state *transcript_state(transcript *self);
oa_str transcript_keep(transcript *self, oa_str text);

/* These take absent values. A fact and the parent keep the first that they are given. */
void transcript_set(transcript *self, transcript_fact fact, oa_str value);
void transcript_set_parent(transcript *self, oa_str native_id, transcripts_branch branch);
void transcript_set_title(transcript *self, transcripts_title source, oa_str title);
void transcript_see_time(transcript *self, oa_opt_int time);

/* Adds a message, or replaces the one with its native id. Returns its id, or 0 if the session is full. */
int64_t transcript_add(transcript *self, draft *message);

/* The id of the message with this native id, or 0. */
int64_t transcript_find(transcript *self, oa_str native_id);

/* Removes that message and all later ones. */
void transcript_cut(transcript *self, int64_t message);

/* Takes every message off the active branch, until it is added again. */
void transcript_abandon_all(transcript *self);

/* If this prompt was typed in place of an earlier one, takes all from that one to this off the active branch. */
void transcript_abandon_replaced(transcript *self, int64_t prompt);

/* Gives the latest result of a call its whole text. */
void transcript_complete_result(transcript *self, oa_str call_id, oa_str text);

/* Says which session a call started. */
void transcript_link_child(transcript *self, oa_str call_id, oa_str native_id);

/* What a reply cost. Of all with one key, in any session, the one with the most output counts. */
typedef struct transcript_reply {
    int64_t message;
    uint64_t key;
    bool is_inherited;
    oa_str model;
    transcripts_tokens tokens;
} transcript_reply;

void transcript_add_reply(transcript *self, const transcript_reply *reply);

/* Counts something in the present record that is of no known `kind`, such as "record" or "block". */
void transcript_skip_unknown(transcript *self, const char *kind, oa_str type);

#endif
